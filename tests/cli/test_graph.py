from itertools import combinations
from pathlib import Path

import pytest
from defusedxml import ElementTree

from hornbook._pages.outline import outline
from tests.graphs import graph, step

LOOPING = graph(
    step("again", "loop", count=2) | {"branches": {"continue": "count", "done": "choose"}},
    step("count", "transform", "again"),
    step("choose", "condition", expr="input") | {"branches": {"true": "end", "false": "quiet"}},
    step("end", "output", text="Bye"),
    step("quiet", "output", text="Hello?"),
)


@pytest.mark.parametrize("saved_by", ["--json", "--record"])
def test_mermaid_names_each_branch_and_marks_the_path(hornbook, save, saved_by):
    file = save("agent.json", LOOPING)
    printed = hornbook("run", file, "--input", "hi", "--json", "--record", "run.json").out
    if saved_by == "--json":
        Path("run.json").write_text(printed)

    lines = hornbook("graph", file, "--run", "run.json").out.split("\n  ")

    assert lines[:2] == ["flowchart TD", 's0["again<br>Loop"]']
    edges = [line for line in lines if "->" in line]
    taken = {edges[int(number)] for number in lines[-1].split()[1].split(",")}
    assert set(edges) - taken == {'s2 -->|"false"| s4'}
    assert {"s1 -.-> s0", 's0 -->|"done"| s2'} < taken
    assert "class s0,s1,s2,s3 taken" in lines


def test_an_authors_words_stay_text(hornbook, save):
    name = '"]<script>&\x01'
    document = {"format": "viable.agent", "name": name, "graph": graph(step(name, "output"))}
    file = save("agent.json", document)

    assert hornbook("graph", file, "--out", "agent.svg").status == 0

    assert ElementTree.parse("agent.svg").getroot()[0].text == '"]<script>&\ufffd'
    assert 's0["#34;#93;#60;script#62;#38;#1;<br>' in hornbook("graph", file).out


def test_another_agents_run_and_saving_over_the_agent_are_refused(hornbook, save):
    file, run = save("agent.json", LOOPING), save("run.json", {"steps": [{"nodeId": "other"}]})

    assert "does not start at" in hornbook("graph", file, "--run", run).err
    assert "would replace" in hornbook("graph", file, "--out", file).err


def test_no_two_steps_overlap_and_only_a_loop_runs_upward():
    drawing = outline(LOOPING)
    (width, _), steps = drawing["box"], {each["id"]: each for each in drawing["steps"]}

    for one, other in combinations(steps.values(), 2):
        assert one["y"] != other["y"] or abs(one["x"] - other["x"]) > width
    for edge in drawing["edges"]:
        assert (steps[edge["to"]]["y"] <= steps[edge["from"]]["y"]) == edge["is_loop"]
