"""A command that lacks a library names the extra that has it."""

import re
import tomllib
from pathlib import Path

import pytest

from hornbook._cli import extras

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))


def modules_of(extra):
    for requirement in PROJECT["project"]["optional-dependencies"][extra]:
        if inner := re.fullmatch(r"hornbook\[(\w+)]", requirement):
            yield from modules_of(inner[1])
        else:
            yield re.match(r"[\w-]+", requirement)[0].replace("-", "_")


@pytest.mark.parametrize("extra", extras.MODULES)
def test_every_library_of_an_extra_is_looked_for(extra):
    assert set(extras.MODULES[extra]) == set(modules_of(extra))


@pytest.mark.parametrize(
    ("line", "lacking", "extra"),
    [
        ("serve", "nh3", "serve"),
        ("serve --database-url postgresql:///db", "sqlalchemy", "postgres"),
        ("try --no-open", "segno", "serve"),
        ("forget ada --database-url postgresql:///db", "psycopg", "postgres"),
        ("mcp", "mcp", "mcp"),
    ],
)
def test_one_missing_library_names_its_extra(hornbook, monkeypatch, line, lacking, extra):
    monkeypatch.setattr(extras, "find_spec", lambda name: name != lacking)

    ran = hornbook(*line.split())

    assert ran.status == 1
    assert f"`{extra}` extra, because {lacking} is not installed" in ran.err
