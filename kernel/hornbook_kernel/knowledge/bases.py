"""Which files a course package's knowledge base holds, and where the text of each is."""

from dataclasses import dataclass
from typing import Final
from urllib.parse import quote

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.knowledge.index import Source
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, is_number, truthy
from hornbook_kernel.values.bounds import optional_text
from hornbook_kernel.values.slugs import slugify

_HTML_ENDINGS: Final = (".html", ".htm")
_READABLE_ENDINGS: Final = (
    *(".txt", ".md", ".markdown", ".mdx", ".rst", ".tex", ".log", ".srt", ".vtt"),
    *(".csv", ".tsv", ".json", ".jsonl", ".yaml", ".yml"),
    *_HTML_ENDINGS,
)
_LONGEST_SLUG: Final = 60


@dataclass(frozen=True, slots=True)
class BaseFile:
    """A file of a knowledge base, and where a host finds its bytes.

    They are at `path`, or else at the source's `url`. They must match any `size` and `sha256`.
    """

    source: Source
    path: str | None
    size: float | None = None
    sha256: str | None = None

    @property
    def is_html(self) -> bool:
        return self.source.name.lower().endswith(_HTML_ENDINGS)


def is_readable(name: str) -> bool:
    return name.lower().endswith(_READABLE_ENDINGS)


def unreadable_file(message: str) -> HornbookError:
    return HornbookError("knowledge_file_unreadable", message)


def base_files(package: Value, ref: str) -> list[BaseFile]:
    """List the pages of a base's websites, and then its files.

    The package need not have been validated.
    """
    document = as_map(package)
    base = _by_ref(document.get("knowledge_bases")).get(ref)
    if base is None:
        raise unreadable_file(f'There is no knowledge base "{ref}". Map a folder to that name.')
    sites = as_list(base.get("websites"))
    pages = [as_map(page) for site in sites for page in as_list(as_map(site).get("snapshot"))]
    found = [_page(ref, number, page) for number, page in enumerate(pages)]
    files = _by_ref(document.get("files"))
    links = f"/package-files/{_slug(document)}/" if truthy(base.get("file_links")) else None
    for file_ref in map(as_text, as_list(base.get("file_refs"))):
        if file_ref not in files:
            raise unreadable_file(
                f'The knowledge base "{ref}" lists the file "{file_ref}", which the package lacks.'
            )
        found.append(_file(ref, files[file_ref], links))
    if sites and not found:
        raise HornbookError(
            "knowledge_unavailable",
            f'The knowledge base "{ref}" holds only websites, with no snapshot of their pages. '
            "Export the package with its pages, or map a folder to that name.",
        )
    return found


def _by_ref(parts: Value) -> dict[str, Map]:
    """Index parts by their refs. Where two share a ref, the first is kept."""
    return {as_text(part.get("ref")): part for part in map(as_map, reversed(as_list(parts)))}


def _page(base: str, number: int, page: Map) -> BaseFile:
    url = optional_text(page, "url")
    title = optional_text(page, "title") or url or "page.md"
    source = Source(base, f"{base}:page:{number}", "page.md", title, url)
    return BaseFile(source, optional_text(page, "path"), sha256=optional_text(page, "sha256"))


def _file(base: str, file: Map, links: str | None) -> BaseFile:
    ref, name = as_text(file.get("ref")), as_text(file.get("name"))
    link = links and links + quote(ref, safe="!'()*", errors="replace")
    source = Source(
        base, ref, name, optional_text(file, "title") or name, optional_text(file, "url"), link
    )
    if is_readable(name):
        size = file.get("bytes")
        return BaseFile(
            source,
            optional_text(file, "path"),
            size if is_number(size) else None,
            optional_text(file, "sha256"),
        )
    if copy := optional_text(file, "text_path"):
        return BaseFile(source, copy, sha256=optional_text(file, "text_sha256"))
    raise HornbookError(
        "knowledge_unavailable",
        f'The file "{name}" of the knowledge base "{base}" is not text, '
        "and the package has no `text_path` copy of it.",
    )


def _slug(package: Map) -> str:
    title = optional_text(as_map(package.get("course")), "title") or as_text(package.get("title"))
    return slugify(title, _LONGEST_SLUG) or "package"
