"""Who may have a recording written down, and what counts as one."""

import json

import pytest
from starlette.testclient import TestClient

from hornbook.server import create_app
from tests.test_examples import EXAMPLES

ACTIVITY = "/course/at-the-ticket-office/buy-a-ticket"
VISITOR = {"visitor": "a-visitor-of-the-tests"}
RECORDING = "data:audio/webm;base64,AAAA"


@pytest.fixture
def serve(tmp_path):
    def serve(voice=None, **course):
        package = json.loads((EXAMPLES / "english-speaking.json").read_bytes())
        package["course"] |= course
        package["course"]["activities"][0]["voice"] = voice or {}
        (path := tmp_path / "package.json").write_text(json.dumps(package))
        services = {"chat": lambda _: "Hi", "transcribe": lambda _: {"text": "Hello"}}
        app = create_app([path], services=services, data_dir=tmp_path / "data", token="t")
        client = TestClient(app, "http://localhost")
        client.post(f"{ACTIVITY}/learner", json=VISITOR)
        return client

    return serve


def outcome(client, audio=RECORDING):
    answer = client.post(f"{ACTIVITY}/transcribe", json=VISITOR | {"audio": audio}).json()
    return answer.get("text") or answer["error"]["code"]


@pytest.mark.parametrize("audio", [None, "https://a.example/a.mp3", "data:audio/webm;base64,?"])
def test_only_a_recording_that_is_in_the_request_is_taken(serve, audio):
    assert outcome(serve(), audio) == "invalid_voice_message"


def test_a_teacher_can_turn_the_microphone_off(serve):
    client = serve({"input": False})
    assert outcome(client) == "voice_not_available"
    assert '"listens": false' in client.get(ACTIVITY).text


def test_someone_who_has_not_joined_is_refused(serve):
    assert outcome(serve(identify="code")) == "join_required"


def test_a_learner_has_as_many_recordings_a_day_as_messages(serve):
    client = serve(learner_daily_messages=10)
    assert [outcome(client) for _ in range(11)] == ["Hello"] * 10 + ["recordings_used_up"]
