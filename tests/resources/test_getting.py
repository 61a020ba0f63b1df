"""Getting a copy from the web: the gate, the record, and what a failure leaves."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from hornbook import HornbookError
from hornbook.resources import Choices, find_copy, get_resource, list_resources, use_resource
from hornbook.resources.licences import limits_of
from tests.resources.makers import ONE_OF_EACH_KIND, word_problems, written, wrong_solutions

GATED = {
    *("mathdial", "mrbench", "bridge", "clear-corpus", "drawedumath", "mathfish", "talkmoves"),
    "csta-computer-science-standards",
}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def copy(makers, tmp_path):
    makers.files["/test.jsonl"] = wrong_solutions()
    return get_resource("mathdial", folder=tmp_path, accept_license=True)


def test_the_record_has_each_address_with_its_size_and_hash(makers, copy):
    body = wrong_solutions().encode()

    record = json.loads((copy.folder / "fetched.json").read_bytes())

    assert record["files"] == [
        {
            "url": makers.asked[0],
            "bytes": len(body),
            "sha256": hashlib.sha256(body).hexdigest(),
            "as_pinned": None,
        }
    ]
    assert (record["license"]["limits"], record["license"]["accepted"]) == (["share-alike"], True)
    assert "Macina" in record["cite"]


def test_a_copy_and_its_acceptance_are_used_again(makers, copy, tmp_path):
    again = get_resource("mathdial", folder=tmp_path)
    assert (again.reused, again.fetched_at, len(makers.asked)) == (True, copy.fetched_at, 1)

    fresh = get_resource("mathdial", folder=tmp_path, refresh=True)
    assert (fresh.reused, len(makers.asked)) == (False, 2)


@pytest.mark.parametrize("resource", sorted(GATED))
def test_a_limiting_licence_stops_everything_until_it_is_accepted(makers, tmp_path, resource):
    with pytest.raises(HornbookError, match="--accept-license") as refusal:
        get_resource(resource, folder=tmp_path / "new")

    assert (refusal.value.code, refusal.value.status) == ("license_not_accepted", 403)
    assert (makers.asked, list(tmp_path.iterdir())) == ([], [])


def test_the_licence_in_force_is_that_of_the_part_fetched():
    limited = {row["id"] for row in list_resources() if limits_of(row["license"])}

    assert limited.isdisjoint({"learning-commons-evaluators", "illustrative-mathematics", "gsm8k"})
    assert limited >= GATED


@pytest.mark.parametrize(
    ("licence", "limits"),
    [
        ({"spdx": ["MIT", "CC-BY-4.0"]}, []),
        ({"spdx": ["cc-by-nc-nd-4.0"]}, ["non-commercial", "no derivatives"]),
        ({"spdx": ["MIT"], "terms": "Research only."}, ["Research only"]),
        ({"spdx": [], "unclear": True}, ["unclear terms", "no licence stated"]),
    ],
)
def test_a_licences_limits(licence, limits):
    assert limits_of(licence) == limits


def raising(error):
    def respond(request):
        raise error

    return respond


def cut_short(error):
    def blocks():
        yield wrong_solutions("Other?").encode()
        raise error

    return lambda request: httpx.Response(200, content=blocks())


FAILURES = {
    "no network": (raising(httpx.ConnectError("No route")), "resource_fetch_failed", "No route"),
    "gone": (lambda _: httpx.Response(404), "resource_fetch_failed", "status 404"),
    "cut short": (cut_short(httpx.ReadTimeout("")), "resource_fetch_failed", "ReadTimeout"),
    "a filter's page": (
        lambda _: httpx.Response(200, html="No"),
        "resource_fetch_failed",
        "filter",
    ),
    "a renamed field": ('{"problem": "?"}', "resource_unreadable", "no 'question'"),
    "not JSON": (wrong_solutions() + "oops", "resource_unreadable", "line 3 is not JSON"),
    "empty": ("", "resource_unreadable", "nothing to make a case from"),
    "huge": (
        lambda _: httpx.Response(200, headers={"content-length": str(2**30)}),
        "resource_too_large",
        "256 MiB",
    ),
}


@pytest.mark.parametrize("failure", FAILURES)
def test_a_failure_names_the_address_and_keeps_the_earlier_copy(makers, copy, tmp_path, failure):
    before = contents(tmp_path)
    makers.files["/test.jsonl"], code, cause = FAILURES[failure]

    with pytest.raises(HornbookError, match="is kept") as refusal:
        get_resource("mathdial", folder=tmp_path, refresh=True)

    assert refusal.value.code == code
    assert cause in refusal.value.message
    assert makers.asked[-1] in refusal.value.message
    assert contents(tmp_path) == before


def test_a_body_of_no_stated_size_is_stopped_at_the_limit(makers, monkeypatch):
    monkeypatch.setattr("hornbook.resources.source.FILE_BYTES", 1000)
    makers.files["/test.jsonl"] = lambda _: httpx.Response(200, content=iter(lambda: b"x" * 99, 0))

    with pytest.raises(HornbookError, match="larger than the limit"):
        get_resource("gsm8k")


def test_a_download_that_is_not_the_pinned_file_is_refused(makers, tmp_path):
    makers.files["/test.jsonl"] = word_problems(1, 2)

    with pytest.raises(HornbookError, match=r"(?s)test\.jsonl.*3730d312.*--from") as refusal:
        get_resource("gsm8k", folder=tmp_path)

    assert (refusal.value.code, contents(tmp_path)) == ("resource_hash_mismatch", {})


def test_the_real_file_is_the_pinned_one(makers, shared):
    makers.files["/test.jsonl"] = (shared / "datasets/gsm8k/test.jsonl").read_bytes()
    seen = []

    copy = get_resource("gsm8k", on_progress=lambda *given: seen.append(given))

    assert (copy.files[0]["as_pinned"], copy.caveat) == (True, None)
    assert seen == [(makers.asked[0], 0, None), (makers.asked[0], 749_738, 749_738)]


def test_ctrl_c_leaves_nothing_half_written(makers, tmp_path):
    makers.files["/test.jsonl"] = cut_short(KeyboardInterrupt())

    with pytest.raises(KeyboardInterrupt):
        get_resource("mathdial", folder=tmp_path, accept_license=True)

    assert [path for path in tmp_path.iterdir() if path.suffix != ".lock"] == []


def test_a_process_killed_between_its_two_renames_loses_nothing(makers, copy, tmp_path):
    before = contents(tmp_path)
    copy.folder.rename(tmp_path / ".mathdial.old")
    written(tmp_path / ".mathdial.part", {"test.jsonl": "half"})

    found = get_resource("mathdial", folder=tmp_path, accept_license=True)

    assert (found.reused, contents(tmp_path)) == (True, before)


def test_two_at_once_fetch_it_once(makers):
    makers.files["/test.jsonl"] = wrong_solutions()

    with ThreadPoolExecutor() as pool:
        copies = list(pool.map(lambda _: get_resource("mathdial", accept_license=True), range(4)))

    assert (len(makers.asked), sum(not copy.reused for copy in copies)) == (1, 1)


def test_a_folder_that_is_no_copy_is_left_alone(makers, tmp_path):
    written(tmp_path, {"gsm8k/notes.txt": "mine"})

    with pytest.raises(HornbookError, match="left alone"):
        get_resource("gsm8k", folder=tmp_path)

    assert (contents(tmp_path), makers.asked) == ({"gsm8k/notes.txt": b"mine"}, [])


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    with pytest.raises(HornbookError, match=r"file/below: .*--dir"):
        get_resource("gsm8k", folder=written(tmp_path, {"file": ""}) / "file/below")


@pytest.mark.parametrize(
    "record", ["", "[]", '{"format": "hornbook.fetched", "format_version": 1}']
)
def test_a_copy_whose_record_is_damaged_is_fetched_again(copy, tmp_path, record):
    (copy.folder / "fetched.json").write_text(record)

    assert find_copy("mathdial", tmp_path) is None
    assert not get_resource("mathdial", folder=tmp_path, accept_license=True).reused


def test_an_edited_copy_is_not_passed_off_as_the_makers(copy, tmp_path):
    (copy.folder / "test.jsonl").write_bytes(wrong_solutions("Easier?").encode())

    with pytest.raises(HornbookError, match=r"was changed.*--refresh"):
        use_resource("mathdial", folder=tmp_path)


@pytest.mark.parametrize(
    ("resource", "choices", "code"),
    [
        ("gsm8", {}, "unknown_resource"),
        ("../gsm8k", {}, "unknown_resource"),
        ("openstax", {}, "no_connector"),
        ("vetting", {}, "no_connector"),
        ("bridge", {}, "not_connected"),
        ("gsm8k", {"standard": "6.EE"}, "invalid_resource_option"),
        ("illustrative-mathematics", {"grade": "5"}, "invalid_resource_option"),
        ("illustrative-mathematics", {"unit": "../1"}, "invalid_resource_option"),
    ],
)
def test_what_cannot_work_is_refused_before_any_download(makers, resource, choices, code):
    with pytest.raises(HornbookError) as refusal:
        use_resource(resource, Choices(**choices))

    assert (refusal.value.code, makers.asked) == (code, [])


ONLY_DOWNLOADED = {
    "mathfish": ["dev.jsonl", "test.jsonl", "train.jsonl"],
    "talkmoves": ["talkmoves.zip"],
    "clear-corpus": ["CLEAR_corpus_final.xlsx"],
    "drawedumath": ["DrawEduMath_QA.csv"],
    "csta-computer-science-standards": ["csta-standards.pdf"],
}


@pytest.mark.parametrize(("resource", "names"), ONLY_DOWNLOADED.items())
def test_a_resource_that_is_only_downloaded_is_saved_as_it_comes(makers, resource, names):
    makers.files = ONE_OF_EACH_KIND

    copy = get_resource(resource, accept_license=True)

    assert {name: copy.read(name) for name in copy.saved} == {
        name: ONE_OF_EACH_KIND[Path(name).suffix] for name in names
    }


@pytest.mark.parametrize("resource", ONLY_DOWNLOADED)
@pytest.mark.parametrize("instead", [b"", b"version https://git-lfs.github.com/spec/v1\nsize 9\n"])
def test_what_is_not_that_kind_of_file_never_takes_its_place(makers, tmp_path, resource, instead):
    makers.files = ONE_OF_EACH_KIND
    get_resource(resource, folder=tmp_path, accept_license=True)
    before, makers.files = contents(tmp_path), {"": instead}

    with pytest.raises(HornbookError, match=r"(?s)https://.* is not in the form.*is kept"):
        get_resource(resource, folder=tmp_path, refresh=True)

    assert contents(tmp_path) == before
