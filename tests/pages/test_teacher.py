import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hornbook
from tests.html_pages import assert_inert, outline, parse, texts, words
from tools.write_sample_class import sample_class

UUID = "0a1b2c3d-0000-4000-8000-000000000001"


def view(**evidence):
    return parse(hornbook.teacher_view(**evidence))


def review(outcome, *verdicts, **output):
    rounds = [{"verdict": each, "reply": f"draft {n}"} for n, each in enumerate(verdicts, 1)]
    return {
        "nodeType": "vetting",
        "output": {"outcome": outcome, "attempt_details": rounds} | output,
    }


def run(*steps, reply="", **fields):
    return {"steps": steps, "output": {"text": reply}, **fields}


def answer(correct, at=None, skill="adding"):
    return {"type": "questions.answer", "at": at, "data": {"skill": skill, "correct": correct}}


def everywhere(text):
    """Evidence with the text in every place that a page can show."""
    described = {"id": UUID, "uuid": UUID, "description": text, "code": text}
    source = {"name": text, "attribution": [f"By {text}"]}
    rounds = [{"verdict": "fail", "reply": text, "feedback": text}]
    step = review("attention", attempt_details=rounds) | {"input": {"message": text}}
    named = [{"id": text}, {"description": text}]
    standard = {"jurisdiction": text, "learning_components": [described], "prior": [described]}
    return {
        "title": text,
        "teaching": {
            **dict.fromkeys(("goal", "role", "watch_for"), text),
            "standard": described | standard | {"source": source},
            "misconceptions": [described | {"construct": described, "source": source}],
            "guidance": [{"text": text, "source": text}],
            "sections": {"sec_a": {"note": text}},
        },
        "runs": [run(step, reply=f"{text}.", label=text, agent=text)],
        "records": [
            {
                "user": text,
                "learner_group": text,
                "events": [answer(False, skill=text)] * 10,
                "turns": [{"misconceptions": named}],
            }
        ],
        "suggestions": [
            {"id": text, "change": text, "why": text, "evidence": [text, [text]], "patch": patch}
            for patch in ({"goal": text}, {"sections": {str(text): {"help": "hint"}}})
        ],
    }


def test_a_small_class_reads_well(snapshot):
    records, runs = sample_class(8)
    evidence = {"teaching": runs[0]["teaching"], "records": records, "runs": runs}
    suggestions = hornbook.suggest_changes(**evidence)

    html = hornbook.teacher_view(**evidence | {"records": records[:2]}, suggestions=suggestions)

    assert outline(html) == snapshot
    assert_inert(parse(html))


def test_an_empty_class_gets_a_whole_page_that_says_so(snapshot):
    assert outline(hornbook.teacher_view()) == snapshot


@pytest.mark.parametrize(
    "text",
    [
        "\"'></p></title><script>alert(1)</script><img src=x>",
        "{{ 7 * 7 }} {% raw %} &amp; <!--",
        "ما هو ½ + ⅖؟ \u202eשלום",
        "x" * 50_000,
    ],
    ids=["markup", "template", "right-to-left", "unbroken"],
)
def test_whatever_was_written_stays_text(text):
    page, tame = view(**everywhere(text)), view(**everywhere("tame"))

    assert_inert(page)
    assert [tag.name for tag in page.find_all()] == [tag.name for tag in tame.find_all()]
    assert page.title.string == page.select_one("[dir=auto] > del").string == text
    assert page.select_one("#learner-1 h3 bdi").string == text


def test_characters_that_html_cannot_hold_are_replaced():
    html = hornbook.teacher_view(title="a\x00\x1b\ud83db\r\nc")

    assert "a\ufffd\ufffd\ufffdb\nc" in html.encode().decode()


@settings(max_examples=25)
@given(
    st.recursive(
        st.none() | st.booleans() | st.floats() | st.text(max_size=3),
        lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("id"), inner),
        max_leaves=3,
    )
)
def test_a_field_of_the_wrong_kind_never_stops_the_page(odd):
    evidence = everywhere(odd) | {"title": None}
    signals = dict.fromkeys(("active_2m_ms", "think_ms", "keys", "deleted"), odd)
    turn = {"turn_index": 2, "words": odd, "signals": signals | {"source": "typed"}}
    evidence["records"][0] |= {"user": "a", "learner_group": None, "turns": [turn, turn]}

    assert_inert(view(**evidence))


@pytest.mark.parametrize(
    ("evidence", "cause"),
    [
        ({"records": [{"events": [1]}]}, r"records\[0\].events\[0\]"),
        ({"runs": ["run.json"]}, "Run 1 must be an object"),
        ({"suggestions": ["more help"]}, "suggestions"),
        ({"teaching": "hint"}, "teaching"),
        ({"title": 3}, "title"),
    ],
)
def test_an_argument_of_the_wrong_shape_is_named(evidence, cause):
    with pytest.raises(hornbook.HornbookError, match=cause):
        hornbook.teacher_view(**evidence)


def test_only_a_failed_round_counts_as_sent_back():
    ended = [("passed", "error", "pass"), ("unverified", "error"), ("attention", "safety")]
    page = view(runs=[run(review(*each)) for each in ended])

    assert words(page.select_one(".lead")).endswith("none was sent back.")
    assert texts(page, "#review-1 .heading .status") == ["✓ Passed on a later try"]
    assert texts(page, "#review-1 .round .label") == ["1. First draft", "2. Another try"]
    assert page.select("del") == []


def test_safety_concerns_come_first_and_are_never_folded():
    outcomes = ["passed"] * 2 + ["unverified"] + ["attention"] * 6
    page = view(runs=[run(review(outcome, "fail")) for outcome in outcomes])

    assert texts(page, "#vetting > article h3") == [f"Run {n}" for n in (4, 5, 6, 7, 8, 9, 3)]
    assert texts(page, "#vetting details h3") == ["Run 1", "Run 2"]
    assert texts(page, ".first a[href='#review-9']") == ["Read the other 1"]


def test_a_learner_who_saw_a_failed_draft_is_pointed_out():
    page = view(runs=[run(review("unverified", "fail"), reply="draft 1")])

    assert "although it did not pass" in words(page.select_one("#review-1"))


def test_each_of_a_runs_reviews_shows_its_own_reply():
    steps = [review("passed", "fail", "pass", content=text) for text in ("first", "second")]
    page = view(runs=[run(*steps, reply="final")])

    assert texts(page, "#vetting .well .said") == ["first", "second"]
    assert "The learner saw" not in words(page)


def test_text_that_is_absent_null_or_blank_is_told_apart():
    rounds = [{"source": "draft"}, {"reply": None}, {"reply": " "}]
    page = view(runs=[run(review("unverified", attempt_details=rounds))])

    assert texts(page, ".round > :first-child") == [
        "1. The supplied replyThe text was not kept.",
        "2. Another tryNo reply could be written.",
        "3. Another tryThe reply was empty.",
    ]


@pytest.mark.parametrize(
    ("steps", "says"),
    [
        ([], "No reply was reviewed"),
        ([review("lost")], "the results were not saved"),
        ([review("passed", "pass")], "Every reply passed the first time"),
    ],
)
def test_runs_with_nothing_sent_back_say_why(steps, says):
    page = view(runs=[run(*steps)])

    assert says in words(page.select_one("#vetting .empty"))
    assert "1 reply was written with no settings for how the AI helps." in texts(
        page, "#vetting .aside"
    )


def test_the_tally_shows_sixty_replies_and_counts_them_all():
    page = view(runs=[run(review("passed"))] * 61 + [run(review("unverified"))])

    assert texts(page, ".tally > span") == ["✓"] * 60
    assert page.select_one(".tally")["aria-label"] == "62 reviews: 61 passed, 1 never passed"
    assert "The first 60 replies" in words(page.figcaption)


def test_the_marks_are_the_last_forty_attempts_with_untimed_ones_last():
    events = [answer(True), *[answer(False, "2027-03-04T09:15:00Z")] * 44]
    page = view(records=[{"events": []}, {"user": "b", "events": events}])

    assert texts(page, ".learners h3") == ["b", "Learner 1 (no ID)"]
    assert texts(page, ".attempts") == ["✕" * 39 + "✓"]
    assert "1 of 45, last 40 shown Stuck" in words(page.select_one(".skills"))


def test_a_bar_is_a_share_of_one_or_of_the_highest_in_the_class():
    typed, starter = ({"signals": {"source": source}} for source in ("typed", "starter"))
    page = view(records=[{"turns": [starter] + [typed] * 7}, {"turns": [typed] * 2}])

    bars = [bar["style"] for bar in page.select(".glance .bar > span")]
    assert texts(page, "#learner-1 .glance dd") == ["8", "0 words", "0%", "13%"]
    assert bars[:5] == [f"width:{percent}%" for percent in (100, 0, 0, 13, 25)]


def test_a_learner_with_several_records_is_shown_once_with_every_group():
    page = view(records=[{"user": "a", "learner_group": group} for group in (None, "x", "y", "x")])

    assert texts(page, ".learners .card > :first-child") == ["ax, y"]
    assert "4 records of 1 learner" in words(page.footer)


def test_misconceptions_go_by_learners_then_mentions_and_take_the_settings_words():
    listed = {"id": UUID, "description": "Listed"}
    said = [["once", "twice", "twice", UUID.upper()], [{"id": UUID, "description": "Own"}]]
    page = view(
        teaching={"misconceptions": [listed | {"construct": listed}]},
        records=[{"turns": [{"misconceptions": each}]} for each in said],
    )

    assert texts(page, ".heard h3 bdi") == ["Listed", "twice", "once"]
    assert [bool(card.select(".tag")) for card in page.select(".heard li")] == [False, True, True]


@pytest.mark.parametrize(
    ("patch", "step", "scale"),
    [
        ({"help": "explain"}, "Set the help level to Explain.", ["Hint (now)"]),
        (
            {"sections": {"sec_a": {"help": "explain"}, "sec_b": {"help": "step_up"}}},
            "Set the help level of b to Step up.",
            ["Hint (now)"],
        ),
        ({"misconceptions": [{}]}, "Add it to the misconceptions that the AI listens for.", []),
        ({"goal": "Add"}, 'Change these settings: {"goal":"Add"}', []),
        (None, "Read the evidence. No setting changes.", []),
    ],
)
def test_a_patch_is_shown_as_a_next_step(patch, step, scale):
    teaching = {"help": "hint", "sections": {"sec_a": {"help": "explain"}}}
    page = view(teaching=teaching, suggestions=[{"id": "a:b c", "patch": patch}])

    assert texts(page, "#suggestion-a-b-c .well .label + p") == [step]
    assert texts(page, "#suggestions .current") == scale


def test_a_durable_skill_shows_its_level():
    skill = {"kind": "skill", "uuid": UUID, "description": "Listens"}
    page = view(teaching={"standard": skill | {"level": {"number": 2, "name": "Growing"}}})

    assert "Durable skill Listens Level 2 Growing" in words(page.select_one("#teaching"))


def test_the_page_grows_linearly_even_if_no_two_learners_share_anything():
    def size(count):
        records = [
            {"events": [answer(True, skill=f"s{n}")], "turns": [{"misconceptions": f"m{n}"}]}
            for n in range(count)
        ]
        return len(hornbook.teacher_view(records=records))

    assert size(180) - size(100) == pytest.approx(size(100) - size(20), rel=0.01)
