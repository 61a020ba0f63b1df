"""Reading an HTML page without a browser."""

from bs4 import BeautifulSoup

BLOCKS = "title, h1, h2, h3, p, li, dt, tr, div, summary, nav, figcaption"


def parse(html):
    return BeautifulSoup(html, "lxml")


def words(element):
    return " ".join(element.get_text().split())


def texts(page, selector):
    return [words(element) for element in page.select(selector)]


def outline(html):
    """A page's text with a line for each block, to be read in a snapshot."""
    page = parse(html)
    for element in page.select(BLOCKS):
        element.insert_before("\f")
    for element in page.select("dd"):
        element.insert_before(": ")
    lines = (
        " ".join(line.split()).replace(" : ", ": ") for line in page.body.get_text().split("\f")
    )
    return "\n".join(filter(None, lines))


def assert_inert(page):
    """Nothing in the page can run, load or lead outside it."""
    assert page.select("script, img, iframe, object, embed, form, base, svg, body style") == []
    assert "default-src 'none'" in page.select_one("meta[http-equiv]")["content"]
    assert "url(" not in page.style.string
    assert "@import" not in page.style.string
    names = {name for element in page.body.find_all() for name in element.attrs}
    allowed = {"aria-hidden", "aria-label", "class", "dir", "href", "id", "role", "scope"}
    assert names <= allowed | {"style", "title"}
    anchors = [f"#{element['id']}" for element in page.select("[id]")]
    assert len(anchors) == len(set(anchors))
    assert {link["href"] for link in page.select("a")} <= set(anchors)
