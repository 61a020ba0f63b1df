"""`knowledge`: passages, terms, ranking, a package's files, and a list of sources."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Final

from hornbook_kernel.errors import bad_request
from hornbook_kernel.knowledge import Index, Source, query_terms, rank_texts, split_passages
from hornbook_kernel.knowledge.bases import base_files
from hornbook_kernel.step_protocol.source_list import with_source_list
from hornbook_kernel.values import Fields, Map, is_number
from hornbook_kernel.wording import Wording


def _split(fields: Fields) -> Map:
    passages = split_passages(fields.text("text"))
    return {"passages": [asdict(passage) for passage in passages], "count": len(passages)}


def _terms(fields: Fields) -> Map:
    return {"terms": list(query_terms(fields.text("query")))}


def _rank(fields: Fields) -> Map:
    return {"ranking": list(rank_texts(fields.texts("texts"), fields.text("query")))}


def _search(fields: Fields) -> Map:
    least = fields.value("min_score")
    if not (least is None or is_number(least)):
        raise fields.fault("min_score", "must be a number")
    index = Index((_source(f), split_passages(f.text("text"))) for f in fields.each("files"))
    results = index.search(fields.text("query"), fields.whole("top_k", 5), least or 0)
    return {"results": list(results), "chunks": [result["chunk_id"] for result in results]}


def _source(file: Fields) -> Source:
    ref = file.text("ref")
    name = file.text("name", ref)
    url, link = file.text("url", None), file.text("link", None)
    return Source(file.text("base", ""), ref, name, file.text("title", name), url, link)


def _list_files(fields: Fields) -> Map:
    return {
        "files": [
            asdict(file.source)
            | {"path": file.path, "bytes": file.size, "sha256": file.sha256, "html": file.is_html}
            for file in base_files(fields.map("package"), fields.text("base"))
        ]
    }


def _list_sources(fields: Fields) -> Map:
    reply, style = fields.text("reply"), fields.text("style")
    wording = Wording(fields.map("wording", None))
    return {"text": with_source_list(reply, fields.items("citations"), style, wording)}


_BY_FIELD: Final[dict[str, Callable[[Fields], Map]]] = {
    "text": _split,
    "texts": _rank,
    "files": _search,
    "package": _list_files,
    "reply": _list_sources,
    "query": _terms,
}


def perform(fields: Fields) -> Map:
    for key, operation in _BY_FIELD.items():
        if key in fields:
            return operation(fields)
    raise bad_request(f"`input` must have one of {', '.join(_BY_FIELD)}.")
