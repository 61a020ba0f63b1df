"""Two texts that grew from one are put together with nothing lost or doubled."""

import random

import pytest

from hornbook.server.learner.merging import merge_texts


@pytest.mark.parametrize(
    ("base", "stored", "sent", "merged"),
    [
        ("A.", "A.\n\nB.", "A.\n\nC.", "A.\n\nB.\n\nC."),
        ("", "B", "C", "B\n\nC"),
        ("A. B. C.", "A! B. C.", "A. B. C? D.", "A! B. C? D."),
        ("A. B. C.", "A. C.", "A. B. C. D.", "A. C. D."),
        ("A. B.", "A. Bee.", "A. Bea.", "A. Bee. Bea."),
        ("A. B.", "", "A. B. C.", "C."),
        ("A.", "A. B.", "A. B. C.", "A. B. C."),
        ("A.", "A.\nPhone.", "A. More. ", "A. More.\nPhone. "),
        ("A. Hel", "A. Hel\nPhone.", "A. Hello.", "A. Hello.\nPhone."),
        ("A. B. C.", "A. B. C. D.", "B. A. C.", "B. A. C. D."),
        ("A. B. C.", "A. C. B.", "A. D. B. C.", "A. D. C. B."),
        ("A. B.", "A.\n\nB.", "A. B. C.", "A.\n\nB. C."),
        ("No. No.", "No. No. No.", "Yes. No. No.", "Yes. No. No. No."),
        ("It is 3.5 m.", "It is 3.5 m. B.", "It is 3.6 m.", "It is 3.6 m. B."),
        ("树很高。", "树很高。叶子绿。", "树很高。根很深。", "树很高。叶子绿。根很深。"),
    ],
)
def test_both_sides_changes_are_kept(base, stored, sent, merged):
    assert merge_texts(base, stored, sent) == merged


@pytest.mark.parametrize("seed", range(5))
def test_a_sentence_is_kept_once_unless_a_side_removed_it(seed):
    chance = random.Random(seed)

    def edit(sentences, name):
        edited = [each for each in sentences if chance.random() < 0.8]
        for number in range(chance.randrange(4)):
            edited.insert(chance.randint(0, len(edited)), f"{name}{number}.")
        return chance.sample(edited, len(edited)) if chance.random() < 0.2 else edited

    for _ in range(200):
        base = [f"base{number}." for number in range(chance.randrange(6))]
        one, other = edit(base, "one"), edit(base, "other")
        texts = [chance.choice([" ", "\n", "\n\n"]).join(each) for each in (base, one, other)]

        wanted = {*one, *other} - {*base} | {*one} & {*other}
        assert sorted(merge_texts(*texts).split()) == sorted(wanted)
