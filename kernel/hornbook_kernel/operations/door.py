"""One JSON request in, one JSON answer out, whatever the request holds."""

import json
from typing import Final

from hornbook_kernel import __version__
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import ENVELOPE_NESTING
from hornbook_kernel.operations.live import LiveRuns
from hornbook_kernel.operations.table import SUITES, Operation, suite_operation
from hornbook_kernel.values import Fields, Map, export, parse_json

PROTOCOL_VERSION: Final = 1


class Door:
    """Callers on several threads must take turns."""

    def __init__(self) -> None:
        runs = LiveRuns()
        self._own: dict[str, Operation] = {
            "describe": self._describe,
            "run.start": runs.start,
            "run.answer": runs.answer,
            "run.cancel": runs.cancel,
        }

    def call(self, text: str | bytes) -> str:
        echo: Map = {}
        try:
            request = Fields(parse_json(text, ENVELOPE_NESTING), "request")
            if "id" in request:
                echo["id"] = request.value("id")
            perform = self._operation(request.text("op"))
            return _line(echo | {"result": perform(Fields(request.map("input", {})))})
        except HornbookError as error:
            # A line that cannot be read is a bad request, not an outcome that a case can expect.
            code = "bad_request" if error.code == "invalid_json" else error.code
            refusal: Map = {"code": code, "message": str(error), "status": error.status}
            return _line(echo | {"error": refusal})
        except Exception as error:
            message = f"A fault in Hornbook itself: {type(error).__name__}."
            return _line(echo | {"error": {"code": "internal_error", "message": message}})

    def _operation(self, name: str) -> Operation:
        if name in SUITES:
            return suite_operation(name)
        if name in self._own:
            return self._own[name]
        raise HornbookError(
            "unknown_operation", f"There is no operation `{name}`; `describe` lists them.", 400
        )

    def _describe(self, _: Fields) -> Map:
        return {
            "name": "hornbook",
            "version": __version__,
            "protocol": PROTOCOL_VERSION,
            "operations": [*SUITES, *self._own],
        }


def _line(answer: Map) -> str:
    return json.dumps(export(answer), separators=(",", ":"))


DOOR: Final = Door()
