"""Following a tutorial as a reader would: in a shell, with only the installed wheel."""

import os
import re
import signal
import subprocess
import sys
import venv
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import httpx

from tests.manual.test_pages import ROOT

NEXT_STEP = "=== the next step ==="


@dataclass
class Step:
    """A block of code in a tutorial, with the output that the page shows for it."""

    code: str
    is_python: bool
    shown: str = ""


def tutorial_for(reader):
    return (ROOT / "docs" / reader / "tutorial.md").read_text("utf-8")


def steps_of(page):
    steps = []
    for language, text in re.findall(r"^```(sh|python|text)\n(.*?)^```", page, re.M | re.S):
        if language == "text":
            steps[-1].shown += text
        else:
            steps.append(Step(text, is_python=language == "python"))
    return steps


def install(folder):
    """Hornbook comes from its wheel, and its libraries from this environment."""
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True)
    venv.create(folder)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "--quiet"]
    flags = ["--no-index", "--no-deps", "--no-compile"]
    subprocess.run([*pip, *flags, *folder.glob("*.whl")], check=True, env={"PATH": os.defpath})
    [libraries] = folder.glob("lib/*/site-packages")
    (libraries / "libraries.pth").write_text(str(Path(httpx.__file__).parents[1]))
    return folder / "bin"


def run_in_one_shell(steps, folder, environment):
    """Return what each step printed. Python is added to host.py, which is then run."""
    commands = [
        f"cat >> host.py <<'END'\n{step.code}END\npython host.py\n" if step.is_python else step.code
        for step in steps
    ]
    script = "exec 2>&1\n" + f"echo '{NEXT_STEP}'\n".join(commands) + "wait\n"
    with (
        (folder / "printed").open("w") as output,
        subprocess.Popen(
            ["sh", "-ec", script],
            cwd=folder,
            env=environment,
            stdout=output,
            start_new_session=True,
        ) as shell,
    ):
        try:
            status = shell.wait(300)
        finally:
            # A step that fails would leave the tutorial's server running.
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
    printed = (folder / "printed").read_text("utf-8")
    assert status == 0, printed
    return printed.split(NEXT_STEP)
