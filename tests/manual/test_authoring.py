"""The guide to writing an agent, followed in a shell with only the installed wheel."""

import json
import os

from tests.endpoint import Endpoint
from tests.manual.test_pages import ROOT
from tests.manual.tutorials import run_in_one_shell, steps_of, tutorial_for

HINT = "What do you get when you double 7?"


def model(request):
    """Its first draft always gives the answer away."""
    if request.body.get("response_format"):
        return json.dumps({"verdict": "pass", "reason": "It helps."})
    if request.body["model"] == "gpt-oss-120b":
        return "PASS"
    is_rewrite = any(message["role"] == "assistant" for message in request.body["messages"])
    return HINT if is_rewrite else "It is 56."


def test_the_guide_works_from_top_to_bottom(installed, tmp_path):
    steps = steps_of(tutorial_for("authors"))
    with Endpoint(otherwise=model) as endpoint:
        environment = {"PATH": f"{installed}:{os.defpath}", "OPENAI_BASE_URL": endpoint.url}
        outputs = run_in_one_shell(steps, tmp_path, environment)

    for step, printed in zip(steps, outputs, strict=True):
        assert [line for line in step.shown.splitlines() if line not in printed] == []
        assert step.shown or "warning" not in printed.lower()
        if "--context" in step.code:
            assert HINT in printed
            assert "It is 56" not in printed
    drawn = (tmp_path / "my-tutor/path.svg").read_text("utf-8")
    assert drawn == (ROOT / "docs/authors/tutorial.svg").read_text("utf-8")
