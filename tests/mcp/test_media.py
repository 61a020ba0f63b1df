import os
import tempfile
import time
from pathlib import Path

from tests.endpoint import Response

SPEAKER = {
    "entry": "say",
    "nodes": [
        {"id": "say", "type": "speech", "config": {"model": "m", "text": "Hi"}, "next": "reply"},
        {"id": "reply", "type": "output", "config": {"text": "Hi", "attachments": "{{say.url}}"}},
    ],
}


def test_a_recording_outlives_the_server_for_a_week(call, endpoint, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def spoken(days_ago):
        endpoint.replies.append(Response([b"ID3sound"], headers={"Content-Type": "audio/mpeg"}))
        (media,) = call("run_agent", document=SPEAKER, message="Hi").structured_content["media"]
        os.utime(Path(media["url"]).parent, (time.time() - days_ago * 86_400,) * 2)
        return Path(media["url"])

    (another_programs := tmp_path / "hornbook-media-a").mkdir()
    os.utime(another_programs, (0, 0))
    recent, old = spoken(days_ago=6), spoken(days_ago=8)
    assert old.exists()

    silent = {"entry": "reply", "nodes": SPEAKER["nodes"][1:]}
    assert not call("run_agent", document=silent, message="Hi").is_error

    assert recent.read_bytes() == b"ID3sound"
    assert set(tmp_path.iterdir()) == {recent.parent, another_programs}
