import asyncio
import json
import shutil
from contextlib import ExitStack, closing

import pytest
from sqlalchemy import func, select

import hornbook
from hornbook._io.packages import open_package
from hornbook._store import Store
from hornbook._store import library as stored
from hornbook._store.library_tables import package_files
from hornbook.server.packages.live import Library
from hornbook.server.settings import Settings
from hornbook_kernel.errors import HornbookError
from tests.server.console.stores import one_postgres, store  # noqa: F401
from tests.server.console.teachers import EXAMPLES
from tests.services.components import manifests

FRACTIONS = EXAMPLES / "fractions-practice.json"


@pytest.fixture
def start(store):  # noqa: F811
    """Start a replica. Its warnings are in `warnings`."""
    with ExitStack() as running:

        def start(*paths, **settings):
            kept, warnings = running.enter_context(closing(Store.open(**store))), []
            library = Library(paths, Settings(**store | settings), kept, warnings.append)
            library.warnings, library.store = warnings, kept
            return library

        yield start


def add(library, path=FRACTIONS):
    return asyncio.run(library.add(open_package(path), path.name))


def setting(**fields):
    return lambda draft: draft.document["course"].update(fields)


def change(library, id, edit):
    return asyncio.run(library.change(id, edit, "A note."))


def test_another_replica_serves_a_change_and_keeps_what_did_not_change(start, monkeypatch):
    one, other = start(FRACTIONS), start(FRACTIONS)
    monkeypatch.setattr("hornbook.server.packages.live._FRESH_SECONDS", -1)
    before = asyncio.run(other.now())
    assert asyncio.run(other.now()) is before
    add(one)
    after = asyncio.run(other.now())
    assert list(after.agents) == ["coach", "coach-2"]
    assert after.packages[0] is before.packages[0]
    assert after.packages[1].document["course"]["code"] == "same-size-pieces-2"


def test_a_change_that_another_replica_overtakes_is_made_again_on_top_of_it(start):
    one, other = start(), start()
    id, tries = add(one).id, []

    def slow_edit(draft):
        tries.append(draft)
        if len(tries) == 1:
            change(other, id, setting(description="From the other."))
        setting(title="From the first.")(draft)

    served = change(one, id, slow_edit)
    course = served.document["course"]
    assert (len(tries), served.version) == (2, 3)
    assert (course["title"], course["description"]) == ("From the first.", "From the other.")


def test_a_change_that_cannot_be_served_is_not_saved(start):
    library = start()
    id = add(library).id
    with pytest.raises(HornbookError, match="identify"):
        change(library, id, setting(identify="telepathy"))
    assert start().snapshot.package(id).version == 1


def test_edits_to_a_file_last_until_the_file_itself_changes(start, tmp_path):
    file = tmp_path / "course.json"
    shutil.copy(FRACTIONS, file)
    change(start(file), "file-course", setting(title="Edited", identify="code"))
    assert file.read_bytes() == FRACTIONS.read_bytes()
    assert start(file).snapshot.packages[0].title == "Edited"
    assert start().snapshot.packages == ()

    file.write_text(FRACTIONS.read_text("utf-8").replace("Same-size", "Equal"), "utf-8")
    library = start(file)
    served = library.snapshot.packages[0]
    assert (served.title, served.version) == ("Equal pieces", 3)
    assert served.document["course"]["identify"] == "code"
    assert served.document["course"]["code"] == "same-size-pieces"
    assert "replaces the edits" in library.warnings[-1]
    change(library, "file-course", setting(title="Again"))
    history = library.store.run_now(stored.history, "file-course")
    assert [entry.number for entry in history] == [4, 3, 2, 1]


def test_a_way_in_that_the_file_itself_changes_is_not_undone_by_older_edits(start, tmp_path):
    file, document = tmp_path / "course.json", json.loads(FRACTIONS.read_bytes())
    file.write_text(json.dumps(document))
    change(start(file), "file-course", setting(identify="ask", shared_devices=True))
    document["course"]["identify"] = "code"
    file.write_text(json.dumps(document))
    course = start(file).snapshot.packages[0].document["course"]
    assert (course["identify"], course["shared_devices"]) == ("code", True)


def test_courses_whose_agents_share_a_ref_are_served_together(start):
    library = start(EXAMPLES / "argument-writing.json", FRACTIONS)
    assert library.snapshot.agents["coach-2"].name == "Fractions coach"
    assert "served as `coach-2`" in library.warnings[0]
    served = change(library, "file-fractions-practice", setting(title="Edited"))
    assert [agent.slug for agent in served.agents] == ["coach-2"]


def test_an_added_package_gives_way_to_a_file_with_its_address(start):
    add(start())
    library = start(FRACTIONS)
    assert [served.is_from_file for served in library.snapshot.packages] == [True]
    assert "is not served" in library.warnings[-1]
    assert len(start().snapshot.packages) == 1


def test_a_fault_in_reading_one_stored_package_spares_the_rest(start):
    library = start()
    broken, sound = add(library).id, add(library, EXAMPLES / "density-lab.json").id

    def check(snapshot):
        if snapshot.packages[0].id == broken:
            raise KeyError("a field that a later release expects")

    later = Library([], Settings(), library.store, library.warnings.append, check)
    assert [served.id for served in later.snapshot.packages] == [sound]
    assert "cannot read it (KeyError)" in library.warnings[-1]
    assert change(later, sound, setting(title="Edited")).version == 2
    assert len(start().snapshot.packages) == 2


def test_a_named_files_own_fault_stops_the_start_even_if_it_has_edits(start, tmp_path):
    file = tmp_path / "course.json"
    shutil.copy(FRACTIONS, file)
    change(start(file), "file-course", setting(title="Edited"))
    file.write_text(FRACTIONS.read_text("utf-8").replace('"vetting"', '"retired"'), "utf-8")
    with pytest.raises(HornbookError, match="retired"):
        start(file)


def test_old_versions_go_with_the_files_that_only_they_held(start, monkeypatch):
    monkeypatch.setattr(stored, "VERSIONS_KEPT", 2)
    library = start()
    id = add(library, EXAMPLES / "research-desk.json").id

    def drop_one(draft):
        draft.document["files"].pop()
        draft.document["knowledge_bases"][0]["file_refs"].pop()

    def count():
        return library.store.run_now(
            lambda db: db.scalar(select(func.count(package_files.c.sha256)))
        )

    change(library, id, drop_one)
    assert count() == 4
    served = change(library, id, setting(title="Third"))
    assert count() == 3
    path = served.document["files"][0]["path"]
    assert served.package.read(path) == (EXAMPLES / path).read_bytes()
    with pytest.raises(HornbookError, match="no version 1"):
        asyncio.run(library.earlier(served, 1))


def test_an_added_package_cannot_start_a_program_that_a_file_may(start, tmp_path):
    started = tmp_path / "started"
    manifest = manifests.program("-c", f"open({str(started)!r}, 'w')")
    file = tmp_path / "runner.json"
    file.write_text(json.dumps(manifests.agent(manifest)))
    library = start(file, allow_components=[manifest["id"]])
    add(library, file)

    def run(slug):
        agent = library.snapshot.agents[slug]
        with pytest.raises(HornbookError) as failure:
            hornbook.run_agent(
                agent.package.document, "Hi", services=library.snapshot.services(agent)
            )
        return failure.value.code

    assert run("runner-2") == "component_refused"
    assert not started.exists()
    run("runner")
    assert started.exists()


def test_with_no_token_a_key_is_encrypted_by_a_private_file_or_refused(start, store):  # noqa: F811
    saving = start().set_endpoint("https://models.example/v1", "sk-key", {"reply": "a"})
    if "data_dir" not in store:
        with pytest.raises(HornbookError, match="Start the server with --token-env"):
            asyncio.run(saving)
        return
    asyncio.run(saving)
    assert start().snapshot.endpoint.api_key == "sk-key"
    assert (store["data_dir"] / "hornbook.secret").stat().st_mode & 0o077 == 0


def test_a_key_does_not_follow_an_address_that_was_edited_in_the_database(start):
    library = start(token="a-token")
    asyncio.run(library.set_endpoint("https://models.example/v1", "sk-key", {"reply": "a"}))
    saved = library.store.run_now(stored.read_state_if_changed, None).endpoint
    library.store.run_now(stored.save_endpoint, saved | {"base_url": "https://other.example/v1"})
    assert start(token="a-token").snapshot.endpoint.api_key == ""
