import json
import subprocess

import openai
import pytest

from tests.endpoint import Endpoint


def test_it_serves_until_it_is_told_to_stop(program, tmp_path, save):
    save("sevens.json", {"goal": "Learn the sevens."})
    with Endpoint("What is 7 x 4?", "PASS") as endpoint:
        flags = ["--upstream", endpoint.url, "--activities", tmp_path, "--reviewer-model", "r"]
        flags += ["--port", "0", "--whole-settings", "--data-dir", tmp_path / "data"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen([*program, "gateway", *flags], **pipes) as process:
            try:
                url = next(line for line in process.stderr if "Base URL" in line).split()[-1]
                with openai.OpenAI(base_url=url, api_key="key") as client:
                    reply = client.chat.completions.create(
                        model="m",
                        messages=[{"role": "user", "content": "Help"}],
                        extra_headers={"X-Viable-Activity": "sevens"},
                    )
            finally:
                process.terminate()
            out, err = process.communicate(timeout=30)
    assert reply.choices[0].message.content == "What is 7 x 4?"
    assert (process.returncode, err, json.loads(out)["outcome"]) == (0, "", "passed")


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--teaching key.json", "key.json: An `answer_key` needs its `question`"),
        ("--teaching key.json --activities .", "not both"),
        ("--activities .", "a b.json: An activity's id is"),
        ("--activities empty", "no activity"),
        ("--token-env NOT_SET", "NOT_SET"),
        ("--json-replies refuse", "--reviewer-model"),
        ("--keep-text", "--data-dir"),
        ("--reviewer-model r --reviewer-url localhost:1", "Set --reviewer-url to"),
    ],
)
def test_a_mistake_stops_the_start(hornbook, save, tmp_path, unreachable, flags, complaint):
    save("key.json", {"answer_key": "56"})
    save("a b.json", {"goal": "Add."})
    (tmp_path / "empty").mkdir()
    result = hornbook("gateway", "--upstream", unreachable, *flags.split())
    assert result.status == 1
    assert complaint in result.err
