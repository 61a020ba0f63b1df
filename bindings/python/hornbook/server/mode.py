"""Whom a server is for: a class, or one person who is trying packages out."""

from dataclasses import dataclass
from typing import Final


@dataclass(frozen=True, kw_only=True)
class Mode:
    """The defaults are for a class. Only `hornbook try` gives a server another mode."""

    trusts_this_machine: bool = False
    """Whether whoever is at this machine is the teacher, with no sign-in."""
    has_console: bool = True
    identifies_learners: bool = True
    """If not, each browser is one learner, whatever a course asks for."""
    opens_every_activity: bool = False
    limits_learners: bool = True
    logs_turns: bool = True
    saves_without_a_store: bool = False
    """Whether a teacher may make changes that last only until the server stops."""
    downloads_files: bool = True
    """Whether a package's files are fetched from the web for its pages."""


FOR_A_CLASS: Final = Mode()
TRY_OUT: Final = Mode(
    trusts_this_machine=True,
    has_console=False,
    identifies_learners=False,
    opens_every_activity=True,
    limits_learners=False,
    logs_turns=False,
    saves_without_a_store=True,
)
