"""Whatever VIABLE's guides name is here, or is listed in spec/differences.md."""

import re
from functools import cache
from pathlib import Path

import typer

import hornbook
from hornbook import resources, services
from hornbook._cli.application import make_application
from hornbook._cli.commands import COMMANDS

DIFFERENCES = (Path(__file__).parents[2] / "spec" / "differences.md").read_text("utf-8")
# Words of the same shape that name no function: keywords, a variable, a file and prose.
OTHER_WORDS = {
    *("homePage", "includeText", "judgeComponent"),
    *("agentFile", "researchMetrics", "jsCopy", "xAPI"),
}


def guides(shared, *names):
    return "\n".join((shared / "seeds" / f"{name}.txt").read_text("utf-8") for name in names)


@cache
def flags_of(name):
    command = typer.main.get_command(make_application([name]))
    for word in name.split():
        command = command.commands[word]
    return {flag for option in command.params for flag in option.opts}


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", text))


def test_each_command_line_names_a_command_and_its_flags(shared):
    text = guides(shared, "guide", "resources")
    lines = re.findall(r"\bviable-(?:engine|harness) ([a-z].*?)(?=`|\bviable-|\n)", text)
    lines = [line for line in lines if not line.startswith(("in its place", "Until"))]
    assert len(lines) > 30
    for line in lines:
        named = [name for name in COMMANDS if name.split()[0] == line.split()[0]]
        assert named, line
        assert flags_in(line) <= {flag for name in named for flag in flags_of(name)}, line


def test_every_flag_in_their_prose_is_some_commands(shared):
    ours = {"--help", *(flag for name in COMMANDS for flag in flags_of(name))}

    assert flags_in(guides(shared, "guide", "resources", "loop")) - ours == set()


def test_every_name_in_the_library_is_public_or_listed(shared):
    text = guides(shared, "guide", "resources")
    names = set(re.findall(r"\b[a-z]+(?:[A-Z][A-Za-z]+)+\b", text)) - OTHER_WORDS
    names |= set(re.findall(r"`((?!OPENAI_)[A-Z_]{6,})`", text))
    public = {*hornbook.__all__, *resources.__all__, *services.Services.__annotations__}
    assert len(names) > 30

    def is_here(name):
        return re.sub("(?=[A-Z])", "_", name).lower() in public or f"`{name}`" in DIFFERENCES

    assert {name for name in names if not is_here(name)} == set()
