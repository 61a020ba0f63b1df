"""What the teacher's pages work with."""

from dataclasses import dataclass

from hornbook.hosting.settings import Settings
from hornbook.hosting.sign_in import SignIn
from hornbook.library.live import Library
from hornbook.store import Store


@dataclass(frozen=True)
class Desk:
    library: Library
    store: Store
    settings: Settings
    sign_in: SignIn
    has_console: bool = True

    @property
    def can_save(self) -> bool:
        """A try-out is meant to be forgotten. A class is not."""
        return self.settings.keeps_conversations or self.settings.trying
