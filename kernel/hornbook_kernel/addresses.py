"""Web addresses: reading one as a browser does, and telling the public ones from the rest.

URL parsers disagree about backslashes, `@` and numeric hosts. An address is therefore read
here once, and a host calls the plain address that comes out (SET-24, spec/fetch.md).
"""

import re
import unicodedata
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from string import punctuation
from typing import Final
from urllib.parse import quote, unquote

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import well_formed

_LONGEST_URL: Final = 65_536
_LONGEST_HOST: Final = 254
_LARGEST_PORT: Final = 65_535
_DEFAULT_PORTS: Final = {"http": 80, "https": 443}
_PADDING: Final = "".join(map(chr, range(0x21)))

_URL: Final = re.compile(
    r"(?P<scheme>[A-Za-z][A-Za-z0-9+.-]*+):[/\\]*+"
    r"(?P<authority>[^/\\?#]*+)(?P<path>[^?#]*+)(?P<query>[^#]*+)"
)
_HOST_AND_PORT: Final = re.compile(
    r"(?P<host>\[[0-9A-Fa-f:.]++\]|[^:]++)(?::0*(?P<port>[0-9]{1,5})|:)?"
)
_HOST_NAME: Final = re.compile(r"[a-z0-9._-]+")
_NUMERIC_LABEL: Final = re.compile(r"[0-9]+|0x[0-9a-f]*")

_LOCAL_ENDINGS: Final = ("localhost", "local", "internal", "lan", "home", "test", "invalid")
# Listed here, since `ipaddress` changes its own lists from one release of Python to the next.
_GLOBAL_IPV6: Final = ip_network("2000::/3")
_PRIVATE_NETWORKS: Final = tuple(
    ip_network(network)
    for network in (
        *("0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16"),
        *("172.16.0.0/12", "192.0.0.0/24", "192.0.2.0/24", "192.168.0.0/16", "198.18.0.0/15"),
        *("198.51.100.0/24", "203.0.113.0/24", "224.0.0.0/3"),
        *("2001::/23", "2001:db8::/32", "2002::/16", "3fff::/20"),
    )
)


class UrlError(ValueError):
    """Raised for text that is not a URL.

    The message is the end of a sentence, such as "must be an absolute URL". The caller adds the
    subject.
    """


@dataclass(frozen=True, slots=True)
class Url:
    """An absolute URL. Its text is ASCII, and leaves out any credentials and fragment.

    Of a URL that is neither http nor https, only the scheme is read.
    """

    scheme: str
    host: str = ""
    port: int | None = None
    """None for the scheme's own port."""
    path: str = ""
    query: str = ""
    """With its `?`."""
    has_credentials: bool = False

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.host}" + ("" if self.port is None else f":{self.port}")

    def __str__(self) -> str:
        return self.origin + self.path + self.query


def read_url(text: str) -> Url:
    """Parse the text as the WHATWG URL Standard does. Raises `UrlError`."""
    if len(text) > _LONGEST_URL:
        raise UrlError(f"must be at most {_LONGEST_URL:,} characters long")
    url = _URL.match(well_formed(re.sub(r"[\t\n\r]", "", text.strip(_PADDING))))
    if url is None:
        raise UrlError("must be an absolute URL")
    scheme = url["scheme"].lower()
    if scheme not in _DEFAULT_PORTS:
        return Url(scheme)
    credentials, _, server = url["authority"].rpartition("@")
    parts = _HOST_AND_PORT.fullmatch(server)
    if parts is None or (port := int(parts["port"] or _DEFAULT_PORTS[scheme])) > _LARGEST_PORT:
        raise UrlError("must have a host, and any port from 0 to 65535")
    return Url(
        scheme,
        _host(parts["host"]),
        None if port == _DEFAULT_PORTS[scheme] else port,
        _escaped(_without_dots(url["path"]), '"<>^`{}'),
        _escaped(url["query"], "\"<>'"),
        has_credentials=credentials not in ("", ":"),
    )


def public_url(text: str) -> Url:
    """Parse an address to fetch, and refuse it unless it looks public (FETCH-2, FETCH-3)."""
    try:
        url = read_url(text)
    except UrlError as error:
        raise HornbookError("invalid_http_url", f"The address to fetch {error}.", 400) from None
    if complaint := _why_not_public(url):
        raise HornbookError("http_url_not_allowed", f"The address to fetch {complaint}.", 400)
    return url


def is_public_ip(text: str) -> bool:
    """Whether a host may connect to this address, which a name has resolved to."""
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    return (address.version == 4 or address in _GLOBAL_IPV6) and not any(
        address in network for network in _PRIVATE_NETWORKS
    )


def _why_not_public(url: Url) -> str | None:
    labels = url.host.removesuffix(".").split(".")
    if url.scheme != "https":
        return "must use https"
    if url.has_credentials:
        return "must not carry a user name or password"
    if url.port is not None:
        return f"must use port 443, not {url.port}"
    is_ip = url.host.startswith("[") or labels[-1].isdigit()
    if is_ip or len(labels) < 2 or not all(labels) or labels[-1] in _LOCAL_ENDINGS:
        return f"must name a host on the public internet, and {url.host} is no such name"
    return None


def _host(written: str) -> str:
    if written.startswith("["):
        return _bracketed(written)
    name = unicodedata.normalize("NFKC", unquote(written)).lower().replace("。", ".")
    if len(name) > _LONGEST_HOST:
        raise UrlError("has a host name that is too long")
    host = ".".join(
        label if label.isascii() else "xn--" + label.encode("punycode").decode()
        for label in name.split(".")
    )
    if not _HOST_NAME.fullmatch(host):
        raise UrlError("has a character that no host name may have")
    labels = host.removesuffix(".").split(".")
    return _dotted_quad(labels) if _NUMERIC_LABEL.fullmatch(labels[-1]) else host


def _bracketed(written: str) -> str:
    try:
        IPv6Address(written[1:].removesuffix("]"))
    except ValueError:
        raise UrlError("has a host in brackets that is not an IPv6 address") from None
    return written.lower()


def _dotted_quad(labels: list[str]) -> str:
    """Write an IPv4 address in its usual form.

    It is given as one to four numbers, of which the last fills the bytes that remain.
    """
    try:
        *leading, last = map(_number, labels)
        if len(leading) > 3:
            raise ValueError(labels)
        return str(IPv4Address(bytes(leading) + last.to_bytes(4 - len(leading), "big")))
    except (ValueError, OverflowError):
        raise UrlError("has a host that ends in a number and is not an IPv4 address") from None


def _number(label: str) -> int:
    if not _NUMERIC_LABEL.fullmatch(label):
        raise ValueError(label)
    if label.startswith("0x"):
        return int(label[2:] or "0", 16)
    return int(label, 8 if label.startswith("0") else 10)


def _without_dots(path: str) -> str:
    """The path with its `.` and `..` segments followed."""
    kept: list[str] = []
    dots = ""
    for segment in path.replace("\\", "/").split("/")[1:]:
        dots = segment.lower().replace("%2e", ".")
        if dots == "..":
            del kept[-1:]
        elif dots != ".":
            kept.append(segment)
    return "/" + "/".join([*kept, ""] if dots in (".", "..") else kept)


def _escaped(text: str, marks: str) -> str:
    """Percent-encode these marks, spaces, control characters and everything beyond ASCII."""
    return quote(text, safe="".join(mark for mark in punctuation if mark not in marks))
