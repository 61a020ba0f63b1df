"""The levels of conformance that a port can claim (spec/levels.md), read from their data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache

from hornbook._conformance.cases import BUNDLED_SUITES, Case, Edition, bundled_edition
from hornbook._io.packaged import SPEC
from hornbook_kernel.errors import bad_request
from hornbook_kernel.values import Fields, parse_json


@dataclass(frozen=True)
class Level:
    name: str
    includes: tuple["Level", ...]
    suites: dict[str, list[str]]
    """For each suite, globs over the ids of the rules that the level takes from it."""
    excepted: list[str]
    jobs: list[str]
    """If there are any, the only jobs that the level takes from the suite `run`."""
    claims: list[str]
    """Globs over the ids of the rules that a port at this level keeps."""
    leaves: list[str]
    """Rules that fit those globs, and are left to another level."""

    def covers(self, case: Case) -> bool:
        if self._has_suite(case) and all(self._takes(case.suite, rule) for rule in case.rules):
            return bool(case.rules) or "*" in self.suites[case.suite]
        return any(level.covers(case) for level in self.includes)

    def requires(self, case: Case) -> bool:
        return not is_optional(case) and self.covers(case)

    def claims_rule(self, rule: str) -> bool:
        unclaimed = [*self.leaves, *_level_data().texts("optional_rules")]
        return fits(rule, self.claims) and not fits(rule, unclaimed)

    def _has_suite(self, case: Case) -> bool:
        if case.suite == "run" and self.jobs and case.input.get("job") not in self.jobs:
            return False
        return case.suite in self.suites

    def _takes(self, suite: str, rule: str) -> bool:
        return fits(rule, self.suites[suite]) and not fits(rule, self.excepted)


def fits(name: str, globs: Iterable[str]) -> bool:
    return any(fnmatchcase(name, glob) for glob in globs)


def is_optional(case: Case) -> bool:
    """Whether the case has a tag that excuses it from every level."""
    return any(tag in _level_data().texts("optional_tags") for tag in case.tags)


def has_levels(cases: Sequence[Case], edition: Edition) -> bool:
    """Levels belong to the suites that Hornbook ships, and to an unchanged copy of them."""
    is_bundled = bool(cases) and cases[0].source.parent == BUNDLED_SUITES
    return is_bundled or (edition.version is not None and edition == bundled_edition())


@cache
def _level_data() -> Fields:
    return Fields(parse_json((SPEC / "levels.json").read_bytes()))


@cache
def all_levels() -> dict[str, Level]:
    data = _level_data()
    levels: dict[str, Level] = {}
    for name in data.map("levels"):
        row = data.inner("levels").inner(name)
        levels[name] = Level(
            name=name,
            includes=tuple(levels[lower] for lower in row.texts("includes")),
            suites={suite: row.inner("suites").texts(suite) for suite in row.map("suites")},
            excepted=row.texts("except"),
            jobs=row.texts("jobs"),
            claims=row.texts("claims"),
            leaves=row.texts("leaves"),
        )
    return levels


def level_named(name: str) -> Level:
    if name not in all_levels():
        raise bad_request(f"There is no level `{name}`. The levels: {', '.join(all_levels())}.")
    return all_levels()[name]
