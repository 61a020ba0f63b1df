"""A whole journal played again: for its result, or to make a conformance case of it."""

from typing import Final

from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.requests import SleepRequest
from hornbook_kernel.run.journal import IDENTITY, Journal, answer_json, describe_request
from hornbook_kernel.run.machine import Machine
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text

_JOB_NAMES: Final = {"turn": "a turn of an agent", "check": "a check of a reply"}


def play_whole(journal: Journal, changes: Map, job: str = "turn") -> Machine:
    """Replay a journal to the end of its run. Raises `replay_diverged` if it stops short."""
    if journal.start.get("job", "turn") != job:
        raise bad_request(f"This journal is not of {_JOB_NAMES[job]}.")
    machine = Machine.from_journal(journal, changes)
    if machine.result is None:
        first = machine.take_requests()[0]
        request = describe_request(first.to_json())
        message = f"Request {first.id} is {request}, where the journal has ended."
        raise HornbookError("replay_diverged", message, 409)
    return machine


def as_case(journal: Journal, name: str) -> Map:
    """A case of the `run` suite that scripts the journal's answers and expects its outcome."""
    result = as_map(play_whole(journal, {}).result)
    answers: Map = {}
    for entry in journal.entries:
        if (kind := as_text(entry.request.get("kind"))) != SleepRequest.kind:
            answers[kind] = [*as_list(answers.get(kind)), answer_json(entry.answer, entry.at)]
    requests: list[Value] = [
        {key: entry.request[key] for key in IDENTITY if key in entry.request}
        for entry in journal.entries
    ]
    return {
        "id": name,
        "description": "A recorded run. Say what it shows, and check what it expects.",
        "rules": [],
        "input": journal.start | {"now": journal.now, "answers": answers},
        "expect": outline(result) | {"requests": requests},
    }


def outline(result: Map) -> Map:
    """Give the parts of a result that cases most often check, under short names."""
    return {
        "status": result["status"],
        "code": as_map(result.get("error")).get("code"),
        "text": as_map(result.get("output")).get("text", result.get("text")),
        "review": result.get("review"),
        "path": [as_map(record)["nodeId"] for record in as_list(result.get("steps"))],
        "model_calls": result.get("modelCalls", result.get("model_calls")),
    }
