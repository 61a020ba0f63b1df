"""A unit of IM 6–8 Math: its lessons as learners see them, as a knowledge folder.

Only the first edition is read. The later one, v.360, is not for commercial use.
"""

import re
from itertools import groupby
from typing import Final

from hornbook.resources.connector import Connector, Source, invalid_option, one_of
from hornbook.resources.web_pages import KNOWLEDGE, knowledge_folder, read_page
from hornbook.services.web.markdown import markdown_of
from hornbook.services.web.page import Page, attribute

_SITE: Final = "https://im.kendallhunt.com/MS"
_COURSES: Final = {"6": 1, "7": 2, "8": 3}
_HEADING: Final = re.compile(r"^# Lesson", re.MULTILINE)
_FOOTER: Final = re.compile(r"^.*IM 6.8 Math was originally developed", re.MULTILINE)
_STRAY_TAG: Final = re.compile(r"</?p>")
_CREDIT: Final = (
    "IM 6–8 Math was developed by Open Up Resources and written by Illustrative Mathematics, "
    "© 2017-2019 Open Up Resources. Adaptations © 2019 Illustrative Mathematics. Both are "
    "licensed under CC BY 4.0. Changed here: the page is text, and its pictures are described."
)


def fetch(source: Source) -> None:
    grade, unit = one_of("grade", source.options["grade"], _COURSES), source.options["unit"]
    if not re.fullmatch("[0-9]{1,2}", unit):
        raise invalid_option(f"--unit is a unit's number, not `{unit}`.")
    path = f"students/{_COURSES[grade]}/{int(unit)}"
    contents = read_page(source, f"{_SITE}/{path}/index.html", f"{path}/index.html")
    links = " ".join(attribute(link, "href") for link in contents.tree.find_all("a"))
    if not (lessons := set(re.findall(rf"/MS/{path}/([0-9]+)/index\.html", links))):
        raise ValueError("it links to no lesson")
    for lesson in sorted(lessons, key=int):
        name = f"{path}/{lesson}/index.html"
        if source.has(url := f"{_SITE}/{name}", names=[name]):
            text = f"{_lesson(read_page(source, url, name))}\n\nFrom {url}\n{_CREDIT}\n"
            source.save(f"{KNOWLEDGE}/grade-{grade}-unit-{int(unit)}-lesson-{lesson:0>2}.md", text)


def _lesson(page: Page) -> str:
    for picture in page.tree.find_all("img"):
        described = attribute(picture, "alt")
        picture.name, picture.string = "p", described and f"[Picture: {described}]"
    text = _STRAY_TAG.sub("", markdown_of(page, page.tree))
    if heading := _HEADING.search(text):
        text = text[heading.start() :]
    blocks = filter(None, map(str.strip, _FOOTER.split(text)[0].split("\n\n")))
    # A picture that can be enlarged is in the page twice.
    kept = (
        block
        for first, run in groupby(blocks)
        for block in ([first] if first.startswith("[Picture: ") else run)
    )
    if not (lesson := "\n\n".join(kept)):
        raise ValueError("it has no text")
    return lesson


CONNECTOR: Final = Connector(
    id="illustrative-mathematics",
    fetch=fetch,
    use=knowledge_folder,
    fetch_options={"grade": "6", "unit": "1"},
)
