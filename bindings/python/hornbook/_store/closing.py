"""What is left in the store when a package stops being served for good."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from hornbook._store.tables import evidence, learners, sections


def close(db: Connection, course: str, slugs: Sequence[str]) -> list[str]:
    """Remove the course's sections, and give everyone who is to be forgotten.

    An app's users are not among them: they are known to other agents too.
    """
    db.execute(sections.delete().filter_by(course=course))
    on_chat_pages = evidence.c.activity.in_(slugs) & evidence.c.learner.startswith("chat:")
    enrolled = select(learners.c.learner).filter_by(course=course)
    return list(db.scalars(enrolled.union(select(evidence.c.learner).where(on_chat_pages))))
