"""Chromium, a served app for it to visit, and axe-core to check what it shows."""

import shutil
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from hornbook._http.listening import base_url, bind
from tests.needs import missing

AXE = Path(__file__).with_name("node_modules") / "axe-core/axe.min.js"
PATIENCE_MS = 120_000

# The setting is the whole process's, so it is made here alone.
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    """Playwright holds the thread's event loop while it runs, so it ends with each module."""
    if not (chromium := shutil.which("chromium")):
        missing("tests of pages need chromium on PATH")
    with sync_playwright() as playwright:
        microphone = ["--use-fake-device-for-media-stream"]
        yield playwright.chromium.launch(executable_path=chromium, args=microphone)


@contextmanager
def listening(app):
    """Serves an ASGI app on loopback, and gives its origin."""
    listener = bind("127.0.0.1", 0, has_token=False)
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=5))
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    while not server.started:
        assert thread.is_alive(), "The server did not start."
        time.sleep(0.01)
    try:
        yield base_url(listener)
    finally:
        server.should_exit = True
        thread.join()


def assert_accessible(page):
    """Fails on a serious or critical violation in the page itself; its frames are not read."""
    if not AXE.is_file():
        missing("checking accessibility needs npm's axe-core: run `make tests/node_modules`")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    found = page.evaluate(
        "axe.run({iframes: false, preload: false, resultTypes: ['violations']})"
        ".then((report) => report.violations)"
    )
    grave = [
        f"{violation['id']} at {node['target']}: {node['failureSummary']}"
        for violation in found
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    assert not grave, "\n".join(grave)
