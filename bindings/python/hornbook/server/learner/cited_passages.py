"""The page that a citation opens: the file's text, with the cited passages marked."""

import asyncio
import hashlib
import re
from itertools import pairwise
from urllib.parse import quote

from starlette.responses import Response

from hornbook.server.learner import downloads
from hornbook.server.learner.pages import documents
from hornbook.server.learner.visits import LearnerVisit
from hornbook.services.knowledge.contents import text_of
from hornbook_kernel.knowledge import Passage, split_passages
from hornbook_kernel.step_protocol.citations import snippet_of
from hornbook_kernel.values import Map, Value, as_list, as_maps, as_text, is_whole


def passage_addresses(citation: Map, root: str) -> Map:
    """Give `passage_url`, which marks every cited passage, and for several, `marker_urls`.

    Those are for the reply's markers that name this source, in order. An address holds a digest
    of each passage's first words, so that a log shows none of them.
    """
    link = as_text(citation.get("link"))
    if not (link.startswith("/package-files/") and citation.get("snippet")):
        return {}

    def address(passages: list[Map]) -> str:
        digests = ",".join(_digest(as_text(each.get("snippet"))) for each in passages)
        return f"{root}{link}?passage={digests}#passage"

    if not (passages := as_maps(citation.get("cited_passages"))):
        return {"passage_url": address([citation])}
    by_marker: dict[int, list[Map]] = {}
    for passage in passages:
        for place in filter(is_whole, as_list(passage.get("markers"))):
            by_marker.setdefault(int(place), []).append(passage)
    marker_urls: list[Value] = [address(by_marker[place]) for place in sorted(by_marker)]
    return {"passage_url": address(passages), "marker_urls": marker_urls}


async def cited_file(visit: LearnerVisit) -> Response:
    """With no `passage`, the file itself."""
    address = "/package-files/" + quote(visit.request.path_params["path"], safe="/!'()*")
    if address not in visit.site.cited_files:
        raise downloads.no_such_file()
    source, file = visit.site.cited_files[address]
    if (digests := visit.request.query_params.get("passage")) is None:
        return await downloads.whole_file(visit, source, file.source.ref)
    if file.path:
        content = await visit.server.files.read(source, file.path)
    else:
        content = await visit.server.files.content(source, file.source.ref)

    def page() -> Response:
        text = text_of(file, content).replace("\r\n", "\n")
        wanted = set(digests.split(","))
        found: dict[str, Passage] = {}
        for passage in split_passages(text):
            if (digest := _digest(snippet_of(passage.text))) in wanted:
                found.setdefault(digest, passage)
        cited = list(found.values())
        first_page = f"#page={cited[0].page}" if cited and cited[0].page else ""
        whole = visit.root + address + first_page
        parts = _split_at(text, cited)
        return documents.source_page(visit.page_root, file.source.title, parts, whole)

    return await asyncio.to_thread(page)


def _split_at(text: str, passages: list[Passage]) -> list[str]:
    """Cut the text so that every second part is cited, in whole paragraphs.

    Passages that overlap make one part.
    """
    cuts: list[int] = []
    for start, end in sorted(filter(None, (_paragraphs_of(text, each) for each in passages))):
        if cuts and start <= cuts[-1]:
            cuts[-1] = max(cuts[-1], end)
        else:
            cuts += (start, end)
    return [text[start:end] for start, end in pairwise((0, *cuts, len(text)))]


def _paragraphs_of(text: str, passage: Passage) -> tuple[int, int] | None:
    # A passage is the file's own words, with other white space between some of them.
    found = re.search(r"\s*+".join(map(re.escape, passage.text.split())), text)
    if not found:
        return None
    start, end = text.rfind("\n\n", 0, found.start()), text.find("\n\n", found.end())
    return max(start, 0), len(text) if end < 0 else end


def _digest(snippet: str) -> str:
    return hashlib.sha256(snippet.encode(errors="replace")).hexdigest()[:16]
