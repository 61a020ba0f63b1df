"""How an agent is to be run, whatever it is then asked: by a learner, or by a test."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Final, Literal

from hornbook._api.jobs import HostOptions
from hornbook._io.packages import Document, open_package
from hornbook.services import Services
from hornbook.services.knowledge.search import PackageKnowledge
from hornbook_kernel.formats.kinds import PACKAGE_FORMAT
from hornbook_kernel.values import Value, adopt, as_map

_AS_GIVEN: Final = (
    *("agent", "variables", "teaching", "section", "learner"),
    *("silent", "stop_when_silent", "review_all"),
)


class AgentOptions(HostOptions, total=False):
    agent: str | None
    """The ref of one of a package's agents. By default the first."""
    variables: Mapping[str, Any] | None
    teaching: Mapping[str, Any] | Literal[False] | None
    """Teaching settings in place of the activity's, or `False` for none."""
    section: str | None
    learner: str | None
    """A pseudonymous id, never a name, that the `memory` service files facts under."""
    silent: bool | None
    """Let Speech steps pass on without reading aloud."""
    stop_when_silent: bool | None
    """Fail with `nothing_heard` when the message is only a recording with no words in it."""
    review_all: bool | None
    """Review any reply that the agent has not, against the teaching settings and the key."""
    model: str | None
    """One chat model in place of all that the agent names."""
    reviewer_model: str | None
    """VETTING's reviewer, where it should differ from `model`."""
    picker_model: str | None
    """A model that reads the learner's moment, in place of the rules."""
    models: Mapping[str, Any] | None
    """A finer plan: a model for each role, and a `map` from one name to another."""


def agent_start(
    document: Document | None, options: AgentOptions
) -> tuple[dict[str, object], dict[str, object], Services]:
    """The fields of a turn's start, those of its host, and its services."""
    turn, host = agent_fields(options)
    services: Services = {}
    if document is not None:
        turn["document"], services = open_agent(document)
    return turn, host, services | (options.get("services") or {})


def agent_fields(options: AgentOptions) -> tuple[dict[str, object], dict[str, object]]:
    """The fields of a turn's start, less its document, and those of its host."""
    turn = {key: options.get(key) for key in _AS_GIVEN}
    roles = {
        "reply": options.get("model"),
        "reviewer": options.get("reviewer_model"),
        "picker": options.get("picker_model"),
    }
    named = {role: model for role, model in roles.items() if model is not None}
    turn["models"] = {**(options.get("models") or {}), **named}
    host = {key: options.get(key) for key in HostOptions.__annotations__ if key != "services"}
    return turn, host


def open_agent(document: Document) -> tuple[Value, Services]:
    """A copy of the document, and the services that it brings: a package has its own knowledge."""
    package = open_package(document)
    content = adopt(package.document)
    if as_map(content).get("format") != PACKAGE_FORMAT:
        return content, {}
    return content, {"search_knowledge": PackageKnowledge(replace(package, document=content), {})}
