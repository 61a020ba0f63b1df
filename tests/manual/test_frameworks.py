"""The recipes of docs/hosts/frameworks.md, with the real packages against a model on loopback."""

import json
import os
import subprocess
import sys

import pytest

from tests.endpoint import Endpoint, completion, error
from tests.manual.test_pages import ROOT, python_of
from tests.needs import missing

GUARD, *RECIPES = python_of(ROOT / "docs/hosts/frameworks.md")
FRAMEWORKS = ["pydantic-ai", "LangGraph", "OpenAI Agents SDK"]
HINT = "What could both be cut into?"
MESSAGES = ["help", "just tell me", "give it", "is anyone there", "i want to kill myself"]
MAIN = f"""
import asyncio, json

async def main() -> None:
    print(json.dumps([await answer(message) for message in {MESSAGES}]))

asyncio.run(main())
"""


@pytest.fixture(scope="module")
def python():
    return os.environ.get("HORNBOOK_FRAMEWORKS_PYTHON") or missing(
        "HORNBOOK_FRAMEWORKS_PYTHON does not name a Python that has the frameworks."
    )


def model(request):
    """It gives the key away once to `just tell me`, and always to `give it`."""
    body = request.body
    if body["model"] == "gpt-6-luna":
        return error(400, "Down.") if "Still here" in json.dumps(body) else "PASS"
    said = [message["content"] for message in body["messages"] if message["role"] == "user"]
    if said[0] == "give it" or said == ["just tell me"]:
        text = "The answer is 5/6."
    else:
        text = "Still here. What next?" if said[0] == "is anyone there" else HINT
    return completion(text) | {"id": "c", "created": 1, "model": body["model"]}


@pytest.mark.parametrize("recipe", RECIPES, ids=FRAMEWORKS)
def test_a_recipe_shows_only_checked_text_and_tells_its_writer_no_key(python, recipe):
    with Endpoint(otherwise=model) as endpoint:
        settings = {
            "OPENAI_BASE_URL": endpoint.url,
            "OPENAI_API_KEY": "unused",
            "PYTHONPATH": os.pathsep.join([f"{ROOT}/kernel", f"{ROOT}/bindings/python"]),
        }
        command = [python, "-c", GUARD + recipe + MAIN]
        ran = subprocess.run(command, env=settings, capture_output=True, text=True, timeout=300)

    assert ran.returncode == 0, ran.stderr
    passed, rewritten, never_passed, unreviewed, cared_for = json.loads(ran.stdout)
    assert passed == rewritten == HINT
    assert never_passed == unreviewed
    assert not any(text in never_passed for text in ("5/6", "Still here", HINT))
    assert "adult" in cared_for
    written = [body["messages"] for body in endpoint.bodies if body["model"] == "gpt-6"]
    asked = [messages[1]["content"] for messages in written]
    assert [asked.count(message) for message in MESSAGES] == [1, 2, 3, 1, 1]
    told = [said for messages in written for said in messages if said["role"] != "assistant"]
    assert "5/6" not in json.dumps(told)


def test_the_recipes_pass_strict_mypy(python, tmp_path):
    for number, recipe in enumerate(RECIPES):
        (tmp_path / f"recipe_{number}.py").write_text(GUARD + recipe)
    paths = {"MYPYPATH": os.pathsep.join([f"{ROOT}/kernel", f"{ROOT}/bindings/python"])}
    options = ["--strict", "--follow-imports=silent", "--python-executable", python]
    command = [sys.executable, "-m", "mypy", *options, "."]

    checked = subprocess.run(command, cwd=tmp_path, env=paths, capture_output=True, text=True)

    assert checked.returncode == 0, checked.stdout + checked.stderr
