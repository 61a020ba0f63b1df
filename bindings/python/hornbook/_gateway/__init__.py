"""An OpenAI-compatible endpoint in front of another (docs/operators/gateway.md).

It carries calls and keeps the clock. What is sent, delivered and kept is for
`hornbook_kernel.gateway` to say.
"""

from hornbook._gateway.app import create_app
from hornbook._gateway.settings import Provider, Settings

__all__ = ["Provider", "Settings", "create_app"]
