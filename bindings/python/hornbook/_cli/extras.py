"""Saying which extra a command needs, in place of an ImportError."""

from importlib.util import find_spec
from typing import Final

from hornbook_kernel.errors import HornbookError

# All of them, since a host may have some for reasons of its own.
_SERVE: Final = (
    *("aiohttp", "alembic", "cryptography", "defusedxml", "itsdangerous", "math_core"),
    *("mdit_py_plugins", "nh3", "openpyxl", "pypdf", "python_multipart", "segno"),
    *("sqlalchemy", "starlette", "tzdata", "uvicorn"),
)
MODULES: Final = {
    "serve": _SERVE,
    "postgres": (*_SERVE, "psycopg"),
    "mcp": ("anyio", "mcp", "pydantic"),
}


def require_extra(extra: str) -> None:
    if missing := next((name for name in MODULES[extra] if not find_spec(name)), None):
        raise HornbookError(
            "extra_missing",
            f"This needs Hornbook's `{extra}` extra, since {missing} is not installed. Install "
            f"Hornbook again with it. From its folder, that is: pip install '.[{extra}]'",
            400,
        )
