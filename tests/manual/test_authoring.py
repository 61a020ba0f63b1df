"""The guide to writing an agent, followed in a shell with only the installed wheel."""

import json
import os
import re
import subprocess
import sys
import venv
from pathlib import Path

import httpx

from tests.endpoint import Endpoint
from tests.manual.test_pages import ROOT

HINT = "What do you get when you double 7?"
NEXT_STEP = "=== the next step ==="


def steps_of(page):
    """Each block of commands in a tutorial, with the output that the page shows for it."""
    blocks = re.findall(r"^```(sh|text)\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.M | re.S)
    steps = []
    for language, text in blocks:
        if language == "sh":
            steps.append([text, ""])
        else:
            steps[-1][1] += text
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


def model(request):
    """Its first draft always gives the answer away."""
    if request.body.get("response_format"):
        return json.dumps({"verdict": "pass", "reason": "It helps."})
    if request.body["model"] == "gpt-oss-120b":
        return "PASS"
    is_rewrite = any(message["role"] == "assistant" for message in request.body["messages"])
    return HINT if is_rewrite else "It is 56."


def test_the_guide_works_from_top_to_bottom(tmp_path):
    steps = steps_of("docs/authors/tutorial.md")
    script = f"echo '{NEXT_STEP}'\n".join(commands for commands, _ in steps)
    with Endpoint(otherwise=model) as endpoint:
        path = f"{install(tmp_path / 'venv')}:{os.defpath}"
        done = subprocess.run(
            ["sh", "-ec", f"exec 2>&1\n{script}"],
            cwd=tmp_path,
            env={"PATH": path, "OPENAI_BASE_URL": endpoint.url},
            stdout=subprocess.PIPE,
            text=True,
        )

    assert done.returncode == 0, done.stdout
    for (commands, shown), printed in zip(steps, done.stdout.split(NEXT_STEP), strict=True):
        assert [line for line in shown.splitlines() if line not in printed] == []
        assert shown or "warning" not in printed.lower()
        if "--context" in commands:
            assert HINT in printed
            assert "It is 56" not in printed
    drawn = (tmp_path / "my-tutor/path.svg").read_text("utf-8")
    assert drawn == (ROOT / "docs/authors/tutorial.svg").read_text("utf-8")
