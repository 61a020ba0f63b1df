import json
import subprocess
import sys

import httpx
import openai
import pytest

from hornbook._cli.extras import MODULES
from tests.endpoint import Endpoint


def test_it_serves_until_it_is_told_to_stop(program, tmp_path, save):
    save("sevens.json", {"goal": "Learn the sevens.", "speaks_up": {"quiet": {"minutes": 5}}})
    with Endpoint("What is 7 x 4?", "PASS") as endpoint:
        flags = ["--upstream", endpoint.url, "--activities", tmp_path, "--reviewer-model", "r"]
        flags += ["--port", "0", "--whole-settings", "--data-dir", tmp_path / "data"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen([*program, "gateway", *flags], **pipes) as process:
            try:
                warning = next(line for line in process.stderr if "Warning" in line)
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
    assert "sevens: A gateway does not act on `speaks_up`" in warning
    assert reply.choices[0].message.content == "What is 7 x 4?"
    assert (process.returncode, err, json.loads(out)["outcome"]) == (0, "", "passed")


def test_it_runs_without_the_libraries_of_the_learners_pages(tmp_path):
    absent = {*MODULES["serve"], "aiohttp"} - set(MODULES["gateway"])
    assert absent >= {"pypdf", "openpyxl", "segno"}
    script = f"import sys; sys.modules.update(dict.fromkeys({absent}))\n"
    script += "from hornbook._cli import main; sys.exit(main())"
    program, data = [sys.executable, "-c", script], ["--data-dir", tmp_path / "data"]
    asked = {"model": "m", "user": "ada", "messages": [{"role": "user", "content": "Help"}]}
    with Endpoint("What is 7 x 4?", "PASS") as endpoint:
        command = [*program, "gateway", "--upstream", endpoint.url, "--port", "0", *data]
        command += ["--reviewer-model", "r"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                *_, page, _, password = next(x for x in process.stderr if "/teacher" in x).split()
                url = page.replace("/teacher", "/v1/chat/completions")
                reply = httpx.post(url, json=asked, timeout=60)
                shown = httpx.get(page, auth=("", password.rstrip(")")), timeout=60)
            finally:
                process.terminate()
    assert (reply.headers["x-viable-outcome"], shown.status_code) == ("passed", 200)
    subprocess.run([*program, "forget", "ada", *data], check=True)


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
