"""The agents in the files that a server is given, each under its slug."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Final, NamedTuple

from hornbook._io.files import add_file_name
from hornbook._io.packages import Package, open_package
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.formats.agents import pick_agent
from hornbook_kernel.formats.kinds import PACKAGE_FORMAT
from hornbook_kernel.graph.warnings import no_reviewer_warnings
from hornbook_kernel.run.journal import read_error
from hornbook_kernel.run.machine import Machine
from hornbook_kernel.values import Fields, Map, Value, adopt, as_list, as_map, as_text
from hornbook_kernel.values.slugs import slugify

_SLUG: Final = re.compile(r"[A-Za-z0-9._-]{1,128}")
_ENDINGS: Final = re.compile(r"(?:\.agent)?(?:\.json)?\Z", re.I)


@dataclass(frozen=True)
class ServedAgent:
    slug: str
    name: str
    description: str | None
    ref: str | None
    """Its ref, if the file is a course package."""
    file: Path
    package: Package

    @cached_property
    def graph(self) -> Value:
        return pick_agent(self.package.document, self.ref).graph

    @property
    def entry(self) -> Map:
        return agent_entry(self.package.document, self.ref)


class NamedFile(NamedTuple):
    file: Path
    package: Package
    agents: list[ServedAgent]


def read_files(
    paths: Iterable[str | os.PathLike[str]], warn: Callable[[str], None]
) -> list[NamedFile]:
    """A folder's stray files are skipped with a warning. One that is named must be servable."""
    return [
        named
        for path in map(Path, paths)
        for named in (_in_folder(path, warn) if path.is_dir() else [_in_file(path)])
    ]


def load_files(
    paths: Iterable[str | os.PathLike[str]], warn: Callable[[str], None]
) -> list[NamedFile]:
    """Provided that no two of their agents have one slug.

    Courses by different authors often share a ref such as `tutor`, which was never meant as an
    address. Such an agent gives way.
    """
    found = read_files(paths, warn)
    taken: set[str] = set()
    for named in found:
        for place, agent in enumerate(named.agents):
            is_free = named.package.document.get("course") and not agent.entry.get("slug")
            if is_free and agent.slug in taken:
                slug = make_unique(agent.slug, (a.slug for each in found for a in each.agents))
                named.agents[place] = replace(agent, slug=slug)
                warn(
                    f"{named.file}: Another agent has the slug `{agent.slug}`, so this one "
                    f"is served as `{slug}`."
                )
        taken.update(agent.slug for agent in named.agents)
    by_slug(agent for named in found for agent in named.agents)
    return found


def load_agents(
    paths: Iterable[str | os.PathLike[str]], warn: Callable[[str], None]
) -> list[ServedAgent]:
    return [agent for named in load_files(paths, warn) for agent in named.agents]


def by_slug(agents: Iterable[ServedAgent]) -> dict[str, ServedAgent]:
    found: dict[str, ServedAgent] = {}
    for agent in agents:
        if agent.slug in found:
            files = f"{found[agent.slug].file} and {agent.file}"
            raise bad_request(f"Two agents have the slug `{agent.slug}`, in {files}.")
        found[agent.slug] = agent
    return found


def agents_of(
    package: Package, file: Path, slugs: Mapping[str, str] | None = None
) -> list[ServedAgent]:
    """`slugs` has, by ref, those that are served under another slug than their own."""
    document = as_map(package.document)
    if document.get("format") != PACKAGE_FORMAT:
        return [_agent(slug_of_file(file), document, None, file, package)]
    entries = [as_map(entry) for entry in as_list(document.get("agents"))]
    if not (entries or document.get("course")):
        pick_agent(document, None)
    agents = [
        _agent(
            as_text(entry.get("slug") or entry.get("ref")),
            entry,
            as_text(entry.get("ref")),
            file,
            package,
        )
        for entry in entries
    ]
    return [replace(each, slug=(slugs or {}).get(each.ref or "", each.slug)) for each in agents]


def agent_entry(document: Map, ref: str | None) -> Map:
    """The document's own object for the agent, which holds its `profile` and `chat_page`."""
    if ref is None:
        return document
    return next(e for e in map(as_map, as_list(document["agents"])) if e.get("ref") == ref)


def slug_of_file(file: Path) -> str:
    return slugify(_ENDINGS.sub("", file.name, 1))


def make_unique(name: str, taken: Iterable[str]) -> str:
    names = set(taken)
    numbered = (f"{name}-{number}" for number in range(2, len(names) + 2))
    return next(each for each in (name, *numbered) if each not in names)


def warnings_at_start(
    agent: ServedAgent, models: Mapping[str, object], review_all: bool = False
) -> list[str]:
    """What every run of the agent would warn of. Raises what would fail every run."""
    start = {"document": agent.package.document, "agent": agent.ref, "models": adopt(models)}
    trial = Machine(start | {"services": []}, 0)
    trial.cancel()
    result = as_map(trial.result)
    if result.get("error") and not result["steps"]:
        raise add_file_name(agent.file, read_error(Fields(result["error"])))
    warnings = [as_text(as_map(warning)["message"]) for warning in as_list(result["warnings"])]
    return warnings if review_all else warnings + no_reviewer_warnings(agent.graph)


def _in_folder(folder: Path, warn: Callable[[str], None]) -> Iterator[NamedFile]:
    for file in sorted(folder.iterdir()):
        if file.suffix.lower() in (".json", ".zip") and not file.name.startswith("."):
            try:
                yield _in_file(file)
            except HornbookError as error:
                warn(f"Skipped {error}")


def _in_file(file: Path) -> NamedFile:
    package = open_package(file)
    try:
        return NamedFile(file, package, agents_of(package, file))
    except HornbookError as error:
        raise add_file_name(file, error) from None


def _agent(
    slug: str, entry: Mapping[str, Value], ref: str | None, file: Path, package: Package
) -> ServedAgent:
    name = pick_agent(package.document, ref).name
    if not _SLUG.fullmatch(slug):
        raise bad_request(f"An agent's slug is 1 to 128 of A-Z, a-z, 0-9 and . _ -, not `{slug}`.")
    return ServedAgent(slug, name, as_text(entry.get("description")) or None, ref, file, package)
