"""`--from`: a copy that the user downloaded, as people really save one."""

import pytest

from hornbook import HornbookError
from hornbook.resources import get_resource, use_resource
from tests.resources.makers import (
    GUIDES,
    evaluator,
    word_problems,
    written,
    wrong_solutions,
    zipped,
)

PROBLEMS = word_problems(18, 3, "1,200")
SAVED = {
    "a folder": ({"in/test.jsonl": PROBLEMS}, "in"),
    "a renamed file": ({"test (1).jsonl.txt": PROBLEMS}, "test (1).jsonl.txt"),
    "a browser's": ({"in/test.jsonl.txt": PROBLEMS}, "in"),
    "a clone": ({"in/grade_school_math/data/test.jsonl": PROBLEMS, "in/x/test.jsonl": "?"}, "in"),
    "Finder's zip": (
        {"a.zip": zipped({"__MACOSX/a/._test.jsonl": "?", "a/test.jsonl": PROBLEMS})},
        "a.zip",
    ),
    "Notepad's": ({"t": PROBLEMS.replace("\n", "\r\n\r\n").encode("utf-8-sig")}, "t"),
    "PowerShell's": ({"t": PROBLEMS.encode("utf-16")}, "t"),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_cases_with_no_download(makers, tmp_path, form):
    files, name = SAVED[form]

    used = use_resource("gsm8k", from_path=written(tmp_path, files) / name)

    assert [case["context"] for case in used.made.cases] == [
        {"question": f"Zoë’s sum {n}?", "answer_key": key}
        for n, key in enumerate(("18", "3", "1200"))
    ]
    assert makers.asked == []


def test_a_file_with_another_hash_is_taken_and_every_result_says_so(tmp_path):
    get_resource("gsm8k", from_path=written(tmp_path / "in", {"test.jsonl": PROBLEMS}))

    used = use_resource("gsm8k")

    assert used.copy.files[0]["as_pinned"] is False
    assert "differs from the one at https://" in used.credit()["caveat"]
    assert used.credit()["caveat"] in used.credit_lines()


def test_a_file_with_no_pinned_hash_is_not_vouched_for(makers, tmp_path):
    makers.files["/test.jsonl"] = wrong_solutions()
    own = written(tmp_path / "in", {"test.jsonl": wrong_solutions()})

    assert get_resource("mathdial", accept_license=True).caveat is None
    assert "has no hash for it" in get_resource("mathdial", from_path=own).caveat


def test_it_replaces_the_pinned_file_only_when_the_user_insists(tmp_path, shared):
    get_resource("gsm8k", from_path=shared / "datasets/gsm8k")
    other = written(tmp_path / "in", {"test.jsonl": PROBLEMS})

    with pytest.raises(HornbookError, match=r"(?s)the one at https://.*--refresh.*is kept"):
        get_resource("gsm8k", from_path=other)

    assert get_resource("gsm8k").caveat is None
    assert get_resource("gsm8k", from_path=other, refresh=True).caveat


def test_a_part_does_not_replace_the_whole_unasked(makers, tmp_path):
    makers.files = GUIDES
    whole = get_resource("wwc-practice-guides")
    part = {"practiceguides": GUIDES["/practiceguides"], "15": GUIDES["/PracticeGuide/15"]}

    with pytest.raises(HornbookError, match=r"lacks https://.*/PracticeGuide/9,"):
        get_resource("wwc-practice-guides", from_path=written(tmp_path / "in", part))

    assert get_resource("wwc-practice-guides").files == whole.files


def test_one_evaluators_files_never_stand_for_anothers(tmp_path):
    folder = written(tmp_path, evaluator("revision-accuracy")) / "revision-accuracy"

    used = use_resource("learning-commons-evaluators", from_path=folder)

    assert used.made.evaluators == ["revision-accuracy"]
    assert "lacks 18 of 21 files" in used.copy.caveat


@pytest.mark.parametrize(
    ("resource", "files", "name", "said"),
    [
        ("gsm8k", {}, "nowhere", "nowhere: No such file"),
        ("gsm8k", {"in/other": ""}, "in", r"(?s)holds no test\.jsonl.*Download https://"),
        ("gsm8k", {"in/a/test.jsonl": "", "in/b/test.jsonl": ""}, "in", "more than one"),
        ("gsm8k", {"a.zip": "broken"}, "a.zip", r"a\.zip: File is not a zip"),
        ("gsm8k", {"a.zip": zipped({"other": ""})}, "a.zip", r"holds no test\.jsonl"),
        ("gsm8k", {"t": word_problems(1).replace("####", "")}, "t", "answer is blank"),
        ("gsm8k", {"t": PROBLEMS.encode("cp1252")}, "t", r"(?s)utf-8.*as it was downloaded"),
        ("fairytaleqa", {"in/other": ""}, "in", "holds none of the files"),
    ],
)
def test_a_download_that_will_not_do_is_explained(tmp_path, resource, files, name, said):
    with pytest.raises(HornbookError, match=said):
        get_resource(resource, from_path=written(tmp_path, files) / name)
