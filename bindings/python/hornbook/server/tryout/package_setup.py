"""Getting packages ready to try: the examples, their class, and a page for each agent."""

from collections.abc import Callable, Mapping, Sequence
from importlib.resources import as_file
from pathlib import Path

from hornbook._evidence import evidence_files
from hornbook._io.agents import agent_entry, read_files
from hornbook._io.clock import now
from hornbook._io.contents import objects
from hornbook._io.files import add_file_name
from hornbook._io.packaged import EXAMPLES
from hornbook._io.packages import Package
from hornbook._scripted.lessons import read_examples
from hornbook._store import Store, evidence
from hornbook._store.evidence import Evidence
from hornbook.server.learner.site import ServedActivity, site_of
from hornbook.server.packages.drafts import Draft
from hornbook.server.packages.live import Library
from hornbook.server.packages.snapshot import ServedPackage
from hornbook.server.tryout.scripted import drop_web_knowledge
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, as_map, as_text


def choose_files(
    paths: Sequence[str], warn: Callable[[str], None]
) -> tuple[list[Path], dict[str, Package]]:
    """The files to serve as they are, and the packages to add, by name. With none, the examples.

    Adding gives a free slug to an agent whose own is taken, and an agent file to a bare graph.
    """
    if not paths:
        return [], {name: package for name, (package, _) in read_examples().items()}
    as_they_are: list[Path] = []
    more: dict[str, Package] = {}
    taken: set[str] = set()
    for file, package, agents in read_files(paths, warn):
        slugs = {agent.slug for agent in agents}
        if slugs & taken or "format" not in as_map(package.document):
            more[str(file)] = package
        else:
            as_they_are.append(file)
            taken |= slugs
    return as_they_are, more


class PackageSetup:
    def __init__(self, library: Library, is_scripted: bool, warn: Callable[[str], None]) -> None:
        self._library = library
        self._is_scripted = is_scripted
        self._warn = warn
        self._examples = read_examples().values()
        self.scenes: dict[str, Map] = {}
        """Those of the packages that are examples, by the package's id."""

    async def fill(self, more: Mapping[str, Package]) -> None:
        """`more` is added to the files that the library was given, each under its name."""
        for name, package in more.items():
            try:
                self._note_scene(await self._library.add(package, Path(name).name), package)
            except HornbookError as error:
                raise add_file_name(name, error) from None
        for served in self._library.snapshot.packages:
            if served.is_from_file:
                self._note_scene(served, served.package)
            await self._ready(served)

    @property
    def central(self) -> ServedActivity | None:
        """The fractions practice, which has the tour's scene and the invented class."""
        courses = site_of(self._library.snapshot).courses.values()
        own = (each for each in courses if self.scenes.get(each.source.id, {}).get("question"))
        return next((activity for each in own for activity in each.activities.values()), None)

    async def invent_class(self, store: Store) -> None:
        if (activity := self.central) is None:
            return
        with as_file(EXAMPLES / "class") as folder:
            sample = list(evidence_files([folder], lambda _: None))
        records = [_marked(each.data, "user") for each in sample if each.kind == "record"]
        runs = [_marked(each.data, "label") for each in sample if each.kind == "run"]
        items = [
            *(Evidence("record", activity.place, as_text(r["user"]), now(), r) for r in records),
            *(Evidence("run", activity.place, None, now(), run) for run in runs),
        ]
        await store.run(evidence.add, items)

    def _note_scene(self, served: ServedPackage, as_written: Package) -> None:
        for example, scene in self._examples:
            if example.document == as_written.document:
                self.scenes[served.id] = scene

    async def _ready(self, served: ServedPackage) -> None:
        in_use = {each.get("agent_ref") for each in objects(served.document, "course.activities[]")}

        def edit(draft: Draft) -> None:
            for agent in served.agents:
                entry = agent_entry(draft.document, agent.ref)
                if (page := as_map(entry.get("chat_page"))) or agent.ref not in in_use - {None}:
                    entry["chat_page"] = {"settings": {}, **page, "status": "active"}
            if self._is_scripted and drop_web_knowledge(draft.document):
                self._warn(f"{served.title}: Knowledge that is on the web is not searched.")

        await self._library.change(served.id, edit, "Made ready to try.")


def _marked(document: Map, key: str) -> Map:
    """The teacher's page shows this class beside what really happened in the try-out."""
    learner, comma, rest = as_text(document[key]).partition(",")
    return document | {key: f"{learner} (invented){comma}{rest}"}
