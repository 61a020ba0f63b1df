"""The log, which holds nothing that a learner wrote and no learner's id.

See docs/operators/serving.md.

`hornbook.requests` has a line of JSON for each call. Any other module logs its warnings under its
own name.
"""

import json
import logging
import sys
from contextlib import suppress
from typing import Final

from hornbook._io import clock
from hornbook_kernel.values import iso_time

_REQUESTS: Final = logging.getLogger("hornbook.requests")


def log_line(**fields: object) -> None:
    line = {"at": iso_time(clock.now()), **fields}
    _REQUESTS.info(json.dumps(line), extra={"fields": line})


def use_default_handler() -> None:
    """Log to the standard streams, unless the host has given `hornbook` a handler."""
    logger = logging.getLogger("hornbook")
    if logger.level == logging.NOTSET:
        logger.setLevel(logging.INFO)
    if not logger.handlers:
        logger.addHandler(_StandardStreams())
        logger.propagate = False


class _StandardStreams(logging.Handler):
    """Writes the lines of JSON to standard output, and the rest to standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        stream = sys.stdout if record.name == _REQUESTS.name else sys.stderr
        # A log that cannot be written must not cost a learner a reply.
        with suppress(OSError, ValueError):
            print(self.format(record), file=stream, flush=True)
