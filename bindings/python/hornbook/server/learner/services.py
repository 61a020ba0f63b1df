"""What every learner's request is served with."""

from dataclasses import dataclass, field
from functools import cached_property

from hornbook._store import Store
from hornbook.server.learner.files import PackageFiles
from hornbook.server.learner.limits import Limits
from hornbook.server.mode import Mode
from hornbook.server.packages.live import Library
from hornbook.server.settings import Settings
from hornbook.server.sign_in import SignIn
from hornbook.server.turns.runner import TurnRunner


@dataclass(frozen=True)
class LearnerServices:
    settings: Settings
    store: Store
    library: Library
    turns: TurnRunner
    sign_in: SignIn
    mode: Mode
    limits: Limits = field(default_factory=Limits)

    @cached_property
    def files(self) -> PackageFiles:
        return PackageFiles(self.mode.downloads_files)
