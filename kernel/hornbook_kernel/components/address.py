"""Where an HTTP component may be called (SET-24, SET-25).

URL parsers disagree about backslashes, `@` and numeric hosts. An entry is therefore read
here once, as a browser reads it, and a host calls the plain address that comes out.
"""

import re
import unicodedata
from collections.abc import Collection
from ipaddress import IPv4Address
from typing import Final, NoReturn
from urllib.parse import unquote

from hornbook_kernel.errors import HornbookError

_LOCAL_HOSTS: Final = ("localhost", "127.0.0.1")
_LONGEST_HOST: Final = 254
_LARGEST_PORT: Final = 65_535
_PADDING: Final = "".join(map(chr, range(0x21)))

_URL: Final = re.compile(
    r"(?P<scheme>[A-Za-z][A-Za-z0-9+.-]*+):[/\\]*+"
    r"(?P<authority>[^/\\?#]*+)(?P<path>[^?#]*+)(?P<query>[^#]*+)"
)
_HOST_AND_PORT: Final = re.compile(r"(?P<host>[^:]++)(?::0*(?P<port>[0-9]{1,5})|:)?")
_HOST_NAME: Final = re.compile(r"[a-z0-9._-]+")
_NUMERIC_LABEL: Final = re.compile(r"[0-9]+|0x[0-9a-f]*")


def entry_address(entry: str, sends_to: Collection[object]) -> str:
    """The address to call for a manifest's `runs.entry`. Raises `component_refused`."""
    url = _URL.match(re.sub(r"[\t\n\r]", "", entry.strip(_PADDING)))
    if url is None:
        _refuse("must be an absolute URL")
    credentials, _, server = url["authority"].rpartition("@")
    scheme = url["scheme"].lower()
    host, port = _host_and_port(server)
    if scheme != "https" and not (scheme == "http" and host in _LOCAL_HOSTS):
        _refuse(f"must use https, or http to {' or '.join(_LOCAL_HOSTS)}")
    if credentials not in ("", ":"):
        _refuse("must not carry a user name or password")
    if host not in sends_to:
        _refuse(f"goes to {host}, which `sends_to` does not list")
    path = url["path"].replace("\\", "/") or "/"
    return f"{scheme}://{host}{port and ':'}{port}{path}{url['query']}"


def _host_and_port(server: str) -> tuple[str, str]:
    parts = _HOST_AND_PORT.fullmatch(server)
    if parts is None or int(parts["port"] or 0) > _LARGEST_PORT:
        _refuse("must have a host that `sends_to` can list, and any port from 0 to 65535")
    return _host(parts["host"]), parts["port"] or ""


def _host(written: str) -> str:
    name = unicodedata.normalize("NFKC", unquote(written)).lower().replace("。", ".")
    if len(name) > _LONGEST_HOST:
        _refuse("has a host name that is too long")
    host = ".".join(
        label if label.isascii() else "xn--" + label.encode("punycode").decode()
        for label in name.split(".")
    )
    if not _HOST_NAME.fullmatch(host):
        _refuse("must have a host that `sends_to` can list")
    labels = host.removesuffix(".").split(".")
    return _dotted_quad(labels) if _NUMERIC_LABEL.fullmatch(labels[-1]) else host


def _dotted_quad(labels: list[str]) -> str:
    """An IPv4 address in one to four numbers, the last filling the bytes that remain."""
    try:
        *leading, last = map(_number, labels)
        return str(IPv4Address(bytes(leading) + last.to_bytes(4 - len(leading), "big")))
    except (ValueError, OverflowError):
        _refuse("has a host that ends in a number and is not an IPv4 address")


def _number(label: str) -> int:
    if not _NUMERIC_LABEL.fullmatch(label):
        raise ValueError(label)
    if label.startswith("0x"):
        return int(label[2:] or "0", 16)
    return int(label, 8 if label.startswith("0") else 10)


def _refuse(complaint: str) -> NoReturn:
    raise HornbookError("component_refused", f"`runs.entry` {complaint}.")
