"""One record's statements: whose they are, their order, and the outline that they share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.errors import HornbookError, limit_exceeded
from hornbook_kernel.evidence.records import Learner, holds_email_address, read_record
from hornbook_kernel.evidence.xapi.events import EVENTS, event_object, event_verb
from hornbook_kernel.evidence.xapi.ids import StatementIds
from hornbook_kernel.evidence.xapi.iris import EXTENSION_IRIS, part
from hornbook_kernel.evidence.xapi.options import Options
from hornbook_kernel.evidence.xapi.results import event_result, scalar, turn_result
from hornbook_kernel.evidence.xapi.vocabulary import (
    ADL_TYPE,
    ADL_VERB,
    ADL_VERBS,
    OWN_TYPE,
    OWN_VERB,
)
from hornbook_kernel.values import (
    Map,
    Value,
    as_map,
    as_text,
    length,
    to_list,
    to_string,
    trim,
    well_formed,
)
from hornbook_kernel.values.time import normal_time

# Both bound what is repeated in statement after statement (XAPI-5).
_LONGEST_NAME: Final = 1000
_MOST_ASSESSMENTS: Final = 100

_WHOLE_ACTIVITY: Final = f"{OWN_TYPE}activity"
_CONTEXT_KEYS: Final = (
    *("agent_version", "activity_version", "vetting", "vetting_attempts"),
    *("conversation_id", "turn_index", "seq"),
)


@dataclass(slots=True)
class _StatementParts:
    """What sets one statement apart from the others of its record."""

    source: Map
    """What its id is made from."""
    entry: Map
    at: Value
    verb: str
    path: str
    type: str
    result: Map


def statements(record: Value, options: Options) -> list[Map]:
    """Make a record's statements, which share no list or map.

    Raises `invalid_record` or `limit_exceeded`.
    """
    learner, fields = read_record(record), as_map(record)
    user = _pseudonym(learner, fields)
    _check_limits(learner, fields)
    activity, session = fields.get("activity"), fields.get("session")
    ids = StatementIds([options.home_page, user, activity, session])
    root = options.root if activity in (None, "") else f"{options.root}/{part(activity)}"
    name, session = well_formed(user), scalar(session)

    by_id: dict[str, Map] = {}
    for deed in _statement_parts(learner, options.include_text):
        statement_id = ids.of(deed.source)
        statement: Map = {
            "id": statement_id,
            "actor": {
                "objectType": "Agent",
                "account": {"homePage": options.home_page, "name": name},
            },
            "verb": _verb(deed.verb),
            "object": _activity(root + deed.path, deed.type),
        }
        if deed.result:
            statement["result"] = deed.result
        statement["context"] = _context(root, deed.entry, session)
        if time := normal_time(deed.at):
            statement["timestamp"] = time
        by_id.setdefault(statement_id, statement)
    return list(by_id.values())


def _pseudonym(learner: Learner, fields: Map) -> str:
    user = trim(learner.user or "")
    if fields.get("events") is None:
        fault = "`events` is required, and must be a list"
    elif not user:
        fault = "`user` is required: a pseudonym for the learner"
    elif holds_email_address(user):
        fault = "`user` holds an email address. Give the learner a pseudonym"
    else:
        return user
    raise HornbookError("invalid_record", f"In a learner's record, {fault}.", 400)


def _check_limits(learner: Learner, fields: Map) -> None:
    for key in ("user", "activity", "session"):
        if length(to_string(fields.get(key))) > _LONGEST_NAME:
            raise limit_exceeded(
                f"In a learner's record, `{key}` is longer than the limit of {_LONGEST_NAME:,}."
            )
    for index, turn in enumerate(learner.turns):
        if len(to_list(turn.get("assessment"))) > _MOST_ASSESSMENTS:
            raise limit_exceeded(
                f"In a learner's record, `turns[{index}].assessment` has more entries "
                f"than the limit of {_MOST_ASSESSMENTS}."
            )


def _statement_parts(learner: Learner, include_text: bool) -> Iterator[_StatementParts]:
    for event in learner.events:
        if (kind := as_text(event.get("type"))) in EVENTS:
            data = as_map(event.get("data"))
            verb, target = event_verb(kind, data), event_object(kind, event, data)
            result = event_result(kind, data, include_text)
            yield _StatementParts({"event": event}, event, event.get("at"), verb, *target, result)
    for turn in learner.turns:
        at, result = turn.get("started_at"), turn_result(turn, include_text)
        yield _StatementParts({"turn": turn}, turn, at, "asked", "/ai", f"{OWN_TYPE}ai", result)
        yield from _graded_answers(turn)


def _graded_answers(turn: Map) -> Iterator[_StatementParts]:
    for index, mark in enumerate(map(as_map, to_list(turn.get("assessment")))):
        skill, correct, item = as_text(mark.get("skill")), mark.get("correct"), mark.get("item")
        if not skill or not isinstance(correct, bool):
            continue
        if item in (None, ""):
            target = f"/skills/{part(skill)}", f"{ADL_TYPE}objective"
        else:
            target = f"/items/{part(item)}", f"{ADL_TYPE}question"
        source: Map = {"assessment": index, "turn": turn}
        result: Map = {
            "success": correct,
            "extensions": {EXTENSION_IRIS["skill"]: well_formed(skill)},
        }
        yield _StatementParts(source, turn, turn.get("started_at"), "answered", *target, result)


def _verb(word: str) -> Map:
    if word in ADL_VERBS:
        return {"id": ADL_VERB + word, "display": {"en-US": word}}
    return {"id": OWN_VERB + part(word), "display": {"en-US": well_formed(word)}}


def _activity(iri: str, activity_type: str) -> Map:
    return {"objectType": "Activity", "id": iri, "definition": {"type": activity_type}}


def _context(root: str, entry: Map, session: Value) -> Map:
    context: Map = {"contextActivities": {"parent": [_activity(root, _WHOLE_ACTIVITY)]}}
    extensions: Map = {}
    for key in _CONTEXT_KEYS:
        if key in entry and (value := scalar(entry[key])) is not None:
            extensions[EXTENSION_IRIS[key]] = value
    if session is not None:
        extensions[EXTENSION_IRIS["session"]] = session
    if extensions:
        context["extensions"] = extensions
    return context
