"""How one gateway is set up."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from hornbook._http.waiting import MOST_AT_ONCE, WAIT_SECONDS
from hornbook._store import Store
from hornbook_kernel.gateway.activities import Activity
from hornbook_kernel.gateway.policy import Policy
from hornbook_kernel.limits import MIB


@dataclass(frozen=True)
class Provider:
    url: str
    key: str | None = field(default=None, repr=False)


@dataclass(frozen=True, kw_only=True)
class Settings:
    upstream: Provider
    """With no key of its own, each caller's is sent."""
    reviewer: Provider | None = None
    """Where reviews go, if not upstream. It is never sent a caller's key."""
    policy: Policy = field(default_factory=Policy)
    activity: Activity = field(default_factory=Activity)
    """For every call, unless there are `activities` to choose from."""
    activities: Mapping[str, Activity] = field(default_factory=dict)
    store: Store | None = None
    keep_days: int | None = None
    notify: Sequence[str] = field(default=(), repr=False)
    """Apprise URLs, each of which is told of every concern. They need a store."""
    public_url: str = ""
    token: str | None = field(default=None, repr=False)
    made_password: str = field(default_factory=lambda: secrets.token_urlsafe(18), repr=False)
    cors: str | None = None
    most_calls: int = MOST_AT_ONCE
    wait_seconds: float = WAIT_SECONDS
    most_body_bytes: int = 20 * MIB
    timeout_seconds: float = 300
    keep_alive_seconds: float = 15

    @property
    def password(self) -> str:
        """It opens the teacher's page."""
        return self.token or self.made_password
