"""`hornbook init`: a small tutor to start from."""

import json
import os
import shlex
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Final

import typer

from hornbook._cli.printing import say
from hornbook_kernel.errors import bad_request

_SCHEMAS: Final = ("course-package", "agent", "teaching", "agent-tests")
_NEXT: Final = """\
Wrote tutor.json, cases.json and schemas/ in {folder}. Next:

{enter}  hornbook try tutor.json
  hornbook run tutor.json --input "How do I work out 7 x 8?"
  hornbook test tutor.json cases.json --judge-model {judge}

The last two call models at OPENAI_BASE_URL."""


def init(
    folder: Annotated[str, typer.Argument(help="The folder to write the tutor in.")] = ".",
    model: Annotated[
        str, typer.Option(metavar="NAME", help="The model that writes replies.")
    ] = "gpt-oss-20b",
    reviewer_model: Annotated[
        str, typer.Option(metavar="NAME", help="The model that reviews them.")
    ] = "gpt-oss-120b",
) -> None:
    """Write a small working tutor, with teaching settings and test cases.

    It replaces no file.
    """
    from hornbook._io.contents import json_bytes
    from hornbook._io.folders import write_folder

    starter = files("hornbook._cli") / "starter"
    tutor = json.loads((starter / "tutor.json").read_bytes())
    tutor["agents"][0]["graph"]["nodes"][0]["config"] |= {
        "model": model,
        "verification_model": reviewer_model,
    }
    written = {"tutor.json": json_bytes(tutor), "cases.json": (starter / "cases.json").read_bytes()}
    for name in (f"{kind}.schema.json" for kind in _SCHEMAS):
        schema = json.loads((files("hornbook_kernel") / "schemas" / name).read_bytes())
        # With no address of its own, a schema refers to the copies beside it.
        schema.pop("$id", None)
        written[f"schemas/{name}"] = json_bytes(schema)
    for name in written:
        if os.path.lexists(path := Path(folder, name)):
            raise bad_request(f"{path} is already there. Name another folder.")
    write_folder(folder, written)
    enter = "" if folder == "." else f"  cd {shlex.quote(folder)}\n"
    where = "this folder" if folder == "." else folder
    say(_NEXT.format(folder=where, enter=enter, judge=shlex.quote(reviewer_model)))
