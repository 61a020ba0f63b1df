"""The five schemas that ship with the kernel. A `$ref` resolves among them and nowhere else."""

import json
from functools import cache
from importlib.resources import files
from typing import Any, Final, TypeAlias

Schema: TypeAlias = dict[str, Any]

KINDS: Final = ("agent", "course-package", "learning-events", "teaching", "component")


def schema_id(kind: str) -> str:
    return f"https://developers.viablelab.org/schemas/{kind}.schema.json"


@cache
def bundled_schemas() -> dict[str, Schema]:
    """Each schema under its `$id`."""
    folder = files("hornbook_kernel") / "schemas"
    return {
        schema_id(kind): json.loads((folder / f"{kind}.schema.json").read_bytes()) for kind in KINDS
    }
