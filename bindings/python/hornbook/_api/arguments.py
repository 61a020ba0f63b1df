"""A check on a Python caller's arguments that type checkers alone would make."""

import os

from hornbook_kernel.errors import bad_request


def refuse_path(name: str, given: object) -> None:
    """Refuse a path where data is needed. The file is not read, as a user may have named it."""
    if isinstance(given, str | os.PathLike):
        raise bad_request(
            f"`{name}` takes the data itself, not a text or a file's name. To use a file, "
            f"read it first: {name}=json.loads(Path(FILE).read_bytes())."
        )
