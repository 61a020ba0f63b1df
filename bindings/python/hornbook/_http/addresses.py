"""Where a request came from: which machine, and which site's page."""

from starlette.requests import Request


def caller_address(request: Request, trust_proxy: bool) -> str:
    """Behind a proxy, only the last address is the proxy's word and not the caller's."""
    forwarded = ",".join(request.headers.getlist("x-forwarded-for"))
    if trust_proxy and forwarded:
        return forwarded.rpartition(",")[2].strip()[:64]
    return request.client.host if request.client else ""


def is_same_origin(request: Request) -> bool:
    """Whether no other site's page sent it. A caller that is not a browser passes.

    A browser's own word is taken first, since a proxy may change the scheme and the host.
    """
    headers = request.headers
    if site := headers.get("sec-fetch-site"):
        return site in ("same-origin", "none")
    if (origin := headers.get("origin")) is None:
        return True
    return origin.partition("://")[2] in (headers.get("host"), headers.get("x-forwarded-host"))
