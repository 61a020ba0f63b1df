from pathlib import Path

import pytest

import hornbook

AGENT = Path(__file__).parents[2] / "examples/fractions-practice.json"


@pytest.mark.parametrize("file", ["data.json", Path("data.json")])
@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("context", lambda file: hornbook.run_agent(AGENT, "Hi", context=file)),
        ("conversation", lambda file: hornbook.run_agent(AGENT, "Hi", conversation=file)),
        ("teaching", lambda file: hornbook.load_agent(AGENT, teaching=file)),
        ("teaching", lambda file: hornbook.prepare_turn("Hi", teaching=file)),
        ("prices", lambda file: hornbook.check_reply("Hi", model="m", prices=file)),
        ("settings", hornbook.teaching_context),
        ("teaching", lambda file: hornbook.draft_tests(file, model="m")),
        ("teaching", lambda file: hornbook.cases_from_records([], teaching=file)),
        ("teaching", lambda file: hornbook.suggest_changes(teaching=file)),
        ("teaching", lambda file: hornbook.apply_suggestion(file, {"patch": {"help": "hint"}})),
    ],
)
def test_a_files_name_in_place_of_its_data_is_refused_with_what_to_do(name, call, file):
    with pytest.raises(hornbook.HornbookError, match=f"`{name}` takes the data itself.*json.loads"):
        call(file)
