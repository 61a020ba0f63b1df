"""What is left in the store when a package stops being served for good."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from hornbook._store.concern_tables import concerns, unanswered
from hornbook._store.tables import evidence, learners, sections


def close(db: Connection, course: str, slugs: Sequence[str]) -> list[str]:
    """Remove the course's sections, and give everyone who is to be forgotten.

    An app's users are not among them: they are known to other agents too.
    """
    db.execute(sections.delete().filter_by(course=course))
    visitors = (
        select(table.c.learner).where(
            table.c.activity.in_(slugs), table.c.learner.startswith("chat:")
        )
        for table in (evidence, concerns, unanswered)
    )
    return list(db.scalars(select(learners.c.learner).filter_by(course=course).union(*visitors)))
