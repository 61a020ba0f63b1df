"""Knowledge: search course material for passages that a reply can cite."""

from collections.abc import Iterator
from typing import Final

from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.manifest import Manifest, Output, Setting, Whole, message_setting
from hornbook_kernel.step_protocol.step import StepType
from hornbook_kernel.values import Map

MANIFEST: Final = Manifest(
    "knowledge",
    "Knowledge",
    "knowledge",
    summary="Find the passages of course material that best match a query.",
    use="Put its `context` in a model's instructions, so that the reply can cite by number.",
    sentence=("Finds passages", " in {knowledge_bases}", " about {query}"),
    setup=(
        Setting("knowledge_bases", "Material", "Where to search.", widget="knowledge_bases"),
        message_setting("query"),
    ),
    option=(Whole("top_k", "Passages", "The most to keep.", 1, 20, default=5),),
    outputs=(
        Output("context", "string", "The passages as numbered text"),
        Output("count", "number", "How many were found"),
        Output("results", "list", "The passages"),
        Output("citations", "list", "Where each came from"),
    ),
)


def check(config: Map) -> Iterator[str]:
    yield from checks.names("knowledge_bases", config.get("knowledge_bases"), least=1)


STEP: Final = StepType(MANIFEST, check=check)
