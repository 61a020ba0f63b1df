"""Stored packages that cannot be served: one whose address is taken, or an older release's."""

import io
import json
import shutil
import zipfile

import pytest

from hornbook._store.library_tables import package_versions
from tests.server.console.teachers import EXAMPLES, FRACTIONS, Learner, Teacher, fractions

NO_LONGER_ALLOWED = {
    "agent": (lambda d: d["agents"][0].update(slug="a b"), "slug"),
    "graph": (lambda d: d["agents"][0]["graph"]["nodes"][1].update(type="retired"), "retired"),
    "page": (lambda d: d["course"]["activities"][0].update(agent_ref="gone"), "gone"),
}


def as_an_older_release(teacher, course, edit):
    """Change the newest stored version behind the library's back."""

    def rewrite(db):
        own = package_versions.select().filter_by(package=course.path.rpartition("/")[2])
        row = db.execute(own.order_by(package_versions.c.number.desc())).first()
        edit(row.content["document"])
        that = package_versions.update().filter_by(package=row.package, number=row.number)
        db.execute(that.values(content=row.content))

    teacher.client.app.state.store.run_now(rewrite)


def restarted(start, *paths):
    with pytest.warns(UserWarning, match="is not served"):
        return Teacher(start(*paths))


@pytest.mark.parametrize(("edit", "cause"), NO_LONGER_ALLOWED.values(), ids=NO_LONGER_ALLOWED)
def test_a_package_that_no_longer_loads_waits_with_its_class_until_it_is_mended(
    teacher, start, edit, cause
):
    course = teacher.add()
    Learner(teacher.client, teacher.enrol(course, "Ada King")["Ada King"]).say("Hello")
    teacher.add("density-lab.json")
    as_an_older_release(teacher, course, edit)

    teacher = restarted(start)
    assert teacher.client.get("/course/float-or-sink").status_code == 200
    assert teacher.client.get(FRACTIONS).status_code == 404
    page = teacher.at("/console").follow("Same-size pieces")
    assert cause in page.texts(".said")[0]
    assert teacher.add().texts(".address") == [f"http://localhost{FRACTIONS}-2"]

    download = page.follow("Download version 1").response.content
    assert cause in page.submit("mend", files=[("same.zip", download)]).told
    mended = page.submit("mend", files=[("mended.json", json.dumps(fractions()).encode())])
    assert mended.texts(".address") == [f"http://localhost{FRACTIONS}"]
    assert "Hello" in mended.follow("People").follow("Ada King").text
    assert "coach" in teacher.client.app.state.library.snapshot.agents

    versions = mended.follow("Versions")
    assert versions.follow("Download version 1").response.content == download
    assert cause in versions.submit("restore").told


def test_the_download_of_one_that_no_longer_loads_has_its_files(teacher, start):
    as_an_older_release(teacher, teacher.add("tree-reading.json"), lambda d: d.update(agents=7))
    page = restarted(start).at("/console").follow("Where does a tree")
    held = zipfile.ZipFile(io.BytesIO(page.follow("Download").response.content))
    path = "files/where-a-tree-comes-from.pdf"
    assert held.read(path) == (EXAMPLES / path).read_bytes()


def test_a_file_whose_edits_no_longer_load_is_not_opened_to_everyone_instead(start, tmp_path):
    file = shutil.copy(EXAMPLES / "fractions-practice.json", tmp_path)
    teacher = Teacher(start(file))
    course = teacher.at("/console").follow("Same-size pieces")
    course.follow("Settings").submit("save", way="code")
    as_an_older_release(teacher, course, NO_LONGER_ALLOWED["graph"][0])

    teacher = restarted(start, file)
    assert teacher.client.get(FRACTIONS).status_code == 404
    page = teacher.at("/console").follow("Same-size pieces")
    upload = {"file": ("a.json", json.dumps(fractions()))}
    assert teacher.client.post(page.path, data={"action": "mend"}, files=upload).status_code == 400
    assert "Not served" not in page.submit("remove").text
    assert teacher.client.get(FRACTIONS).status_code == 200


def test_a_package_that_gave_way_to_a_file_is_shown_and_can_be_removed(teacher, start):
    teacher.add()
    teacher = restarted(start, EXAMPLES / "fractions-practice.json")
    home = teacher.at("/console")
    assert "Not served" in home.text
    page = teacher.at(home.html.select_one("[href*=not-served]")["href"])
    assert "slug `coach`" in page.text
    assert "Not served" not in page.submit("remove").text
