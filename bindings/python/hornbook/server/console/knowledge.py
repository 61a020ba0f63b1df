"""A package's knowledge: files for its agents to search, and a trial search."""

import asyncio
import hashlib
from typing import Final

from starlette.responses import Response

from hornbook._io.agents import agent_entry, make_unique
from hornbook._io.contents import objects
from hornbook._pages.pages import counted
from hornbook.server.console.knowledge_files import KnowledgeFile, read_knowledge_file
from hornbook.server.console.package_files import MOST_UPLOAD_BYTES
from hornbook.server.console.screens import PACKAGE, ActionResult, Screen
from hornbook.server.console.searching import bases_searched, connect
from hornbook.server.console.visits import ConsoleVisit
from hornbook.server.packages.drafts import Draft
from hornbook.services import KnowledgeRequest
from hornbook_kernel.classroom.course.links import slug
from hornbook_kernel.errors import HornbookError, bad_request, limit_exceeded
from hornbook_kernel.formats.kinds import PACKAGE_FORMAT
from hornbook_kernel.limits import MIB
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, is_number

_MOST_FILES: Final = 50
# With these the package still fits the limit on a zip, so a download can be uploaded again.
_MOST_BYTES: Final = 45 * MIB
_NEW_BASE: Final = "class-files"


async def _show(visit: ConsoleVisit) -> Response:
    package, query = visit.package, visit.request.query_params.get("search", "")[:2000].strip()
    bases = _by_ref(package.document, "knowledge_bases")
    found: Value = None
    if query and bases and (search := package.services.get("search_knowledge")):
        try:
            found = await search(KnowledgeRequest(knowledge_bases=list(bases), query=query))  # type: ignore[misc]
        except HornbookError as error:
            visit.problem = error
    return visit.page(
        "knowledge",
        can_hold=package.document.get("format") == PACKAGE_FORMAT,
        bases=bases,
        files=_by_ref(package.document, "files"),
        searched={agent.slug: bases_searched(agent.graph) for agent in package.agents},
        query=query,
        found=found,
    )


async def _add(visit: ConsoleVisit) -> ActionResult:
    document = visit.package.document
    if document.get("format") != PACKAGE_FORMAT:
        raise bad_request(
            "Files can be added only to a course package, and this is a single agent's file."
        )
    visit.form.upload()
    files = await asyncio.to_thread(lambda: list(map(read_knowledge_file, visit.form.uploads)))
    bases = _by_ref(document, "knowledge_bases")
    ref = visit.form.choice("into", "Where the files go", bases or ("",)) or _NEW_BASE

    def edit(draft: Draft) -> None:
        if not bases:
            draft.document["knowledge_bases"] = [{"ref": ref, "name": "Class files"}]
            for agent in objects(draft.document, "agents[]"):
                connect(agent, ref)
        for file in files:
            _put(draft, _by_ref(draft.document, "knowledge_bases")[ref], file)
        listed = objects(draft.document, "files[]")
        size = sum(size for each in listed if is_number(size := each.get("bytes")))
        if len(listed) > _MOST_FILES or size > _MOST_BYTES:
            most = f"{_MOST_FILES} files, of {_MOST_BYTES // MIB} MiB together"
            raise limit_exceeded(f"A package holds up to {most}. Remove some first.")

    return ActionResult(await visit.change(edit, f"Added {counted(len(files), 'knowledge file')}."))


def _put(draft: Draft, base: Map, file: KnowledgeFile) -> None:
    """It takes the place of one in the base that has its name."""
    listed, refs = _by_ref(draft.document, "files"), as_list(base.get("file_refs"))
    namesakes = (ref for ref, each in listed.items() if each.get("name") == file.name)
    ref = next((ref for ref in namesakes if ref in refs), slug(file.name, "file", listed, 56))
    taken = (as_text(each.get("path")).rpartition("/")[0] for r, each in listed.items() if r != ref)
    folder = make_unique(f"knowledge/{ref}", taken)
    entry: Map = {"ref": ref, "name": file.name, "type": file.type, "bytes": len(file.content)}
    for prefix, content, ending in (("", file.content, file.ending), ("text_", file.text, ".txt")):
        if content is not None:
            draft.files[path := f"{folder}/{prefix}content{ending}"] = content
            entry |= {f"{prefix}path": path, f"{prefix}sha256": hashlib.sha256(content).hexdigest()}
    draft.document["files"] = list((listed | {ref: entry}).values())
    base["file_refs"] = refs if ref in refs else [*refs, ref]


async def _remove(visit: ConsoleVisit) -> ActionResult:
    """A file that another base or a reading panel uses stays in the package."""
    base_ref = visit.form.choice(
        "from", "The base", _by_ref(visit.package.document, "knowledge_bases")
    )
    ref = visit.form.text("file")

    def edit(draft: Draft) -> None:
        document = draft.document
        base = _by_ref(document, "knowledge_bases")[base_ref]
        if ref not in (refs := as_list(base.get("file_refs"))):
            return
        base["file_refs"] = [each for each in refs if each != ref]
        used = [
            r for b in objects(document, "knowledge_bases[]") for r in as_list(b.get("file_refs"))
        ]
        panels = objects(document, "course.activities[].workspace.panels[]")
        if ref not in used + [panel.get("file_ref") for panel in panels]:
            document["files"] = [f for f in objects(document, "files[]") if f.get("ref") != ref]

    return ActionResult(await visit.change(edit, "Removed a knowledge file."))


async def _connect(visit: ConsoleVisit) -> ActionResult:
    agents = {agent.slug: agent for agent in visit.package.agents}
    agent = agents[visit.form.choice("agent", "The agent", agents)]
    ref = visit.form.choice("from", "The base", _by_ref(visit.package.document, "knowledge_bases"))

    def edit(draft: Draft) -> None:
        if not connect(agent_entry(draft.document, agent.ref), ref):
            raise bad_request(f"{agent.name} has no step that writes a reply from instructions.")

    return ActionResult(await visit.change(edit, f"{agent.name}: searches more files."))


def _by_ref(document: Map, key: str) -> dict[str, Map]:
    return {as_text(each.get("ref")): each for each in map(as_map, as_list(document.get(key)))}


_ACTIONS: Final = {"add": _add, "remove": _remove, "connect": _connect}
SCREENS: Final = (Screen(f"{PACKAGE}/knowledge", _show, _ACTIONS, MOST_UPLOAD_BYTES),)
