"""The log: a line of JSON on standard output. Nothing that a learner wrote, and no learner's id."""

import json
from contextlib import suppress

from hornbook._io import clock
from hornbook_kernel.values import iso_time


def log_line(**fields: object) -> None:
    # A log that cannot be written must not cost a learner a reply.
    with suppress(OSError):
        print(json.dumps({"at": iso_time(clock.now()), **fields}), flush=True)
