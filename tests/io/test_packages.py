import json
import os
import stat
import zipfile
from contextlib import suppress

import pytest

import hornbook
from hornbook import HornbookError
from hornbook._io.packages import open_package
from tests.zips import write_zip

NAME = "package.viable.json"
MANIFEST = (NAME, '{"title": "Sea"}')
MIB = 1024 * 1024


@pytest.fixture
def file(tmp_path):
    return tmp_path / "unit.bin"


def refusal(function, *arguments):
    with pytest.raises(HornbookError) as caught:
        function(*arguments)
    return caught.value


@pytest.mark.parametrize(
    "entries",
    [
        [MANIFEST, ("files/é.md", "notes")],
        [MANIFEST, ("files\\é.md", "notes")],
        [MANIFEST, ("files/e\u0301.md", "notes")],
        [(NAME, MANIFEST[1].encode("utf-16")), ("files/é.md", "notes")],
        [(f"./{NAME}", MANIFEST[1]), ("./files/é.md", "notes")],
        [(f"old/{NAME}", "{}"), MANIFEST, ("files/é.md", "notes")],
        [
            ("unit/", ""),
            (f"unit/{NAME}", MANIFEST[1]),
            ("unit/files/é.md", "notes"),
            ("unit/.DS_Store", ""),
            (f"__MACOSX/unit/._{NAME}", ""),
            (f"__MACOSX/{NAME}", ""),
        ],
    ],
    ids=["plain", "backslashes", "decomposed", "utf-16", "dot", "backup", "macos"],
)
def test_a_zip_made_by_hand_reads_like_a_clean_one(file, entries):
    package = open_package(write_zip(file, entries))

    assert (package.document, package.read("files/é.md")) == ({"title": "Sea"}, b"notes")


@pytest.mark.parametrize("stored", ["é".encode(), "é".encode("cp437")])
def test_a_name_is_read_though_the_zip_does_not_say_its_encoding(file, stored):
    stand_in = "@" * len(stored)
    write_zip(file, [MANIFEST, (f"{stand_in}.md", "notes")])
    file.write_bytes(file.read_bytes().replace(f"{stand_in}.md".encode(), stored + b".md"))

    assert open_package(file).read("é.md") == b"notes"


@pytest.mark.parametrize(
    ("entries", "code", "cause"),
    [
        ([("a.md", "")], "zip_unreadable", f"no {NAME}"),
        ([(f"a/b/{NAME}", "{}")], "zip_unreadable", f"no {NAME}"),
        ([(f"a/{NAME}", "{}"), (f"b/{NAME}", "{}")], "zip_unreadable", "more than one"),
        ([MANIFEST, MANIFEST], "zip_unreadable", "Two entries"),
        ([MANIFEST, ("a/b", ""), ("a\\b", "")], "zip_unreadable", "Two entries"),
        ([MANIFEST, ("a\\..\\..\\b", "")], "zip_unreadable", "leads out"),
        ([MANIFEST, ("/b", "")], "zip_unreadable", "leads out"),
        ([MANIFEST, ("C:b", "")], "zip_unreadable", "leads out"),
        ([(NAME, "{")], "invalid_json", NAME),
        ([(NAME, " " * (2 * MIB + 1))], "zip_entry_too_large", "2 MiB"),
        ([MANIFEST, *((str(n), "") for n in range(10_000))], "limit_exceeded", "10,000"),
    ],
)
def test_a_bad_zip_is_refused_by_name(file, entries, code, cause):
    error = refusal(open_package, write_zip(file, entries))

    assert error.code == code
    assert error.message.startswith(f"{file}: ")
    assert cause in error.message


def test_a_zip_over_the_limit_is_refused(file):
    os.truncate(write_zip(file, [MANIFEST]), 50 * MIB + 1)

    assert "50 MiB" in refusal(open_package, file).message


def test_a_method_whose_output_cannot_be_bounded_is_refused(file):
    assert (
        "deflate" in refusal(open_package, write_zip(file, [MANIFEST], zipfile.ZIP_BZIP2)).message
    )


def test_an_encrypted_entry_is_refused(file):
    content = bytearray(write_zip(file, [MANIFEST]).read_bytes())
    content[content.index(b"PK\x01\x02") + 8] |= 1
    file.write_bytes(content)

    assert "password" in refusal(open_package, file).message


def test_a_link_in_a_zip_is_refused(file):
    link = zipfile.ZipInfo("a.md")
    link.external_attr = stat.S_IFLNK << 16
    package = open_package(write_zip(file, [MANIFEST, (link, "../b.md")]))

    assert "link" in refusal(package.read, "a.md").message


def test_damage_anywhere_gives_the_same_document_or_a_coded_error(file):
    whole = write_zip(file, [MANIFEST]).read_bytes()
    for place in range(len(whole)):
        file.write_bytes(whole[:place])
        refusal(open_package, file)
        for byte in (b"\x00", b"\x7f", b"\xff"):
            file.write_bytes(whole[:place] + byte + whole[place + 1 :])
            with suppress(HornbookError):
                assert open_package(file).document == {"title": "Sea"}


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("../secret.md", "leads out"),
        ("..\\secret.md", "leads out"),
        ("/secret.md", "leads out"),
        ("link.md", "leads out"),
        ("up/secret.md", "leads out"),
        ("loop.md", "links"),
        ("pipe.md", "regular"),
        ("", "regular"),
        ("gone.md", "No such file"),
        ("a\0.md", "name"),
    ],
)
def test_only_files_inside_the_folder_are_read(tmp_path, path, cause):
    (tmp_path / "secret.md").write_text("secret")
    (folder := tmp_path / "unit").mkdir()
    (folder / "p.json").write_text("{}")
    (folder / "link.md").symlink_to("../secret.md")
    (folder / "up").symlink_to("..")
    (folder / "loop.md").symlink_to("loop.md")
    os.mkfifo(folder / "pipe.md")

    assert cause in refusal(open_package(folder / "p.json").read, path).message


def test_a_zip_is_validated_as_its_document(file):
    package = {"format": "viable.course-package", "version": 2}
    validation = hornbook.validate_document(write_zip(file, [(NAME, json.dumps(package))]))

    assert validation.to_json() == hornbook.validate_document(package).to_json()
    assert validation.kind == "course-package"
