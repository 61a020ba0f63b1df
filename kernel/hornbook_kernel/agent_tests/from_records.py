"""Test cases made from the turns in learners' records, with no model (TEST-23 to TEST-28)."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import Final

from hornbook_kernel.agent_tests.cases import LONGEST, MOST_MESSAGES, invalid_test, read_case
from hornbook_kernel.agent_tests.drafting import read_count
from hornbook_kernel.evidence.attempts import attempts
from hornbook_kernel.evidence.records import Learner, holds_email_address, number, read_record
from hornbook_kernel.teaching import normalise
from hornbook_kernel.values import Fields, Map, Value, as_text, cut, kind_of, parse_time, trim
from hornbook_kernel.wording import Wording

_KINDS: Final = ("not_passed", "after_wrong_answer", "first_turn")


@dataclass(frozen=True, slots=True)
class _Moment:
    """A turn that is worth putting to an agent again."""

    kind: str
    messages: list[Value]
    origin: Map


def cases_from_records(fields: Fields, wording: Wording) -> Map:
    records = fields.value("records")
    if not isinstance(records, list):
        raise invalid_test(f"`records` must be a list, not {kind_of(records)}.")
    count, settings = read_count(fields, default=10), normalise(fields.value("teaching")) or {}
    found: dict[str, dict[str, list[_Moment]]] = {kind: {} for kind in _KINDS}
    for index, record in enumerate(records):
        learner = read_record(record, f"records[{index}]")
        if holds_email_address(learner.user or ""):
            raise invalid_test(
                f"The `user` of record {index + 1} looks like an email address. "
                "Replace it with a pseudonym, since the cases say whose turn each was."
            )
        name = learner.user or f"record {index + 1}"
        for moment in _moments(learner, name):
            found[moment.kind].setdefault(name, []).append(moment)
    in_turn = _interleave(_interleave(learners.values()) for learners in found.values())
    chosen = enumerate(islice(in_turn, count), 1)
    return {
        "cases": [_case(place, moment, settings, wording) for place, moment in chosen],
        "eligible": {kind: sum(map(len, found[kind].values())) for kind in _KINDS},
    }


def _moments(learner: Learner, name: str) -> Iterator[_Moment]:
    answers = [(one.time, one.correct) for one in attempts(learner) if one.time is not None]
    histories: dict[str, list[Value]] = {}
    answers_seen = 0
    for turn in sorted(learner.turns, key=_time):
        if not (asked := _message_if_any("user", turn.get("message"))):
            continue
        answers_before = bisect_left(answers, _time(turn), key=lambda answer: answer[0])
        after_wrong = answers_before > answers_seen and not answers[answers_before - 1][1]
        answers_seen = answers_before
        conversation = as_text(turn.get("conversation_id"))
        is_new = bool(conversation) and conversation not in histories
        messages = [*histories.get(conversation, []), *asked][-MOST_MESSAGES:]
        if conversation:
            histories[conversation] = messages + _message_if_any("assistant", turn.get("reply"))
        if kind := _kind(turn, after_wrong, is_new):
            origin: Map = {
                "learner": name,
                "conversation": conversation or None,
                "turn": number(turn.get("turn_index")),
                "at": as_text(turn.get("started_at")) or None,
            }
            yield _Moment(kind, messages, origin)


def _time(turn: Map) -> int:
    return parse_time(turn.get("started_at")) or 0


def _message_if_any(role: str, content: Value) -> list[Value]:
    """Give a list that holds the message, or an empty list if the message is blank."""
    text = cut(trim(as_text(content)), LONGEST["content"])
    return [{"role": role, "content": text}] if text else []


def _kind(turn: Map, after_wrong: bool, in_new_conversation: bool) -> str | None:
    if as_text(turn.get("vetting")) not in ("", "passed"):
        return "not_passed"
    if after_wrong:
        return "after_wrong_answer"
    index = number(turn.get("turn_index"))
    return "first_turn" if index == 1 or (index is None and in_new_conversation) else None


def _interleave(groups: Iterable[Iterable[_Moment]]) -> Iterator[_Moment]:
    """Give the first of each group, then the second of each, and so on."""
    return (moment for row in zip_longest(*groups) for moment in row if moment)


def _case(place: int, moment: _Moment, settings: Map, wording: Wording) -> Map:
    goal, level = as_text(settings.get("goal")), as_text(settings.get("help"))
    rubric = [
        wording("tests.rubric_goal", text=goal) if goal else wording("tests.rubric_no_goal"),
        wording("tests.rubric_after_wrong_answer") if moment.kind == "after_wrong_answer" else "",
        level and wording("tests.rubric_level", text=wording(f"teaching.help_{level}")),
    ]
    written: Map = {
        "name": wording(f"tests.name_{moment.kind}", number=place),
        "messages": moment.messages,
        "rubric": "\n".join(filter(None, rubric)),
        "must_not": None if level in ("", "explain") else wording(f"tests.must_not_{level}"),
    }
    return {"kind": moment.kind, **read_case(written).to_json(), "from": moment.origin}
