"""Shortcuts for importing the kernel from its zip, which is most of its start.

The bundle carries this module at its top. Run as a script, with the zip and the door's module,
it adds to the zip what importing the door compiles: dataclasses' methods and regular expressions.
Whatever is not found there is compiled as usual.
"""

import dataclasses
import marshal
import re
import sys
import zipimport
from contextlib import suppress
from importlib import import_module
from types import CodeType
from typing import Any, Final

_COMPILED: Final = "compiled.marshal"
_ENDLESS: Final = 2**31 - 1
"""How a compiled pattern writes "any number of times" in 32-bit WebAssembly."""

_engine: Final[Any] = import_module("_sre")
_compiler: Final[Any] = import_module("re._compiler")
_methods: Final[dict[str, CodeType]] = {}
"""By their source."""
_patterns: Final[dict[tuple[object, int], tuple[object, ...]]] = {}
"""The engine's arguments, by pattern and flags."""


class _Importer(zipimport.zipimporter):
    def get_filename(self, fullname: str) -> str:
        """The usual one unpacks the whole module only to learn its name."""
        path = f"{self.archive}/{self.prefix}{fullname.rpartition('.')[2]}"
        return f"{path}/__init__.py" if self.is_package(fullname) else f"{path}.py"


def prepare(archive: str) -> None:
    """Put the shortcuts in place."""
    sys.path_hooks.insert(0, _Importer)
    sys.path_importer_cache[archive] = importer = _Importer(archive)
    # A bundle of sources has nothing compiled.
    with suppress(OSError):
        methods, patterns, engine = marshal.loads(importer.get_data(_COMPILED))
        _methods.update(methods)
        _patterns.update(patterns if engine == (_engine.MAGIC, _engine.MAXREPEAT) else {})
    compile_pattern = _compiler.compile

    def load_pattern(pattern: object, flags: int = 0) -> object:
        known = _patterns.get((pattern, flags))
        return _engine.compile(*known) if known else compile_pattern(pattern, flags)

    _compiler.compile = load_pattern
    # `dataclasses` writes each class's methods as text, and compiles it with `exec`.
    vars(dataclasses)["exec"] = _run


def _run(source: str, *scopes: dict[str, Any]) -> None:
    if source not in _methods:
        _methods[source] = compile(source, "<string>", "exec")
    exec(_methods[source], *scopes)


def _record(archive: str, door: str) -> None:
    from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

    sys.path.insert(0, archive)
    prepare(archive)
    _compiler.MAXREPEAT = _compiler._parser.MAXREPEAT = _ENDLESS
    _compiler.compile = _record_pattern
    re.purge()
    import_module(door)
    import_module("hornbook_kernel.operations.live")
    import_module("hornbook_kernel.vetting.rounds")
    compiled = marshal.dumps((_methods, _patterns, (_engine.MAGIC, _ENDLESS)))
    with ZipFile(archive, "a") as zipped:
        zipped.writestr(ZipInfo(_COMPILED), compiled, ZIP_DEFLATED)


def _record_pattern(pattern: object, flags: int = 0) -> object:
    parsed = _compiler._parser.parse(pattern, flags)
    code, state = [*map(int, _compiler._code(parsed, flags))], parsed.state
    names = {number: name for name, number in state.groupdict.items()}
    groups = (state.groups - 1, state.groupdict, tuple(map(names.get, range(state.groups))))
    known = _patterns[pattern, int(flags)] = (pattern, int(flags | state.flags), code, *groups)
    return _engine.compile(*known)


if __name__ == "__main__":
    _record(*sys.argv[1:])
