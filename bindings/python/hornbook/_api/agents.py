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
    """These keywords say how an agent is run. `load_agent` takes them."""

    agent: str | None
    """Which of a course package's agents to run, by its `ref`. By default the first."""
    variables: Mapping[str, Any] | None
    """Values for the agent's variables, which its templates can read."""
    teaching: Mapping[str, Any] | Literal[False] | None
    """Teaching settings to use in place of the activity's, or `False` to use none."""
    section: str | None
    """The id of the learner's section (a group in a class), whose help level and note apply."""
    learner: str | None
    """The id under which the `memory` service keeps this learner's facts. Never use a name."""
    silent: bool | None
    """Whether Speech steps pass their text on without reading it aloud."""
    stop_when_silent: bool | None
    """Whether to fail with `nothing_heard` if the message is only a recording with no words."""
    review_all: bool | None
    """Whether to review a reply that the agent itself does not review.

    It is checked against the teaching settings and the answer key.
    """
    model: str | None
    """One chat model to use in place of every model that the agent names."""
    reviewer_model: str | None
    """The model that reviews drafts, if it should differ from `model`."""
    picker_model: str | None
    """A model that decides what the learner is doing, such as asking for the answer.

    By default fixed rules decide that, and no model is asked.
    """
    models: Mapping[str, Any] | None
    """A model for each role, and a `map` that replaces one model's name with another."""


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
