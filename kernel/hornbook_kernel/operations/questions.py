"""`questions`: one item and its marks, earlier answers to a changed item, or a class's grid."""

from hornbook_kernel.classroom.questions import (
    key_text,
    learner_view,
    mark,
    question_text,
    read_item,
    read_quiz,
)
from hornbook_kernel.classroom.questions.grid import (
    LearnerRow,
    common_wrong_answers,
    learner_row,
)
from hornbook_kernel.classroom.questions.revising import revise_event
from hornbook_kernel.values import Fields, Map, Value
from hornbook_kernel.wording import Wording

_PANEL = "questions"


def perform(fields: Fields) -> Map:
    if "learners" in fields:
        return _grid(fields)
    return _revised(fields) if "events" in fields else _marked(fields)


def _marked(fields: Fields) -> Map:
    item = read_item(fields.map("item"), fields.text("locale", ""))
    wording = Wording(fields.map("wording", None))
    marks = [mark(item, response, wording) for response in fields.items("responses")]
    return {
        "view": learner_view(item),
        "question": question_text(item),
        "answer_key": key_text(item),
        "read": [each.response for each in marks],
        "correct": [each.correct for each in marks],
        "scores": [each.score for each in marks],
        "verdicts": [each.verdict for each in marks],
        "advice": [each.advice for each in marks],
    }


def _revised(fields: Fields) -> Map:
    locale = fields.text("locale", "")
    written = (fields.map(name, None) for name in ("before", "after"))
    before, after = (None if each is None else read_item(each, locale) for each in written)
    events = (each.entries for each in fields.each("events"))
    return {"events": [revise_event(event, before, after, locale) for event in events]}


def _grid(fields: Fields) -> Map:
    question_set: Map = {"items": fields.items("items")}
    quiz = read_quiz(_PANEL, fields.map("panel", {}), question_set, Wording())
    now = fields.time("now")
    rows = {
        learner.text("id"): learner_row(
            [quiz], [each.entries for each in learner.each("events")], learner.map("turn", {}), now
        )
        for learner in fields.each("learners")
    }
    wrong: Map = {}
    for item in quiz.items:
        standings = {id: row.standings[_PANEL, item.id] for id, row in rows.items()}
        wrong[item.id] = [
            {"response": e.response, "diagnosis": e.diagnosis.get("id"), "learners": [*e.learners]}
            for e in common_wrong_answers(item, standings)
        ]
    return {"learners": {id: _row(row) for id, row in rows.items()}, "wrong_answers": wrong}


def _row(row: LearnerRow) -> Map:
    standings: list[Value] = [
        {"state": each.state, "tries": each.tries, "hints": each.hints}
        for each in row.standings.values()
    ]
    if (need := row.need) is None:
        return {"standings": standings, "need": None}
    item = need.question[1] if need.question else None
    return {
        "standings": standings,
        "need": {"reason": need.reason, "item": item, "now": need.is_now},
    }
