"""The library: packages, their versions and files, and the model endpoint."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, LargeBinary, Text

revision = "3"
down_revision = "2"


def upgrade() -> None:
    library = op.create_table(
        "library",
        Column("id", Integer, primary_key=True, autoincrement=False),
        Column("revision", BigInteger, nullable=False),
        Column("endpoint", Text),
    )
    op.bulk_insert(library, [{"id": 1, "revision": 0}])
    op.create_table(
        "packages",
        Column("id", Text, primary_key=True),
        Column("place", BigInteger, nullable=False),
        Column("version", Integer, nullable=False),
        Column("file_document", Text),
    )
    op.create_table(
        "package_versions",
        Column("package", Text, primary_key=True),
        Column("number", Integer, primary_key=True, autoincrement=False),
        Column("at", BigInteger, nullable=False),
        *(Column(name, Text, nullable=False) for name in ("note", "files", "content")),
    )
    op.create_table(
        "package_files",
        Column("package", Text, primary_key=True),
        Column("sha256", Text, primary_key=True),
        Column("content", LargeBinary, nullable=False),
    )
