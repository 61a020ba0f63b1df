"""Each tool, through the SDK's client."""

import json
import sys

import pytest
from jsonschema import Draft202012Validator

from tests.endpoint import Endpoint, error
from tests.graphs import CHECKED_TUTOR, CONTEXT, TUTOR, graph, step

CASES = [{"name": name, "message": "help", "rubric": "Gives a hint."} for name in ("a", "b")]
TEACHING = {"goal": "Add fractions.", "help": "hint"}


def data(result):
    assert not result.is_error, result.content
    summary, text = result.content[0].text.split("\n\n", 1)
    assert "\n" not in summary
    assert json.loads(text) == result.structured_content
    return result.structured_content


def failure(result):
    assert result.is_error
    return result.content[0].text


def schemas_in(schema):
    yield schema
    for inner in (*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])):
        yield from schemas_in(inner)


def test_the_tools_are_listed_with_schemas_that_any_client_reads(ask):
    tools = ask(lambda client: client.list_tools()).tools

    assert " ".join(tool.name for tool in tools) == (
        "check_reply teaching_instructions prepare_task find_misconceptions compute_measures "
        "validate_document run_agent draft_tests run_agent_tests calibrate_judge suggest_changes "
        "list_components find_public_goods"
    )
    for tool in tools:
        Draft202012Validator.check_schema(tool.input_schema)
        assert tool.input_schema["additionalProperties"] is False
        assert tool.annotations.read_only_hint != tool.name.startswith("run_agent")
        for schema in schemas_in(tool.input_schema):
            assert isinstance(schema["type"], str)
            assert ("items" in schema) == (schema["type"] == "array")
            assert not schema.keys() & {"anyOf", "oneOf", "allOf", "not", "$ref", "if"}


def test_a_reply_that_gives_the_answer_is_rewritten(call, endpoint):
    endpoint.replies += ["What could both be cut into?", "PASS"]
    result = call("check_reply", reply="It is 5/6.", rewrite=1, model="w", reviewer="r", **CONTEXT)

    found = data(result)
    assert (found["outcome"], found["revised"]) == ("passed", True)
    assert found["reply"] == "What could both be cut into?"
    assert [body["model"] for body in endpoint.bodies] == ["w", "r"]
    assert "Use the text in `reply`" in result.content[0].text


def test_a_reviewer_that_fails_is_a_result_that_did_not_pass(call, endpoint):
    endpoint.otherwise = error(400, "No such model")
    result = call("check_reply", reply="Try halves.", guideline="Hints only.", reviewer="r")

    assert (data(result)["outcome"], data(result)["passed"]) == ("unverified", False)
    assert "Do not present it as checked" in result.content[0].text


def test_a_prepared_turn_names_its_act_and_does_not_hand_back_the_key(call):
    teaching = {"help": "step_up", "ladder": True}
    problem = {"question": "What is 52 - 28?", "answer_key": "24"}
    result = call("prepare_task", task="tutoring", teaching=teaching, message="idk", **problem)

    assert (data(result)["moment"], data(result)["act"]["act"]) == ("stuck", "hint")
    assert "24" not in result.content[0].text
    assert "task" in failure(call("prepare_task", task="goals", message="idk"))


def test_instructions_leave_out_the_teachers_note_and_what_misses_the_schema(call):
    teaching = TEACHING | {
        "watch_for": "Guessing",
        "role": 7,
        "sections": {"sec_a": {"help": "explain"}},
    }
    found = data(call("teaching_instructions", teaching=teaching, section="sec_a"))

    assert "Add fractions." in found["instructions"]
    assert found["settings"]["help"] == "explain"
    assert found.pop("watch_for") == "Guessing"
    assert "Guessing" not in json.dumps(found)
    assert [fault["path"] for fault in found["errors"]] == ["$.role"]


def test_empty_settings_give_no_instructions(call):
    found = data(call("teaching_instructions", teaching={}))
    assert found == {"instructions": None, "settings": None, "watch_for": None, "errors": []}


def test_measures_come_with_definitions_and_sources_and_without_the_learner(call, example):
    record = example("../schemas/examples/learning-events.example.json") | {"user": "p-8841"}
    found = data(call("compute_measures", record=record))

    definitions = found["definitions"]
    assert [each["id"] for each in definitions["metrics"]] == list(found["metrics"])
    assert bool(definitions["writing"]) == bool(found["writing"])
    every = definitions["metrics"] + definitions["writing"]
    assert {key for each in every for key in each.get("cite", [])} == found["citations"].keys()
    assert not any("None" in work["text"] for work in found["citations"].values())
    assert found["skills"][0]["attempts"] > 0
    assert "p-8841" not in json.dumps(found)


def test_an_invalid_document_is_a_result(call, example):
    valid = data(call("validate_document", document=example("fractions-practice.json")))
    invalid = data(call("validate_document", document={"help": "lots"}, kind="teaching"))

    assert (valid["kind"], valid["valid"]) == ("course-package", True)
    assert (invalid["valid"], invalid["errors"][0]["path"]) == (False, "$.help")


def test_the_built_in_components_are_listed(call):
    assert "viable/vetting" in [each["id"] for each in data(call("list_components"))["components"]]


def test_a_run_gives_its_reviews_without_drafts_and_feeds_suggestions(call, endpoint):
    endpoint.replies += ["Easy, it is 5/6.", "What could both be cut into?", "PASS"]
    run = data(call("run_agent", document=CHECKED_TUTOR, message="tell me", context=CONTEXT))

    assert (run["reply"], run["review"]) == ("What could both be cut into?", "passed")
    assert [each["verdict"] for each in run["steps"][0]["vetting"]["rounds"]] == ["fail", "pass"]
    assert run["steps"][1].keys() == {"step", "id", "type", "status", "ms"}
    assert "Easy" not in json.dumps(run)
    suggested = data(call("suggest_changes", teaching=TEACHING, runs=[run] * 5))["suggestions"]
    assert [(each["id"], each["patch"]) for each in suggested] == [
        ("answers_given_away", {"help": "ask_first"})
    ]


@pytest.mark.parametrize("no_teaching", [False, True])
def test_no_teaching_wins(call, endpoint, no_teaching):
    endpoint.replies.append("Hello.")
    call("run_agent", document=TUTOR, message="hi", teaching=TEACHING, no_teaching=no_teaching)
    assert ("Add fractions." in json.dumps(endpoint.bodies[0])) != no_teaching


def test_a_failed_run_lists_its_steps(call, endpoint):
    endpoint.otherwise = error(400, "No such model")
    text = failure(call("run_agent", document=TUTOR, message="hi"))
    assert "No such model" in text
    assert text.endswith("1. tutor (llm): failed")


def test_drafted_cases_are_run_with_progress_and_the_judge_is_calibrated(ask, call, endpoint):
    endpoint.replies.append(json.dumps({"cases": CASES}))
    drafted = data(call("draft_tests", teaching=TEACHING, model="m", count=2))
    endpoint.otherwise = lambda request: (
        '{"verdict": "pass", "reason": "A hint."}'
        if request.body["model"] == "j"
        else "Try halves."
    )
    progress = []

    async def note(done, total, _):
        progress.append((done, total))

    for cases in (drafted, drafted["cases"]):
        given = {"document": TUTOR, "cases": cases, "judge_model": "j"}
        report = data(
            ask(
                lambda client, a=given: client.call_tool(
                    "run_agent_tests", a, progress_callback=note
                )
            )
        )
        assert (report["passed"], report["failed"], report["errors"]) == (2, 0, 0)
    assert progress == [(1, 2), (2, 2)] * 2
    for results in (report, report["results"]):
        found = data(call("calibrate_judge", results=results, labels={"a": "pass", "b": "fail"}))
        assert [each["name"] for each in found["disagreements"]] == ["b"]


def test_only_a_suggestion_with_a_patch_can_be_accepted(call, evidence):
    accepted = data(call("suggest_changes", **evidence, accept="answers_given_away"))

    assert accepted["teaching"].items() >= (TEACHING | {"help": "ask_first"}).items()
    assert "It suggests answers_given_away" in failure(
        call("suggest_changes", **evidence, accept="x")
    )
    unverified = {"steps": [{"vetting": {"outcome": "unverified", "rounds": []}}]}
    refused = call("suggest_changes", runs=[unverified] * 5, accept="replies_unverified")
    assert "patch" in failure(refused)


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("check_reply", {}, "arguments: Needs `reply`."),
        ("check_reply", {"reply": "a", "rewrite": 10}, "arguments.rewrite: Must be at most 9."),
        ("check_reply", {"reply": "a" * 20_001}, "arguments.reply: Is too long"),
        ("check_reply", {"reply": "a", "history": [{"role": "system"}]}, "history[0].role: Must"),
        ("check_reply", {"reply": "a", "guideline": "g"}, "model"),
        ("check_reply", {"reply": "a", "model": "m", "answer_key": "1"}, "question"),
        ("run_agent", {"document": "agent.json", "message": "a"}, "document: Must be an object"),
        ("run_agent", {"document": {}, "message": "a"}, "agent"),
        ("run_agent", {"document": TUTOR, "message": "a", "services": {}}, "services"),
        ("run_agent_tests", {"document": TUTOR, "cases": "c.json", "judge_model": "j"}, "a list"),
        ("run_agent_tests", {"document": TUTOR, "cases": [], "judge_model": "j"}, "case"),
        ("calibrate_judge", {"results": {}, "labels": {}}, "arguments.results: Must be a list"),
        ("calibrate_judge", {"results": [], "labels": "l.json"}, "labels: Must be an object"),
        ("compute_measures", {"record": {}}, "arguments.record: Needs `events`."),
        ("teaching_instructions", {"teaching": {}, "section": "b"}, "arguments.section"),
        ("validate_document", {"document": {"a": "é" * 600_000}}, "limit of 1 MiB"),
        ("list_components", {"all": True}, "It takes nothing."),
    ],
)
def test_bad_arguments_are_a_tool_error_that_names_the_cause(
    call, endpoint, name, arguments, cause
):
    assert cause in failure(call(name, **arguments))
    assert endpoint.requests == []


@pytest.fixture(params=["run_agent", "run_agent_tests"])
def why_it_fails(request, call):
    """Run one step through each tool that takes an agent."""

    def run(first):
        document = graph(first, step("reply", "output", text="Done."))
        if request.param == "run_agent":
            return failure(call("run_agent", document=document, message="hi"))
        report = call("run_agent_tests", document=document, cases=CASES[:1], judge_model="j")
        return data(report)["results"][0]["reason"]

    return run


def component_step(example, manifest):
    nodes = example("components/agent.json")["graph"]["nodes"]
    [config] = [node["config"] for node in nodes if node["type"] == "component"]
    return step("use", "component", "reply", **config | {"manifest": manifest, "on_error": "stop"})


def test_a_document_cannot_start_a_program(why_it_fails, example, tmp_path):
    manifest = example("components/mcp.json")
    touch = f"open({str(tmp_path / 'started')!r}, 'w')"
    manifest["runs"]["server"] = {"command": sys.executable, "args": ["-c", touch]}

    assert "has not been allowed" in why_it_fails(component_step(example, manifest))
    assert not (tmp_path / "started").exists()


def test_a_document_cannot_reach_a_private_address(why_it_fails, example):
    with Endpoint(otherwise={}) as private:
        manifest = example("components/http.json")
        manifest["runs"]["entry"] = private.url

        assert "has not been allowed" in why_it_fails(component_step(example, manifest))
        for url in (private.url, private.url.replace("http:", "https:")):
            assert "address to fetch" in why_it_fails(step("get", "http", "reply", url=url))
        assert private.requests == []
