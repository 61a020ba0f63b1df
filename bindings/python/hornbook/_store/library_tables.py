"""The tables of the library: packages, their versions and files, and the model endpoint."""

from sqlalchemy import BigInteger, Column, Integer, LargeBinary, Table, Text

from hornbook._store.tables import METADATA, JsonText

library = Table(
    "library",
    METADATA,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("revision", BigInteger, nullable=False),
    Column("endpoint", JsonText),
    Column("safety", JsonText),
)
"""One row. Its revision goes up with every change to any of these tables."""

packages = Table(
    "packages",
    METADATA,
    Column("id", Text, primary_key=True),
    Column("place", BigInteger, nullable=False),
    Column("version", Integer, nullable=False),
    Column("file_document", JsonText),
)

package_versions = Table(
    "package_versions",
    METADATA,
    Column("package", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("at", BigInteger, nullable=False),
    Column("note", JsonText, nullable=False),
    Column("files", JsonText, nullable=False),
    Column("content", JsonText, nullable=False),
)

package_files = Table(
    "package_files",
    METADATA,
    Column("package", Text, primary_key=True),
    Column("sha256", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

marked_courses = Table(
    "marked_courses",
    METADATA,
    Column("code", Text, primary_key=True),
    Column("document", JsonText, nullable=False),
)
"""For a course that is served from a file, the package that its answers were marked against."""
