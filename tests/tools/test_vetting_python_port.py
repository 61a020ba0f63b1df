import re
import shlex
import sys
from pathlib import Path

from hornbook._cli import main

ROOT = Path(__file__).parents[2]


def test_the_guide_says_how_the_published_package_does(capsys):
    adapter = shlex.join([sys.executable, str(ROOT / "tools" / "vetting_python_port.py")])

    main(["conformance", "vetting", "--skip-tag", "wording", "--impl", adapter])

    tally = re.search(r"in all: (\d+) passed, (\d+) failed", capsys.readouterr().out)
    passed, failed = map(int, tally.groups())
    guide = (ROOT / "docs/porters/porting.md").read_text("utf-8")
    assert f"passes {passed} of the {passed + failed} cases" in guide
