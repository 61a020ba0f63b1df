"""One model writes a reply and another reviews it before a learner sees it (spec/vetting.md).

`vet` is the whole procedure. The VETTING step and `check` differ only in what they hand it.
"""

from hornbook_kernel.vetting.dialogue import Dialogue, learner_turns
from hornbook_kernel.vetting.outcome import Vetted
from hornbook_kernel.vetting.rounds import vet
from hornbook_kernel.vetting.settings import DEFAULT_REVIEWER, ReviewSettings, read_settings

__all__ = [
    "DEFAULT_REVIEWER",
    "Dialogue",
    "ReviewSettings",
    "Vetted",
    "learner_turns",
    "read_settings",
    "vet",
]
