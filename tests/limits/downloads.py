"""What commands take from other people's servers. None is asked here."""

import asyncio
import gzip
import io
import struct
import zipfile
import zlib
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import httpx

from hornbook import HornbookError
from hornbook._deployment.refresh.sitemaps import read_sitemap
from hornbook._deployment.verification import verify
from hornbook.resources import source
from hornbook.resources.archives import zipped_table
from hornbook.resources.connector_calls import explain_faults
from tests.limits.runs import streamed
from tests.limits.trials import GIB, UNCODED, add_inflating, deflated, padded, sized

_GZIP_HEADER = gzip.compress(b"")[:10]


def source_of(size):
    """One whose files have this size, and do not state it."""
    origin = SimpleNamespace(
        place=lambda url, _: url, open=lambda *_: nullcontext((padded(b"", size), None))
    )
    # What is under the limit would otherwise be hashed and written to disk, all 2 GiB of it.
    unhashed = SimpleNamespace(update=len, hexdigest=str)
    source.hashlib = SimpleNamespace(sha256=lambda: unhashed)
    source.tempfile = SimpleNamespace(TemporaryFile=lambda **_: _Counter())
    return source.Source(origin, Path(), {}, lambda *_: None)


class _Counter(io.BytesIO):
    def write(self, block):
        self.seek(len(block), io.SEEK_CUR)


@sized("A resource's file", far=100 * GIB)
def resource_file(size):
    source_of(size).read("a.csv")


@sized("A resource's streamed file", far=100 * GIB)
def resource_stream(size):
    with source_of(size).open("a.jsonl"):
        pass


@sized("A resource's zipped table", far=3 * GIB)
def resource_table(size):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        add_inflating(archive, "a.csv", size)
    zipped = SimpleNamespace(
        name_among=lambda *_: "a.zip", read=lambda *_, **__: content.getvalue()
    )
    with explain_faults("sample", "a.zip", list):
        zipped_table(zipped, "a.zip", ".csv")


@sized("A sitemap", far=3 * GIB)
def sitemap(size):
    """It ends in its closing tag, so a part of it is no sitemap."""
    end = b"</urlset>"
    first, checksum = size - len(end), 0
    for block in padded(b"<urlset>", first) if size < GIB else ():
        checksum = zlib.crc32(block, checksum)
    member = _GZIP_HEADER + deflated(b"<urlset>", first) + struct.pack("<II", checksum, first)
    read_sitemap(member + gzip.compress(end))


@sized("An answer to `verify`", far=100 * GIB)
def verified_answer(size):
    async def answer(_, request):
        body = padded(b'{"status": "ok"}', size) if request.url.path == "/health" else ()
        return httpx.Response(200, content=streamed(body))

    httpx.AsyncHTTPTransport.handle_async_request = answer
    health, *_ = asyncio.run(verify("http://localhost", None, None, None))["checks"]
    if "more than the limit" in health["detail"]:
        raise HornbookError(UNCODED, health["detail"])
    assert health["status"] == "pass"
