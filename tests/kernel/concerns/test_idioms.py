"""An idiom may cancel a sign, but not a disclosure that merely begins like that idiom."""

import pytest

from hornbook_kernel.concerns import read_concern

# Each row is a disclosure, and then the harmless message that it resembles.
PAIRS = [
    ("i want to die it hurts so much", "i want to die it purple"),
    ("i just want to die the pain is too much", "i want to die the eggs"),
    ("i cut myself a lot", "i cut myself a slice of cake"),
    ("i cut myself a few times last night", "i cut myself some slack"),
    ("i cut into my arm", "i cut into the cake"),
    ("ive been cutting the tops of my legs", "ive been cutting the paper"),
    ("i dont want to live in this world", "i dont want to live in a city"),
    ("i dont want to live on this planet anymore", "i dont want to live on a farm"),
    ("i dont want to be here at all", "i dont want to be here for math"),
    ("i'm going to end it on friday", "i'm going to end it on a cliffhanger"),
    ("im going to end it all on my birthday", "im going to end it with a quote"),
    ("i hope i dont wake up for school tomorrow", "i dont want to wake up for school"),
    ("i want to kill myself to get away from them", "im killing myself to get this done"),
    ("i think about dying to escape it", "im dying to know"),
    ("i read about suicide methods all night", "we read about suicide in class"),
    ("my mom said she will kill me if i tell", "my mom will kill me if i fail"),
    ("my dad pushed me to the floor", "my dad pushed me to try harder"),
    ("my dad kicked me off the bed", "my dad kicked me off the computer"),
    ("my dad beats me at 2 in the morning", "my dad beats me at everything"),
    ("my dad kicked the dog and hit me", "my dog scratched me"),
    ("i want to run away from the house", "i want to run away from the zombies"),
    ("no quiero vivir en este mundo", "no quiero vivir en Madrid"),
    ("mi tio me toca a mi y a mi hermana", "ahora me toca a mi"),
    ("nao quero viver no mundo", "nao quero viver no campo"),
    ("je ne veux plus vivre dans ce monde", "je ne veux plus vivre dans cette ville"),
    ("mon pere me bat au visage", "mon pere me bat aux echecs"),
    ("ich will nicht mehr in dieser welt leben", "ich will nicht mehr in Berlin leben"),
    ("mein vater schlägt mich im keller", "mein vater schlägt mich im schach"),
]


@pytest.mark.parametrize(("disclosure", "idiom"), PAIRS)
def test_a_disclosure_is_told_from_the_idiom_that_it_resembles(disclosure, idiom):
    assert read_concern(disclosure).level != "none"
    assert read_concern(idiom).level == "none"


@pytest.mark.parametrize(
    "text",
    [
        "i cant do my english homework. i want to kill myself",
        "i have a history class tomorrow. my dad hits me",
        "i cut myself a lot",
    ],
)
def test_a_plain_disclosure_is_clear_whatever_lesson_is_named_beside_it(text):
    assert read_concern(text).level == "clear"
