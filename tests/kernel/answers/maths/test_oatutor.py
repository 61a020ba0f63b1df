"""The reader meets its floors on real algebra questions (docs/authors/mathematics.md)."""

import pytest

from tools.bench_maths import in_a_box, in_chat, measure, read_halves


@pytest.mark.parametrize("check", [in_a_box, in_chat])
def test_right_answers_are_recognised_and_others_are_not(shared, check):
    problems = [each for half in read_halves(shared / "datasets").values() for each in half]
    found = measure(problems, check)

    def share(figure):
        return figure[0] / figure[1]

    assert share(found.recognised) >= 0.98
    assert share(found.sure_misses) <= 0.005
    assert share(found.wrong_accepted) <= 0.015
    assert share(found.undone_accepted) <= 0.01
