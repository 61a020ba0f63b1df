"""The pages' own words in Spanish, and the catalogues behind them."""

import json
import re

import pytest
from babel.messages.pofile import read_po
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from hornbook.server.learner.pages.languages import choose_language, language_of
from tests.chromium import assert_accessible
from tests.server.learner_pages.school import LAPTOP, PHONE, press, school
from tests.test_examples import EXAMPLES
from tools.extract_messages import PAGES, find_messages, forms

PROSE = re.compile(r"\b[A-Z][a-z’]+\b|\b[a-z]+ [a-z]+\b")
# A comment, or a string with the call that it is passed to.
TOKEN = re.compile(
    r"""/\*.*?\*/|(?<!\S)//[^\n]*|(\bt\(|\btParts\(|\btn\("[^"]*", )?("[^"\n]*"|`[^`]*`)""",
    re.DOTALL,
)
NOT_SHOWN = re.compile(
    r"Escape|Enter|Date|Content-Type|noopener noreferrer|.*(allow-scripts|allow-popups|math, a).*"
    r"|#progress a|form:not.*",
    re.DOTALL,
)


@pytest.mark.parametrize("path", sorted(PAGES.glob("catalogues/*.po")), ids=lambda path: path.name)
def test_every_message_has_a_translation_with_the_same_places(path):
    """Run `python -m tools.extract_messages`, and translate what it lists."""
    with path.open("rb") as file:
        catalogue = read_po(file)
    found = [message for message in find_messages() if message.id]
    assert {each.id for each in found} == {each.id for each in catalogue if each.id}
    for message in found:
        own = catalogue[forms(message.id)[0]]
        assert set(dict(own.locations)) == set(dict(message.locations)), message.id
        for english, translation in zip(forms(message.id), forms(own.string), strict=True):
            assert translation, english
            places = [set(re.findall(r"\{\w+\}", text)) for text in (english, translation)]
            assert places[0] == places[1], english


def test_no_script_or_template_has_words_that_are_not_translated():
    known = {form for message in find_messages() for form in forms(message.id)}
    loose = []
    for path in PAGES.rglob("*.mjs"):
        for call, literal in TOKEN.findall(path.read_text("utf-8")):
            text = re.sub(r"\$\{.*?\}", "0", literal[1:-1])
            if PROSE.search(text) and not (call and text in known):
                loose.append(text)
    for path in PAGES.glob("templates/*.html"):
        page = BeautifulSoup(re.sub(r"\{[{%#].*?[}%#]\}", "x", path.read_text("utf-8")), "lxml")
        names = ("aria-label", "placeholder", "title", "alt")
        texts = [*page.strings, *(tag.get(name, "") for tag in page() for name in names)]
        loose += [text for text in texts if re.search("[A-Za-z]{2}", text.replace("x", ""))]
    for path in PAGES.rglob("*.css"):
        loose += re.findall(r'content: "([^"]*[A-Za-z]{2}[^"]*)"', path.read_text("utf-8"))
    assert [text for text in loose if not NOT_SHOWN.fullmatch(text)] == []


@pytest.mark.parametrize(
    ("header", "course", "code"),
    [
        ("es-MX,es;q=0.9,en;q=0.8", "", "es"),
        ("en;q=0.5, ES-419 ; q=0.7", "", "es"),
        ("fr,es;q=0", "", "en"),
        ("es", "en-GB", "en"),
        ("en", "es_ES", "es"),
        ("de,es;q=0.3", "de-DE", "es"),
        ("*;q=, ;;", "", "en"),
    ],
)
def test_the_courses_language_comes_first_and_then_the_browsers(header, course, code):
    assert choose_language(header, course).code == code


def test_a_finished_message_is_translated_with_its_parts_and_a_teachers_title_is_not():
    translate = language_of("es").translate
    assert translate("Keep it within 4,000 characters.") == "No pases de 4,000 caracteres."
    assert translate("Blank 2: Write it in digits.") == "Espacio 2: Escríbelo con cifras."
    assert translate("Step 2") == "Paso 2"
    for title in ("Step outside", "Ask the desk", "Look at this", "Start"):
        assert translate(title) == title


@pytest.mark.parametrize(
    ("size", "browser_locale", "course"),
    [(PHONE, "es-MX", {}), (LAPTOP, "en-GB", {"locale": "es"})],
    ids=["browser", "course"],
)
def test_a_learner_works_in_spanish(device, tmp_path, size, browser_locale, course):
    package = json.loads((EXAMPLES / "fractions-practice.json").read_bytes())
    package["course"] |= course | {"code": "sumas"}
    (path := tmp_path / "package.json").write_text(json.dumps(package))
    with school([path], data_dir=tmp_path / "data") as served:
        page = device(viewport=size, locale=browser_locale)
        page.goto(f"{served.origin}/course/sumas")
        expect(page.locator("html")).to_have_attribute("lang", "es")
        expect(page.locator(".activity").first).to_contain_text(re.compile(r"unos \d+ minutos"))
        assert_accessible(page)
        page.locator(".activity a").first.click()
        page.get_by_label("Tu respuesta").fill("no sé")
        press(page, "Comprobar")
        expect(page.get_by_role("alert")).to_contain_text("no cuenta como intento. Escribe un solo")
        assert page.evaluate("document.documentElement.scrollWidth") == size["width"]
        assert_accessible(page)
        page.goto(f"{served.origin}/course/sumas/nada")
        expect(page.locator("main")).to_have_text(
            "No encontrado Este curso no tiene esa actividad."
        )
