"""Slugs are in addresses that people have saved, so each of these stays as it is."""

import pytest

from hornbook_kernel.classroom.course.links import slug
from hornbook_kernel.formats.agents import slug_of


@pytest.mark.parametrize(
    ("title", "of_an_agent", "of_a_link"),
    [
        ("  Fractions: Part 2! ", "fractions-part-2", "fractions-part-2"),
        ("Café crème", "caf-cr-me", "cafe-cre-me"),
        ("Maths™ club", "maths-club", "maths-club"),
        ("Ｕnit ②", "nit", "unit-2"),
    ],
)
def test_a_title_keeps_its_address(title, of_an_agent, of_a_link):
    assert (slug_of(title), slug(title, "course", ())) == (of_an_agent, of_a_link)
