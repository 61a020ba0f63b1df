"""Servers on loopback for a page to reach, and a visitor who watches what the page does."""

import json
import threading
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from tests.endpoint import completion

BASE = "/school/demo"


@contextmanager
def serving(handler):
    """Gives the server's origin."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def static_site(folder, *, base="", missing=None, cut_short=None):
    """Serves the folder at `base`, which gets its index with or without a closing slash."""

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith(base) or self.path == missing:
                return self.send_error(404)
            self.path = self.path.removeprefix(base) or "/"
            return super().do_GET()

        def copyfile(self, source, target):
            target.write(source.read(1000 if self.path == cut_short else None))

        def log_message(self, *_):
            pass

    return serving(partial(Handler, directory=folder))


def open_endpoint(replies, heard):
    """A chat endpoint that any page may call. A reply is text, a status and a message, the body
    of a refusal, or an event until which it hangs."""

    class Handler(BaseHTTPRequestHandler):
        def do_OPTIONS(self):
            self.answer(200, {})

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            heard.append({"path": self.path, "key": self.headers["Authorization"], **body})
            match replies.pop(0):
                case status, message:
                    self.answer(status, {"error": {"message": message}})
                case threading.Event() as release:
                    release.wait(60)
                case dict() as body:
                    self.answer(400, body)
                case text:
                    self.answer(200, completion(text))

        def answer(self, status, body):
            self.send_response(status)
            self.send_header("Access-Control-Allow-Origin", "*")
            self.send_header("Access-Control-Allow-Headers", "authorization, content-type")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    return serving(Handler)


class Visit:
    """A page, with every address that it or its worker asked for, and every error it logged."""

    def __init__(self, context, url):
        self.asked, self.errors = [], []
        context.on("request", lambda request: self.asked.append(request.url))
        context.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        context.on("weberror", lambda fault: self.errors.append(str(fault.error)))
        self.page = context.new_page()
        self.page.goto(url)

    def asked_outside(self, *origins):
        inside = tuple(f"{origin}/" for origin in origins)
        return [url for url in self.asked if not url.startswith(inside)]


def go(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).click()
    expect(page.locator(f"#{view.lower().split()[-1]}-view:not([inert])")).to_be_visible()
    return page.locator(f"#{view.lower().split()[-1]}-view")


def say(page, words):
    """Gives the tutor's answer, once it has come."""
    page.get_by_label("Your message").fill(words)
    page.keyboard.press("Enter")
    answer = page.locator("#messages li").last
    expect(answer.locator(".about")).to_be_attached()
    return answer


def choose(view, name, content):
    file = {"name": name, "mimeType": "application/json", "buffer": content}
    view.locator("[type=file]").set_input_files(file)
