"""Reading a reviewer's verdict."""

import re
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.values import cut, trim

PASS: Final = "PASS"
FEEDBACK_LENGTH: Final = 1000
SHORT_REASON_LENGTH: Final = {"simple": 200, "full": 500}

_NO_REASON: Final = "FAILED: Reason unspecified."
_OPENS_WITH_PASS: Final = re.compile(r"[\W_]*(?:verdict[\W_]*)?pass(?:ed)?(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Verdict:
    reason: str | None
    """Why the reply failed, uncut. None is a pass."""

    @property
    def passed(self) -> bool:
        return self.reason is None

    @property
    def feedback(self) -> str | None:
        return self.reason and cut(self.reason, FEEDBACK_LENGTH)

    @property
    def decorated(self) -> bool:
        """Whether a failure looks like a pass with extras, such as `**PASS**`. It still fails."""
        lines = (self.reason or "").split("\n")
        return any(_OPENS_WITH_PASS.match(line) for line in (lines[0], lines[-1]))


def read_verdict(review: str) -> Verdict:
    """Read a reviewer's answer. Only the bare word `PASS` is a pass (VET-16)."""
    text = trim(review)
    return Verdict(None if text.lower() == PASS.lower() else text or _NO_REASON)
