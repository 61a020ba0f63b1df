"""Who is asking: this machine, or the holder of a token."""

import hmac
import ipaddress
import re
from functools import lru_cache
from typing import Final

from starlette.requests import Request

_LOCAL_HOST: Final = re.compile(r"(?:localhost|127\.0\.0\.1|\[::1\])(?::[0-9]+)?", re.I)
_PROXY_HEADERS: Final = {
    *("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto"),
    *("x-real-ip", "true-client-ip", "cf-connecting-ip"),
}


def is_local(request: Request, allowed_origin: str | None = None) -> bool:
    """From this machine, through no proxy, and not sent by another site's page."""
    headers = request.headers
    host, origin = headers.get("host", ""), headers.get("origin")
    if not _LOCAL_HOST.fullmatch(host) or not _PROXY_HEADERS.isdisjoint(headers):
        return False
    if not (request.client and _is_loopback(request.client.host)):
        return False
    if request.method in ("GET", "HEAD", "OPTIONS") or (origin and origin == allowed_origin):
        return True
    own = f"{request.scope['scheme']}://{host}"
    return origin in (None, own) and headers.get("sec-fetch-site") != "cross-site"


def bearer(request: Request) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() or None if scheme.lower() == "bearer" else None


def is_token(given: str | None, token: str) -> bool:
    """Compared in constant time. A header's text is its bytes as Latin-1."""
    return bool(token) and hmac.compare_digest((given or "").encode("latin-1"), token.encode())


@lru_cache(maxsize=64)
def _is_loopback(peer: str) -> bool:
    try:
        address = ipaddress.ip_address(peer)
    except ValueError:
        return False
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback
