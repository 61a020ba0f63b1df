"""Academic standards from the Learning Commons Knowledge Graph, by words or by code."""

import json
import re
from collections.abc import Iterable
from typing import Final

from hornbook.resources.connector import Choices, Connector, Copy, Source, invalid_option, one_of
from hornbook.resources.found_standards import found_lookup
from hornbook.resources.products import Lookup
from hornbook.resources.standards import Standard, read_standards
from hornbook.resources.tables import as_json_lines, json_lines
from hornbook_kernel.misconceptions.terms import search_terms

_INDEX: Final = "jurisdictions.json"
_COMMON_CORE: Final = "Multi-State"
_SUBJECTS: Final = ("all", "Mathematics", "English Language Arts", "Science", "Social Studies")
_LICENCE: Final = "https://creativecommons.org/licenses/by/4.0/"


def fetch(source: Source) -> None:
    """A file for each jurisdiction, so that another needs no second gigabyte."""
    by_jurisdiction: dict[str, list[Standard]] = {}
    for standard in read_standards(source):
        by_jurisdiction.setdefault(standard["jurisdiction"], []).append(standard)
    files = {
        name: f"standards/{number}-{re.sub('[^a-z]+', '-', name.lower())[:40]}.jsonl"
        for number, name in enumerate(sorted(by_jurisdiction), 1)
    }
    for name, file in files.items():
        source.save(file, as_json_lines(by_jurisdiction[name]))
    source.save(_INDEX, json.dumps(files))


def use(copy: Copy, choices: Choices) -> Lookup:
    standards, count = _chosen(copy, choices), choices.count(default=10, most=25)
    code = (choices.code or choices.words).strip().casefold()
    if not code:
        line = f"{len(standards):,} standards of {copy.options['jurisdiction']} are here."
        return Lookup({"standards": len(standards)}, [f"{line} Give words or --code to search."])
    match, found = "code", [each for each in standards if each["code"].casefold() == code]
    if not (found or choices.code):
        match, found = _by_words(standards, choices.words)
    hits = [_hit(standard, copy) for standard in found[:count]]
    return found_lookup(match, hits, by_code=bool(choices.code))


def _chosen(copy: Copy, choices: Choices) -> list[Standard]:
    files, wanted = json.loads(copy.read(_INDEX)), copy.options["jurisdiction"]
    subject = one_of("subject", copy.options["subject"], _SUBJECTS)
    if wanted == _COMMON_CORE and wanted not in files:
        return []  # A user's own extract may hold one state alone.
    return [
        standard
        for standard in json_lines(copy.read(files[one_of("jurisdiction", wanted, files)]))
        if subject in ("all", standard["subject"])
        and (not choices.grade or choices.grade.strip().upper() in standard["grades"])
    ]


def _by_words(standards: Iterable[Standard], words: str) -> tuple[str, list[Standard]]:
    """By the terms shared, and then by those shared with the description alone."""
    if not (terms := set(search_terms(words))):
        raise invalid_option(f"`{words}` is no code in this copy, and has no word to search by.")
    scored = []
    for standard in standards:
        parts = (part["description"] for part in standard["learning_components"])
        own = terms.intersection(search_terms(standard["description"]))
        if shared := own | terms.intersection(search_terms(" ".join([standard["code"], *parts]))):
            scored.append((len(shared), len(own), standard))
    scored.sort(key=lambda each: each[:2], reverse=True)
    if complete := [standard for shared, _, standard in scored if shared == len(terms)]:
        return "every_word", complete
    return "most_words", [standard for _, _, standard in scored]


def _hit(standard: Standard, copy: Copy) -> dict[str, object]:
    source = {
        "name": copy.name,
        "license": _LICENCE,
        "attribution": standard["attribution"],
        "modified": standard["modified"],
        "retrieved_at": copy.fetched_at,
    }
    own = {key: value for key, value in standard.items() if key not in source}
    return {"kind": "standard", **own, "source": source}


CONNECTOR: Final = Connector(
    id="learning-commons-knowledge-graph",
    fetch=fetch,
    use=use,
    choices=["words", "code", "grade", "limit"],
    fetch_options={"jurisdiction": _COMMON_CORE, "subject": "all"},
    fetches_all=True,
)
