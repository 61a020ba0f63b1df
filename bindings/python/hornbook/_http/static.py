"""The pages' scripts and styles, some of which are put together when the app starts."""

import hashlib
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Final

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.staticfiles import NotModifiedResponse, StaticFiles
from starlette.types import Scope

_TYPES: Final = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".wasm": "application/wasm",
}


class Assets(StaticFiles):
    """Serves the file that a route's `{name}` names, or the first file if it has none.

    A file's tag is a hash of its content, so replicas agree on it and an upgrade changes it. By
    default a browser checks the tag every time, since modules import one another and none may be
    stale.
    """

    def __init__(
        self,
        content: Mapping[str, bytes],
        cache_control: str = "no-cache",
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__()
        self._content = content
        self._headers = {"Cache-Control": cache_control, "X-Content-Type-Options": "nosniff"}
        self._headers |= headers or {}
        self._tags = {
            name: f'"{hashlib.sha256(data).hexdigest()[:24]}"' for name, data in content.items()
        }

    def get_path(self, scope: Scope) -> str:
        return str(scope["path_params"].get("name", next(iter(self._content))))

    async def get_response(self, path: str, scope: Scope) -> Response:
        if path not in self._content:
            return Response(status_code=404)
        headers = self._headers | {"ETag": self._tags[path]}
        kind = _TYPES.get(PurePosixPath(path).suffix, "application/octet-stream")
        response = Response(self._content[path], 200, headers, kind)
        if self.is_not_modified(response.headers, Headers(scope=scope)):
            return NotModifiedResponse(response.headers)
        return response
