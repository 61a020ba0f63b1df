"""A host that is written from the manual passes strict mypy."""

import subprocess
import sys

from tests.manual.test_pages import ROOT, python_of

# LiteLLM's own types take minutes to read, and say nothing of ours.
SETTINGS = "[mypy]\nstrict = True\n[mypy-litellm.*]\nfollow_imports = skip\n"


def test_the_pages_for_hosts_pass_strict_mypy(tmp_path):
    (tmp_path / "mypy.ini").write_text(SETTINGS)
    for page in ("tutorial", "python", "embedding", "kernel"):
        source = "\n".join(python_of(ROOT / f"docs/hosts/{page}.md"))
        (tmp_path / f"{page}_page.py").write_text(source)

    checked = subprocess.run(
        [sys.executable, "-m", "mypy", "."], cwd=tmp_path, capture_output=True, text=True
    )

    assert checked.returncode == 0, checked.stdout + checked.stderr
