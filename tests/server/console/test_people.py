import csv
import io

import openpyxl
import pytest

from hornbook.server.console.class_lists import entries, guess_layout
from hornbook.server.console.forms import Upload
from hornbook.server.console.spreadsheets import table_of_file, table_of_text
from hornbook_kernel.errors import HornbookError
from tests.server.console.teachers import FRACTIONS, Learner

CLASS = [("Zoë O’Neil", "7A"), ("José Muñoz", "7B"), ("Ann Lee", None)]
CLEAN = "Name,Section\nZoë O’Neil,7A\nJosé Muñoz,7B\nAnn Lee,\n"


def workbook(*rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


def read(content, encoding="cp1252", ask="name"):
    table = table_of_file(Upload("class", content), encoding)
    return [row[:2] for row in entries(table, guess_layout(table, ask))]


SAVED = {
    "clean": CLEAN.encode(),
    "excel-utf-8": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "excel-windows": CLEAN.replace(",", ";").encode("cp1252"),
    "excel-unicode-text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old-mac-line-ends": CLEAN.replace("\n", "\r").encode(),
    "declared-separator": ("sep=;\n" + CLEAN.replace(",", ";")).encode(),
    "fenced": f"```\n{CLEAN}```".encode(),
    "no-headings": CLEAN.partition("\n")[2].encode(),
    "title-and-gaps": ("Students,\nSpring term,\n,\n" + CLEAN.replace("\n", ",,\n\n")).encode(),
    "decomposed": CLEAN.replace("ë", "e\u0308").replace("Ann Lee", " Ann\xa0Lee ").encode(),
    "numbered": "1,Zoë O’Neil,7A\n2,José Muñoz,7B\n3,Ann Lee".encode(),
    "two-name-columns": (
        'ID,Class,Last name,"First Name"\n1,7A,O’Neil,Zoë\n2,7B,Muñoz,José\n3,,Lee,Ann'
    ).encode(),
    "xlsx": workbook(["Year 7"], [], [None, "Student", "Class"], *([None, *row] for row in CLASS)),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_list_is_read_the_same_however_it_was_saved(content):
    assert read(content) == CLASS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ada\nAlan", [("Ada", None), ("Alan", None)]),
        ("Lovelace, Ada\nTuring, Alan", [("Lovelace Ada", None), ("Turing Alan", None)]),
        ("Lovelace, Ada\t7A\nTuring, Alan", [("Lovelace, Ada", "7A"), ("Turing, Alan", None)]),
        ('"Lovelace, Ada", "Red; late"', [("Lovelace, Ada", "Red; late")]),
        ("Ada, Red\nAlan, Red", [("Ada", "Red"), ("Alan", "Red")]),
        ("Nom;Prénom;Classe\nCurie;Marie;5e", [("Marie Curie", "5e")]),
        ("Name\nLovelace, Ada\nTuring, Alan", [("Lovelace Ada", None), ("Turing Alan", None)]),
    ],
)
def test_a_comma_inside_a_name_does_not_make_a_section(text, expected):
    table = table_of_text(text)
    assert [row[:2] for row in entries(table, guess_layout(table))] == expected


def test_the_column_taken_is_the_one_that_learners_will_type():
    content = workbook(["Name", "Student ID", "Period"], ["Ada King", 40017.0, 3])
    assert read(content, ask="student_id") == [("40017", "3")]


def test_a_legacy_alphabet_is_read_when_it_is_named():
    assert read("Иван Петров;7А".encode("cp1251"), "cp1251") == [("Иван Петров", "7А")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "Save it as an Excel workbook"),
        (SAVED["xlsx"][:900], "not a workbook"),
        (b"a\n" * 2001, "over 2,000 rows"),
        (b'"' + b"a" * 200_000, "quotation mark"),
        (b'Ada King\n"Alan Turing\nGrace Hopper\n', "quotation mark"),
    ],
    ids=["empty", "xls", "cut-short", "too-long", "endless-cell", "open-quote"],
)
def test_what_is_no_list_is_refused_with_the_cause(content, cause):
    with pytest.raises(HornbookError, match=cause):
        read(content)


def test_an_upload_is_shown_before_it_is_saved_and_can_be_read_otherwise(on_either):
    course = on_either.add()
    file = ("class.xlsx", workbook(["King", "Ada", "7A"], ['O"Neil, Jr', "Zoë", "7B"]))
    preview = course.follow("People").submit("read_list", files=[file])
    assert "0 learners" in course.follow("People").text
    preview = preview.submit("read_again", name="2", rest_of_name="1", section="3")
    assert preview.rows() == [["Ada King", "7A"], ['Zoë O"Neil, Jr', "7B"]]
    people = preview.submit("add_list")
    assert people.told == "Added 2 learners."
    assert [[row[0], row[2]] for row in people.rows()] == preview.rows()
    again = people.submit("read_list", list="ada king, 7B").submit("add_list")
    assert again.told == "Added 0 learners. 1 changed section."
    assert [row[:2] for row in again.rows()] == [row[:2] for row in people.rows()]


def test_two_learners_of_one_name_are_not_made_one(teacher):
    preview = teacher.add().follow("People").submit("read_list", list="Sam Lee, 7A\nsam lee, 7B")
    assert "“Sam Lee” is on the list 2 times" in preview.told
    assert not preview.html.select("[value=add_list]")


def test_codes_are_printed_and_downloaded_safely(teacher):
    course = teacher.add()
    codes = teacher.enrol(course, "Name\tClass\n=1+1\t@7A\nZoë King\t7B")
    people = course.follow("People")
    content = people.follow("Download names").response.content
    assert content.startswith(b"\xef\xbb\xbf")
    rows = [row[:3] for row in csv.reader(io.StringIO(content.decode("utf-8-sig")))]
    assert rows[1:] == [["'=1+1", "'@7A", codes["=1+1"]], ["Zoë King", "7B", codes["Zoë King"]]]
    assert people.follow("Print the codes").texts(".slips .code") == list(codes.values())
    assert people.follow("Print its codes").texts(".slips b") == ["=1+1"]


def test_a_new_code_ends_the_old_one_and_signs_its_browser_out(on_either):
    course = on_either.add()
    course.follow("Settings").submit("save", way="code")
    old = on_either.enrol(course, "Ada King")["Ada King"]
    browser = Learner(on_either.client, old)
    [new] = course.follow("People").follow("Ada King").submit("code").texts(".code")
    assert browser.post(f"{FRACTIONS}/home").json()["needs"] == "join"
    assert [Learner(on_either.client, code).joined.status_code for code in (old, new)] == [404, 200]


def test_taking_a_learner_off_the_list_drops_the_name_and_keeps_the_work(teacher):
    course = teacher.add()
    Learner(teacher.client, teacher.enrol(course, "Ada King\nNever Came")["Ada King"]).say("Hello")
    for name in ("Ada King", "Never Came"):
        course.follow("People").follow(name).submit("unlist")
    [[name, *_]] = course.follow("People").rows()
    assert name.startswith("Learner ")
    assert "Hello" in course.follow("People").follow("Learner ").text


def test_learners_and_sections_are_renamed_and_moved(teacher):
    course = teacher.add()
    teacher.enrol(course, "Ada King, 7A")
    people = course.follow("People").submit("add_section", new_section="7B")
    assert "already a section" in people.submit("add_section", new_section="7b").told
    id = people.fields("rename_section", 1)["section"]
    people.submit("rename_section", {f"name-{id}": "Blue"}, nth=1)
    people.follow("Ada King").submit("save", name="Ada Lovelace", section=id)
    assert course.follow("People").rows()[0][::2] == ["Ada Lovelace", "Blue"]
    assert people.submit("remove_section", nth=1).rows()[0][::2] == ["Ada Lovelace", ""]


OLIVERS = [("Smith, Oliver", "7A", "40011"), ("Smith, Oliver", "7B", "40012")]
IN_ORDER = [("Oliver Smith", *row[1:]) for row in OLIVERS]
FROM_SCHOOL_SYSTEMS = {
    "one-name-column": (
        'Adno,"Surname, First",Reg Group\n40011,"Smith, Oliver",7A\n40012,"Smith, Oliver",7B',
        OLIVERS,
    ),
    "legal-names": (
        "Legal Surname,Legal Forename,Year Group,Registration Group,UPN\n"
        "Smith,Oliver,7,7A,40011\nSmith,Oliver,7,7B,40012",
        IN_ORDER,
    ),
    "id-first-with-no-headings": ('40011,"Smith, Oliver",7A\n40012,"Smith, Oliver",7B', OLIVERS),
    "id-first-and-two-names": (
        "S1,Ada,King,7A\nS2,Alan,Turing,7A",
        [("Ada King", "7A", "S1"), ("Alan Turing", "7A", "S2")],
    ),
    "gradebook": (
        "Student,ID,SIS User ID,Section,Quiz 1 (88)\n,,,,Manual Posting\n"
        '    Points Possible,,,,10.00\n"Smith, Oliver",5,40011,7A,9\n'
        '"Smith, Oliver",8,40012,7B,\n"Student, Test",9,,7A,',
        OLIVERS,
    ),
    "rows-are-numbered": (
        "ID,Name\n1,Ada King\n2,Alan Turing",
        [("Ada King", None, None), ("Alan Turing", None, None)],
    ),
    "title-above-ids": ('Year 7\n40011,"Smith, Oliver",7A\n40012,"Smith, Oliver",7B', OLIVERS),
    "ids-as-numbers": ("40 011\tSmith, Oliver\t7A\n40012.0\tSmith, Oliver\t7B", OLIVERS),
    "an-id-is-missing": (
        "40011\tSmith, Oliver\t7A\n40012\tSmith, Oliver\t7B\nn/a\tKing, Ada\t7A",
        [*OLIVERS, ("King, Ada", "7A", None)],
    ),
    "ids-alone": ("40011,7A\n40012,7B", [("40011", "7A", None), ("40012", "7B", None)]),
}


@pytest.mark.parametrize(("text", "rows"), FROM_SCHOOL_SYSTEMS.values(), ids=FROM_SCHOOL_SYSTEMS)
def test_a_school_systems_list_is_read(text, rows):
    table = table_of_text(text)
    assert entries(table, guess_layout(table)) == rows


def test_a_student_id_tells_two_of_one_name_apart_in_two_lists(on_either):
    course, heading = on_either.add(), "Student ID\tName\tClass\n"
    first = on_either.enrol(course, f"{heading}40011\tSmith, Oliver\t7A")
    both = on_either.enrol(course, f"{heading}40012\tSmith, Oliver\t7B")
    assert list(both) == ["Smith, Oliver (40011)", "Smith, Oliver (40012)"]
    assert both["Smith, Oliver (40011)"] == first["Smith, Oliver"] != both["Smith, Oliver (40012)"]
    assert on_either.enrol(course, f"{heading}040012\tOliver Smith\t7B") == both
    second = course.follow("People").follow("40012")
    assert "Another learner has" in second.submit("save", student_id="40011").told


def test_the_preview_says_who_is_taken_to_be_here_already(teacher):
    course = teacher.add()
    teacher.enrol(course, "Sam Lee, 7A")
    preview = course.follow("People").submit("read_list", list="Sam Lee, 7B\nAda King, 7B")
    assert [row[-1] for row in preview.rows()] == ["Yes, in 7A", "New"]


def test_a_typed_name_is_found_in_any_order_and_accented_names_sort_in_place(teacher):
    course = teacher.add()
    course.follow("Settings").submit("save", way="roster")
    codes = teacher.enrol(course, "Zhu, Li\t7A\nReyes, Mía\t7A\nÁvila, Ana\t7A")
    assert list(codes) == ["Ávila, Ana", "Reyes, Mía", "Zhu, Li"]
    joined = Learner(teacher.client).post(f"{FRACTIONS}/join", entry="mia reyes")
    assert joined.json()["code"] == codes["Reyes, Mía"]
