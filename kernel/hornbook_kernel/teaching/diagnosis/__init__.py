"""Naming the faulty procedure behind a wrong answer, without a model (spec/diagnosis.md).

`problem` finds the question's one operation. Each of the `procedures` is carried out on it, and
`naming` picks the one whose result the learner wrote. Only `reading` looks at text.
"""

from hornbook_kernel.teaching.diagnosis.heard import as_heard
from hornbook_kernel.teaching.diagnosis.naming import Diagnosis, describe, diagnose
from hornbook_kernel.teaching.diagnosis.numbers import Kind, Number
from hornbook_kernel.teaching.diagnosis.problem import Problem, read_problem

__all__ = [
    "Diagnosis",
    "Kind",
    "Number",
    "Problem",
    "as_heard",
    "describe",
    "diagnose",
    "read_problem",
]
