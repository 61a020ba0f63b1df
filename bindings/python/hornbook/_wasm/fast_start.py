"""Two shortcuts for importing the kernel from its zip, which is most of its start.

The bundle carries this module at its top. Run as a script, with the zip and the door's module,
it adds to the zip the compiled methods of each dataclass that the door imports.
"""

import dataclasses
import marshal
import sys
import zipimport
from contextlib import suppress
from importlib import import_module
from types import CodeType
from typing import Any, Final

_METHODS: Final = "dataclass-methods.marshal"


class _Importer(zipimport.zipimporter):
    def get_filename(self, fullname: str) -> str:
        """The usual one unpacks the whole module only to learn its name."""
        path = f"{self.archive}/{self.prefix}{fullname.rpartition('.')[2]}"
        return f"{path}/__init__.py" if self.is_package(fullname) else f"{path}.py"


def prepare(archive: str) -> dict[str, CodeType]:
    """Put the shortcuts in place. Gives the compiled methods by their source, as they grow."""
    sys.path_hooks.insert(0, _Importer)
    sys.path_importer_cache[archive] = importer = _Importer(archive)
    compiled: dict[str, CodeType] = {}
    # A bundle of sources has none.
    with suppress(OSError):
        compiled = marshal.loads(importer.get_data(_METHODS))

    def run(source: str, *scopes: dict[str, Any]) -> None:
        if source not in compiled:
            compiled[source] = compile(source, "<string>", "exec")
        exec(compiled[source], *scopes)

    # `dataclasses` writes each class's methods as text, and compiles it with `exec`.
    vars(dataclasses)["exec"] = run
    return compiled


def _record(archive: str, door: str) -> None:
    from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

    sys.path.insert(0, archive)
    compiled = prepare(archive)
    import_module(door)
    import_module("hornbook_kernel.operations.live")
    with ZipFile(archive, "a") as zipped:
        zipped.writestr(ZipInfo(_METHODS), marshal.dumps(compiled), ZIP_DEFLATED)


if __name__ == "__main__":
    _record(*sys.argv[1:])
