"""From a Python caller's arguments to a job for the driver."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Final, TypedDict

from hornbook._api.arguments import refuse_path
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
_DATA_KEYWORDS: Final = frozenset(
    ("context", "conversation", "history", "models", "prices", "teaching", "variables", "wording")
)
"""The keywords whose flags name a file, but which take the data itself."""


class HostOptions(TypedDict, total=False):
    """These keywords are taken by every function that may call a model."""

    services: Services | None
    """Your own services, such as `chat`. Hornbook supplies any that you leave out."""
    wording: Mapping[str, str] | None
    """Your own text for named parts of the prompts, for example to translate them."""
    code_checks: bool | None
    """Whether code fails a draft that states the answer key, before any review. On by default."""
    timeout_seconds: int | None
    """The time limit for the whole call. By default it is the agent's own limit, or 300."""
    context_window: int | None
    """How many tokens the models can read at once. By default 128,000."""
    concern_phrases: Sequence[str | Mapping[str, str]] | None
    """More phrases that mean a learner may need an adult.

    Each is a text, or `{phrase, level, kind}`. They are added to the built-in word lists.
    """
    screen_model: str | None
    """A model that also reads each message for signs that the learner needs an adult.

    It is called through the `screen` service, or through `chat` if there is none.
    """
    max_history: int | None
    """How many earlier messages a model is sent at most. By default 100."""
    prices: Mapping[str, Mapping[str, float]] | None
    """What a million tokens cost, by model: `input`, `output` and optionally `cached_input`."""


def check_options(options: Mapping[str, object], allowed: type) -> None:
    """Python does not check keywords that arrive as `**options`."""
    for name in options.keys() - allowed.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}")
    for name in options.keys() & _DATA_KEYWORDS:
        refuse_path(name, options[name])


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
