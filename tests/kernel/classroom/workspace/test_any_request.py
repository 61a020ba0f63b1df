"""Whatever a browser sends, it is answered or refused, and what is kept is valid."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hornbook_kernel
from hornbook_kernel.classroom.questions import mark
from hornbook_kernel.classroom.workspace import read_workspace
from hornbook_kernel.formats.validation import validate

SECRET = "zebra"
ITEMS = [
    {"id": "a", "type": "fill", "prompt": "Which?", "answer": {"accept": [SECRET, "1/2 m"]}},
    {"id": "b", "type": "order", "prompt": "Sort.", "choices": ["x", "y"], "explanation": SECRET},
    {"id": "c", "type": "cloze", "prompt": "[[1]]", "answer": {"blanks": [[SECRET]]}},
]
PACKAGE = {
    "question_sets": [{"ref": "s", "title": "Set", "items": ITEMS}],
    "files": [{"ref": "f", "path": "f.pdf"}],
}
PANELS = [
    {"id": "w", "type": "writing", "plan": True, "context": {"versions": 2}},
    {"id": "q", "type": "questions", "set_ref": "s", "feedback": "none", "tries": 0},
    {"id": "e", "type": "embed", "url": "https://lab.example"},
    {"id": "r", "type": "reading", "file_ref": "f", "ai_sees": "document"},
]
FIELDS = [
    "field",
    "text",
    "words",
    "verb",
    "object",
    "score",
    "data",
    "color",
    "page",
    "removed",
    "visible_ms",
    "quote",
    "type",
]
JUNK = st.recursive(
    st.none()
    | st.booleans()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=8)
    | st.sampled_from(["a", "b", "draft", "event", "state", "1e999", "x\n", "😀" * 300]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(FIELDS), inner),
    max_leaves=6,
)


def sent(*junk, **likely):
    required = {name: st.sampled_from(values) for name, values in likely.items()}
    return st.fixed_dictionaries(required, optional=dict.fromkeys(junk, JUNK))


TYPES = ["view", "layout", "snapshot", "progress", "event", "state", "highlight", "answer"]
REPORTS = sent("data", "item", "at", "seq", panel="wqer", type=TYPES)
OPEN = sent("draft", "response", "recent", "page", "highlights", panel="wqer", item="abc")
REQUESTS = st.one_of(
    st.lists(REPORTS, max_size=4).map(lambda events: {"endpoint": "events", "events": events}),
    sent("response", "action", "rt_ms", "changes", endpoint=["questions"], panel="q", item="abc"),
    OPEN.map(lambda workspace: {"endpoint": "messages", "workspace": workspace}),
)


def play(requests):
    given = {"activity": {"workspace": {"panels": PANELS}}, "package": PACKAGE}
    given |= {"data_level": "process", "requests": requests}
    return json.loads(hornbook_kernel.call(json.dumps({"op": "workspace", "input": given})))


@settings(max_examples=150)
@given(st.lists(REQUESTS, min_size=1, max_size=4))
def test_kept_events_are_valid_and_the_key_is_only_where_a_reviewer_reads_it(requests):
    result = play(requests)["result"]
    assert validate({"events": result["events"]}).errors == ()
    for answer in result["answers"]:
        for sealed in ("answer_key", "other_answer_keys"):
            answer.get("context", {}).pop(sealed, None)
    assert SECRET not in json.dumps(result)


def test_a_response_too_long_to_keep_whole_is_refused():
    item = {"type": "cloze", "prompt": "".join(f"[[{n}]]" for n in range(1, 18))}
    item["answer"] = {"blanks": [["x"]] * 17}
    request = {"endpoint": "questions", "panel": "q", "item": "q1", "response": ["y" * 500] * 17}
    given = {"activity": {"workspace": {"panels": PANELS}}, "requests": [request]}
    given["package"] = {"question_sets": [{"ref": "s", "items": [item]}]}
    answer = json.loads(hornbook_kernel.call(json.dumps({"op": "workspace", "input": given})))
    assert answer["result"]["answers"] == [{"refused": "response_too_long", "status": 400}]


@pytest.mark.parametrize("name", ["fractions-practice", "moon-phases-reading"])
def test_viables_packages_keep_every_panel_and_their_keys_are_marked_right(shared, name):
    package = json.loads((shared / f"upstream/examples/{name}.json").read_bytes())
    written = {each["ref"]: each["items"] for each in package["question_sets"]}
    marks = []
    for activity in package["course"]["activities"]:
        panels = read_workspace(activity, package).panels
        assert len(panels) == len(activity["workspace"]["panels"])
        for quiz in filter(None, (panel.quiz for panel in panels)):
            for item, own in zip(quiz.items, written[quiz.set_ref], strict=True):
                key = own["answer"]
                responses = key.get("accept") or [key.get("choice") or key.get("choices")]
                marks += [mark(item, each).correct for each in responses if each]
    assert len(marks) >= 5
    assert all(marks)
