"""Alembic's revisions. The newest one's id is the version of the stored format."""
