"""The levels of conformance that a port can claim (spec/levels.md), read from their data."""

from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache

from hornbook._conformance.cases import Case
from hornbook._conformance.rules import BUNDLED_SPEC
from hornbook._io.files import read_json
from hornbook_kernel.errors import bad_request
from hornbook_kernel.values import Fields


@dataclass(frozen=True)
class Level:
    name: str
    includes: tuple["Level", ...]
    suites: dict[str, list[str]]
    """For each suite, globs over the ids of the rules that the level takes from it."""
    excepted: list[str]
    optional_tags: frozenset[str]

    def covers(self, case: Case) -> bool:
        if case.suite in self.suites and all(self._takes(case.suite, rule) for rule in case.rules):
            return bool(case.rules) or "*" in self.suites[case.suite]
        return any(level.covers(case) for level in self.includes)

    def requires(self, case: Case) -> bool:
        return self.optional_tags.isdisjoint(case.tags) and self.covers(case)

    def _takes(self, suite: str, rule: str) -> bool:
        return fits(rule, self.suites[suite]) and not fits(rule, self.excepted)


def fits(name: str, globs: Iterable[str]) -> bool:
    return any(fnmatchcase(name, glob) for glob in globs)


@cache
def all_levels() -> dict[str, Level]:
    data = Fields(read_json(BUNDLED_SPEC / "levels.json"))
    levels: dict[str, Level] = {}
    for name in data.map("levels"):
        row = data.inner("levels").inner(name)
        levels[name] = Level(
            name=name,
            includes=tuple(levels[lower] for lower in row.texts("includes")),
            suites={suite: row.inner("suites").texts(suite) for suite in row.map("suites")},
            excepted=row.texts("except"),
            optional_tags=frozenset(data.texts("optional_tags")),
        )
    return levels


def level_named(name: str) -> Level:
    if name not in all_levels():
        raise bad_request(f"There is no level `{name}`. The levels: {', '.join(all_levels())}.")
    return all_levels()[name]
