from importlib import import_module

import pytest

from hornbook._cli.commands import COMMANDS
from tools import write_references
from tools.references.markdown import prose
from tools.references.python_api import PUBLIC_MODULES
from tools.write_references import FOLDER, main


def test_the_generated_pages_are_fresh():
    main(["--check"])


def test_a_stale_or_missing_page_fails_the_check_until_it_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(write_references, "FOLDER", tmp_path)
    monkeypatch.setattr(write_references, "PAGES", {"a.md": lambda: "A", "b.md": lambda: "B"})
    (tmp_path / "a.md").write_text("Edited by hand.")

    with pytest.raises(SystemExit, match=r"a\.md, b\.md\. Run: python -m tools\.write_references"):
        main(["--check"])
    assert (tmp_path / "a.md").read_text() == "Edited by hand."
    main([])
    main(["--check"])


def test_every_command_and_every_public_name_has_a_section():
    commands = (FOLDER / "commands.md").read_text("utf-8")
    api = (FOLDER / "python-api.md").read_text("utf-8")
    names = [f"{home}.{name}" for home in PUBLIC_MODULES for name in import_module(home).__all__]

    assert [command for command in COMMANDS if f"\n## {command}\n" not in commands] == []
    assert [name for name in names if f"\n### `{name}`\n" not in api] == []


def test_a_docstring_cannot_open_a_tag_and_its_pages_become_links():
    written = prose("A <b> and `<i>`. See spec/runs.md.")

    assert written == r"A \<b> and `<i>`. See [spec/runs.md](../../spec/runs.md)."
