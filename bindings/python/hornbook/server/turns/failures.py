"""How much of a failure a caller is told."""

import logging

from hornbook._api.results import RunError
from hornbook_kernel.errors import HornbookError

_log = logging.getLogger(__name__)


def redact_error(error: BaseException, request_id: str) -> HornbookError:
    """What the caller is told. The operator gets a code or a type, which no learner wrote."""
    if not isinstance(error, HornbookError):
        _log.warning("Request %s met a fault: %s.", request_id, type(error).__name__)
        return HornbookError("server_error", "The server could not answer.", 500)
    if error.code.endswith("provider_error"):
        # The endpoint's 401 or 404 is about this server's request, and not about the caller's.
        return HornbookError(error.code, error.message, 429 if error.status == 429 else 502)
    if isinstance(error, RunError) and error.status == 500:
        _log.warning("Request %s failed with %s.", request_id, error.code)
        return HornbookError("agent_run_failed", "The agent could not finish this run.", 500)
    return error
