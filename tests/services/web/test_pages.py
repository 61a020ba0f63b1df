import pytest

from hornbook import HornbookError
from hornbook.services.web import to_markdown
from hornbook.services.web.pages import read_page

URL = "https://example.org/a/"


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("", ""),
        ("<h2>One\n two</h2><h3></h3><p>3*4 &lt; <b>x_1</b>", "## One two\n\n3*4 < x_1"),
        ("<p>a <br> b<hr>10<sup>2</sup>", "a\nb\n\n---\n\n10^2^"),
        ("<p>a <b> b </b> c", "a b c"),
        ("<ul><li>a<li><p>b<ol><li>c<li></ol></ul>", "- a\n- b\n\n  1. c"),
        ("<table><tr><th>a<th>b<tr><td>1<td><p>2</table>", "a | b\n1 | 2"),
        ("<pre>\n a\n\n  <b>b</b> \n</pre>", "```\n a\n\n  b\n```"),
        ("<a href=b><div>x</div><div>y</div></a>", f"[x y]({URL}b)"),
        ("<a href='javascript:go()'>x</a> <a href=tel:1>y</a>", "x [y](tel:1)"),
        ("<img src=a data-src=b alt=c><img src='data:,x' alt=d>", f"![c]({URL}b)"),
        ("<header>a</header><nav>b</nav>c<!--d--><script>e</script><footer>f</footer>", "c"),
        ("<form><p>a</p><button>b</button><p>c</p></form>", "a\n\nc"),
        ("<html><body><p>a</p></body></html><p>b", "a\n\nb"),
        ("<span data-cfemail=01604163>[hidden]</span>", "a@b"),
        ("<a href=/cdn-cgi/l/email-protection#01604163>x</a>", "[x](mailto:a@b)"),
    ],
)
def test_html_becomes_markdown(html, markdown):
    assert to_markdown(html, URL) == markdown


@pytest.mark.parametrize("region", ["main", "div role=main"])
def test_text_comes_from_the_main_region_and_links_from_the_whole_page(region):
    html = f"""<title> Tides &amp;\n times </title><base href="/b/">
        <nav><a href=c>First</a><a href="https://ada:pw@example.org/">No</a>
        <a href=mailto:a@b>No</a>
        <a href="d#e">Other</a><a href=c><b>Last</b></a><img src=i alt=I><img src=i alt=I></nav>
        <p>Outside</p><{region}><header>Inside</header>"""
    assert read_page(html, URL, 60) == {
        "markdown": "Inside",
        "links": [
            {"url": "https://example.org/b/c", "text": "Last"},
            {"url": "https://example.org/b/d#e", "text": "Other"},
        ],
        "images": [{"url": "https://example.org/b/i", "alt": "I"}],
        "title": "Tides & times",
    }


def test_a_deep_page_keeps_its_words_in_order():
    html = "".join(f"<div>{n}" for n in range(600))
    html += "".join(f"</div> {n}" for n in range(600, 1200))
    assert to_markdown(html, URL).split() == [str(n) for n in range(1200)]


@pytest.mark.parametrize(
    "html",
    ["<template>" + "<br>" * 100_000, f"<base href=/{'x' * 60_000}/>" + "<img src=y>" * 100],
    ids=["elements", "addresses"],
)
def test_a_page_past_a_limit_is_refused(html):
    with pytest.raises(HornbookError) as raised:
        to_markdown(html, URL)
    assert raised.value.code == "http_response_too_large"


def test_work_on_a_page_stops_when_its_time_is_up():
    with pytest.raises(HornbookError) as raised:
        read_page("<p>a", URL, 0)
    assert raised.value.code == "http_timeout"
