"""Running a connector's own code: what it makes is checked, and what it raises is explained."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from hornbook.resources.connector import Choices
from hornbook.resources.copies import Copy, FetchedFile
from hornbook.resources.products import Product, RatedSet, Suite
from hornbook.resources.registry import Resource
from hornbook_kernel.agent_tests.cases import read_cases, read_replies
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import adopt


def make(resource: Resource, copy: Copy, choices: Choices) -> Product | None:
    if resource.connector.use is None:
        return None
    with explain_faults(copy.id, copy.taken_from, lambda: copy.files):
        made = resource.connector.use(copy, choices)
        return _add_credit(made, resource) if isinstance(made, Suite | RatedSet) else made


@contextmanager
def explain_faults(
    resource: str, taken_from: str | None, files: Callable[[], Sequence[FetchedFile]]
) -> Iterator[None]:
    """Report a fault as a changed format. `files` gives those that it may lie in."""
    try:
        yield
    except (HornbookError, OSError):
        raise
    except Exception as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error) or repr(error)
        address = os.path.commonprefix([file["url"] for file in files()]) or resource  # noqa: RUF071
        if taken_from is None:
            what, advice = (
                address,
                "Its makers may have changed it. Update Hornbook, or report this.",
            )
        else:
            what, advice = taken_from, f"It should hold what is at {address}, as it was downloaded."
        message = f"{what} is not in the form that `{resource}` reads: {cause.rstrip('.')}."
        raise HornbookError("resource_unreadable", message, 422, [advice]) from None


def _add_credit(made: Suite | RatedSet, resource: Resource) -> Suite | RatedSet:
    """Each case with its source, and with the name that its result will have (TEST-2)."""
    about = resource.about
    source = {
        "name": about.name,
        "resource": resource.connector.id,
        "license": about.license["spdx"],
        "cite": about.cite,
        "url": about.url,
    }
    if not made.cases:
        raise ValueError("it holds nothing to make a case from")
    if isinstance(made, RatedSet) and not set(made.labels.values()) <= {"pass", "fail"}:
        raise ValueError("a label is neither `pass` nor `fail`")
    cases = [{**case, "source": source} for case in made.cases]
    try:
        read = (read_replies if isinstance(made, RatedSet) else read_cases)(adopt(cases))
    except HornbookError as error:
        raise ValueError(error.message) from None
    named = [case | {"name": known.name} for case, known in zip(cases, read, strict=True)]
    return replace(made, cases=named)
