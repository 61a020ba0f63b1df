import threading
from contextlib import ExitStack, closing
from types import SimpleNamespace

import httpx
import openai
import pytest
import uvicorn

from hornbook._gateway import Provider, Settings, create_app
from hornbook._http.listening import base_url, bind
from hornbook._store import Store
from hornbook_kernel.gateway.activities import Activity
from hornbook_kernel.gateway.policy import Policy
from tests.endpoint import Endpoint

SEVENS = Activity(
    "Sevens",
    {"goal": "Learn the sevens.", "help": "hint", "watch_for": "Counting on fingers."},
    {"vetting.fallback": "Ask Ms Lee."},
    {"question": "What is 7 x 8?", "answer_key": "56"},
)


@pytest.fixture
def running():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def store(running, tmp_path):
    return running.enter_context(closing(Store.open(tmp_path / "data")))


@pytest.fixture
def gateway(running):
    """Start a gateway that checks, in front of an endpoint with these replies."""

    def start(*replies, otherwise=None, key="upstream-key", **chosen):
        endpoint = running.enter_context(Endpoint(*replies, otherwise=otherwise))
        usual = {
            "upstream": Provider(endpoint.url, key),
            "policy": Policy("reviewer"),
            "activity": SEVENS,
            "made_password": "password",
        }
        listener = running.enter_context(bind("127.0.0.1", 0, has_token=False))
        origin = base_url(listener)
        app = create_app(Settings(**usual | chosen))
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, proxy_headers=False))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        running.callback(thread.join)
        running.callback(setattr, server, "should_exit", True)
        http = running.enter_context(httpx.Client(base_url=origin, verify=False))
        client = openai.OpenAI(base_url=f"{origin}/v1", api_key="caller-key", max_retries=0)
        running.enter_context(client)

        def ask(text="What is 7 x 8?", **fields):
            messages = [{"role": "user", "content": text}]
            return client.chat.completions.create(model="tutor", messages=messages, **fields)

        return SimpleNamespace(endpoint=endpoint, http=http, client=client, ask=ask)

    return start
