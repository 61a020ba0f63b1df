"""The part of `rpds` that `jsonschema` and `referencing` use, in pure Python.

The real one is compiled, and npm's Pyodide has no build of it. The bundle holds this file as
`rpds.py`; nothing else imports it. Each change copies, which is fine for five schemas.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any


class HashTrieMap(Mapping[Any, Any]):
    def __init__(self, entries: Any = (), **more: Any) -> None:
        self._entries = dict(entries, **more)

    @classmethod
    def convert(cls, entries: Any) -> "HashTrieMap":
        return entries if isinstance(entries, cls) else cls(entries)

    def __getitem__(self, key: Any) -> Any:
        return self._entries[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __hash__(self) -> int:
        return hash(frozenset(self._entries.items()))

    def insert(self, key: Any, value: Any) -> "HashTrieMap":
        return self.update({key: value})

    def update(self, *others: Any) -> "HashTrieMap":
        changed = HashTrieMap(self._entries)
        for other in others:
            changed._entries.update(other)
        return changed

    def remove(self, key: Any) -> "HashTrieMap":
        changed = HashTrieMap(self._entries)
        del changed._entries[key]
        return changed


class HashTrieSet(frozenset[Any]):
    def insert(self, member: Any) -> "HashTrieSet":
        return HashTrieSet(self | {member})

    def discard(self, member: Any) -> "HashTrieSet":
        return HashTrieSet(self - {member})

    def update(self, *others: Iterable[Any]) -> "HashTrieSet":
        return HashTrieSet(self.union(*others))


class List(tuple[Any, ...]):
    def push_front(self, item: Any) -> "List":
        return List((item, *self))
