import sys

import pytest

from hornbook_kernel.evidence.measures import METRICS, WRITING
from hornbook_kernel.evidence.measures.definition import bibliography
from tools import write_measures_doc


def test_the_committed_page_is_current():
    assert write_measures_doc.TARGET.read_text("utf-8") == write_measures_doc.page()


def test_check_fails_until_a_stale_page_is_written_again(tmp_path, monkeypatch):
    def run(*flags):
        monkeypatch.setattr(sys, "argv", ["write_measures_doc.py", *flags])
        write_measures_doc.main()

    monkeypatch.setattr(write_measures_doc, "TARGET", page := tmp_path / "measures.md")
    page.write_text(f"# Kept\n{write_measures_doc.MARK}stale")
    with pytest.raises(SystemExit, match="stale"):
        run("--check")
    run()
    run("--check")
    assert page.read_text("utf-8").startswith("# Kept\n")


def test_the_bibliography_holds_exactly_the_works_cited():
    assert {key for each in (*METRICS, *WRITING) for key in each.sources} == set(bibliography())
