"""The parsers that we wrote, each as a function of bytes that raises only on a fault of ours."""

import io
import json
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, Final, NamedTuple

from hornbook._conformance.cases import read_cases
from hornbook._io.packages import package_of
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Fields, Map, adopt, export, parse_json

_KEY: Final = "731.9"
_SCOPE: Final = {
    "input": "Is it ½? 😀",
    "context": {"question": "What is it?", "answer_key": _KEY},
    "items": [{"n": 2, "name": "b"}, {"n": 1, "name": "Á"}, None, [3.5]],
}
_PARTING: Final = "\x1e"


class Target(NamedTuple):
    check: Callable[[bytes], None]
    seeds: Callable[[], Iterator[bytes]]


def _perform(operation: str, given: object) -> Map | None:
    """None for a refusal. Whatever is answered can be written as JSON."""
    perform = import_module(f"hornbook_kernel.operations.{operation}").perform
    with suppress(HornbookError):
        result: Map = perform(Fields(adopt(given)))
        json.dumps(export(result), allow_nan=False)
        return result
    return None


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


def _inputs(suite: str, field: str) -> Iterator[Any]:
    for case in read_cases(Path(__file__).parents[1] / "conformance"):
        if case.suite == suite and field in case.input:
            yield case.input


def _joined(*texts: object) -> bytes:
    return _PARTING.join(map(str, texts)).encode(errors="replace")


def _source(mode: str) -> Target:
    def check(data: bytes) -> None:
        source = _text(data)
        result = _perform("expressions", {mode: source, "scope": _SCOPE})
        plain = source.replace("\\", "")
        assert "answer_key" in plain or "73" in plain or _KEY not in str(result)

    return Target(check, lambda: (_joined(given[mode]) for given in _inputs("expressions", mode)))


def _answers(data: bytes) -> None:
    answer, question, said, *_ = [*_text(data).split(_PARTING), "", ""]
    about = {"answer": answer, "question": question}
    reached = _perform("vetting", about | {"said": [said]})
    leak = _perform("leak", about | {"said": [said], "reply": said})
    _perform("leak", about | {"reply": said})
    _perform("leak", about | {"reason": said})
    assert not (reached and leak and reached["reached"] and leak["states_answer"])


def _answer_seeds() -> Iterator[bytes]:
    for given in _inputs("vetting", "said"):
        yield _joined(given.get("answer"), given.get("question", ""), *(given["said"] or ()))


def _zip(data: bytes) -> None:
    with suppress(HornbookError):
        package_of(data, lambda _: b"").read("files/é.md")


def _zip_seeds() -> Iterator[bytes]:
    for method, folder in ((zipfile.ZIP_STORED, ""), (zipfile.ZIP_DEFLATED, "course/")):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", method) as archive:
            archive.writestr(f"{folder}package.viable.json", '{"version": 1}')
            archive.writestr(f"{folder}files/é.md", "Notes. " * 20)
        yield content.getvalue()


def _stream(data: bytes) -> None:
    """Chunks as JSON, or else pieces of text, which must come to what they do when whole."""
    with suppress(HornbookError):
        _perform("chat", {"chunks": parse_json(data)})
        return

    def streamed(pieces: list[str]) -> object:
        chunks = [{"choices": [{"delta": {"content": piece}}]} for piece in pieces]
        result = _perform("chat", {"chunks": chunks})
        return result and (result["content"], "".join(export(result["pieces"])).strip())

    pieces = _text(data).split(_PARTING)
    assert streamed(pieces) == streamed(["".join(pieces)])


def _stream_seeds() -> Iterator[bytes]:
    yield from (json.dumps(given["chunks"]).encode() for given in _inputs("chat", "chunks"))
    yield _joined("<thi", "nk>Hm.</", "think> Try", " again. <thinking>", "No</thinking>")


TARGETS: Final = {
    "expressions": _source("expression"),
    "templates": _source("template"),
    "answers": Target(_answers, _answer_seeds),
    "zips": Target(_zip, _zip_seeds),
    "streams": Target(_stream, _stream_seeds),
}
