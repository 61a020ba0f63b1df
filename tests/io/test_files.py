import os

import pytest

from hornbook._io.files import read_json, read_text
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import DOCUMENT_BYTES


def refusal(read, path):
    with pytest.raises(HornbookError) as raised:
        read(path)
    assert str(raised.value).startswith(f"{path}: ")
    return raised.value.code


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_json_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "a.json").write_bytes('{"sum":\r\n"12 ÷ 4"}\r\n'.encode(encoding))
    assert read_json(tmp_path / "a.json") == {"sum": "12 ÷ 4"}


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "invalid_json"),
        (b'"caf\xe9"', "invalid_json"),
        (b"[NaN]", "invalid_json"),
        pytest.param(b"[" * 100_000, "limit_exceeded", id="nested"),
    ],
)
def test_bad_content_names_the_file(tmp_path, content, code):
    (tmp_path / "a.json").write_bytes(content)
    assert refusal(read_json, tmp_path / "a.json") == code


@pytest.mark.parametrize(
    ("content", "cause"), [(b"\r\n", "it is empty"), (b'"caf\xe9"', "byte 4. Save it as UTF-8")]
)
def test_what_a_failed_export_or_a_code_page_leaves_is_named(tmp_path, content, cause):
    (tmp_path / "a.json").write_bytes(content)
    with pytest.raises(HornbookError, match=cause):
        read_json(tmp_path / "a.json")


@pytest.mark.parametrize("name", ["gone.json", "", "a\0b"])
def test_what_is_not_a_file_is_unreadable(tmp_path, name):
    assert refusal(read_json, tmp_path / name) == "file_unreadable"


def test_an_oversized_file_is_refused(tmp_path):
    (tmp_path / "a.json").touch()
    os.truncate(tmp_path / "a.json", DOCUMENT_BYTES + 1)
    assert refusal(read_json, tmp_path / "a.json") == "limit_exceeded"


def test_text_must_be_utf8(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"caf\xe9")
    assert refusal(read_text, tmp_path / "a.txt") == "file_unreadable"
