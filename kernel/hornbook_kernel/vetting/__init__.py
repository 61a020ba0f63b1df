"""One model writes a reply and another reviews it before a learner sees it (spec/vetting.md).

`rounds.vet` is the whole procedure. The VETTING step and `check` differ only in what they hand it.
Only the settings are given here, so that checking a graph does not load the readers of answers.
"""

from hornbook_kernel.vetting.settings import DEFAULT_REVIEWER, ReviewSettings, read_settings

__all__ = ["DEFAULT_REVIEWER", "ReviewSettings", "read_settings"]
