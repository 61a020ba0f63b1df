import httpx
import pytest

from hornbook.services.web import transport
from tests.services.web.stub import StubWeb


@pytest.fixture(autouse=True)
def web(monkeypatch):
    """In place of the resolver and the network, so that no test here can reach either."""
    web = StubWeb()
    monkeypatch.setattr(transport, "resolve", web.resolve)
    monkeypatch.setattr(transport, "network", lambda: httpx.MockTransport(web.answer))
    return web
