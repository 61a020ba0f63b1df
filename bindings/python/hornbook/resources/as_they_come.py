"""A connector for a resource that can be downloaded, and of which nothing is made."""

from collections.abc import Mapping

from hornbook.resources.connector import Connector, Source


def download_only(resource: str, files: Mapping[str, str], sha256: str | None = None) -> Connector:
    """`files` has each address under the name that it is saved as."""

    def fetch(source: Source) -> None:
        for name, url in files.items():
            source.save(name, source.read(url, sha256=sha256))

    return Connector(id=resource, fetch=fetch)
