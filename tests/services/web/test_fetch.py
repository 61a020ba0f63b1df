import asyncio
import gzip
import zlib

import pytest

from hornbook import HornbookError, run_agent
from hornbook.services import FetchRequest, WebFetch
from hornbook.services.web import download
from tests.graphs import graph, step
from tests.services.web.stub import PUBLIC, URL, endless

MIB = 1024 * 1024


def fetch(url=URL, method="GET", allowed=None, **fields):
    return asyncio.run(WebFetch(allowed)(FetchRequest(method=method, url=url, **fields)))


def failure(call=fetch, **arguments):
    with pytest.raises(HornbookError) as raised:
        call(**arguments)
    return raised.value


def get_file():
    return asyncio.run(download(URL, most_bytes=4, timeout_ms=5000))


def test_a_run_fetches_a_page_with_no_service_given(web):
    web.serve(b"<title>Tides</title><h1>High at noon</h1>", content_type="text/html")
    agent = graph(
        step("get", "http", "reply", url=URL, method="GET"),
        step("reply", "output", text="{{get.data.title}}: {{get.data.markdown}}"),
    )
    assert run_agent(agent, "Hi").text == "Tides: # High at noon"


def test_the_connection_goes_to_the_checked_address_under_the_name(web, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "not://a-proxy")
    web.serve(b'{"n": 1}', status=201)
    answer = fetch(method="PUT", headers={"X-Name": "Zoë"}, body='"é"')
    assert answer == {"status": 201, "url": URL, "data": {"n": 1}}
    [sent] = web.requests
    assert web.lookups == ["example.org"]
    assert sent.url.host == PUBLIC
    assert sent.headers["host"] == sent.extensions["sni_hostname"] == "example.org"
    assert (b"X-Name", b"Zo\xeb") in sent.headers.raw
    assert sent.content == '"é"'.encode()


def test_the_next_address_is_tried_when_one_cannot_be_reached(web):
    web.names["example.org"] = ["2606:2800::1", PUBLIC]
    web.unreachable.add("2606:2800::1")
    web.serve(b"ok")
    assert fetch()["data"] == "ok"


def test_one_private_address_among_public_ones_refuses_the_name(web):
    web.names["example.org"] = [PUBLIC, "10.0.0.1"]
    error = failure()
    assert (error.code, error.status, web.requests) == ("http_url_not_allowed", 422, [])


def test_a_failure_names_the_host_and_not_the_query():
    error = failure(url="https://unknown.example.org/?key=hunter2")
    assert error.code == "http_fetch_failed"
    assert "unknown.example.org" in error.message
    assert "hunter2" not in error.message


@pytest.mark.parametrize(
    ("location", "code"),
    [
        ("https://www.example.org/", "http_url_not_allowed"),
        ("https://127.0.0.1/", "http_url_not_allowed"),
        ("http://example.org:8080/", "http_url_not_allowed"),
        ("http://ada:pw@example.org/", "http_url_not_allowed"),
        ("ftp://example.org/", "http_url_not_allowed"),
        ("https://example.com/", "http_host_not_allowed"),
        ("https://[oops/", "http_fetch_failed"),
    ],
)
def test_each_redirect_is_checked_again(web, location, code):
    web.names["www.example.org"] = ["127.0.0.1"]
    web.redirect(location)
    assert failure(allowed=["example.org"]).code == code
    assert len(web.requests) == 1


def test_headers_stay_behind_once_the_origin_changes(web):
    web.redirect("/next", "http://example.com/", URL + "last#top")
    web.serve()
    assert fetch(headers={"X-Key": "k"})["url"] == URL + "last"
    assert [sent.headers.get("x-key") for sent in web.requests] == ["k", "k", None, None]
    assert {sent.url.scheme for sent in web.requests} == {"https"}


def test_a_fourth_redirect_is_refused(web):
    web.redirect(*["/"] * 4)
    assert failure().code == "http_redirect_limit"


def test_a_post_is_never_redirected(web):
    web.redirect("/")
    assert failure(method="POST").code == "http_redirect_not_allowed"


def test_an_allowed_host_covers_those_beneath_it_and_no_others(web):
    web.serve(b"ok")
    assert fetch("https://www.example.org/", allowed=["*.Example.org."])["data"] == "ok"
    assert failure(allowed=["ample.org"]).code == "http_host_not_allowed"
    assert failure(allowed=[]).code == "http_host_not_allowed"


@pytest.mark.parametrize("allowed", ["example.org", [URL], [""]])
def test_allowed_hosts_must_be_names(allowed):
    assert failure(WebFetch, allowed_hosts=allowed).code == "bad_request"


@pytest.mark.parametrize(
    ("body", "content_type", "data"),
    [
        (b"[1]", "application/problem+json", [1]),
        (b"\xef\xbb\xbf[1]", "text/plain", [1]),
        (b"{oops", "application/json", "{oops"),
        (b"caf\xc3\xa9 \xff", "text/plain", "café \ufffd"),
        (b"\x93caf\xe9\x94", 'text/plain; charset="ISO-8859-1"', "“café”"),
        (b"caf\xc3\xa9", "text/plain; charset=zlib", "café"),
        ('"<meta charset=gbk>é"'.encode(), "application/json", "<meta charset=gbk>é"),
    ],
)
def test_a_body_is_json_or_text_in_its_declared_character_set(web, body, content_type, data):
    web.serve(body, content_type=content_type)
    assert fetch()["data"] == data


def test_a_page_may_declare_its_own_character_set(web):
    web.serve("<meta charset=gb2312><p>潮汐".encode("gbk"), content_type="TEXT/HTML")
    assert fetch()["data"]["markdown"] == "潮汐"


def test_a_picture_is_not_read(web):
    web.serve(endless(b"x"), content_type="image/png")
    assert failure().code == "http_content_type_not_supported"


@pytest.mark.parametrize(("name", "pack"), [("gzip", gzip.compress), ("deflate", zlib.compress)])
def test_a_packed_body_is_unpacked_whole_and_within_the_limit(web, name, pack):
    for body in (pack(b"ok"), pack(b"ok")[:-5], pack(bytes(5 * MIB + 1))):
        web.serve(body, content_encoding=name)
    assert fetch()["data"] == "ok"
    assert failure().code == "http_fetch_failed"
    assert failure().code == "http_response_too_large"


def test_a_body_past_the_limit_is_refused_as_declared_or_as_it_arrives(web):
    web.serve(content_length=str(5 * MIB + 1))
    web.serve(endless(bytes(MIB)))
    assert [failure().code, failure().code] == ["http_response_too_large"] * 2


def test_the_head_of_a_large_file_has_no_body_to_refuse(web):
    web.serve(content_length=str(6 * MIB))
    assert fetch(method="HEAD")["data"] == ""


def test_a_trickle_runs_out_of_time(web):
    web.serve(endless(b"x", pause=0.01))
    assert failure(timeout_ms=50).code == "http_timeout"


def test_a_file_may_be_of_any_type(web):
    web.redirect("/moved")
    web.serve(b"\x89PNG", content_type="Image/PNG; a=b")
    file = get_file()
    assert (file.content, file.media_type) == (b"\x89PNG", "image/png")


def test_a_file_must_be_found_small_enough_and_on_https(web):
    web.serve(status=404)
    web.serve(b"12345")
    web.redirect("http://example.org/")
    codes = [failure(get_file).code for _ in range(3)]
    assert codes == ["http_fetch_failed", "http_response_too_large", "http_url_not_allowed"]
