"""How a server is set up."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from hornbook.services import Services

Folder: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The keywords of `create_app`. Each is the flag of `serve` with that name."""

    token: str | None = field(default=None, repr=False)
    """With `None`, only this machine is served. With `""`, nobody is until one is set."""
    cors: str | None = None
    trust_proxy: bool = False
    max_body: int = 1024 * 1024
    timeout: int = 300
    max_runs: int = 30
    data_dir: Folder | None = None
    database_url: str | None = field(default=None, repr=False)
    keep_days: int | None = None
    memory_dir: Folder | None = None
    media_dir: Folder | None = None
    silent: bool = False
    code_checks: bool = True
    context_window: int | None = None
    knowledge: Mapping[str, Folder] = field(default_factory=dict)
    models: Mapping[str, Any] = field(default_factory=dict)
    allow_components: Sequence[str] = ()
    services: Services = field(default_factory=Services)
    """A host's own, in place of Hornbook's."""

    @property
    def keeps_conversations(self) -> bool:
        return self.data_dir is not None or bool(self.database_url)
