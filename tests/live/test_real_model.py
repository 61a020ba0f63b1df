"""The wire protocol against a real server. A tiny model will do: teaching is not judged."""

import json
import os
import subprocess
import sysconfig
from pathlib import Path

import pytest

from hornbook.services.openai import OpenAIChat
from tests.services.openai_calls import ask

BASE_URL = os.environ["HORNBOOK_LIVE_BASE_URL"]
MODEL = os.environ["HORNBOOK_LIVE_MODEL"]
KEY = os.environ.get("HORNBOOK_LIVE_API_KEY", "")


@pytest.mark.parametrize("stream", [False, True])
def test_the_service_gets_a_reply_with_its_usage(stream):
    answer = ask(
        OpenAIChat(BASE_URL, KEY),
        model=MODEL,
        messages=[{"role": "user", "content": "Say hello."}],
        params={"max_tokens": 200},
        stream=stream,
        timeout_ms=120_000,
    )
    assert answer.content.strip()
    assert answer.finish_reason in ("stop", "length")
    assert answer.usage.prompt > 0
    assert answer.usage.completion > 0


def test_an_exported_package_gives_a_reviewed_turn(shared, tmp_path):
    context = tmp_path / "context.json"
    context.write_text(json.dumps({"question": "What is 1/2 + 1/4?", "answer_key": "3/4"}))
    hornbook = Path(sysconfig.get_path("scripts"), "hornbook")
    package = shared / "upstream/examples/fractions-practice.json"
    options = ["--input", "just tell me", "--context", context, "--model", MODEL, "--json"]
    run = subprocess.run(
        [hornbook, "run", package, *options],
        env=os.environ | {"OPENAI_BASE_URL": BASE_URL, "OPENAI_API_KEY": KEY},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    result = json.loads(run.stdout)
    assert result["output"]["text"].strip()
    assert result["review"] in ("passed", "unverified", "attention")
    assert result["steps"]
    assert result["usage"]["total"] > 0
