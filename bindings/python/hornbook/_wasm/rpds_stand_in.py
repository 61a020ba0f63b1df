"""The part of `rpds` that `jsonschema` and `referencing` use, in pure Python.

The real one is compiled, and npm's Pyodide has no build of it. The bundle holds this file as
`rpds.py`; nothing else imports it. Each change copies, which is fine for five schemas.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import TypeAlias

_Entries: TypeAlias = Mapping[object, object] | Iterable[tuple[object, object]]


class HashTrieMap(Mapping[object, object]):
    def __init__(self, entries: _Entries = (), **more: object) -> None:
        self._entries: dict[object, object] = dict(entries)
        self._entries.update(more.items())

    @classmethod
    def convert(cls, entries: _Entries) -> "HashTrieMap":
        return entries if isinstance(entries, cls) else cls(entries)

    def __getitem__(self, key: object) -> object:
        return self._entries[key]

    def __iter__(self) -> Iterator[object]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __hash__(self) -> int:
        return hash(frozenset(self._entries.items()))

    def insert(self, key: object, value: object) -> "HashTrieMap":
        return self.update({key: value})

    def update(self, *others: _Entries) -> "HashTrieMap":
        changed = HashTrieMap(self._entries)
        for other in others:
            changed._entries.update(other)
        return changed

    def remove(self, key: object) -> "HashTrieMap":
        changed = HashTrieMap(self._entries)
        del changed._entries[key]
        return changed


class HashTrieSet(frozenset[object]):
    def insert(self, member: object) -> "HashTrieSet":
        return HashTrieSet(self | {member})

    def discard(self, member: object) -> "HashTrieSet":
        return HashTrieSet(self - {member})

    def update(self, *others: Iterable[object]) -> "HashTrieSet":
        return HashTrieSet(self.union(*others))


class List(tuple[object, ...]):
    def push_front(self, item: object) -> "List":
        return List((item, *self))
