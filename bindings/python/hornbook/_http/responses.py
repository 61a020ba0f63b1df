"""JSON responses that can hold any text, half a surrogate pair included."""

import json
from collections.abc import Mapping

from starlette.responses import Response


def json_response(
    data: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(compact_json(data), status, headers, "application/json")


def compact_json(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))
