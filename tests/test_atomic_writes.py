import errno

import pytest

from hornbook import HornbookError
from hornbook._files import write_atomically


def test_missing_folders_are_made(tmp_path):
    write_atomically(tmp_path / "a" / "b" / "c", b"new")
    assert (tmp_path / "a" / "b" / "c").read_bytes() == b"new"


def test_a_link_is_written_through_and_permissions_are_kept(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    file.touch(0o600)
    link.symlink_to(file)
    write_atomically(link, b"new")
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"new", 0o600)


def test_pieces_that_fail_midway_leave_the_old_file_and_no_other(tmp_path):
    def pieces():
        yield b"new"
        raise HornbookError("invalid_record", "Malformed.", 400)

    file = tmp_path / "file"
    write_atomically(file, iter([b"o", b"ld"]))
    with pytest.raises(HornbookError, match="Malformed"):
        write_atomically(file, pieces())
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_full_disk_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left")

    file = tmp_path / "file"
    file.write_bytes(b"old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(HornbookError, match="file: No space left"):
        write_atomically(file, b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize("name", ["", "file/inside", "nul\0"])
def test_a_path_that_cannot_be_a_file_is_a_coded_error(tmp_path, name):
    (tmp_path / "file").touch()
    with pytest.raises(HornbookError) as raised:
        write_atomically(tmp_path / name, b"new")
    assert raised.value.code == "file_unwritable"
