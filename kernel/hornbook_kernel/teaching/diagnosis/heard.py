"""A diagnosis as a learner's record holds it: a misconception heard (DIAG-17)."""

from hornbook_kernel.teaching.diagnosis.naming import describe
from hornbook_kernel.values import Map
from hornbook_kernel.wording import Wording


def as_heard(procedure: str) -> Map:
    """The procedure as a misconception, in the default wording that readers of records expect."""
    does = describe(procedure, Wording())
    return {"id": procedure, "description": does[0].upper() + does[1:]}
