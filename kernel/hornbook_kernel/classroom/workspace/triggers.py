"""Whether the AI may write first now (FIRST-4, FIRST-5).

A page only says that it noticed a trigger. What the host has kept decides whether it happened.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.classroom.workspace.panels import Panel
from hornbook_kernel.classroom.workspace.reading import Workspace
from hornbook_kernel.classroom.workspace.stepping import StepPosition, open_panels
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, Value, as_map, as_text, is_number, parse_time

_MINUTE_MS: Final = 60_000
_DAY_MS: Final = 24 * 60 * _MINUTE_MS
_GRACE_MS: Final = 15_000
"""A page starts its clocks at an action, and the host hears of that action a little later."""
_MOST_REMEMBERED: Final = 200


@dataclass(frozen=True, slots=True)
class LearnerWork:
    """What the host has kept of one learner in one activity."""

    workspace: Workspace
    place: StepPosition
    events: Sequence[Map]
    drafts: Mapping[str, Map]
    """Each `{words, updated_at, submitted_at}`, by its panel."""
    last_message_at: int
    """When the learner last wrote to the AI, or 0."""
    spoken: Sequence[Map]
    """What `admit_first_word` last gave, less the turns that failed."""


@dataclass(frozen=True, slots=True)
class _Claim:
    """A page's report that a trigger has happened, with what is needed to check it."""

    work: LearnerWork
    setting: Map
    panel: Panel | None
    item: str
    now: int


def admit_first_word(
    speaks_up: Map, kind: Value, sent: Value, work: LearnerWork, now: int
) -> list[Map]:
    """Admit a turn in which the AI writes first, or raise.

    Gives the new `spoken`, with this turn last. `sent` is what the page says is open.
    """
    if (name := as_text(kind)) not in _OCCASIONS or name not in speaks_up:
        raise HornbookError("speaks_first_off", "The AI does not write first for that here.", 409)
    today = [each for each in work.spoken if _count(each, "at") // _DAY_MS == now // _DAY_MS]
    if sum(each["step"] == work.place.index for each in today) >= _count(speaks_up, "most"):
        raise HornbookError("speaks_first_limit", "The AI has written first enough today.", 429)
    gap = _count(speaks_up, "gap") * _MINUTE_MS
    if work.spoken and now - _count(work.spoken[-1], "at") < gap:
        raise HornbookError("speaks_first_soon", "The AI wrote first a moment ago.", 429)
    shown = as_map(sent)
    panels = (p for p in open_panels(work.workspace, work.place) if p.id == shown.get("panel"))
    claim = _Claim(
        work, as_map(speaks_up[name]), next(panels, None), as_text(shown.get("item")), now
    )
    occasion = _OCCASIONS[name](claim)
    if occasion is None or any(
        (each["kind"], each["occasion"]) == (name, occasion) for each in work.spoken
    ):
        raise HornbookError("speaks_first_not_due", "There is nothing new to write about.", 409)
    turn: Map = {"kind": name, "occasion": occasion, "step": work.place.index, "at": now}
    return [*work.spoken, turn][-_MOST_REMEMBERED:]


def _quiet(claim: _Claim) -> str | None:
    work = claim.work
    # The times of other events are by the learner's own clock.
    answers = (e for e in work.events if e.get("type") in ("questions.answer", "questions.hint"))
    times = [e.get("at") for e in answers] + [d.get("updated_at") for d in work.drafts.values()]
    return _waited(claim, max((parse_time(as_text(time)) or 0 for time in times), default=0))


def _waited(claim: _Claim, last_worked: int = 0) -> str | None:
    since = max(last_worked, claim.work.last_message_at, claim.work.place.started_at)
    has_waited = claim.now + _GRACE_MS - since >= _count(claim.setting, "minutes") * _MINUTE_MS
    return str(since) if has_waited else None


def _marked(claim: _Claim, correct: bool) -> tuple[str, int, int] | None:
    """The panel, the item's tries and the panel's right answers, if the item has this mark."""
    quiz = claim.panel.quiz if claim.panel else None
    # Under other feedback, to write would tell the learner their mark.
    if not quiz or quiz.feedback != "each":
        return None
    progress = quiz.progress(claim.work.events)
    if claim.item not in progress or progress[claim.item].correct is not correct:
        return None
    return quiz.panel, progress[claim.item].tries, sum(bool(p.correct) for p in progress.values())


def _wrong(claim: _Claim) -> str | None:
    panel, misses, _ = _marked(claim, correct=False) or ("", 0, 0)
    return _multiple(f"{panel} {claim.item}", misses, _count(claim.setting, "after"))


def _right(claim: _Claim) -> str | None:
    panel, _, right = _marked(claim, correct=True) or ("", 0, 0)
    return _multiple(panel, right, _count(claim.setting, "every"))


def _writing(claim: _Claim) -> str | None:
    panel = claim.panel.id if claim.panel else ""
    words = _count(claim.work.drafts.get(panel, {}), "words")
    return _multiple(panel, words, _count(claim.setting, "words"))


def _handed_in(claim: _Claim) -> str | None:
    panel = claim.panel.id if claim.panel else ""
    time = as_text(claim.work.drafts.get(panel, {}).get("submitted_at"))
    return f"{panel} {time}" if time else None


def _multiple(subject: str, count: int, every: int) -> str | None:
    return f"{subject} {count // every}" if count >= every else None


def _count(owner: Map, key: str) -> int:
    return int(value) if is_number(value := owner.get(key)) else 0


_OCCASIONS: Final[dict[str, Callable[[_Claim], str | None]]] = {
    "quiet": _quiet,
    "alone": _waited,
    "wrong": _wrong,
    "right": _right,
    "writing": _writing,
    "handed_in": _handed_in,
}
"""For each kind, the name of the occasion that the learner's work is at, if it is at one."""
