"""A caller that leaves before it has its answer."""

from starlette.requests import Request

from hornbook_kernel.errors import HornbookError


async def hang_up(request: Request) -> None:
    """Ends when the caller has left. Await it only once the body has been read."""
    while (await request.receive())["type"] != "http.disconnect":
        pass


def caller_left() -> HornbookError:
    return HornbookError("client_closed_request", "The caller left.", 499)
