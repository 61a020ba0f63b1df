"""What went wrong with a call, in one message: the URL tried, the cause and the likely fix."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Final

from hornbook.services.openai.address import Address
from hornbook.services.openai.retries import LONGEST_WAIT
from hornbook_kernel.chat.failures import error_in, provider_error, reason_of
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import MIB
from hornbook_kernel.values import Value

_KEY_FIX: Final = "Check OPENAI_API_KEY, and that the key may use this model."


@dataclass(frozen=True)
class EndpointCall:
    """One use of an endpoint, however many requests it takes."""

    address: Address
    path: str
    model: str
    timeout_ms: int
    deadline: float
    """On the event loop's clock."""
    most_bytes: int
    """The limit on each answer's body."""
    retries: int = 0
    """How many times a busy endpoint is asked again."""
    longest_wait: float = LONGEST_WAIT
    """The most seconds to wait before asking again."""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)

    def failure(self, what: str, status: int = 502) -> HornbookError:
        return provider_error(f"{self._subject} {what}", status)

    def timed_out(self) -> HornbookError:
        message = f"{self._subject} did not finish within {self.timeout_ms / 1000:g} s."
        return HornbookError("provider_timeout", message, 504)

    def unreachable(self, error: BaseException) -> HornbookError:
        fix = "Check OPENAI_BASE_URL, and that the server is running."
        if self.address.is_loopback:
            fix += " Inside a container, this address is the container itself, not its host."
        return self.failure(f"could not reach the server ({self._cause(error)}). {fix}")

    def cut_off(self, error: BaseException) -> HornbookError:
        return self.failure(f"was cut off ({self._cause(error)}).")

    def too_large(self) -> HornbookError:
        limit = self.most_bytes // MIB
        return self.failure(f"was answered with more than the limit of {limit} MiB.")

    def compressed(self) -> HornbookError:
        return self.failure(
            "was answered with a compressed body, which it had not asked for. "
            "Make the server or its proxy honour Accept-Encoding."
        )

    def refused(self, status: int, body: Value, why_final: str = "") -> HornbookError:
        """An answer that is not what was asked for. `body` must already be masked."""
        reason = reason_of(error_in(body) or body) if body else "no reason given"
        said = " ".join(reason.split()).rstrip(".")
        what = f"was answered with HTTP {status}: {said}. {why_final or self._fix(status)}"
        return self.failure(what.rstrip(), status if 400 <= status < 600 else 502)

    @property
    def _subject(self) -> str:
        return f"The call to {self.address.shown(self.path)} for the model `{self.model}`"

    def _cause(self, error: BaseException) -> str:
        return self.address.mask(str(error)).rstrip(".") or type(error).__name__

    def _fix(self, status: int) -> str:
        if status in (401, 403):
            return _KEY_FIX if self.address.headers else "Set OPENAI_API_KEY."
        if 300 <= status < 400:
            return "Redirects are not followed: set OPENAI_BASE_URL to the final address."
        if status >= 400 and status not in (404, 405):
            return ""
        if not self.address.has_path:
            return f"Most servers need a path: set OPENAI_BASE_URL to {self.address.shown('/v1')}."
        if "/openai/deployments/" in self.address.shown():
            return "For Azure, end OPENAI_BASE_URL in /openai/v1, which needs no api-version."
        return "Check the model's name, and the path in OPENAI_BASE_URL (it often ends in /v1)."
