"""What a teacher should know about a package's agents before a class meets them."""

from collections.abc import Iterator, Mapping
from typing import Final

from hornbook._io.contents import objects
from hornbook.server.packages.snapshot import LibrarySnapshot, ServedPackage
from hornbook.server.settings import Settings
from hornbook_kernel.formats.unused import settings_not_acted_on
from hornbook_kernel.values import Map, as_list, as_map, as_text

_WRITERS: Final = {"llm", "agent"}
_MEDIA: Final = {"speech": "reads aloud", "transcribe": "listens", "image": "draws"}


def list_cautions(
    package: ServedPackage, snapshot: LibrarySnapshot, settings: Settings
) -> list[str]:
    """Each is a sentence about an agent, or about a setting that is not acted on."""
    named = settings.allow_components if package.is_from_file else ()
    allowed = [id_or_pin.partition("@sha256:")[0] for id_or_pin in named]
    media = {
        role: does
        for role, does in _MEDIA.items()
        if snapshot.endpoint.source == "saved" and role not in snapshot.models
        if not (role == "speech" and settings.silent)
    }
    found: list[str] = []
    for agent in package.agents:
        steps = objects(agent.graph, "nodes[]")
        kinds = {as_text(step.get("type")) for step in steps}
        if kinds & _WRITERS and "vetting" not in kinds and not snapshot.safety.review_all:
            found.append(
                f"{agent.name} has no reviewer. Nothing checks its replies, unless you turn on "
                "“Check every reply” in the safety settings."
            )
        for step in steps:
            found += (f"{agent.name} {words}" for words in _of_step(step, media, allowed))
    found += (unused.message for unused in settings_not_acted_on(package.document))
    return list(dict.fromkeys(found))


def _of_step(step: Map, media: Mapping[str, str], allowed: list[str]) -> Iterator[str]:
    kind, config = as_text(step.get("type")), as_map(step.get("config"))
    manifest = as_map(config.get("manifest")) if kind == "component" else {}
    if kind in media:
        yield (
            f"{media[kind]}, and will fail if your AI service does not have the model that "
            "its author chose. Name one of your own under AI model."
        )
    if as_map(manifest.get("runs")).get("kind") == "mcp" and manifest.get("id") not in allowed:
        yield "would start a program on the server. That is refused, so its replies may fail."
    elif hosts := ", ".join(map(as_text, as_list(manifest.get("sends_to")))):
        yield f"may send what learners write to {hosts}."
    if kind == "http" or (kind == "agent" and as_map(config.get("tools")).get("fetch")):
        yield "reads other websites, which may be sent what learners write."
