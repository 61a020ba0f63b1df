from tools.bench_answers import measure

AT_LEAST = {
    "GSM8K: right solutions recognised": 99,
    "MRBench: revealing replies caught": 80,
    "OATutor: right answers recognised": 98,
    "OATutor: right answers in a sentence recognised": 98,
    'OATutor: "So the answer is" caught, typed': 98,
    'OATutor: "So the answer is" caught, in LaTeX': 98,
    "OATutor: a wrong choice announced, caught": 85,
}
AT_MOST = {
    "GSM8K: wrong solutions taken as right": 0.2,
    "MRBench: other replies flagged as leaks": 1,
    "MRBench: other replies flagged as misleading": 1,
    "OATutor: right answers called a sure miss": 0.5,
    "OATutor: wrong choices accepted": 1.5,
    "OATutor: the undone question accepted": 1,
    "OATutor: first hints flagged": 2,
}


def test_the_checks_hold_their_figures_on_public_data(shared):
    found = {figure.name: figure.percent for figure in measure(shared / "datasets")}

    assert found.keys() == AT_LEAST.keys() | AT_MOST.keys()
    assert {name: found[name] for name, least in AT_LEAST.items() if found[name] < least} == {}
    assert {name: found[name] for name, most in AT_MOST.items() if found[name] > most} == {}
