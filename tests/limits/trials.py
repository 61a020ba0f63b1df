"""How a row of docs/reference/limits.md is tested. The other files here register the rows."""

import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name

from hornbook import HornbookError
from hornbook_kernel.limits import MIB

GIB = 1024 * MIB
UNCODED = "a message alone"


@dataclass(frozen=True)
class Trial:
    constant: str | None = None
    """Where the code has the figure, for a row that is tried elsewhere."""
    elsewhere: tuple[str, ...] = ()
    """The conformance cases and tests that try such a row."""
    check: Callable[[int, str], None] | None = None
    """Given the row's figure and its refusal's code. It runs in a process of its own."""

    def figure(self):
        return resolve_name(self.constant)


TRIALS: dict[str, Trial] = {}


def tried_elsewhere(row, constant, *tests):
    TRIALS[row] = Trial(constant, tests)


def sized(row, far):
    """For a function that offers input of a size, and raises `HornbookError` if it is refused.

    The figure itself must pass, and one more must not, nor `far`.
    """

    def register(offer):
        def check(figure, code):
            offer(figure)
            for size in (figure + 1, far):
                given = code_of(offer, size)
                assert given == code, f"{size:,} gave {given}"

        TRIALS[row] = Trial(check=check)
        return offer

    return register


def counted(row, times=3):
    """For a function that asks so many times, and gives each refusal's code, or None."""

    def register(ask):
        def check(figure, code):
            codes = list(ask(times * figure))
            assert (codes.count(None), codes.count(code)) == (figure, (times - 1) * figure), {
                each: codes.count(each) for each in set(codes)
            }

        TRIALS[row] = Trial(check=check)
        return ask

    return register


def code_of(call, *arguments):
    try:
        call(*arguments)
    except HornbookError as error:
        return error.code
    return None


def padded(start, size, end=b""):
    """Blocks of `size` bytes in all, which are spaces but for the two ends."""
    whole, rest = divmod(size - len(start) - len(end), MIB)
    yield start + b" " * rest
    yield from [b" " * MIB] * whole
    yield end


def deflated(start, size):
    """What `padded` gives, compressed without compressing each of its blocks."""
    whole, rest = divmod(size - len(start), MIB)
    packer = zlib.compressobj(wbits=-15)
    first = packer.compress(start + b" " * rest) + packer.flush(zlib.Z_FULL_FLUSH)
    block = packer.compress(b" " * MIB) + packer.flush(zlib.Z_FULL_FLUSH)
    return first + block * whole + packer.flush()


def add_inflating(archive, name, size, start=b""):
    """An entry of any size, at little cost. Only a small one has the right checksum."""
    archive.writestr(entry := zipfile.ZipInfo(name), deflated(start, size))
    entry.compress_type, entry.file_size, entry.CRC = zipfile.ZIP_DEFLATED, size, 0
    for block in padded(start, size) if size < GIB else ():
        entry.CRC = zlib.crc32(block, entry.CRC)
