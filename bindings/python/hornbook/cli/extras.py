"""Saying which extra a command needs, in place of an ImportError."""

from importlib.util import find_spec
from typing import Final

from hornbook_kernel.errors import HornbookError

_MODULES: Final = {
    "serve": ("starlette", "uvicorn", "sqlalchemy", "alembic", "aiohttp"),
    "postgres": ("psycopg",),
    "mcp": ("mcp",),
}


def require_extra(extra: str) -> None:
    if not all(map(find_spec, _MODULES[extra])):
        message = f"This needs Hornbook's `{extra}` extra. In its folder: pip install '.[{extra}]'"
        raise HornbookError("extra_missing", message, 400)
