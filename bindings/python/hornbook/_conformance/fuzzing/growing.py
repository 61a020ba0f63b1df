"""Growing new inputs from a suite's cases, steered by what the kernel makes of them.

Each input starts from a case that has the field which has been changed least, and takes several
changes. A change that spoils the input is taken back, unless the kernel refuses it in a new way.
An input with an outcome that none had before is kept, and later ones grow from it.

Half of the inputs are swept in place of that: one kind of change is made wherever it leaves the
kernel's result as it was. No change then hides another, so one input tries many readers at once.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Final

from hornbook._conformance.cases import Case
from hornbook._conformance.fuzzing.dictionary import Dictionary, terms_of
from hornbook._conformance.fuzzing.edits import OFTEN_HARMLESS, Editor, edits_for
from hornbook._conformance.fuzzing.expressions import expression_input
from hornbook._conformance.fuzzing.members import Field, Member, members, replace_at
from hornbook._conformance.fuzzing.subjects import subject_for
from hornbook._conformance.matching import value_at
from hornbook_kernel.values import Map, Value, is_number, json_text

_LONGEST_SEED: Final = 4000
_LONGEST_CODE: Final = 24
_TRIES_TO_GROW: Final = 200
_CHANGES: Final = (1, 2, 4, 6, 8)
_MOST_SWEPT: Final = 16
_RIVALS: Final = 3
"""How many choices are drawn, of which the one that has been tried least is taken."""


@dataclass(frozen=True, eq=False)
class Seed:
    input: Map
    origin: Case
    """The case that it is, or grew from."""


class Grower:
    """The cases are those of one suite, and none is optional."""

    def __init__(self, cases: Sequence[Case], rng: Random) -> None:
        self.subject = subject_for(cases)
        self._rng = rng
        seeds = [Seed(given, case) for case in cases for given in self.subject.inputs_of(case)]
        self._dictionary = Dictionary(cases, (seed.input for seed in seeds))
        self._seeds: defaultdict[Field, list[Seed]] = defaultdict(list)
        self._tried: Counter[Hashable] = Counter()
        self._noticed: Counter[Field] = Counter()
        self._harmed: Counter[Hashable] = Counter()
        self._outcomes: set[Hashable] = set()
        self._grown: set[str] = set()
        for seed in seeds:
            self._keep(seed)

    def grow(self) -> tuple[Case, Case] | None:
        """A new case and the one that it grew from, or None if nothing more will grow."""
        for _ in range(_TRIES_TO_GROW if self._seeds else 0):
            field = min(self._rng.choices(list(self._seeds), k=_RIVALS), key=self._staleness)
            seed = self._rng.choice(self._seeds[field])
            if seed.origin.suite == "expressions" and self._rng.random() < 0.6:
                case = self.subject.case_for(expression_input(self._rng))
            elif self._rng.random() < 0.5:
                case = self._swept(seed)
            else:
                case = self._changed(seed, field)
            if case and case.id not in self._grown:
                self._grown.add(case.id)
                return case, seed.origin
        return None

    def forget(self, origin: Case) -> None:
        """Grow nothing more from a case."""
        for field, seeds in list(self._seeds.items()):
            self._seeds[field] = [seed for seed in seeds if seed.origin is not origin]
            if not self._seeds[field]:
                del self._seeds[field]

    def _keep(self, seed: Seed) -> None:
        if len(json_text(seed.input)) <= _LONGEST_SEED:
            for field in dict.fromkeys(member.field for member in members(seed.input)):
                self._seeds[field].append(seed)

    def _staleness(self, field: Field) -> float:
        """Low for a field that is seldom changed, or whose changes show in the result."""
        return (self._tried[field] + 1) ** 2 / (self._noticed[field] + 1)

    def _changed(self, seed: Seed, first: Field) -> Case | None:
        if (case := self.subject.case_for(seed.input)) is None:
            self._tried[first] += 1
            return None
        for number in range(self._rng.choice(_CHANGES)):
            found = members(case.input)
            aimed = [member for member in found if member.field == first and not number]
            rivals = self._rng.choices(aimed or found, k=_RIVALS) if found else []
            if not rivals:
                break
            member = min(rivals, key=lambda rival: self._staleness(rival.field))
            edit, given = self._edit(case.input, member, seed.origin)
            if (changed := self.subject.case_for(given)) is None:
                continue
            if _is_refusal(changed.expect) and not _is_refusal(case.expect):
                if self._is_new({(member.field, edit, json_text(changed.expect.get("code")))}):
                    return changed
                continue
            self._noticed[member.field] += changed.expect != case.expect
            case = changed
            if self._is_new(_outcomes(case.expect)):
                self._keep(Seed(case.input, seed.origin))
        return case

    def _swept(self, seed: Seed) -> Case | None:
        if (start := self.subject.case_for(seed.input)) is None:
            return None
        edit, kinds = self._rng.choice(OFTEN_HARMLESS)
        suited = [member for member in members(start.input) if type(member.value) in kinds]
        self._rng.shuffle(suited)
        suited.sort(key=lambda member: self._harmed[member.field, edit])
        case = start
        for route, field, value in suited[:_MOST_SWEPT]:
            # An earlier change may have replaced this member, or something in it.
            if value_at(case.input, route) != value:
                continue
            editor = Editor(self._rng, field, self._dictionary, terms_of(seed.origin.rules))
            changed = self.subject.case_for(replace_at(case.input, route, edit(editor, value)))
            if changed and changed.expect == start.expect:
                case = changed
            else:
                self._harmed[field, edit] += 1
        return None if case is start else case

    def _edit(self, given: Map, member: Member, origin: Case) -> tuple[str, Value]:
        """The name of a change, and the input with it made."""
        route, field, value = member
        if self._rng.random() < 0.03:
            route, field, value = (), "", given
        edits = self._rng.choices(edits_for(value), k=_RIVALS)
        edit = min(edits, key=lambda rival: self._tried[field, rival])
        self._tried.update([field, (field, edit)])
        editor = Editor(self._rng, field, self._dictionary, terms_of(origin.rules))
        return edit.__name__, replace_at(given, route, edit(editor, value))

    def _is_new(self, outcomes: set[Hashable]) -> bool:
        is_new = not outcomes <= self._outcomes
        self._outcomes |= outcomes
        return is_new


def _is_refusal(expect: Map) -> bool:
    return bool(expect.get("error") or expect.get("code")) or expect.get("valid") is False


def _outcomes(expect: Map) -> set[Hashable]:
    return {(member.field, _sort_of(member.value)) for member in members(expect)}


def _sort_of(value: Value) -> Hashable:
    """Values of one sort count as one outcome."""
    if is_number(value):
        return (value > 0, value < 0, value % 1 == 0)
    if isinstance(value, str):
        return value if value.isidentifier() and len(value) <= _LONGEST_CODE else bool(value)
    return min(len(value), 3) if isinstance(value, list | dict) else value
