"""JSON responses that can hold any text, half a surrogate pair included."""

import json
from collections.abc import Mapping

from starlette.responses import Response


def json_response(
    data: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(json.dumps(data, separators=(",", ":")), status, headers, "application/json")
