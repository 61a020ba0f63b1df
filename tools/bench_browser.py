"""Time the demo's start in Chromium, beside bare Pyodide's (docs/reference/speed.md).

It reads the folder that `make wasm` writes, or the one named. Each visit is by a new browser
with an empty cache, to a server on loopback that gzips every file.
"""

import gzip
import mimetypes
import shutil
import statistics
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Final

from playwright.sync_api import Playwright, sync_playwright

_VISITS: Final = 7

# Each script gives milliseconds since the page was opened, by the page's own clock.
_DEMO: Final = """async () => {
  const appears = (selector) => new Promise((resolve) => {
    const look = () => document.querySelectorAll(selector).forEach(resolve);
    new MutationObserver(look).observe(document, {childList: true, subtree: true});
    look();
  });
  (await appears("#starters button")).click();
  const lesson = performance.now();
  await appears("#messages .status.pass");
  const reply = performance.now();
  const [paint] = performance.getEntriesByName("first-contentful-paint");
  return {
    "Demo: first content painted": paint.startTime,
    "Demo: lesson and graph shown": lesson,
    "Demo: first checked reply": reply,
  };
}"""
_BARE: Final = """async () => {
  (await (await import("/hornbook/pyodide.mjs")).loadPyodide()).runPython("1");
  return {"Bare Pyodide: started": performance.now()};
}"""


class _Site(ThreadingHTTPServer):
    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        paths = (path for path in folder.rglob("*") if path.is_file())
        plain = {f"/{path.relative_to(folder).as_posix()}": path.read_bytes() for path in paths}
        plain["/bare.html"] = b'<!doctype html><link rel="icon" href="data:,">'
        self.files = {name: gzip.compress(content, 6) for name, content in plain.items()}
        self.sent: list[int] = []


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Site

    def do_GET(self) -> None:
        content = self.server.files[self.path]
        self.server.sent.append(len(content))
        self.send_response(200)
        self.send_header("Content-Type", mimetypes.guess_type(self.path)[0] or "text/plain")
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_: object) -> None:
        pass


def _visit(playwright: Playwright, site: _Site, path: str, script: str) -> dict[str, float]:
    site.sent.clear()
    with playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser:
        page = browser.new_page()
        # A browser is busy with its own start for a moment, which is no part of a page's.
        page.wait_for_timeout(1500)
        page.goto(f"http://127.0.0.1:{site.server_port}{path}", wait_until="commit")
        times: dict[str, float] = page.evaluate(script)
    return times


def main(folder: Path) -> None:
    if not (folder / "index.html").is_file():
        sys.exit(f"There is no demo in {folder}. Run `make wasm`.")
    site = _Site(folder)
    threading.Thread(target=site.serve_forever, daemon=True).start()
    times: dict[str, list[float]] = {}
    with sync_playwright() as playwright:
        for _ in range(_VISITS):
            for path, script in (("/bare.html", _BARE), ("/index.html", _DEMO)):
                for name, ms in _visit(playwright, site, path, script).items():
                    times.setdefault(name, []).append(ms / 1000)
    print(f"| Seconds from opening, {_VISITS} visits | Median | Least | Most |")
    print("| --- | --- | --- | --- |")
    for name, each in times.items():
        print(f"| {name} | {statistics.median(each):.2f} | {min(each):.2f} | {max(each):.2f} |")
    print(f"\nThe demo transferred {sum(site.sent) / 1e6:.2f} MB in {len(site.sent)} files.")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "build/demo")
