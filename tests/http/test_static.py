"""Scripts and styles are served by their content's tag."""

from starlette.applications import Starlette
from starlette.routing import Route
from starlette.testclient import TestClient

from hornbook._http.static import Assets


def client(content):
    return TestClient(Starlette(routes=[Route("/{name:path}", Assets(content))]))


def test_a_file_is_sent_again_only_when_its_content_has_changed():
    first = client({"a/b.mjs": b"1"}).get("/a/b.mjs")
    cached = {"If-None-Match": f"W/{first.headers['etag']}"}

    assert (first.content, first.headers["content-type"]) == (
        b"1",
        "text/javascript; charset=utf-8",
    )
    assert client({"a/b.mjs": b"1"}).get("/a/b.mjs", headers=cached).status_code == 304
    assert client({"a/b.mjs": b"2"}).get("/a/b.mjs", headers=cached).content == b"2"


def test_nothing_but_the_given_files_is_served():
    for path in ("/", "/a", "/a/%2E%2E/static.py"):
        assert client({"a/b.mjs": b"1"}).get(path).status_code == 404
