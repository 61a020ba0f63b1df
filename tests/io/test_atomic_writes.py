import errno

import pytest

from hornbook import HornbookError
from hornbook._io.files import write_atomically
from hornbook._io.folders import write_folder
from tests.disks import fail_once, snapshot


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


NEW = {"a": b"new", "sub/b": b"new", "sub/c": b"new", "z/d": b"new"}


@pytest.fixture
def used(tmp_path):
    """A folder with some of the files of `NEW`, and one of the user's own."""
    write_folder(tmp_path / "out", {"a": b"old", "sub/b": b"old", "sub/mine": b"mine"})
    return tmp_path / "out"


def test_a_folder_gains_every_file_and_keeps_its_others(used):
    (used / "a").chmod(0o600)
    write_folder(used, NEW)
    assert snapshot(used) == NEW | {"sub": None, "z": None, "sub/mine": b"mine"}
    assert (used / "a").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("after_moving", [False, True])
@pytest.mark.parametrize("last", ["a", "sub/b", "sub/c", "z"])
def test_ctrl_c_at_any_move_leaves_a_folder_as_it_was(used, monkeypatch, last, after_moving):
    before = snapshot(used.parent)
    fail_once(monkeypatch, KeyboardInterrupt(), lambda place: place == used / last, after_moving)
    with pytest.raises(KeyboardInterrupt):
        write_folder(used, NEW)
    assert snapshot(used.parent) == before


def test_a_new_folder_that_fails_leaves_not_even_its_parents(tmp_path):
    with pytest.raises(HornbookError) as raised:
        write_folder(tmp_path / "x/y", {"a": b"new", "a/b": b"new"})
    assert str(raised.value).startswith(f"{tmp_path / 'x/y/a/b'}: ")
    assert snapshot(tmp_path) == {}


@pytest.mark.parametrize(("name", "obstacle"), [("sub", "sub"), ("sub/mine/d", "sub/mine")])
def test_a_file_and_a_folder_never_replace_each_other(used, name, obstacle):
    before = snapshot(used)
    with pytest.raises(HornbookError) as raised:
        write_folder(used, {"a": b"new", name: b"new"})
    assert str(raised.value).startswith(f"{used / obstacle}: ")
    assert snapshot(used) == before


def test_a_linked_folder_is_written_through(used, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (used / "z").symlink_to(tmp_path / "elsewhere")
    write_folder(used, NEW)
    assert snapshot(tmp_path / "elsewhere") == {"d": b"new"}


@pytest.mark.parametrize("name", ["out/a", "out/a/inside", "nul\0"])
def test_a_path_that_cannot_be_a_folder_is_a_coded_error(used, name):
    with pytest.raises(HornbookError) as raised:
        write_folder(used.parent / name, NEW)
    assert raised.value.code == "file_unwritable"
