"""The options of every command that runs an agent, and what they come to in the Python API."""

import inspect
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Final

import typer

from hornbook._cli import json_files, options
from hornbook._cli.fetching import Fetcher
from hornbook._cli.safety import SafetyOptions
from hornbook_kernel.errors import bad_request

if TYPE_CHECKING:
    from hornbook.services import Services

_RESOURCE: Final = "resource:"


def _name(explanation: str) -> object:
    return typer.Option(metavar="NAME", help=explanation)


@dataclass(frozen=True, kw_only=True)
class ModelOptions:
    """The models and knowledge that agents run with. A deployed folder can carry these."""

    model: Annotated[str | None, _name("Use this chat model in every step.")] = None
    reviewer_model: Annotated[str | None, _name("Use this model to review drafts.")] = None
    picker_model: Annotated[
        str | None,
        _name("Have this model decide what the learner is doing, in place of fixed rules."),
    ] = None
    speech_model: Annotated[str | None, _name("Use this model in every Speech step.")] = None
    image_model: Annotated[str | None, _name("Use this model in every Image step.")] = None
    models: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="A JSON file that names a model for each role. The other flags override it.",
        ),
    ] = None
    renames: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="OLD=NEW", help="Replace one model by another. Repeatable."),
    ] = None
    knowledge: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ID=FOLDER",
            help="Search a folder, or resource:NAME, in place of the named knowledge base. "
            "Repeatable.",
        ),
    ] = None
    resources_dir: options.ResourcesDir = None
    accept_license: options.AcceptLicense = False

    def model_plan(self) -> dict[str, Any]:
        plan = json_files.read_object(self.models) or {}
        roles = {
            "reply": self.model,
            "reviewer": self.reviewer_model,
            "picker": self.picker_model,
            "speech": self.speech_model,
            "image": self.image_model,
        }
        plan |= {role: model for role, model in roles.items() if model is not None}
        # A `map` of another kind is left as it is, for the run to refuse.
        if isinstance(names := plan.get("map") or {}, dict):
            plan["map"] = names | _pairs("--map", "OLD=NEW", self.renames)
        return plan

    def knowledge_folders(self, may_fetch: bool = True) -> dict[str, str]:
        """A resource that is not here is fetched, or else refused."""
        folders = _pairs("--knowledge", "ID=FOLDER", self.knowledge)
        for base, folder in folders.items():
            if folder.startswith(_RESOURCE):
                resource = folder.removeprefix(_RESOURCE)
                folders[base] = self.fetcher().knowledge_folder(resource, may_fetch)
        return folders

    def fetcher(self) -> Fetcher:
        return Fetcher(self.resources_dir, self.accept_license)


@dataclass(frozen=True, kw_only=True)
class ServiceOptions(ModelOptions):
    """All the services that agents run with, for one turn or on a server."""

    memory_dir: Annotated[
        str | None,
        typer.Option(
            metavar="FOLDER", help="Keep what the agent remembers about learners in this folder."
        ),
    ] = None
    media_dir: Annotated[
        str | None,
        typer.Option(
            "--media-dir",
            "--audio-dir",
            metavar="FOLDER",
            help="Save audio and pictures in this folder. By default a new temporary folder.",
        ),
    ] = None
    no_speech: Annotated[
        bool,
        typer.Option(
            "--no-speech", help="Do not read replies aloud. Speech steps pass their text on."
        ),
    ] = False
    allow_component: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ID",
            help="Let this component start a program or call a private address. Repeatable.",
        ),
    ] = None
    no_code_checks: options.NoCodeChecks = False
    timeout: options.Timeout = None
    context_window: options.ContextWindow = None
    prices: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="A JSON file with what a million tokens of each model cost."
        ),
    ] = None

    def allowed_components(self) -> list[str]:
        listed = os.environ.get("VIABLE_ENGINE_ALLOW_COMPONENTS", "").replace(",", " ").split()
        return [*listed, *(self.allow_component or [])]


@dataclass(frozen=True, kw_only=True)
class ServerOptions(SafetyOptions, ServiceOptions):
    """What `serve` and `try` share."""

    review_all: options.ReviewAll = False


@dataclass(frozen=True, kw_only=True)
class TurnOptions(SafetyOptions, ServiceOptions):
    file: Annotated[
        str, typer.Argument(help="A course package or its .viable.zip, an agent file or a graph.")
    ]
    teaching: options.TeachingFile = None
    no_teaching: Annotated[
        bool, typer.Option("--no-teaching", help="Run with no teaching settings at all.")
    ] = False
    section: options.Section = None
    agent: Annotated[
        str | None,
        typer.Option(
            metavar="REF", help="Which of a package's agents to run. By default the first."
        ),
    ] = None
    learner: Annotated[
        str | None,
        typer.Option(
            metavar="ID", help="The id under which the learner's memory is kept. Never use a name."
        ),
    ] = None
    review_all: options.ReviewAll = False

    def keywords(self, **more: object) -> dict[str, Any]:
        """For `run_agent` or `run_agent_tests`. Every file that an option names is read now."""
        return {
            "agent": self.agent,
            "teaching": False if self.no_teaching else json_files.read_teaching(self.teaching),
            "section": self.section,
            "models": self.model_plan(),
            "learner": self.learner,
            "silent": self.no_speech,
            "services": self._services(),
            "timeout_seconds": self.timeout,
            "context_window": self.context_window,
            "code_checks": not self.no_code_checks,
            "prices": json_files.read_object(self.prices),
            "review_all": self.review_all,
            **self.safety_keywords(),
            **more,
        }

    def _services(self) -> "Services":
        from pathlib import Path

        from hornbook import services
        from hornbook_kernel.memory import check_learner

        chosen: services.Services = {
            "speech": services.OpenAISpeech(media_dir=self.media_dir),
            "image": services.OpenAIImages(media_dir=self.media_dir),
            "component": services.Components(
                allow=self.allowed_components(), folder=Path(self.file).parent
            ),
        }
        if folders := self.knowledge_folders():
            chosen["search_knowledge"] = services.Knowledge(self.file or None, folders=folders)
        if self.memory_dir is not None:
            check_learner(self.learner)
            chosen["memory"] = services.MemoryFiles(self.memory_dir)
        return chosen


def with_options(group: type) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command every field of a dataclass as an option, gathered in its first argument."""
    shared = inspect.signature(group).parameters

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        def gathering(**given: object) -> None:
            command(group(**{name: given.pop(name) for name in shared}), **given)

        _, *own = inspect.signature(command).parameters.values()
        listed = sorted((*own, *shared.values()), key=lambda each: each.name != "file")
        parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in listed]
        # Typer reads a command's options from its signature, and its help from its docstring.
        vars(gathering)["__signature__"] = inspect.Signature(parameters)
        gathering.__annotations__ = {each.name: each.annotation for each in parameters}
        gathering.__doc__ = command.__doc__
        return gathering

    return decorate


def _pairs(flag: str, shape: str, given: list[str] | None) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for text in given or []:
        left, _, right = map(str.strip, text.partition("="))
        if not (left and right):
            raise bad_request(f"{flag} takes two names, as in {shape}, not `{text}`.")
        if left in pairs:
            raise bad_request(f"{flag} names `{left}` twice.")
        pairs[left] = right
    return pairs
