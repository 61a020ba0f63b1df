"""The agent server: VIABLE's agent API as an ASGI app (docs/operators/serving.md).

Only `create_app` is public.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hornbook.server.app import create_app

__all__ = ["create_app"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The app needs the `serve` extra, so it is loaded on first use."""
        if name != "create_app":
            raise AttributeError(f"module 'hornbook.server' has no attribute {name!r}")
        try:
            from hornbook.server.app import create_app
        except ModuleNotFoundError as error:
            error.add_note("The server needs Hornbook's `serve` extra: pip install '.[serve]'")
            raise
        return create_app
