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
    """The token for apps and teachers. With `None`, only this machine is served."""
    cors: str | None
    """The origin of one website whose pages may call the API."""
    trust_proxy: bool
    """Whether to take each caller's address from `X-Forwarded-For`."""
    max_body: int
    """The largest request to accept, in bytes."""
    timeout: int
    """The time limit for one run, in seconds."""
    max_runs: int
    """How many turns may run at once. More wait in a queue."""
    max_wait: int
    """How many seconds a turn may wait in that queue."""
    data_dir: Folder | None
    """The folder of the SQLite store."""
    database_url: str | None
    """The address of a PostgreSQL database, to use in place of SQLite."""
    keep_days: int | None
    """How many days stored data is kept. By default it is kept for ever."""
    memory_dir: Folder | None
    """A folder in which to keep learners' memory as files."""
    media_dir: Folder | None
    """The folder in which audio and pictures are saved."""
    silent: bool
    """Whether Speech steps pass their text on without reading it aloud."""
    code_checks: bool
    """Whether code fails a draft that states the answer key. On by default."""
    context_window: int | None
    """How many tokens the models can read at once."""
    knowledge: Mapping[str, Folder]
    """The folder to search for each knowledge base, by the base's id."""
    models: Mapping[str, Any]
    """A model for each role, such as `reply` and `reviewer`, in place of the agents' own."""
    prices: Mapping[str, Mapping[str, float]]
    """What a million tokens cost, by model."""
    allow_components: Sequence[str]
    """The components that may start a program or call a private address."""
    learner_header: str | None
    """The header in which your proxy names a learner who has signed in."""
    class_code: str | None
    """A code that learners must give to join a course."""
    panel: bool
    """Whether a teacher may watch what the AI does in a turn."""
    wording: Mapping[str, str] | None
    """Your own text for named parts of the wording, such as `vetting.caring_line`."""
    concern_phrases: Sequence[str | Mapping[str, str]] | None
    """More phrases that mean a learner may need an adult."""
    screen_model: str | None
    """A model that also reads each message for signs that the learner needs an adult."""
    review_all: bool
    """Whether to review the replies of agents that have no review of their own."""
    notify: str | Sequence[str]
    """One or more Apprise URLs at which an adult is told of each concern."""
    public_url: str | None
    """The address at which teachers reach this server, for the link in a notice."""
    services: Services
    """Your own services, in place of Hornbook's."""
