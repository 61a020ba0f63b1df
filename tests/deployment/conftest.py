from tests.cli.conftest import hornbook, save, serve, unreachable

__all__ = ["hornbook", "save", "serve", "unreachable"]
