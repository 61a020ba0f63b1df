"""What each of the six slots keeps of a component's answer (COMP-6 to COMP-12)."""

from collections.abc import Callable
from typing import Final

from hornbook_kernel.components.manifest import versioned_id
from hornbook_kernel.components.verdict import read_verdict
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.requests import ComponentRequest
from hornbook_kernel.service_errors import SERVICES
from hornbook_kernel.values import Fields, Map, Value, as_list, as_map, as_text, cut, trim

_OUTPUT_LENGTH: Final = 20_000
_MOST_FLAGS: Final = 20


def read_answer(request: ComponentRequest, answer: Value) -> Value:
    """Read a component's answer by the rules of its slot.

    Raises `component_failed`, naming the first field that has the wrong shape.
    """
    try:
        return SLOTS[request.manifest["slot"]](answer, request)
    except HornbookError as fault:
        cause = (
            f"{versioned_id(request.manifest)} gave an answer of the wrong shape. {fault.message}"
        )
        raise SERVICES["component"].failed(cause) from None


def _context(answer: Value, request: ComponentRequest) -> Map:
    credit = trim(request.manifest.get("attribution", "")) or request.manifest["cite"]

    def item(fields: Fields) -> Map:
        source = _text(fields, "source", 500)
        return {
            "text": _needed_text(fields, "text", 4000),
            **({"source": source} if source else {}),
            "attribution": _text(fields, "attribution", 1000) or credit,
        }

    return {"items": [item(fields) for fields in _each(answer, "items")]}


def _step(answer: Value, request: ComponentRequest) -> Map:
    fields = Fields(answer, "answer")
    if "output" not in fields:
        raise fields.fault("output", "is required, though it may be null")
    output = fields.value("output")
    flags = _each({"flags": fields.items("flags")[:_MOST_FLAGS]}, "flags")
    return {
        "output": cut(output, _OUTPUT_LENGTH) if isinstance(output, str) else output,
        "flags": [
            {"label": _needed_text(flag, "label", 120), "reason": _text(flag, "reason", 600)}
            for flag in flags
        ],
    }


def _detector(answer: Value, request: ComponentRequest) -> Map:
    turns = len(as_list(as_map(request.payload.get("learning_events")).get("turns")))

    def mark(fields: Fields) -> Map:
        if (index := fields.whole("turn_index")) >= turns:
            raise fields.fault("turn_index", f"is {index}, past the {turns} sent, counting from 0")
        return {
            "turn_index": index,
            "label": _needed_text(fields, "label", 120),
            "evidence": _needed_text(fields, "evidence", 1000),
        }

    return {"marks": [mark(fields) for fields in _each(answer, "marks")]}


def _measure(answer: Value, request: ComponentRequest) -> Map:
    def measure(fields: Fields) -> Map:
        if "value" not in fields or isinstance(fields.value("value"), list | dict):
            raise fields.fault("value", "must be a number, text, true, false or null")
        return {"id": _needed_text(fields, "id", 80), "value": fields.value("value")}

    return {"measures": [measure(fields) for fields in _each(answer, "measures")]}


def _judge(answer: Value, request: ComponentRequest) -> Map:
    if verdict := read_verdict(answer):
        return verdict
    raise bad_request("`answer.verdict` must be pass or fail.")


SLOTS: Final[dict[str, Callable[[Value, ComponentRequest], Value]]] = {
    "context": _context,
    "step": _step,
    "detector": _detector,
    "measure": _measure,
    "judge": _judge,
    "simulated-learner": lambda answer, request: answer,
}


def _each(answer: Value, key: str) -> list[Fields]:
    fields = Fields(answer, "answer")
    if fields.value(key) is None:
        raise fields.fault(key, "is required, and must be a list")
    return fields.each(key)


def _text(fields: Fields, key: str, most: int) -> str:
    return cut(trim(as_text(fields.value(key))), most)


def _needed_text(fields: Fields, key: str, most: int) -> str:
    if text := _text(fields, key, most):
        return text
    raise fields.fault(key, "must be text that is not blank")
