from tools.bench_answers import measure


def test_the_checks_meet_their_targets_on_public_data(shared):
    figures = measure(shared / "datasets")

    assert [figure.is_met for figure in figures] == [True] * 4, "\n".join(map(str, figures))
