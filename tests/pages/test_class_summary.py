import gc
import weakref

from hornbook._pages import pages
from hornbook._pages.class_summary import PageSummary
from hornbook._pages.teacher import summary_values
from tests.html_pages import parse, texts
from tests.pages.test_teacher import answer, review


def run(step, reply="", **fields):
    return {"steps": [step], "output": {"text": reply}, **fields}


def values_of(summary, **given):
    plain = {"teaching": None, "title": None, "suggestions": [], "known_misconceptions": []}
    return summary_values(summary, **plain | given)


def page_of(summary, **given):
    return pages.render("teacher/page.html", **values_of(summary, **given))


def test_pieces_in_any_interleaving_give_the_page_of_the_whole_records():
    def turn(number):
        signals = {"source": "typed", "keys": number, "deleted": 1, "think_ms": 900 * number}
        heard = [{"id": f"idea-{number % 3}", "description": f"Wording {number}"}]
        return {"turn_index": number, "signals": signals, "misconceptions": heard, "act": "ask"}

    turns, events = [turn(n) for n in range(12)], [answer(n > 8) for n in range(12)]
    whole, in_pieces = PageSummary(), PageSummary()
    for user in ("ada", "bo"):
        whole.add("record", {"user": user, "turns": turns, "events": events})
    for one, event in zip(turns, events, strict=True):
        page_of(in_pieces)
        for user in ("ada", "bo"):
            in_pieces.add("record", {"user": user, "events": [event]})
            in_pieces.add("record", {"user": user, "turns": [one]})

    assert page_of(in_pieces) == page_of(whole).replace("from 2 records", "from 48 records")
    assert texts(parse(page_of(whole)), "#misconceptions h3") == [f"Wording {n}" for n in range(3)]


def test_a_summary_keeps_no_turn_and_no_run_that_it_was_given():
    class Document(dict):
        pass

    turn, trace = Document(message="hello"), Document(run(review("passed", "fail", "pass")))
    given, summary = [weakref.ref(turn), weakref.ref(trace)], PageSummary()
    summary.add("record", {"user": "ada", "turns": [turn]})
    summary.add("run", trace)
    del turn, trace
    gc.collect()

    assert [each() for each in given] == [None, None]


def test_a_limit_on_cards_keeps_the_newest_every_concern_and_the_whole_counts():
    summary = PageSummary(most_cards=2, newest_first=True)
    for number in range(4):
        summary.add("run", run(review("attention", "safety"), label=f"concern {number}"))
        summary.add("run", run(review("passed", "fail", "pass"), label=f"rewrite {number}"))

    page = parse(page_of(summary, rename=str.title))

    concerns = [f"Concern {number}" for number in (3, 2, 1, 0)]
    assert texts(page, "#vetting h3") == [*concerns, "Rewrite 3", "Rewrite 2"]
    assert "8 reviews of 8 replies" in texts(page, "#vetting .aside")
    assert texts(page, "#vetting .aside")[-1].startswith("2 other replies did not pass at once.")


def test_a_page_in_pieces_is_the_same_page(monkeypatch):
    summary = PageSummary()
    summary.add("run", run(review("unverified", "fail"), reply="<b>\r", label="a\r\nb\ud800"))
    monkeypatch.setattr(pages, "_PIECE_LENGTH", 1)

    pieces = list(pages.render_in_pieces("teacher/page.html", **values_of(summary)))

    assert len(pieces) > 1
    assert "".join(pieces) == page_of(summary)
