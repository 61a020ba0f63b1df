"""The page that a citation opens: the file's text, with the cited passage marked."""

import asyncio
import hashlib
import re
from urllib.parse import quote

from starlette.responses import Response

from hornbook.server.learner import downloads
from hornbook.server.learner.pages import documents
from hornbook.server.learner.visits import LearnerVisit
from hornbook.services.knowledge.contents import text_of
from hornbook_kernel.knowledge import Passage, split_passages
from hornbook_kernel.step_protocol.citations import snippet_of
from hornbook_kernel.values import Map, as_text


def passage_address(citation: Map) -> str | None:
    """It holds a digest of the passage's first words, so that a log shows none of them."""
    link, snippet = as_text(citation.get("link")), as_text(citation.get("snippet"))
    if not (link.startswith("/package-files/") and snippet):
        return None
    return f"{link}?passage={_digest(snippet)}#passage"


async def cited_file(visit: LearnerVisit) -> Response:
    """With no `passage`, the file itself."""
    address = "/package-files/" + quote(visit.request.path_params["path"], safe="/!'()*")
    if address not in visit.site.cited_files:
        raise downloads.no_such_file()
    source, file = visit.site.cited_files[address]
    if (digest := visit.request.query_params.get("passage")) is None:
        return await downloads.whole_file(visit, source, file.source.ref)
    if file.path:
        content = await visit.server.files.read(source, file.path)
    else:
        content = await visit.server.files.content(source, file.source.ref)

    def page() -> Response:
        text = text_of(file, content).replace("\r\n", "\n")
        passages = split_passages(text)
        cited = next((each for each in passages if _digest(snippet_of(each.text)) == digest), None)
        whole = visit.root + address + (f"#page={cited.page}" if cited and cited.page else "")
        return documents.source_page(
            visit.page_root, file.source.title, _split_at(text, cited), whole
        )

    return await asyncio.to_thread(page)


def _split_at(text: str, passage: Passage | None) -> tuple[str, str, str]:
    """The text before the passage, the passage in whole paragraphs, and the text after it."""
    # A passage is the file's own words, with other white space between some of them.
    found = passage and re.search(r"\s*+".join(map(re.escape, passage.text.split())), text)
    if not found:
        return text, "", ""
    start, end = text.rfind("\n\n", 0, found.start()), text.find("\n\n", found.end())
    start, end = max(start, 0), len(text) if end < 0 else end
    return text[:start], text[start:end], text[end:]


def _digest(snippet: str) -> str:
    return hashlib.sha256(snippet.encode(errors="replace")).hexdigest()[:16]
