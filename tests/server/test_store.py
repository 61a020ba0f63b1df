"""What a server keeps, on SQLite and on PostgreSQL."""

import asyncio
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select, text

import hornbook
from hornbook._cli import main
from hornbook._http.metrics import Metrics
from hornbook._io.clock import now
from hornbook._store import Store, evidence, learners, retention, scanning, tables
from hornbook.server.turns import windows
from hornbook.server.turns.runner import TurnRunner
from tests.graphs import CONTEXT, TUTOR, blurts_then_hints
from tests.server.stored import records_and_runs


def flags(store):
    return [
        word for key, value in store.items() for word in (f"--{key.replace('_', '-')}", str(value))
    ]


def within(store, function, *args):
    with closing(Store.open(**store)) as opened:
        return opened.run_now(function, *args)


def everything(db):
    return repr([db.execute(select(table)).all() for table in tables.METADATA.sorted_tables])


def bytes_on_disk(store):
    def table_files(db):
        db.execute(text("CHECKPOINT"))
        read = text("SELECT pg_read_binary_file(pg_relation_filepath(CAST(:name AS regclass)))")
        return [db.scalar(read, {"name": name}) for name in tables.METADATA.tables]

    if "data_dir" in store:
        return b"".join(file.read_bytes() for file in store["data_dir"].iterdir())
    return b"".join(within(store, table_files))


def test_the_migrations_make_the_tables_that_the_code_uses(store):
    assert (
        within(store, lambda db: compare_metadata(MigrationContext.configure(db), tables.METADATA))
        == []
    )


def test_a_store_of_the_first_version_is_brought_up_with_its_evidence(store, monkeypatch):
    upgrade, row = command.upgrade, "('run', 'a', {}, '{{}}', 'ada', 1)".format
    columns = "kind, activity, conversation, content, learner, at"
    rows = text(f"INSERT INTO evidence ({columns}) VALUES {row('NULL')}, {row(repr('agtc_1'))}")
    with monkeypatch.context() as patched:
        patched.setattr(command, "upgrade", lambda config, _: upgrade(config, "1"))
        within(store, lambda db: db.execute(rows))

    removed = within(store, retention.forget, "ada")

    assert (removed["gateway"], removed["evidence"]) == (1, 1)


def test_a_store_from_before_student_ids_keeps_its_learners(store, monkeypatch):
    upgrade = command.upgrade
    columns = "learner, course, code, name, name_key, listed, trying, created_at, at"
    row = "'lrn_1', 'maths', 'K7MP2XQ9', 'Reyes, Mia', 'reyes, mia', true, false, 1, 1"
    insert = text(f"INSERT INTO learners ({columns}) VALUES ({row})")
    with monkeypatch.context() as patched:
        patched.setattr(command, "upgrade", lambda config, _: upgrade(config, "3"))
        within(store, lambda db: db.execute(insert))

    [found] = within(store, learners.find_by_name, "maths", "Mia Reyes")

    assert (found.id, found.code, found.student_id) == ("lrn_1", "K7MP2XQ9", None)


def test_a_store_from_a_later_release_is_refused(store):
    within(store, lambda db: db.execute(text("UPDATE alembic_version SET version_num = '99'")))

    with pytest.raises(hornbook.HornbookError, match="newer Hornbook"):
        Store.open(**store)


def test_history_state_and_ask_carry_over_a_restart(serve, store):
    first = serve(**store).run("quiz", input="hi\x00").json()
    client, said = serve(**store), {"conversation_id": first["conversation_id"]}

    replies = [
        client.run("quiz", input=text, **said).json()["output"]["text"] for text in ("4", "more")
    ]

    assert (first["output"]["awaiting_input"], first["kept"]) == (True, True)
    assert replies == ["4, after 2 messages.", "Question 2?"]


def test_a_conversation_is_one_agents_and_one_users(serve, store):
    client = serve(**store)
    said = {
        "input": "a",
        "conversation_id": client.run("echo", input="a", user="ada").json()["conversation_id"],
    }

    others = [
        client.run("quiz", **said),
        client.run("echo", user="bo", **said),
        client.run("echo", input="a", conversation_id=5),
    ]

    assert {other.json()["error"]["code"] for other in others} == {"agent_conversation_not_found"}
    assert client.run("echo", **said).status_code == 200
    assert client.run("echo", input="a", user="Ada L").json()["error"]["code"] == "invalid_learner"


def test_turns_on_two_replicas_run_one_after_another_and_a_fifth_is_refused(serve, store):
    release = threading.Event()

    def chat(request):
        if len(request.messages) > 1:
            release.wait(20)
        return str(len(request.messages))

    replicas = [serve(chat=chat, **store) for _ in range(2)]
    said = {
        "input": "a",
        "conversation_id": replicas[0].run("tutor", input="a").json()["conversation_id"],
    }
    with ThreadPoolExecutor(5) as threads:
        turns = [threads.submit(replicas[n % 2].run, "tutor", **said) for n in range(5)]
        while not any(turn.done() for turn in turns):
            time.sleep(0.01)
        release.set()

    answers = [turn.result().json() for turn in turns]
    assert sorted(a["output"]["text"] for a in answers if "output" in a) == ["3", "5", "7", "9"]
    assert [a["error"]["code"] for a in answers if "error" in a] == ["conversation_busy"]


def test_a_full_server_and_a_key_in_use_are_refused_at_once(serve, store):
    asked, release, key = threading.Event(), threading.Event(), {"Idempotency-Key": "k"}

    def chat(request):
        asked.set()
        return str(release.wait(20))

    full, other = serve(chat=chat, max_runs=1, max_wait=0, **store), serve(**store)
    with ThreadPoolExecutor(1) as threads:
        threads.submit(full.run, "tutor", key, input="a")
        asked.wait(20)
        refused = [full.run("tutor", input="a", stream=True), other.run("tutor", key, input="a")]
        release.set()

    assert [(r.status_code, r.headers["retry-after"]) for r in refused] == [(429, "1"), (409, "2")]


def test_a_repeated_key_gets_the_first_result_and_a_failure_frees_it(serve, store):
    replies = iter([None, "one", "two"])
    client, key = serve(chat=lambda _: next(replies), **store), {"Idempotency-Key": "k"}

    failed, first, again = (client.run("tutor", key, input="a") for _ in range(3))

    assert (failed.status_code, first.json()["output"]["text"]) == (502, "one")
    assert again.json() == first.json() | {"replayed": True}
    assert client.run("tutor", key, input="b").json()["error"]["code"] == "idempotency_key_reused"


def test_a_turn_that_cannot_be_stored_says_so(serve, store):
    client = serve(**store)
    within(store, lambda db: tables.runs.drop(db))

    answer = client.run("tutor", input="a").json()

    assert (answer["output"]["text"], answer["kept"], answer["conversation_id"]) == (
        "Hi.",
        False,
        None,
    )
    assert within(store, lambda db: db.execute(select(tables.conversations)).all()) == []


def test_memory_is_each_learners_own(serve, store):
    client = serve(**store)
    said = [("ada", "likes owls"), ("ada", "is ten"), ("bo", "likes cats")]

    counts = [
        client.run("diary", input=fact, user=user).json()["output"]["text"] for user, fact in said
    ]

    assert counts == ["1", "2", "1"]


def test_forget_leaves_nothing_of_a_learner_and_all_of_another(serve, store, capsys):
    client = serve(**store)
    unnamed = client.run("echo", {"Idempotency-Key": "k"}, input="zebra one").json()
    client.run(
        "echo", input="zebra two", user="zebra-7", conversation_id=unnamed["conversation_id"]
    )
    client.run("diary", input="likes zebras", user="zebra-7")
    client.run("checked", input="fails, with no key", user="zebra-7")
    client.run("diary", input="likes owls", user="bo")
    if "database_url" in store:
        # Its files are written anew only when no server is using them.
        client.__exit__()

    assert [main(["forget", "zebra-7", *flags(store)]) for _ in range(2)] == [0, 1]

    left = within(store, everything)
    assert ("zebra" in left, "owls" in left) == (False, True)
    raw = bytes_on_disk(store)
    assert (b"zebra" in raw, b"owls" in raw) == (False, True)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("Ada", "Nothing is kept under that code or id."),
        ("Ada Lovelace", "That is not a code, such as K7MP-2XQ9, or an id."),
    ],
)
def test_forget_says_that_it_does_not_look_for_a_name(tmp_path, capsys, name, said):
    assert main(["forget", name, "--memory-dir", str(tmp_path)]) == 1

    advice = "To forget a learner by name, find them under People in the console."
    assert " ".join(capsys.readouterr().err.split()) == f"{said} {advice}"


def test_forget_removes_a_memory_file(serve, tmp_path):
    serve(memory_dir=tmp_path / "memory").run("diary", input="likes owls", user="ada")

    assert [
        main(["forget", "ada", "--memory-dir", str(tmp_path / "memory")]) for _ in range(2)
    ] == [0, 1]


def test_what_is_past_keep_days_is_absent_at_once_and_then_swept(serve, store, monkeypatch):
    client = serve(keep_days=1, **store)
    ran = client.run("diary", input="likes owls", user="ada").json()
    monkeypatch.setattr(retention, "now", lambda: now() + 25 * 60 * 60 * 1000)

    assert client.get(f"/v1/agents/diary/runs/{ran['run_id']}").status_code == 404
    assert client.run("diary", input="a", conversation_id=ran["conversation_id"]).status_code == 404
    assert "owls" in within(store, everything)
    with closing(Store.open(**store)) as opened:
        retention.sweep(opened, 1)
    assert "ada" not in within(store, everything)


def test_an_export_is_what_view_and_validate_read(serve, store, tmp_path):
    client, out = serve(chat=blurts_then_hints, **store), tmp_path / "out"
    for user in ("ada", "ada", None):
        client.run("checked", input="tell me", user=user, context=CONTEXT)

    assert [main(["records", "export", "--out", str(out), *flags(store)]) for _ in range(2)] == [
        0,
        1,
    ]

    record = json.loads((out / "checked/record-1.json").read_bytes())
    assert (len(record["turns"]), hornbook.validate_document(record).errors) == (2, ())
    assert main(["view", str(out), "--out", str(tmp_path / "page.html")]) == 0
    assert (tmp_path / "page.html").read_text("utf-8").count("Too direct.") == 3


def test_an_export_is_private_keeps_sections_apart_and_leaves_nothing_if_it_fails(
    serve, tmp_path, monkeypatch
):
    store, out = {"data_dir": tmp_path / "data"}, tmp_path / "out"
    client, export = serve(**store), ["records", "export", "--out", str(out), *flags(store)]
    for section in ("sec_a", "sec_b"):
        client.run("echo", input="a", user="ada", section=section)

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr(scanning, "_read_pieces", full_disk)
        assert (main(export), list(out.glob("*"))) == (1, [])
    assert main(export) == 0

    records = [json.loads(file.read_bytes()) for file in sorted(out.glob("echo/record-*"))]
    assert [record["learner_group"] for record in records] == ["sec_a", "sec_b"]
    assert (out / "echo").stat().st_mode & 0o077 == 0


def test_a_long_read_holds_up_no_turn_and_sees_one_moment(serve, store):
    client = serve(**store)

    def read_around_a_turn(db):
        before = list(evidence.read(db))
        return before, client.run("echo", input="a").json()["kept"], list(evidence.read(db))

    assert client.app.state.store.read_now(read_around_a_turn) == ([], True, [])


def test_turns_are_numbered_past_what_a_run_reads(serve, tmp_path):
    client = serve(data_dir=tmp_path / "data")
    said = [{"role": role, "content": "a"} for role in ("user", "assistant") * 60][:-1]
    first = client.run("tutor", messages=said, user="ada").json()

    client.run("tutor", input="a", conversation_id=first["conversation_id"])

    ((record,), _) = client.app.state.store.run_now(records_and_runs, "tutor")
    assert [turn["turn_index"] for turn in record["turns"]] == [60, 61]


def test_one_conversations_line_does_not_fill_the_server(serve, tmp_path):
    release = threading.Event()
    client = serve(
        chat=lambda request: str(len(request.messages) == 1 or release.wait(20)),
        max_runs=2,
        data_dir=tmp_path / "data",
    )
    said = {"conversation_id": client.run("tutor", input="a").json()["conversation_id"]}
    in_line = select(func.count()).select_from(tables.tickets)

    with ThreadPoolExecutor(2) as threads:
        turns = [threads.submit(client.run, "tutor", input="a", **said) for _ in range(2)]
        while client.app.state.store.run_now(lambda db: db.scalar(in_line)) < 2:
            time.sleep(0.01)
        is_answered = any(client.run("tutor", input="a").is_success for _ in range(200))
        release.set()

    assert (is_answered, [turn.result().status_code for turn in turns]) == (True, [200, 200])


def test_a_turn_that_outlasts_a_stop_is_ended():
    async def stop_with_a_turn_under_way():
        turns = TurnRunner(
            SimpleNamespace(max_runs=1, max_wait=0, grace_seconds=0), None, Metrics(None)
        )
        task = turns.begin(asyncio.sleep(60))
        await turns.finish()
        return task.cancelled()

    assert asyncio.run(stop_with_a_turn_under_way())


@pytest.mark.parametrize(
    "settings",
    [
        {"keep_days": -1},
        {"max_runs": 0},
        {"max_wait": -1},
        {"timeout": "9"},
        {"media_dir": __file__},
    ],
)
def test_a_setting_that_the_command_would_refuse_is_refused(serve, tmp_path, settings):
    with pytest.raises(hornbook.HornbookError, match=r"whole number|is a file"):
        serve(data_dir=tmp_path / "data", **settings)


def conversation(count, size=1, **more):
    history = [{"role": "user", "content": f"{n:0{size}}"} for n in range(count)]
    return {"format": "hornbook.conversation", "version": 1, "history": history, **more}


def test_a_run_reads_the_latest_hundred_and_four_hundred_are_kept():
    kept = conversation(400)
    after = conversation(102, summary={"text": "s", "through": 10})

    stored = windows.trim_for_store(kept, after)

    assert windows.trim_for_run(kept, TUTOR)["history"] == kept["history"][300:]
    assert stored["history"] == kept["history"][2:] + after["history"][-2:]
    assert stored["summary"]["through"] == 8
    assert len(windows.trim_for_store(conversation(4, 400_000), conversation(2))["history"]) == 4


def test_a_scan_gives_no_other_activitys_row_that_took_a_removed_rows_id(store):
    def add(place, learner):
        record = evidence.Evidence.record(place, learner, None, turns=[{"message": learner}])
        opened.run_now(evidence.add, [record], evidence.Origin("page"))

    with closing(Store.open(**store)) as opened:
        add("maths/a", "ana")
        add("maths/a", "ben")
        documents = scanning.whole_documents(opened, scanning.Scan(opened, "maths/a"))
        assert next(documents).learner == "ana"
        retention.forget_in_steps(opened, "ben")
        add("history/b", "cy")

        assert list(documents) == []
