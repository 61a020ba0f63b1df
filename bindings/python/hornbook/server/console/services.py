"""What the teacher's pages work with."""

from dataclasses import dataclass

from hornbook._http.notifier import Notifier
from hornbook._store import Store
from hornbook.server.mode import Mode
from hornbook.server.packages.live import Library
from hornbook.server.settings import Settings
from hornbook.server.sign_in import SignIn


@dataclass(frozen=True)
class ConsoleServices:
    library: Library
    store: Store
    settings: Settings
    sign_in: SignIn
    mode: Mode
    notifier: Notifier

    @property
    def can_save(self) -> bool:
        """A try-out is meant to be forgotten. A class is not."""
        return self.settings.keeps_conversations or self.mode.saves_without_a_store
