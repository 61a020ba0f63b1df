"""A question set as one panel asks it: tries, hints and feedback (QUES-18 to QUES-23)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final, NamedTuple

from hornbook_kernel.classroom.questions.items import Item, read_items
from hornbook_kernel.classroom.questions.marking import Mark, is_blank, mark
from hornbook_kernel.classroom.questions.progress import (
    ANSWERED,
    HINTED,
    Progress,
    latest_response,
    progress_by_item,
    recorded_response,
)
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, Value, as_text, is_whole
from hornbook_kernel.values.bounds import line, one_of, whole
from hornbook_kernel.wording import Wording

_MOST_TRIES: Final = 10


class Happened(NamedTuple):
    """An answer or an opened hint that is to be recorded as an event."""

    type: str
    item: str
    data: Map


@dataclass(frozen=True, slots=True)
class Quiz:
    panel: str
    set_ref: str
    title: str
    items: tuple[Item, ...]
    feedback: str
    tries: int
    """0 for any number."""
    hints: bool
    wording: Wording
    locale: str = ""

    def find(self, item_id: Value) -> Item | None:
        return next((item for item in self.items if item.id == item_id), None)

    def progress(self, events: Iterable[Map]) -> dict[str, Progress]:
        found = progress_by_item(events, self.panel, ends_when_right=self.feedback == "each")
        return {item.id: found.get(item.id, Progress()) for item in self.items}

    def is_open_to_discuss(self, item: Item, progress: dict[str, Progress]) -> bool:
        """Whether the learner has been shown that they were right, or the explanation (QUES-20)."""
        own = progress[item.id]
        has_results = self.feedback == "end" and all(each.tries for each in progress.values())
        if not own.tries or not (self.feedback == "each" or has_results):
            return False
        return bool(
            own.correct or self._feedback(item, own).keys() & {"explanation", "model_answer"}
        )

    def hints_seen(self, item: Item, progress: Progress) -> list[Value]:
        return list(item.hints[: progress.hints]) if self.hints else []

    def work(self, sent: Map, events: Iterable[Map]) -> tuple[Map, Happened | None]:
        """Answer a learner's request, given their earlier events. Also gives what to record."""
        progress, action = self.progress(events), sent.get("action")
        if action == "state":
            return self._state(progress), None
        if action == "results":
            return self._results(progress), None
        if not (item := self.find(sent.get("item"))):
            raise HornbookError("question_not_found", "There is no such question here.", 404)
        return (self._hint if action == "hint" else self._answer)(item, progress[item.id], sent)

    def _state(self, progress: dict[str, Progress]) -> Map:
        states: Map = {
            item.id: {
                "tries": own.tries,
                "tries_left": self._tries_left(own),
                "response": latest_response(item, own),
                "hints": self.hints_seen(item, own),
                **(self._feedback(item, own) if own.tries and self.feedback == "each" else {}),
            }
            for item in self.items
            if (own := progress[item.id]).tries or own.hints
        }
        return {"object": "question.state", "items": states}

    def _results(self, progress: dict[str, Progress]) -> Map:
        if self.feedback != "end":
            raise HornbookError("no_results", "These questions have no results page.", 400)
        if not all(own.tries for own in progress.values()):
            raise HornbookError("questions_unanswered", "Answer every question first.", 409)
        results: list[Value] = [
            {"item": item.id, **self._feedback(item, progress[item.id])} for item in self.items
        ]
        return {"object": "question.results", "items": results}

    def _hint(self, item: Item, own: Progress, sent: Map) -> tuple[Map, Happened | None]:
        if not (self.hints and item.hints):
            raise HornbookError("no_hint", "This question has no hints.", 404)
        asked = int(wanted) if is_whole(wanted := sent.get("index")) else own.hints
        index = max(0, min(asked, own.hints, len(item.hints) - 1))
        answer: Map = {
            "object": "question.hint",
            "item": item.id,
            "index": index,
            "hint": item.hints[index],
            "more": index + 1 < len(item.hints),
        }
        opened = Happened(HINTED, item.id, {"index": index, **self._about(item)})
        return answer, opened if index == own.hints else None

    def _answer(self, item: Item, own: Progress, sent: Map) -> tuple[Map, Happened]:
        if self._tries_left(own) == 0:
            raise HornbookError("tries_used", "This question has no tries left.", 409)
        marked = mark(item, sent.get("response"), self.wording)
        self._check_is_a_try(marked)
        is_marked = marked.correct is not None
        data: Map = {
            "response": recorded_response(item, marked.response),
            **({"correct": marked.correct, "score": marked.score} if is_marked else {}),
            "attempt": own.tries + 1,
            **{key: sent[key] for key in ("rt_ms", "changes", "ai_before") if key in sent},
            "hints": own.hints,
            "version": 1,
            "item_type": item.type,
            **self._about(item),
        }
        after = Progress(own.tries + 1, own.hints, data)
        answer: Map = {
            "object": "question.answer",
            "item": item.id,
            "attempt": after.tries,
            "tries_left": self._tries_left(after),
            "graded": item.gradable,
            **(self._feedback(item, after) if self.feedback == "each" else {}),
        }
        return answer, Happened(ANSWERED, item.id, data)

    def _check_is_a_try(self, marked: Mark) -> None:
        if is_blank(marked.response):
            raise HornbookError("empty_response", "Give an answer first.", 400)
        # Under other feedback, asking again would tell the learner that they were close.
        if marked.advice and (self.feedback == "each" or not marked.is_close):
            message = self.wording(f"questions.{marked.verdict}", advice=marked.advice)
            raise HornbookError(f"{marked.verdict}_response", message, 400)

    def _about(self, item: Item) -> Map:
        available = len(item.hints) if self.hints else 0
        return {
            "set": self.set_ref,
            "skill": item.skill or self.title,
            "hints_available": available,
        }

    def _tries_left(self, own: Progress) -> int | None:
        # Under other feedback, ending the tries would tell the learner that they were right.
        if self.feedback == "each" and own.correct:
            return 0
        return max(self.tries - own.tries, 0) if self.tries else None

    def _feedback(self, item: Item, own: Progress) -> Map:
        feedback: Map = {"correct": own.correct, "score": own.latest.get("score")}
        if own.correct is False and item.accepted and self.feedback == "end":
            marked = mark(item, latest_response(item, own), self.wording)
            if marked.verdict == "unfinished":
                feedback["unfinished"] = self.wording("questions.unfinished", advice=marked.advice)
        if not item.gradable or own.correct or self._tries_left(own) == 0:
            if item.explanation:
                feedback["explanation"] = item.explanation
            if item.show_model:
                feedback["model_answer"] = item.model
        return feedback


def read_quiz(
    panel_id: str, panel: Map, question_set: Map, wording: Wording, locale: str = ""
) -> Quiz:
    feedback = one_of(panel.get("feedback"), ("end", "none")) or "each"
    tries = whole(panel.get("tries"), 0, _MOST_TRIES)
    return Quiz(
        panel=panel_id,
        set_ref=as_text(question_set.get("ref")),
        title=line(question_set.get("title"), 80),
        items=read_items(question_set.get("items"), locale),
        feedback=feedback,
        tries=(3 if feedback == "each" else 1) if tries is None else tries,
        hints=panel.get("hints") is not False,
        wording=wording,
        locale=locale,
    )
