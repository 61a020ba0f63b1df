"""Making an assistant from a form, as a course of one chat whose every reply is reviewed.

The teacher's words are the graph's variables, so they stay text and can be edited again.
"""

from importlib.resources import files
from typing import Final

from starlette.responses import Response

from hornbook._io.agents import ServedAgent, agent_entry
from hornbook._io.packages import package_of
from hornbook.server.console.forms import Form
from hornbook.server.console.home import add_package
from hornbook.server.console.screens import PACKAGE, ActionResult, Screen
from hornbook.server.console.visits import ConsoleVisit
from hornbook.server.packages.drafts import Draft
from hornbook.server.packages.loader import read_nothing
from hornbook.server.packages.snapshot import ServedPackage
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.values import Map, as_map

_REF: Final = "assistant"
_FIELDS: Final = {"instructions": "The instructions", "rules": "The rules"}


def own_assistant(package: ServedPackage) -> ServedAgent | None:
    """Any other agent's graph is its author's to change."""
    for agent in package.agents:
        if agent.ref == _REF and _variables(agent).keys() == _FIELDS.keys():
            return agent
    return None


async def _blank(visit: ConsoleVisit) -> Response:
    return visit.page("assistant", written=None)


async def _make(visit: ConsoleVisit) -> ActionResult:
    if not (name := visit.form.text("name", "The name", 80)):
        raise bad_request("Give the assistant a name.")
    package = package_of((files(__package__) / "assistant.json").read_bytes(), read_nothing)
    document, agent = package.document, package.document["agents"][0]
    document["title"] = document["course"]["title"] = agent["name"] = name
    agent["graph"]["variables"] = _typed(visit.form)
    return await add_package(visit, package, "the console’s form")


async def _show(visit: ConsoleVisit) -> Response:
    return visit.page("assistant", written=_variables(_assistant(visit)))


async def _save(visit: ConsoleVisit) -> ActionResult:
    agent, typed = _assistant(visit), _typed(visit.form)

    def edit(draft: Draft) -> None:
        as_map(agent_entry(draft.document, _REF)["graph"])["variables"] = {**typed}

    return ActionResult(await visit.change(edit, f"{agent.name}: changed its instructions."))


def _typed(form: Form) -> dict[str, str]:
    typed = {name: form.text(name, label, 6000) for name, label in _FIELDS.items()}
    if not all(typed.values()):
        raise bad_request("Write both the instructions and the rules.")
    return typed


def _variables(agent: ServedAgent) -> Map:
    return as_map(as_map(agent.graph).get("variables"))


def _assistant(visit: ConsoleVisit) -> ServedAgent:
    if agent := own_assistant(visit.package):
        return agent
    raise HornbookError("agent_not_found", "This package has no assistant that was made here.", 404)


SCREENS: Final = (
    Screen("/console/assistant", _blank, {"make": _make}),
    Screen(f"{PACKAGE}/assistant", _show, {"save": _save}),
)
