"""How a transport reports a failure. The service adds which component it was."""

from hornbook_kernel.errors import HornbookError


def failed(message: str) -> HornbookError:
    return HornbookError("component_failed", message, 502)
