"""What every learner's request is served with."""

from dataclasses import dataclass, field
from functools import cached_property

from hornbook.classroom.files import PackageFiles
from hornbook.classroom.limits import Limits
from hornbook.hosting.settings import Settings
from hornbook.hosting.sign_in import SignIn
from hornbook.library.live import Library
from hornbook.store import Store
from hornbook.turns.playing import Turns


@dataclass(frozen=True)
class Classroom:
    settings: Settings
    store: Store
    library: Library
    turns: Turns
    sign_in: SignIn
    limits: Limits = field(default_factory=Limits)

    @cached_property
    def files(self) -> PackageFiles:
        """The demo replaces `fetch`, and promises that no request goes out."""
        return PackageFiles(not (self.settings.trying and "fetch" in self.settings.services))
