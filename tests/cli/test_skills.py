"""The Agent Skills are true of the commands and tools, and installing them loses no edit."""

import json
import re
import shlex
from pathlib import Path

import pytest

from hornbook import validate_document
from hornbook._mcp.skills import bundled
from hornbook._mcp.tools import TOOLS
from hornbook_kernel.agent_tests.cases import read_cases
from hornbook_kernel.evidence.suggestions.levels import LEVEL_NAMES

SKILLS = {name: text.decode() for name, text in bundled().items()}
EDITED = Path("skills/writing-agent-tests/SKILL.md")


@pytest.mark.parametrize("name", SKILLS)
def test_a_skill_opens_with_its_name_and_when_to_use_it(name):
    opening = re.match(r"---\nname: (.+)\ndescription: ([^:\n]{1,1024})\n---\n", SKILLS[name])
    assert opening[1] == name
    assert " Use " in opening[2]


@pytest.mark.parametrize("name", SKILLS)
def test_every_command_and_flag_that_a_skill_names_exists(hornbook, name):
    commands = re.findall(r"\bhornbook ([^`\n]+)", SKILLS[name].replace("\\\n", ""))
    assert commands
    for words in map(shlex.split, commands):
        shown = hornbook(*words[: 2 if words[0] == "records" else 1], "--help")
        assert shown.status == 0, words
        assert {word for word in words if word.startswith("--")} <= set(
            re.findall(r"--[a-z-]+", shown.out)
        )


def test_every_tool_that_a_skill_names_exists():
    named = set(re.findall(r"\btool\s+`(\w+)`", "".join(SKILLS.values())))
    assert named == TOOLS.keys() - {"list_components", "find_public_goods"}


def test_the_skills_examples_are_valid():
    def example(name):
        return json.loads(re.search(r"```json\n(.*?)```", SKILLS[name], re.S)[1])

    assert validate_document(example("writing-how-the-ai-helps"), "teaching").errors == ()
    assert len(read_cases(example("writing-agent-tests"))) == 1


def test_the_help_levels_are_those_of_the_format():
    assert re.findall(r"\| `(\w+)` \|", SKILLS["writing-how-the-ai-helps"]) == list(LEVEL_NAMES)


def test_installing_twice_writes_once(hornbook):
    assert hornbook("skills", "--out", "skills").out.count("Wrote") == 6
    assert {path.parent.name: path.read_bytes() for path in Path().glob("*/*/*")} == bundled()
    EDITED.write_bytes(EDITED.read_bytes().replace(b"\n", b"\r\n"))
    assert hornbook("skills", "--out", "skills").out == "The skills in skills are up to date.\n"


def test_an_edited_skill_is_replaced_only_by_force(hornbook):
    EDITED.parent.mkdir(parents=True)
    EDITED.write_text("Mine.")

    refused = hornbook("skills", "--out", "skills")
    assert refused.status == 1
    assert str(EDITED) in refused.err
    assert [path.read_text() for path in Path().glob("*/*/*")] == ["Mine."]

    assert hornbook("skills", "--out", "skills", "--force").status == 0
    assert EDITED.read_bytes() == bundled()["writing-agent-tests"]


def test_a_file_in_the_folders_place_is_named(hornbook):
    Path("skills").touch()
    refused = hornbook("skills", "--out", "skills")
    assert (refused.status, "Not a directory" in refused.err) == (1, True)
