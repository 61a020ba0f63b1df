"""Working in columns, which whole numbers and decimals share."""

from collections.abc import Callable, Iterable

from hornbook_kernel.teaching.diagnosis.numbers import Number, decimal
from hornbook_kernel.teaching.diagnosis.problem import Problem


def columns(problem: Problem) -> list[tuple[int, int]]:
    """The upper and the lower digit of each column, from the left, with the points lined up."""
    places = _places(problem)
    upper, lower = (str(n.digits * 10 ** (places - n.places)) for n in (problem.a, problem.b))
    width = max(len(upper), len(lower))
    return [(int(x), int(y)) for x, y in zip(upper.zfill(width), lower.zfill(width), strict=True)]


def beneath(problem: Problem, written: Iterable[int]) -> Number:
    """What was written under each column, read as one number."""
    return decimal(side_by_side(written), _places(problem))


def each_column(work: Callable[[int, int], int]) -> Callable[[Problem], list[Number]]:
    """A procedure that works every column by itself."""
    return lambda problem: [beneath(problem, (work(x, y) for x, y in columns(problem)))]


def side_by_side(parts: Iterable[int]) -> int:
    return int("".join(map(str, parts)))


def _places(problem: Problem) -> int:
    return max(problem.a.places, problem.b.places)
