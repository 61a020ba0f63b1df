"""The five ways of knowing a learner, and sections."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from hornbook import HornbookError
from hornbook._store import learners, sections, work
from hornbook_kernel.classroom.course.class_list import ListRow
from tests.server.learner.course import FUTURE, KEYED
from tests.server.stored import records_and_runs
from tests.server.test_store import everything

LOAD = {"action": "load"}


def test_a_browser_is_a_learner_whose_code_brings_their_work_to_another(school):
    server = school()
    first, second = server.learner(), server.learner()
    code = first("home")["learner"]["code"]
    first("essay/draft", panel="w", draft="Mine.")
    first("talk/messages", message="Hello")

    joined = second("join", code=code.lower().replace("-", " "))

    assert re.fullmatch("[2-9A-Z]{4}-[2-9A-Z]{4}", code)
    assert (joined["code"], joined["mark"]) == (code, first("talk/learner")["mark"])
    assert second("essay/draft", **LOAD)["drafts"]["w"]["draft"] == "Mine."
    assert [turn["message"] for turn in second("talk/history")["turns"]] == ["Hello"]
    assert second("join", fresh=True)["code"] != code
    assert second("essay/draft", **LOAD)["drafts"] == {}
    assert second.refused("join", code="") == (404, "code_not_found")
    assert second.refused("join", entry="Ada") == (400, "join_not_asked")


def test_a_tab_left_open_does_not_save_into_the_next_learners_work(school):
    browser = school().learner()
    mark = browser("essay/learner")["mark"]
    browser("essay/draft", panel="w", draft="Mine.", mark=mark)

    browser("join", fresh=True)

    assert browser.refused("essay/draft", panel="w", draft="Mine!", mark=mark)[1] == "join_required"
    assert browser("essay/draft", **LOAD)["drafts"] == {}


def test_two_tabs_on_two_replicas_make_one_learner(school, store):
    replicas = [school(**store) for _ in range(2)]
    tabs = [replicas[n % 2].browser() for n in range(6)]
    for tab in tabs:
        tab.visitor = tabs[0].visitor

    with ThreadPoolExecutor(len(tabs)) as threads:
        codes = set(threads.map(lambda tab: tab("home")["learner"]["code"], tabs))

    assert len(codes) == len(replicas[0].stored(learners.list_in_course, "maths")) == 1


def test_a_class_list_admits_only_its_codes_until_the_teacher_ends_one(school, store):
    server = school({"identify": "code"}, **store)
    server.stored(learners.add_to_list, "maths", [ListRow("Ada", "Blue"), ListRow("Bo", None)])
    (ada,), browser = server.stored(learners.find_by_name, "maths", "ada"), server.browser()

    assert (browser("home")["needs"], "units" in browser("home")) == ("join", False)
    assert browser.refused("essay/panels") == (403, "join_required")
    assert browser.refused("join", fresh=True) == (400, "join_not_asked")
    assert browser("join", code=ada.code)["name"] == "Ada"
    assert browser("home")["learner"]["section"] == "Blue"

    renewed = server.stored(learners.new_code, "maths", ada.id)
    assert browser("essay/learner")["joined"] is False
    assert browser.refused("join", code=ada.code) == (404, "code_not_found")
    assert browser("join", code=renewed.code)["joined"]

    for each in server.stored(learners.list_in_course, "maths"):
        server.stored(learners.remove_from_list, "maths", each.id)
    assert browser.refused("essay/panels") == (403, "join_required")
    assert [(e.id, e.name) for e in server.stored(learners.list_in_course, "maths")] == [
        (ada.id, None)
    ]


def test_a_typed_name_is_confirmed_and_then_needs_its_code_elsewhere(school, store):
    server = school({"identify": "ask"}, **store)
    own, other = server.browser(), server.browser()

    asked = own.post("join", entry=" Zoe\u0308\x00  Li\ud800").json()["error"]
    code = own("join", entry="Zoë Li", confirm_new=True)["code"]

    assert (asked["code"], asked["details"]) == ("entry_new", {"entry": "Zoë Li"})
    assert other.refused("join", entry="ZOË LI", confirm_new=True) == (409, "code_required")
    assert own("join", entry="zoë li")["code"] == other("join", code=code)["code"] == code
    assert (own("leave")["joined"], own("home")["needs"]) == (False, "join")


def test_a_roster_admits_only_listed_names(school, tmp_path):
    server = school({"identify": "ask", "identify_match": "roster"}, data_dir=tmp_path)
    server.stored(learners.add_to_list, "maths", [ListRow("Ada", None)])
    browser = server.browser()

    assert browser.refused("join", entry="Bo", confirm_new=True) == (404, "entry_not_listed")
    assert browser("join", entry="ada")["name"] == "Ada"


def test_with_no_store_a_course_that_asks_knows_learners_by_browser(school):
    with pytest.warns(UserWarning, match="sign in, which needs --data-dir"):
        server = school({"identify": "code"})

    assert server.browser()("home")["course"]["identify"] == "browser"


def test_a_class_code_gives_each_learner_a_code_of_their_own(school):
    server = school(class_code="Blue-Whale 7")
    first, second = server.browser(), server.browser()

    assert first("home")["needs"] == "join"
    assert first.refused("join", code="bluewhale") == (404, "code_not_found")
    codes = [browser("join", code="blue whale7")["code"] for browser in (first, second)]
    assert codes[0] != codes[1]
    assert second("join", code=codes[0])["code"] == codes[0]


def test_a_proxys_header_names_the_learner_and_is_not_kept(school, store):
    server = school(learner_header="X-User", **store)
    idp = {"Authorization": "Bearer the-proxys-own"}
    ada, again, bo = (
        server.browser(headers={"X-User": f"{name}@school.test"} | idp)
        for name in ("ada", "ada", "bo")
    )
    bo.visitor = ada.visitor

    for _ in range(31):
        ada("essay/draft", panel="w", draft="Mine.")

    assert again("essay/draft", **LOAD)["drafts"]["w"]["draft"] == "Mine."
    assert bo("essay/draft", **LOAD)["drafts"] == {}
    assert ada("home")["learner"]["code"] is None
    code = server.stored(learners.list_in_course, "maths")[0].code
    assert bo.refused("join", code=code) == (400, "join_not_asked")
    assert server.browser().refused("home") == (401, "sign_in_required")
    twice = [("X-User", "ada@school.test"), ("X-User", "bo@school.test")]
    assert server.post("/course/maths/home", json={"visitor": "v" * 16}, headers=twice).is_error
    assert "school.test" not in server.stored(everything)


@pytest.mark.parametrize("settings", [{"learner_header": "X User"}, {"class_code": "数学-a"}])
def test_a_header_or_class_code_that_cannot_work_stops_the_start(school, settings):
    with pytest.raises(HornbookError, match=r"valid header name|class code"):
        school(**settings)


def test_a_section_is_taken_once_and_brings_its_teaching_and_openings(school):
    server = school({"sections_from": "link"})
    server.stored(sections.add, "maths", "Group A")
    server.stored(sections.add, "maths", "Group B", "sec_b")
    for key, opening in (("hidden", {}), ("essay", {"release": "hidden", "opens_at": FUTURE})):
        server.stored(sections.set_opening, "maths", "sec_b", key, opening)
    asked, linked = server.browser(), server.learner(query={"section": "group-b"})

    assert [each["key"] for each in asked("home")["sections"]] == ["group-a", "group-b"]
    assert asked("talk/learner")["needs"] == "section"
    assert asked.refused("section", section="c") == (400, "invalid_section")
    assert asked("section", section="group-a")["section"] == "Group A"
    assert asked.refused("section", section="group-b") == (400, "section_not_asked")
    linked.query = {"section": "group-a"}
    assert linked("home")["learner"]["section"] == "Group B"

    assert (linked.cards("state")["hidden"], "hidden" in asked.cards("state")) == ("open", False)
    assert linked.refused("essay/open") == (403, "activity_not_open")
    assert asked("essay/open") == {"object": "course.open"}
    for browser in (asked, linked):
        browser("practice/messages", message="Help", workspace={"panel": "q", "item": "sum"})
    writers = [str(request.messages) for request in server.asked if request.purpose == "write"]
    assert ["note for B" in sent for sent in writers] == [False, True]


def test_the_teacher_tries_everything_and_is_not_counted(school, tmp_path):
    server = school({"identify": "code"}, data_dir=tmp_path)
    teacher = server.learner(headers=KEYED, query={"try": "1"})
    pretender = server.browser(query={"try": "1"})
    pretender.visitor = teacher.visitor

    tries = [teacher("alone/questions", panel="q", item="sum", response="1") for _ in range(2)]
    teacher("hidden/messages", message="Hello")

    assert [each["attempt"] for each in tries] == [1, 2]
    assert set(teacher.cards("state").values()) == {"open"}
    assert pretender("home")["needs"] == "join"
    code = teacher("home")["learner"]["code"]
    assert pretender.refused("join", code=code) == (404, "code_not_found")
    assert server.stored(learners.list_in_course, "maths") == []
    assert server.stored(work.progress, "maths") == {}
    assert server.stored(records_and_runs, "maths/") == ([], [])


def test_a_full_course_takes_nobody_new(school, monkeypatch):
    monkeypatch.setattr(learners, "MOST_LEARNERS", 1)
    server = school()
    first = server.learner()

    assert server.browser().refused("home") == (409, "course_full")
    assert first("home")["needs"] is None
