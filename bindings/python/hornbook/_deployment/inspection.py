"""What a package holds and needs, found with no network and no model."""

import shlex
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Final

from hornbook._deployment import needs
from hornbook._deployment.needs import AgentStep
from hornbook._deployment.targets import SETTINGS, TARGETS, find_target
from hornbook._deployment.warnings import warnings
from hornbook._io import contents
from hornbook._io.agents import ServedAgent, load_agents, warnings_at_start
from hornbook._io.contents import objects
from hornbook._io.features import features
from hornbook._io.packages import Package
from hornbook_kernel.formats.kinds import recognise
from hornbook_kernel.knowledge.bases import is_readable
from hornbook_kernel.step_protocol.models import ModelPlan
from hornbook_kernel.values import Fields, Map, adopt, as_list, as_map, as_text, export

_DAILY_LIMIT: Final = 300


def inspect(
    path: str,
    models: Mapping[str, object],
    target: str | None = None,
    folders: Collection[str] = (),
    flags: Iterable[str] = (),
) -> Map:
    """`folders` names the knowledge bases for which the operator has a folder.

    `flags` are those that gave the models and folders, which the next command needs too.
    """
    targets = [find_target(target)] if target is not None else list(TARGETS.values())
    file = contents.document_file(path)
    plan = ModelPlan.from_json(Fields(adopt(models), "models"))
    skipped: list[str] = []
    agents = load_agents([file], skipped.append)
    package = agents[0].package
    document: Map = package.document
    if recognise(document) in ("agent", "course-package"):
        contents.check_document(file, document)
    at_start = [f"{a.slug}: {text}" for a in agents for text in warnings_at_start(a, models)]
    steps = list(needs.steps_of(agents, plan))
    used = needs.models_of(steps)
    starts_programs = any(step.runs.get("kind") == "mcp" for step in steps)
    limits: Map = {each.name: each.mcp_limit for each in targets if starts_programs}
    found: Map = {
        "object": "harness.inspection",
        "file": path,
        "format": document.get("format", "graph"),
        "title": _title(document),
        "exported_at": document.get("exported_at"),
        "agents": [_agent(agent, steps) for agent in agents],
        "models": list(used),
        "knowledge_bases": list(_knowledge_bases(package, steps, folders)),
        "chat_pages": list(_chat_pages(document, agents)),
        "activities": [_activity(each) for each in objects(document, "course.activities[]")],
        "steps": [
            {"type": kind, "count": count, "limits": limits if kind == "component" else {}}
            for kind, count in sorted(Counter(step.type for step in steps).items())
        ],
        "calls_out": list(needs.find_outside_calls(steps)),
        "features": adopt(features(agents, models)),
        "settings": [{"name": name, "secret": hide, "why": why} for name, hide, why in SETTINGS],
    }
    unreplaced = [as_text(row["model"]) for row in used if row["replaced_by"] is None]
    command = ["hornbook", "deploy", targets[0].name, path, "--out", "deployment", *flags]
    found["warnings"] = [*skipped, *at_start, *warnings(found, document, agents, steps)]
    found["notes"] = as_list(document.get("notes"))
    found["next"] = {
        "replace_models": list(dict.fromkeys(unreplaced)),
        "command": shlex.join(command),
        "targets": [each.name for each in targets],
    }
    return dict(export(found))


def _title(document: Map) -> str | None:
    titles = (
        document.get("title"),
        as_map(document.get("course")).get("title"),
        document.get("name"),
    )
    return next(filter(None, map(as_text, titles)), None)


def _agent(agent: ServedAgent, steps: list[AgentStep]) -> Map:
    return {
        "slug": agent.slug,
        "ref": agent.ref,
        "name": agent.name,
        "description": agent.description,
        "address": f"/v1/agents/{agent.slug}/runs",
        "steps": sum(step.agent == agent.slug for step in steps),
    }


def _knowledge_bases(
    package: Package, steps: list[AgentStep], folders: Collection[str]
) -> Iterator[Map]:
    searched = dict.fromkeys(ref for step in steps for ref in step.knowledge_bases())
    carried = {
        as_text(base["ref"]): base for base in objects(package.document, "knowledge_bases[]")
    }
    for ref in carried | searched:
        # A folder is searched in place of whatever the package has under that ref.
        base = {} if ref in folders else carried.get(ref, {})
        row = {"ref": ref, "name": base.get("name", ref), "searched": ref in searched}
        absent: Map = {} if base or ref in folders else {"absent": True}
        yield row | _holdings(package, base) | absent


def _holdings(package: Package, base: Map) -> Map:
    refs = as_list(base.get("file_refs"))
    files = [file for file in objects(package.document, "files[]") if file["ref"] in refs]
    paths = contents.paths({"files": list(files)}, contents.FILES)
    paths += contents.paths({"knowledge_bases": [base]}, contents.PAGES)
    return {
        "files": len(files),
        "text_copies": sum("text_path" in file for file in files),
        "unread": [
            file["name"]
            for file in files
            if "text_path" not in file and not is_readable(as_text(file["name"]))
        ],
        "missing": [path for path in paths if contents.read_if_there(package, path) is None],
        "websites": [
            {
                "kind": site.get("kind", "crawl"),
                "url": site["url"],
                "pages": len(as_list(site.get("urls"))) or site.get("max_pages"),
                "snapshot_pages": len(as_list(site.get("snapshot"))),
                "refresh_hours": site.get("refresh_hours", 0),
            }
            for site in objects(base, "websites[]")
        ],
        "search_on_viable": base.get("search_mode"),
    }


def _chat_pages(document: Map, agents: list[ServedAgent]) -> Iterator[Map]:
    entries = {as_text(entry["ref"]): entry for entry in objects(document, "agents[]")}
    for agent in agents:
        entry = entries.get(agent.ref or "", document)
        for page in objects(entry, "chat_page"):
            settings = as_map(page.get("settings"))
            cost = as_map(settings.get("limits")).get("daily_cost")
            row: Map = {
                "agent_ref": agent.ref,
                "slug": agent.slug,
                "status": page.get("status", "active"),
                "address": f"/chat/{agent.slug}",
                "title": as_map(entry.get("profile")).get("title") or agent.name,
                "sites": as_list(settings.get("allowed_sites")),
                "daily_limit": settings.get("daily_limit", _DAILY_LIMIT),
            }
            yield row | {"daily_cost": cost} if cost else row


def _activity(activity: Map) -> Map:
    return {
        "title": activity["title"],
        "agent_ref": activity.get("agent_ref"),
        "role": activity.get("role", "instruction"),
        "has_teaching": bool(activity.get("teaching")),
        "release": activity.get("release"),
    }
