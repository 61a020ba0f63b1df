"""`hornbook view`, and the page of `hornbook test --html`."""

import sys
import tempfile
import webbrowser
from pathlib import Path

import pytest

from tests.cli.test_agent_tests import CASES, echo_or_judge
from tests.graphs import TUTOR
from tests.html_pages import assert_inert, outline, parse, texts

SAMPLE = Path(__file__).parents[2] / "examples/class"


def test_the_sample_class_fills_every_section(hornbook):
    printed, saved = hornbook("view", SAMPLE), hornbook("view", SAMPLE, "--out", "a/class.html")

    assert vars(saved) == {"status": 0, "out": "Saved the page as a/class.html.\n", "err": ""}
    assert Path("a/class.html").read_text("utf-8") == printed.out
    page = parse(printed.out)
    assert (texts(page, "h1"), page.select(".empty")) == (["Practice with hints"], [])
    assert len(page.select("#suggestions article")) == 3


def test_viables_example_class_is_shown_with_its_standard_and_credit(hornbook, shared):
    examples = shared / "upstream/examples"

    page = parse(hornbook("view", examples / "class", examples / "fractions-practice.json").out)

    assert_inert(page)
    assert texts(page, "#vetting h3 bdi:first-child") == ["Run 8", "Run 3", "Run 2", "Run 4"]
    assert "5.NF.A.1" in texts(page, "#teaching b")
    assert "Eedi Misconceptions Graph v1.0" in texts(page, "#teaching details p")


def test_the_teaching_flag_replaces_the_settings_and_keeps_the_title(hornbook, save):
    settings = save("settings.json", {"help": "explain"})

    page = parse(hornbook("view", SAMPLE, "--teaching", settings).out)

    assert texts(page, "h1, #teaching .current") == ["Practice with hints", "Explain (now)"]


def test_a_folder_with_only_a_stray_file_gives_a_warning_and_an_empty_page(hornbook, save):
    save("stray.json", {"name": "x"})

    shown = hornbook("view", ".")

    assert (shown.status, shown.err.startswith("Skipped stray.json")) == (0, True)
    assert "nothing to show yet" in shown.out


def test_a_malformed_record_is_named_and_leaves_the_old_page(hornbook, save):
    Path("class.html").write_text("old")

    refused = hornbook("view", save("a.json", {"events": [3]}), "--out", "class.html")

    assert (refused.status, Path("class.html").read_text()) == (1, "old")
    assert refused.err.startswith("a.json: In a learner's record, `events[0]`")


@pytest.fixture
def run_tests(hornbook, serve, save):
    serve(otherwise=echo_or_judge)
    earlier = [{"role": "user", "content": "hi"}, {"role": "assistant", "content": "<b>Hello"}]
    full = {
        "name": "<i>long",
        "messages": [*earlier, {"role": "user", "content": "bad"}],
        "rubric": "Asks.",
        "must_not": "Tell.",
        "context": {"question": "</pre>½?"},
        "source": {"name": "A set", "license": "CC-BY-4.0", "cite": "Its makers"},
    }
    files = save("tutor.json", TUTOR), save("cases.json", [*CASES, full])
    return lambda *flags: hornbook("test", *files, "--judge-model", "j", *flags)


def test_the_page_of_a_test_run_puts_failures_first(run_tests, snapshot):
    ran = run_tests("--html", "--out", "tests.html")

    assert (ran.status, ran.err) == (1, "Saved the page as tests.html.\n")
    html = Path("tests.html").read_text("utf-8")
    assert outline(html) == snapshot
    assert_inert(parse(html))


@pytest.mark.parametrize(
    ("terminal", "flags", "opens"),
    [(True, (), True), (True, ("--no-open",), False), (False, (), False)],
)
def test_the_page_is_temporary_by_default_and_opens_only_at_a_terminal(
    run_tests, monkeypatch, tmp_path, terminal, flags, opens
):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)

    run_tests("--html", *flags)

    [page] = tmp_path.glob("hornbook-*/tests.html")
    assert opened == ([page.as_uri()] if opens else [])


def test_out_without_html_is_refused(run_tests):
    refused = run_tests("--out", "tests.html")

    assert (refused.status, refused.out) == (1, "")
    assert "add --html" in refused.err
