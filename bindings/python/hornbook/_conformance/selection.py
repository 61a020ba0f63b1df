"""Which cases to run, which to skip, and which must pass."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from hornbook._conformance.cases import HOST_SUITES, Case, Edition
from hornbook._conformance.levels import Level, fits, has_levels
from hornbook_kernel.errors import bad_request


@dataclass(frozen=True, kw_only=True)
class Selection:
    """A case is chosen if it fits one value of each of the first five fields that has any."""

    suite: str | None = None
    only: Sequence[str] = ()
    tags: Sequence[str] = ()
    rules: Sequence[str] = ()
    levels: Sequence[Level] = ()
    skip: Sequence[str] = ()
    skip_tags: Sequence[str] = ()
    required: Sequence[Level] = ()
    known_failures: Collection[str] = ()
    host_suite: str | None = None
    """When a host is under test, only its suite is chosen. Otherwise no host's is."""

    def check(self, cases: Sequence[Case], edition: Edition) -> None:
        """Refuse a suite that has no case, and a level required of other suites than ours."""
        suites = sorted({case.suite for case in cases})
        if self.suite is not None and self.suite not in suites:
            found = ", ".join(suites) or "none"
            raise bad_request(f"There is no suite `{self.suite}`. Found: {found}.")
        named = [self.suite, *(s for level in (*self.levels, *self.required) for s in level.suites)]
        for suite in filter(None, named):
            if not self._suits_the_implementation(suite):
                needs = (
                    f"needs {HOST_SUITES[suite]} URL" if suite in HOST_SUITES else "is for ports"
                )
                raise bad_request(f"The suite `{suite}` {needs}.")
        if self.required and not has_levels(cases, edition):
            raise bad_request(
                "A level can be required only of Hornbook's own suites, and this folder differs."
            )

    def unknown_skip_tags(self, cases: Sequence[Case]) -> list[str]:
        return sorted(set(self.skip_tags).difference(*(case.tags for case in cases)))

    def chooses(self, case: Case) -> bool:
        return (
            self._suits_the_implementation(case.suite)
            and self.suite in (None, case.suite)
            and (not self.only or _named(case, self.only))
            and (not self.tags or any(tag in self.tags for tag in case.tags))
            and (not self.rules or any(fits(rule, self.rules) for rule in case.rules))
            and (not self.levels or any(level.requires(case) for level in self.levels))
        )

    def skips(self, case: Case) -> bool:
        return _named(case, self.skip) or any(tag in self.skip_tags for tag in case.tags)

    def level_requiring(self, case: Case) -> Level | None:
        return next((level for level in self.required if level.requires(case)), None)

    def _suits_the_implementation(self, suite: str) -> bool:
        return suite == self.host_suite if self.host_suite else suite not in HOST_SUITES


def _named(case: Case, globs: Sequence[str]) -> bool:
    return fits(case.name, globs) or fits(case.suite, globs)
