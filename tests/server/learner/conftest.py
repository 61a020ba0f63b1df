import json
import uuid
from contextlib import ExitStack

import pytest
from starlette.testclient import TestClient

from hornbook.server import create_app
from tests.server.conftest import postgres, refusal, store  # noqa: F401
from tests.server.learner.course import TOKEN, write_package


class Browser:
    """One visitor, who remembers every answer. An address with no leading `/` is in the course."""

    def __init__(self, client, headers=None, query=None):
        self.client, self.headers, self.query = client, headers, query
        self.visitor = uuid.uuid4().hex
        self.received = []

    def post(self, address, **body):
        address = address if address.startswith("/") else f"/course/maths/{address}"
        content = json.dumps({"visitor": self.visitor, **body})
        headers = {"Content-Type": "application/json", **(self.headers or {})}
        response = self.client.post(address, content=content, headers=headers, params=self.query)
        self.received.append(response)
        return response

    def __call__(self, address, **body):
        response = self.post(address, **body)
        assert response.status_code == 200, response.text
        return response.json()

    def refused(self, address, **body):
        return refusal(self.post(address, **body))

    def cards(self, field):
        units = self("home")["units"]
        return {card["key"]: card[field] for unit in units for card in unit["activities"]}


@pytest.fixture
def school(tmp_path):
    """Start a server on the course. Its client is a learner's: from afar, and with no token."""
    with ExitStack() as running:

        def start(course=None, chat=lambda _: "PASS", services=None, **settings):
            file = write_package(tmp_path / "package", **(course or {}))
            asked = []

            def model(request):
                asked.append(request)
                return chat(request)

            services = {"chat": model, **(services or {})}
            app = create_app(file, **{"token": TOKEN, "services": services} | settings)
            client = running.enter_context(TestClient(app, "https://school.test"))
            client.asked, client.stored = asked, app.state.store.run_now
            client.browser = lambda **how: Browser(client, **how)

            def learner(**how):
                (browser := Browser(client, **how))("home")
                return browser

            client.learner = learner
            return client

        yield start
