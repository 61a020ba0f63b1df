"""An author's slips are named, each with what was probably meant."""

import json
from pathlib import Path

import pytest

import hornbook
from hornbook_kernel.graph.names import output_names
from hornbook_kernel.graph.nodes import read_node
from tests.graphs import graph, step

ROOT = Path(__file__).parents[3]
TUTOR = step("tutor", "llm", "reply", model="m", outputs=[{"name": "score", "type": "number"}])
REPLY = step("reply", "output", text="Hi")
VETTING = {"model": "m", "guideline": "Hint."}
ROUTER = step("sort", "router", "reply", model="m", routes=[{"name": "maths"}])


def warnings_of(document):
    return " ".join(each.message for each in hornbook.validate_document(document).warnings)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("tutr.content", "tutor.content"),
        ("Tutor.content", "tutor.content"),
        ("tutor.contnet", "tutor.content"),
        ("tutor.response", "tutor.content"),
        ("tutor.score", "tutor.json.score"),
        ("contxt.question", "context.question"),
    ],
)
def test_a_template_is_offered_the_nearest_name(written, meant):
    reply = step("reply", "output", text=f"{{{{{written}}}}}")

    assert f"Is it `{meant}`?" in warnings_of(graph(TUTOR, reply))


@pytest.mark.parametrize(
    ("first", "meant"),
    [
        (step("t", "vetting", "reply", **VETTING, system="Be kind."), "chat_prompt"),
        (step("t", "vetting", "reply", **VETTING, reviewer_model="r"), "verification_model"),
        (step("t", "llm", "reply", model="m", chat_promt="x", prompt="Be kind."), "system"),
        (step("t", "llm", "reply", model="m", params={"temprature": 1}), "params.temperature"),
        (ROUTER | {"branches": {"math": "reply"}}, "branches.maths"),
        (
            step("t", "vetting", "reply", **VETTING) | {"branches": {"failed": "reply"}},
            "branches.unverified",
        ),
    ],
)
def test_a_setting_or_a_branch_is_offered_the_nearest_name(first, meant):
    assert f"meant to be `{meant}`?" in warnings_of(graph(first, REPLY))


def test_no_example_is_said_to_have_a_slip(shared):
    files = [*(ROOT / "examples").glob("*.json"), *(shared / "upstream/examples").glob("*.json")]

    assert len(files) > 10
    assert [file.name for file in files if "will be empty" in warnings_of(file)] == []


def test_every_output_that_a_case_expects_is_known():
    """A step that gains an output must not leave a false warning behind."""
    seen, unknown = set(), set()
    for file in (ROOT / "conformance").glob("run-*.json"):
        for case in json.loads(file.read_bytes())["cases"]:
            given = case.get("input", {})
            expected = case.get("expect", {}).get("outputs")
            if isinstance(expected, dict) and isinstance(given.get("graph"), dict):
                for node in map(read_node, given["graph"]["nodes"]):
                    output = expected.get(node.id)
                    if isinstance(output, dict) and (known := output_names(node)) is not None:
                        seen.add(node.type)
                        fields = {name for name, value in output.items() if value is not None}
                        unknown |= {(node.type, name) for name in fields - known}

    assert len(seen) > 15
    assert unknown == set()


def test_a_path_may_be_text_and_may_hold_a_bare_graph(tmp_path):
    (file := tmp_path / "graph.json").write_text(json.dumps(graph(REPLY)))

    found = hornbook.validate_document(str(file))

    assert (found.valid, found.kind) == (True, "graph")


@pytest.mark.parametrize("written", [{}, {"format": "viable.course_package"}, {"format": 1}])
def test_a_wrong_format_is_one_error_that_names_the_right_one(written):
    package = json.loads((ROOT / "examples/fractions-practice.json").read_bytes())
    del package["format"]

    [error] = hornbook.validate_document(package | written).errors

    assert '"viable.course-package"' in error.message
