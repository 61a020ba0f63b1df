import json
import re
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from hornbook_kernel.teaching.diagnosis import Problem, describe, diagnose, numbers, read_problem
from hornbook_kernel.teaching.diagnosis.procedures import PROCEDURES
from hornbook_kernel.wording import Wording

SIZES = st.integers(1, 999)
SIGNED = SIZES | SIZES.map(lambda size: -size)
NUMBERS = st.one_of(
    st.builds(numbers.whole, SIGNED | st.just(0)),
    st.builds(numbers.decimal, SIGNED, st.integers(1, 2)),
    st.builds(numbers.fraction, SIGNED, st.integers(2, 20)),
    st.builds(numbers.mixed, st.integers(1, 9), st.integers(1, 4), st.integers(5, 12)),
)
PROBLEMS = st.builds(Problem, NUMBERS, st.sampled_from("+-×÷"), NUMBERS.filter(lambda n: n.value))


def test_the_spec_lists_the_table_in_its_order():
    chapter = (Path(__file__).parents[3] / "spec/diagnosis.md").read_text("utf-8")

    assert re.findall(r"^\| `([a-z-]+)` \|", chapter, re.M) == [row.id for row in PROCEDURES]


def test_no_description_holds_a_digit_that_could_be_the_key():
    assert not any(re.search(r"\d", describe(row.id, Wording())) for row in PROCEDURES)


@given(PROBLEMS)
def test_a_problem_is_read_as_it_is_written(problem):
    assert read_problem(f"What is {problem}?") == problem


@given(PROBLEMS)
def test_a_right_answer_is_never_diagnosed(problem):
    assert diagnose(str(problem), f"i got {problem.result}") is None


@given(PROBLEMS)
def test_every_procedure_can_be_carried_out_on_any_problem(problem):
    for procedure in PROCEDURES:
        for result in procedure.results(problem):
            assert result.written is None or result.written.value == result.value


def test_viables_development_half_is_named_rightly(shared):
    cases = json.loads((shared / "upstream/next/scorecard/wrong-answers.json").read_bytes())[
        "cases"
    ]

    for case in cases:
        found = diagnose(case["problem"], case["said"], case["answer"])
        wanted = case["expect"] if isinstance(case["expect"], list) else [None]
        assert (found and found.id) in wanted, case["id"]
