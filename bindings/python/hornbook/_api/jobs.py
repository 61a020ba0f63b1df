"""From a Python caller's arguments to a job for the driver."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Final, TypedDict

from hornbook._driver import Job
from hornbook._driver.job import Service
from hornbook.services import (
    Components,
    OpenAIChat,
    OpenAIImages,
    OpenAISpeech,
    OpenAITranscription,
    Services,
    WebFetch,
)
from hornbook_kernel.errors import bad_request
from hornbook_kernel.requests import SleepRequest
from hornbook_kernel.values import Map, adopt


async def _sleep(request: SleepRequest) -> None:
    await asyncio.sleep(request.ms / 1000)


_OWN_SERVICES: Final[dict[str, Callable[[], Service]]] = {
    "chat": OpenAIChat,
    "judge": OpenAIChat,
    "speech": OpenAISpeech,
    "image": OpenAIImages,
    "transcribe": OpenAITranscription,
    "fetch": WebFetch,
    "component": Components,
    "sleep": lambda: _sleep,
}
"""What serves a kind of request that the host says nothing of."""


class HostOptions(TypedDict, total=False):
    """What every call that reaches a model takes."""

    services: Services | None
    wording: Mapping[str, str] | None
    """Replacements for named parts of the prompts, to translate them for instance."""
    code_checks: bool | None
    """Whether code fails a draft that states the key, before any review. By default it does."""
    timeout_seconds: int | None
    """The time for the whole call, in place of the agent's own limit or 300."""
    context_window: int | None
    """The tokens that the models can read at once. By default 128,000."""
    concern_phrases: Sequence[str | Mapping[str, str]] | None
    """A school's additions to the word lists: texts, or `{phrase, level, kind}`."""
    screen_model: str | None
    """A model that also reads each message for a concern, through `screen` or else `chat`."""
    max_history: int | None
    """The most earlier messages that a model is sent. By default 100."""
    prices: Mapping[str, Mapping[str, float]] | None
    """By model, what a million tokens cost: `input`, `output`, and any `cached_input`."""


def check_options(options: Mapping[str, object], allowed: type) -> None:
    """Python does not check keywords that arrive as `**options`."""
    for name in options.keys() - allowed.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}")


def start_job(start: Mapping[str, object], services: Services | None, record: bool = False) -> Job:
    return Job(adopt_fields(start), choose_services(services), record)


def adopt_fields(start: Mapping[str, object]) -> Map:
    """A copy of the fields that are set, which the caller can no longer change."""
    return {key: adopt(value) for key, value in start.items() if value is not None}


def choose_services(
    given: Services | None, others: Mapping[str, Service] | None = None
) -> dict[str, Service]:
    """The host's services over `others`, which are by default Hornbook's own."""
    chosen: dict[str, Any] = dict(given or {})
    if unknown := chosen.keys() - Services.__annotations__.keys():
        known = ", ".join(Services.__annotations__)
        raise bad_request(f"There is no service `{min(unknown)}`. The services are {known}.")
    for name, service in chosen.items():
        if service is not None and not callable(service):
            raise bad_request(f"The `{name}` service must be a function of one request, or None.")
    if others is None:
        others = {name: make() for name, make in _OWN_SERVICES.items() if name not in chosen}
    return {name: service for name, service in {**others, **chosen}.items() if service is not None}
