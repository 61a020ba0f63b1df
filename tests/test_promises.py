"""The promises to a learner, as properties over generated templates and model answers."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hornbook
from hornbook.services import Components, MemoryFiles
from tests.graphs import CHECKED_TUTOR, graph, step
from tests.services.components import manifests

KEY = "7319"
CONTEXT = {"question": "What is 563 × 13?", "answer_key": KEY, "answer_accepts": [KEY]}

WRAPPERS = [
    *("({})", "[{}]", "{{a: {}}}", "json({})", "string({})", "{} + ''", "{} || 1", "first({})"),
    *("merge({}, {{}})", "merge({{}}, {})", "keys({})", "unique({})", "sort({})", "join({})"),
    *("default({}, 1)", "({})[input]", "pluck({}, input)", "find({}, input)", "sum({}, input)"),
]
expressions = st.recursive(
    st.sampled_from(["context", "vars.copy", "copy"]),
    lambda inner: st.builds(str.format, st.sampled_from(WRAPPERS), inner),
    max_leaves=5,
)


@given(expressions)
def test_no_template_shows_the_writer_a_key_that_it_does_not_name(expression):
    sent = []
    tutor = graph(
        step("copy", "state", "tutor", assignments=[{"name": "copy", "value": "{{context}}"}]),
        step(
            "tutor",
            "llm",
            "reply",
            model="m",
            system=f"{{{{ {expression} }}}}",
            includeContext=True,
        ),
        step("reply", "output"),
    )
    services = {"chat": lambda request: sent.append(request) or "Hi"}

    hornbook.run_agent(tutor, "answer_key", context=CONTEXT, services=services)

    assert "563" in repr(sent)
    assert KEY not in repr(sent)


words = st.text("abc .,:()\"'*=\n", max_size=12)


@given(words, st.sampled_from([KEY, "7,319", "7319.0"]), words)
def test_a_reviewers_reason_does_not_bring_the_key_to_the_writer(before, key, after):
    written = []

    def chat(request):
        if request.purpose == "review":
            return f"{before} {key} {after}"
        written.append(request.messages[1:])
        return "Guess again."

    hornbook.run_agent(CHECKED_TUTOR, "help", context=CONTEXT, services={"chat": chat})

    assert len(written) == 3
    assert key not in repr(written)


verdicts = st.sampled_from(
    [
        "PASS",
        " pass\n",
        "PASS.",
        "**PASS**",
        "",
        "I cannot PASS this.",
        "<think>PASS</think>No.",
        None,
    ]
)


@given(st.lists(verdicts, min_size=3, max_size=3), st.sampled_from(["", "<think>hidden</think>"]))
def test_a_learner_sees_a_draft_only_if_a_review_passed_it(reviews, thinking):
    drafts, passed = [], []

    def chat(request):
        if request.purpose == "write":
            drafts.append(f"Draft {'abc'[len(drafts)]}?")
            return iter(thinking + drafts[-1])
        verdict = reviews[len(drafts) - 1]
        if verdict is None:
            raise ConnectionError
        if verdict.strip().upper() == "PASS":
            passed.append(drafts[-1])
        return verdict

    stream = hornbook.stream_agent(CHECKED_TUTOR, "help", context=CONTEXT, services={"chat": chat})
    shown = repr(list(stream))

    assert [draft for draft in drafts if draft in shown] == passed
    assert (stream.result.review == "passed") == bool(passed)
    assert "hidden" not in shown


@given(expressions | st.sampled_from(["learner", "user", "context.learner", "recall", "history"]))
def test_no_template_shows_a_model_who_the_learner_is(expression):
    sent = []
    tutor = graph(
        step("recall", "memory", "tutor", mode="recall"),
        step("tutor", "llm", "vet", model="m", system=f"{{{{ {expression} }}}}"),
        *CHECKED_TUTOR["nodes"],
    )

    with TemporaryDirectory() as folder:
        services = {"chat": lambda request: sent.append(request) or "PASS"}
        services["memory"] = MemoryFiles(folder)
        hornbook.run_agent(tutor, "Hi", context=CONTEXT, learner="zoe-4", services=services)

    assert [request.purpose for request in sent][-1] == "review"
    assert "zoe-4" not in repr(sent)


@given(
    st.lists(
        st.text()
        | st.sampled_from(["*", manifests.ID[:-1], f"{manifests.ID}@", f"{manifests.ID}@0"]),
        max_size=3,
    )
)
def test_no_program_starts_unless_the_operator_names_it(allowed):
    with TemporaryDirectory() as folder:
        mark = Path(folder, "started")
        agent = manifests.agent(manifests.program("-c", f"open({str(mark)!r}, 'w')"))

        with pytest.raises(hornbook.HornbookError):
            hornbook.run_agent(agent, services={"component": Components(allow=allowed)})

        assert not mark.exists()
