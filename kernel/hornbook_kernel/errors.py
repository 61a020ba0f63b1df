"""The one error type. Its code and status are the contract; its message is for people."""

from collections.abc import Iterable


class HornbookError(Exception):
    """Something that was refused or failed, with the cause named.

    `code` is stable and meant for programs. `status` is the HTTP status a server would
    give. `details` lists separate faults when there are several.
    """

    def __init__(
        self, code: str, message: str, status: int = 422, details: Iterable[str] = ()
    ) -> None:
        self.code = code
        self.message = message
        self.status = status
        self.details = tuple(details)
        super().__init__(code, message, status, self.details)

    def __str__(self) -> str:
        return "\n  ".join((self.message, *self.details))


def bad_request(message: str) -> HornbookError:
    """The caller's input does not have the shape that the operation takes."""
    return HornbookError("bad_request", message, 400)


def limit_exceeded(message: str) -> HornbookError:
    """The input, or something computed from it, is past a limit in `limits`."""
    return HornbookError("limit_exceeded", message, 413)
