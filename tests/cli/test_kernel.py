import io
import json
import tracemalloc

from hornbook_kernel.limits import MIB


def answers(hornbook, monkeypatch, stream):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(stream))
    ended = hornbook("kernel")
    assert (ended.status, ended.err) == (0, "")
    return [json.loads(line) for line in ended.out.splitlines()]


def test_every_line_gets_one_answer_however_it_is_written(hornbook, monkeypatch):
    lines = [
        b'\xef\xbb\xbf{"id": 1, "op": "describe"}\r\n',
        b"\n",
        b"\xff not JSON\n",
        '{"id": "÷", "op": "describe"}'.encode(),
    ]
    first, blank, broken, last = answers(hornbook, monkeypatch, io.BytesIO(b"".join(lines)))
    assert (first["id"], last["id"]) == (1, "÷")
    assert first["result"] == last["result"]
    assert blank["error"]["code"] == broken["error"]["code"] == "bad_request"


def test_an_overlong_line_is_refused_without_being_held(hornbook, monkeypatch):
    for module in ("hornbook_kernel.operations.lines", "hornbook_kernel.values.json"):
        monkeypatch.setattr(f"{module}.DOCUMENT_BYTES", 100)
    request = b'{"op": "describe"}'
    stream = io.BytesIO(b"\r\n".join(request.ljust(n) for n in (100, 101, 32 * MIB, 0)))
    tracemalloc.start()
    try:
        given = answers(hornbook, monkeypatch, stream)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    codes = [answer.get("error", {}).get("code") for answer in given]
    assert codes == [None, "limit_exceeded", "limit_exceeded", None]
    assert peak < 16 * MIB
