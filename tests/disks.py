"""Seeing what a folder holds, and making the disk fail at a chosen moment."""

import os
from pathlib import Path


def snapshot(folder):
    """The bytes of each file by its path, and None for each folder. Hidden ones count."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }


def fail_once(monkeypatch, failure, is_chosen, after_moving):
    """Raise at the first rename to a chosen place, just before it or just after."""
    due = [failure]

    def failing(move):
        def move_or_fail(source, place):
            if not (due and is_chosen(Path(place).absolute())):
                return move(source, place)
            if after_moving:
                move(source, place)
            raise due.pop()

        return move_or_fail

    for name in ("rename", "replace"):
        monkeypatch.setattr(os, name, failing(getattr(os, name)))
