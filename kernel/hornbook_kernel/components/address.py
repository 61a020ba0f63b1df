"""Where an HTTP component may be called (SET-24, SET-25)."""

from collections.abc import Collection
from typing import Final, NoReturn

from hornbook_kernel.addresses import UrlError, read_url
from hornbook_kernel.errors import HornbookError

_LOCAL_HOSTS: Final = ("localhost", "127.0.0.1")


def entry_address(entry: str, sends_to: Collection[object]) -> str:
    """Check a manifest's `runs.entry` and give the address to call.

    Raises `component_refused`.
    """
    try:
        url = read_url(entry)
    except UrlError as error:
        _refuse(str(error))
    if url.scheme != "https" and not (url.scheme == "http" and url.host in _LOCAL_HOSTS):
        _refuse(f"must use https, or http to {' or '.join(_LOCAL_HOSTS)}")
    if url.has_credentials:
        _refuse("must not carry a user name or password")
    if url.host.startswith("["):
        _refuse("must not be an IPv6 address, since `sends_to` cannot list one")
    if url.host not in sends_to:
        _refuse(f"goes to {url.host}, which `sends_to` does not list")
    return str(url)


def _refuse(complaint: str) -> NoReturn:
    raise HornbookError("component_refused", f"`runs.entry` {complaint}.") from None
