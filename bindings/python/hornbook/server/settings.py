"""How the agent server is set up."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Final, TypeAlias, TypedDict

from hornbook._http.waiting import MOST_AT_ONCE, WAIT_SECONDS
from hornbook.services import Services
from hornbook_kernel.classroom.course import clean_code
from hornbook_kernel.concerns import read_school_phrases
from hornbook_kernel.errors import bad_request
from hornbook_kernel.run.spending import read_prices
from hornbook_kernel.values import Fields, adopt, is_whole

Folder: TypeAlias = str | os.PathLike[str]

_HEADER: Final = re.compile(r"[A-Za-z0-9_-]+")
_SHORTEST_CODE: Final = 4
_SECONDS_TO_SAVE: Final = 5


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each is the flag of `serve` with that name, and one of the `Keywords` below."""

    token: str | None = field(default=None, repr=False)
    """With `None`, only this machine is served. With `""`, nobody is until one is set."""
    cors: str | None = None
    trust_proxy: bool = False
    max_body: int = 1024 * 1024
    timeout: int = 300
    max_runs: int = MOST_AT_ONCE
    max_wait: int = WAIT_SECONDS
    """How many seconds a turn may wait for a place when the server is full."""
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
    prices: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """By model, what a million tokens cost."""
    allow_components: Sequence[str] = ()
    learner_header: str | None = None
    """The header in which a proxy names the learner that it has signed in."""
    class_code: str | None = field(default=None, repr=False)
    panel: bool = False
    wording: Mapping[str, str] | None = None
    """Replacements for named parts of the wording, such as `vetting.caring_line`."""
    concern_phrases: Sequence[str | Mapping[str, str]] | None = None
    screen_model: str | None = None
    review_all: bool = False
    notify: str | Sequence[str] = field(default=(), repr=False)
    """Apprise URLs, each of which is told of every concern."""
    public_url: str | None = None
    """Where teachers reach this server, for the link in a notice."""
    services: Services = field(default_factory=Services)
    """A host's own, in place of Hornbook's."""

    @property
    def keeps_conversations(self) -> bool:
        return self.data_dir is not None or bool(self.database_url)

    @property
    def grace_seconds(self) -> int:
        """How long a turn may take to wait, run and be stored, once the server is to stop."""
        return self.max_wait + self.timeout + _SECONDS_TO_SAVE

    @property
    def notice_urls(self) -> list[str]:
        return [self.notify] if isinstance(self.notify, str) else list(self.notify)

    def check(self) -> None:
        if self.concern_phrases is not None:
            read_school_phrases(adopt(self.concern_phrases))
        for name in ("max_body", "timeout", "max_runs", "keep_days"):
            number = getattr(self, name)
            if not (is_whole(number) and number >= 1) and (name, number) != ("keep_days", None):
                raise bad_request(f"`{name}` must be a whole number from 1, not {number!r}.")
        if not (is_whole(self.max_wait) and self.max_wait >= 0):
            raise bad_request(f"`max_wait` must be a whole number from 0, not {self.max_wait!r}.")
        read_prices(Fields(adopt(self.prices), "prices"))
        for folder in filter(None, (self.memory_dir, self.media_dir)):
            if Path(folder).is_file():
                raise bad_request(f"{folder} is a file, and a folder is needed.")
        if self.keep_days and not self.keeps_conversations:
            message = "--keep-days needs a store. Add --data-dir or --database-url."
            raise bad_request(message)
        if self.learner_header is not None and not _HEADER.fullmatch(self.learner_header):
            raise bad_request(
                f"`{self.learner_header}` is not a valid header name. Give one such as X-User."
            )
        if self.class_code is not None and len(clean_code(self.class_code)) < _SHORTEST_CODE:
            message = f"The class code needs at least {_SHORTEST_CODE} letters (A to Z) or digits."
            raise bad_request(message)


class Keywords(TypedDict, total=False):
    """The keywords of `create_app`, for type checkers: one for each field of `Settings`."""

    token: str | None
    cors: str | None
    trust_proxy: bool
    max_body: int
    timeout: int
    max_runs: int
    max_wait: int
    data_dir: Folder | None
    database_url: str | None
    keep_days: int | None
    memory_dir: Folder | None
    media_dir: Folder | None
    silent: bool
    code_checks: bool
    context_window: int | None
    knowledge: Mapping[str, Folder]
    models: Mapping[str, Any]
    prices: Mapping[str, Mapping[str, float]]
    allow_components: Sequence[str]
    learner_header: str | None
    class_code: str | None
    panel: bool
    wording: Mapping[str, str] | None
    concern_phrases: Sequence[str | Mapping[str, str]] | None
    screen_model: str | None
    review_all: bool
    notify: str | Sequence[str]
    public_url: str | None
    services: Services
