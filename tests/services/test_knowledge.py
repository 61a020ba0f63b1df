import asyncio
import hashlib
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import hornbook
from hornbook import HornbookError
from hornbook.services import Knowledge, KnowledgeRequest, web
from hornbook.services.knowledge import search as service
from hornbook.testing import ScriptedModel
from tests.graphs import graph, step
from tests.zips import write_zip

TIDES = "# Tides\nLa marée rises twice a day, because the Moon pulls on the sea.\n"
FILE = {"ref": "tides", "name": "tides.md", "path": "tides.md"}
MIB = 1024 * 1024


def package(*files, **base):
    steps = graph(
        step("find", "knowledge", "reply", knowledge_base_refs=["sea"]),
        step("reply", "output", text="See [1]."),
    )
    return {
        "format": "viable.course-package",
        "files": list(files),
        "knowledge_bases": [{"ref": "sea", "file_refs": [file["ref"] for file in files], **base}],
        "agents": [{"ref": "desk", "name": "Desk", "graph": steps}],
    }


@pytest.fixture
def saved(tmp_path):
    def save(document):
        (tmp_path / "tides.md").write_bytes(TIDES.encode())
        (tmp_path / "unit.json").write_text(json.dumps(document))
        return tmp_path / "unit.json"

    return save


def search(knowledge, bases=("sea",), query="moon"):
    return asyncio.run(knowledge(KnowledgeRequest(knowledge_bases=list(bases), query=query)))


def failure(knowledge):
    with pytest.raises(HornbookError) as caught:
        search(knowledge)
    return caught.value


def cited(result):
    return [citation["document_id"] for citation in result.to_json()["output"]["citations"]]


def test_the_library_desk_answers_with_citations(shared):
    examples = shared / "upstream" / "examples"
    desk = examples / "library-research-help.json"
    knowledge = Knowledge(desk, folders={"guides": examples / "files" / "library"})
    model = ScriptedModel(["Give the author and the date 【1】."])

    result = hornbook.run_agent(
        desk, "What is APA style?", services={"chat": model, "search_knowledge": knowledge}
    )

    assert result.text == "Give the author and the date [1]."
    assert cited(result) == ["guides:citing-sources.md"]
    assert "[1] citing-sources.md\n" in model.requests[0].messages[0]["content"]


def test_a_package_brings_its_knowledge_from_its_folder_or_its_zip(saved, tmp_path):
    content = TIDES.encode()
    checked = FILE | {"bytes": len(content), "sha256": hashlib.sha256(content).hexdigest().upper()}
    entries = [("package.viable.json", json.dumps(package(checked))), ("tides.md", content)]

    for document in (saved(package(checked)), write_zip(tmp_path / "unit.viable.zip", entries)):
        assert cited(hornbook.run_agent(document, "moon")) == ["tides"]


def test_a_host_can_turn_a_packages_knowledge_off(saved):
    with pytest.raises(hornbook.RunError) as caught:
        hornbook.run_agent(saved(package(FILE)), "moon", services={"search_knowledge": None})

    assert caught.value.code == "knowledge_unavailable"


def test_a_package_given_as_data_has_no_folder():
    with pytest.raises(hornbook.RunError, match=r"tides\.md: A package given as data"):
        hornbook.run_agent(package(FILE), "moon")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"bytes": 3}, "the package says 3"),
        ({"sha256": "0" * 64}, "SHA-256"),
        ({"name": "a.pdf", "text_path": "tides.md", "text_sha256": "0" * 64}, "SHA-256"),
        ({"path": "../tides.md"}, "leads out"),
        ({"path": None}, "neither"),
    ],
)
def test_a_bad_file_fails_the_search_by_name(saved, change, cause):
    error = failure(Knowledge(saved(package(FILE | change))))

    assert error.code == "knowledge_file_unreadable"
    assert '"tides"' in error.message
    assert cause in error.message


def test_a_file_that_inflates_past_the_limit_fails_the_search(tmp_path):
    entries = [("package.viable.json", json.dumps(package(FILE))), ("tides.md", bytes(16 * MIB))]

    assert "15 MiB" in failure(Knowledge(write_zip(tmp_path / "unit.zip", entries))).message


def test_the_files_of_one_search_are_limited_together(saved, monkeypatch):
    monkeypatch.setattr(service, "_SEARCH_BYTES", len(TIDES) + 9)

    assert failure(Knowledge(saved(package(FILE, FILE | {"ref": "b"})))).code == "limit_exceeded"


def test_copies_and_pages_are_cited_as_their_originals(saved):
    pdf = FILE | {"name": "atlas.pdf", "path": "atlas.pdf", "bytes": 9, "text_path": "tides.md"}
    site = {"snapshot": [{"url": "https://example.org/tides", "path": "tides.md"}]}

    found = search(Knowledge(saved(package(pdf, websites=[site]))))

    assert [passage["title"] for passage in found] == ["https://example.org/tides", "atlas.pdf"]


def test_a_download_is_kept_only_when_it_succeeds(monkeypatch):
    answers = [HornbookError("http_timeout", "Too slow.", 400), b"<h1>Tides</h1><p>" + b"Moon " * 9]

    async def download(url, *, most_bytes, timeout_ms):
        assert (url, most_bytes) == ("https://example.org/t", 15 * MIB)
        if isinstance(answer := answers.pop(0), Exception):
            raise answer
        return web.Downloaded(answer, "text/html")

    monkeypatch.setattr(web, "download", download)
    knowledge = Knowledge(package({"ref": "t", "name": "t.html", "url": "https://example.org/t"}))

    assert failure(knowledge).code == "http_timeout"
    assert search(knowledge)[0]["heading"] == "Tides"
    assert search(knowledge, query="tides")[0]["link"] == "https://example.org/t"


def test_a_file_in_two_bases_is_searched_under_the_first(saved):
    document = package(FILE)
    document["knowledge_bases"].append({"ref": "sky", "file_refs": ["tides"]})

    found = search(Knowledge(saved(document)), ["sky", "sea"])

    assert [passage["knowledge_base_id"] for passage in found] == ["sky"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(tmp_path, encoding):
    (tmp_path / "a.md").write_bytes(TIDES.replace("\n", "\r\n").encode(encoding))

    [passage] = search(Knowledge(folders={"sea": tmp_path}))

    assert (passage["heading"], passage["text"]) == ("Tides", TIDES.strip())


def test_a_file_in_another_encoding_is_still_searched(tmp_path):
    (tmp_path / "a.md").write_bytes(TIDES.encode("cp1252"))

    (passage,) = search(Knowledge(folders={"sea": tmp_path}))
    assert passage["text"] == TIDES.strip().encode("cp1252").decode("utf-8", "replace")


def test_a_folder_replaces_a_base_with_its_visible_text_files(tmp_path):
    for name in ("z.TXT", "deep/a.md", ".hidden.md", ".git/a.md", "a.pdf"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(TIDES.encode())
    (tmp_path / "link.md").symlink_to("z.TXT")
    (tmp_path / "linked").symlink_to("deep")

    found = search(Knowledge(package(FILE), folders={"sea": tmp_path}))

    assert [passage["document_id"] for passage in found] == ["sea:deep/a.md", "sea:z.TXT"]


@pytest.mark.parametrize(("name", "code"), [(".", "empty"), ("gone", "unreadable")])
def test_a_folder_with_nothing_to_read_is_refused_at_once(tmp_path, name, code):
    with pytest.raises(HornbookError) as caught:
        Knowledge(folders={"sea": tmp_path / name})

    assert caught.value.code == f"knowledge_folder_{code}"


def test_the_end_of_a_long_file_is_searched(tmp_path):
    start = f"# Rocks\n{'x' * 360}\n\n" * 2500
    (tmp_path / "a.md").write_text(
        f"{start}# Moon\nThe Moon pulls on the sea, and makes the tides."
    )

    (found,) = search(Knowledge(folders={"sea": tmp_path}))

    assert found["chunk_id"] == "sea:a.md:2500"


def test_threads_share_one_index(saved, monkeypatch):
    built, index = [], service.Index
    monkeypatch.setattr(service, "Index", lambda files: built.append(1) or index(files))
    knowledge = Knowledge(saved(package(FILE)))

    with ThreadPoolExecutor(8) as threads:
        found = list(threads.map(search, [knowledge] * 16))

    assert [len(passages) for passages in found] == [1] * 16
    assert len(built) == 1


def test_a_slow_read_holds_up_neither_the_loop_nor_the_deadline(saved, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(service, "passages_of", lambda file, content: released.wait())

    try:
        with pytest.raises(hornbook.RunError) as caught:
            hornbook.run_agent(saved(package(FILE)), "moon", timeout_seconds=1)
    finally:
        released.set()

    assert caught.value.code == "provider_timeout"
