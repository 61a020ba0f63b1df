"""Reading a learner's text for a concern when no agent will answer it."""

from typing import Any, Unpack

from hornbook._api.jobs import HostOptions, check_options, start_job
from hornbook._api.results import read_completed
from hornbook._driver import finish_async


async def screen_async(text: str, **options: Unpack[HostOptions]) -> dict[str, Any]:
    """`{concern, caring_line, warnings}`, from the word lists and any screen (SAFE-20)."""
    check_options(options, HostOptions)
    start: dict[str, object] = dict(options, job="concern", text=text)
    start.pop("services", None)
    job = await finish_async(start_job(start, options.get("services")))
    return read_completed(job.machine, job)
