"""Saying which extra a command needs, in place of an ImportError."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import Final

from hornbook_kernel.errors import HornbookError

_STORE: Final = ("alembic", "sqlalchemy")
# All of them, since a host may have some for reasons of its own.
_GATEWAY: Final = (
    *_STORE,
    "apprise",
    "cachetools",
    "platformdirs",
    "prometheus_client",
    "starlette",
    "uvicorn",
)
_SERVE: Final = (
    *_GATEWAY,
    *("babel", "cryptography", "defusedxml", "itsdangerous", "math_core", "nh3"),
    *("openpyxl", "pypdf", "python_multipart", "segno", "tzdata"),
)
MODULES: Final = {
    "gateway": _GATEWAY,
    "serve": _SERVE,
    "postgres": (*_SERVE, "psycopg"),
    "mcp": ("anyio", "mcp", "pydantic"),
}


def require_store(database_url: str | None) -> None:
    """For a command that opens a store and serves no learner's page."""
    if database_url:
        _require("postgres", (*_STORE, "psycopg"))
    else:
        _require("serve", _STORE)


def require_extra(extra: str) -> None:
    _require(extra, MODULES[extra])


def _require(extra: str, modules: Sequence[str]) -> None:
    if missing := next((name for name in modules if not find_spec(name)), None):
        raise HornbookError(
            "extra_missing",
            f"This needs Hornbook's `{extra}` extra, because {missing} is not installed. To "
            f"install it, run this in Hornbook's folder: pip install '.[{extra}]'",
            400,
        )
