"""The passages that a run has retrieved, and the markers in a reply that cite them."""

import re
from dataclasses import dataclass, field
from typing import Final

from hornbook_kernel.values import WHITESPACE, Map, Value, as_text, cut, spaced, to_text, trim

MARKER: Final = re.compile(r"\[[0-9]{1,3}(?: *+[,，] *+[0-9]{1,3})*+\]")

_LONGEST_SNIPPET: Final = 240
_NOT_CITED: Final = ("text", "chunk_id", "filename", "score", "match")
_WIDE_MARKER: Final = re.compile(r"【([0-9]{1,3})(?:†[^【】]*+)?】")
_HEADING: Final = re.compile(
    r"\s*+(?:#{1,6}\s*+)?(?:\*\*|__)?(?:sources?|references?|citations?|来源|参考(?:资料|文献)?)"
    r"\s*+[:：]?(?:\*\*|__)?\s*+[:：]?\s*+",
    re.I,
)
_LIST_MARK: Final = re.compile(r"\s*+(?:[-*•]|[0-9]++[.)]|\[[0-9]++\])\s")
_URL: Final = re.compile(r"https?://[^\s)<>\]]+")


def with_plain_markers(text: str) -> str:
    """Turn `【1】` and `【1†source】`, which some models write, into `[1]`."""
    return _WIDE_MARKER.sub(r"[\1]", text)


def marker_numbers(marker: re.Match[str]) -> list[int]:
    return [int(digits) for digits in re.findall("[0-9]+", marker[0])]


def one_line(text: str) -> str:
    return trim(spaced(text))


def is_source_heading(line: str) -> bool:
    return _HEADING.fullmatch(line) is not None


def snippet_of(text: str) -> str:
    return cut(one_line(text), _LONGEST_SNIPPET)


def citation(passage: Map, index: Value) -> Map:
    def optional(key: str) -> Map:
        return {} if passage.get(key) is None else {key: passage[key]}

    cited: Map = {
        "index": index,
        "title": passage.get("title"),
        **optional("page_title"),
        "url": passage.get("url"),
        "link": passage.get("link") or passage.get("url"),
        **{
            key: passage.get(key) for key in ("document_id", "knowledge_base_id", "kind", "heading")
        },
        **optional("page"),
        "snippet": snippet_of(as_text(passage.get("text"))),
    }
    own = (key for key in passage if key not in cited and key not in _NOT_CITED)
    return cited | {key: passage[key] for key in own if passage[key] is not None}


def _identity(passage: Map, position: int) -> tuple[str | int, ...]:
    if chunk := to_text(passage.get("chunk_id")):
        return (chunk,)
    if document := to_text(passage.get("document_id")):
        return (document, position)
    return (to_text(passage.get("url")), to_text(passage.get("text")))


class Sources:
    """The passages of a run. Each gets the next number when it is first seen, and keeps it."""

    __slots__ = ("_numbers", "passages")

    def __init__(self) -> None:
        self._numbers: dict[tuple[str | int, ...], int] = {}
        self.passages: dict[int, Map] = {}

    def register(self, passage: Map, position: int) -> int:
        """The passage's number. `position` is its place in the results that it came in."""
        number = self._numbers.setdefault(_identity(passage, position), len(self._numbers) + 1)
        self.passages.setdefault(number, passage)
        return number

    def without_source_list(self, text: str) -> str:
        """The text less a closing list of these sources that the model wrote itself."""
        if not self.passages:
            return text
        lines = text.split("\n")
        headings = [i for i, line in enumerate(lines) if is_source_heading(line)]
        listed = [line for line in lines[headings[-1] + 1 :] if trim(line)] if headings else []
        known = {as_text(p.get(key)) for p in self.passages.values() for key in ("url", "link")}
        if listed and all(
            _LIST_MARK.match(line) and any(url.rstrip(".,;") in known for url in _URL.findall(line))
            for line in listed
        ):
            return "\n".join(lines[: headings[-1]]).rstrip(WHITESPACE)
        return text


@dataclass(slots=True)
class _CitedSource:
    """A source that a reply cites, and how many of the reply's markers have named it."""

    index: int
    markers: int = 0
    places: dict[int, list[Value]] = field(default_factory=dict)
    """For each of its passages, by registry number, which of those markers cite it."""


class Numbering:
    """Numbers the sources of one reply, in the order in which it first cites them."""

    def __init__(self, sources: Sources) -> None:
        self._passages = sources.passages
        self._sources: dict[str | int, _CitedSource] = {}

    @property
    def citations(self) -> list[Value]:
        """A citation for each source that has been cited so far (CITE-4)."""
        return [self._citation(source) for source in self._sources.values()]

    def renumber(self, text: str) -> str:
        """Renumber the markers in the next stretch of the reply, which must not end inside one."""
        return MARKER.sub(self._marker, with_plain_markers(text))

    def _marker(self, marker: re.Match[str]) -> str:
        named: dict[int, _CitedSource] = {}
        for number in dict.fromkeys(marker_numbers(marker)):
            if number in self._passages:
                source = self._source_of(number)
                source.places.setdefault(number, []).append(source.markers)
                named[source.index] = source
        for source in named.values():
            source.markers += 1
        return f"[{', '.join(map(str, sorted(named)))}]" if named else marker[0]

    def _source_of(self, number: int) -> _CitedSource:
        passage = self._passages[number]
        name = to_text(passage.get("document_id")) or to_text(passage.get("url")) or number
        return self._sources.setdefault(name, _CitedSource(len(self._sources) + 1))

    def _citation(self, source: _CitedSource) -> Map:
        cited = [citation(self._passages[number], source.index) for number in source.places]
        if len(cited) == 1:
            return cited[0]
        passages: list[Value] = [
            {key: each[key] for key in ("heading", "page", "snippet") if key in each}
            | {"markers": places}
            for each, places in zip(cited, source.places.values(), strict=True)
        ]
        return cited[0] | {"cited_passages": passages}
