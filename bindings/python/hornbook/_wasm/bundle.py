"""Writing the folder that a page loads: Pyodide, the kernel with its libraries, and our module."""

import json
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from importlib import metadata
from importlib.resources import files
from pathlib import Path
from typing import Final

from hornbook._io.files import read_json, write_atomically
from hornbook._io.packaged import NamedFile, tree
from hornbook_kernel import __version__
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import as_map, as_text

_PYODIDE: Final = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
_STDLIB: Final = "python_stdlib.zip"
_KERNEL: Final = "kernel.zip"
_LIBRARIES: Final = (
    *("jsonschema", "jsonschema-specifications", "referencing", "attrs"),
    *("rfc3339-validator", "six"),
)
_NOT_FOR_USE: Final = {"__pycache__", "tests", "benchmarks", ".."}
# The larger parts of the standard library that neither Pyodide nor the kernel imports.
_UNUSED_STDLIB: Final = (
    *("_pyrepl/", "multiprocessing/", "unittest/", "wsgiref/", "xml/", "xmlrpc/", "ctypes/"),
    *("pdb.py", "doctest.py", "pydoc.py", "pickletools.py", "imaplib.py", "mailbox.py"),
    *("smtplib.py", "ftplib.py", "optparse.py", "statistics.py", "_pyio.py", "_pydatetime.py"),
    *("pstats.py", "bdb.py", "tomllib/", "http/server.py", "http/cookiejar.py", "http/cookies.py"),
    *("tarfile.py", "argparse.py", "configparser.py", "urllib/request.py", "http/client.py"),
    *("email/_header_value_parser.py", "email/headerregistry.py", "logging/handlers.py"),
    *("logging/config.py", "asyncio/proactor_events.py", "asyncio/windows_", "plistlib.py"),
    *("trace.py", "modulefinder.py", "wave.py", "socketserver.py", "compileall.py", "sqlite3/"),
    *("profile.py", "poplib.py", "concurrent/futures/process.py"),
    *("encodings/cp8", "encodings/cp1", "encodings/cp7", "encodings/iso", "encodings/mac"),
)
_NPM_PACKAGE: Final = {
    "name": "hornbook",
    "version": __version__,
    "description": "Hornbook's kernel for browsers and node, on Pyodide.",
    "license": "SEE LICENSE IN NOTICE.txt",
    "type": "module",
    "exports": {".": {"types": "./hornbook.d.mts", "default": "./hornbook.mjs"}},
    # Pyodide names `ws` for sockets, which the kernel never opens. A bundler must not insist on it.
    "peerDependencies": {"ws": "*"},
    "peerDependenciesMeta": {"ws": {"optional": True}},
    "engines": {"node": ">=20.16"},
}
_NOTICE: Final = """\
Hornbook's kernel and module are under the MIT licence. kernel.zip also holds {libraries}, each with
its licence. The other files are Pyodide (Mozilla Public License 2.0; source at
https://github.com/pyodide/pyodide) and Python's standard library (PSF licence), less unused parts.
"""


def write_bundle(
    folder: Path,
    pyodide: Path,
    python: str | None = None,
    door: str = "hornbook_kernel",
    more: Iterable[NamedFile] = (),
) -> str:
    """Write the bundle, and say in a sentence whether it is precompiled.

    `pyodide` is npm's package. `python` is one of Pyodide's version that has pyodide-build.
    `door` is the module whose `call` answers requests, and `more` is packed beside the kernel.
    """
    for name in (*_PYODIDE, _STDLIB):
        if not (pyodide / name).is_file():
            message = f"{pyodide} has no {name}. Name the folder of npm's pyodide package."
            raise HornbookError("pyodide_missing", message, 400)
    lock = as_map(read_json(pyodide / "pyodide-lock.json"))
    version = as_text(as_map(lock.get("info")).get("python")).rpartition(".")[0]
    compiler = python or shutil.which(f"python{version}")
    precompiled = compiler is not None and _can_compile(compiler, version)
    content = {name: (pyodide / name).read_bytes() for name in _PYODIDE}
    compiler = shutil.which(compiler) if compiler and precompiled else None
    # -OO leaves out docstrings. The kernel keeps its own, or each dataclass would compute one.
    content[_STDLIB] = _archive(_stdlib(pyodide / _STDLIB), compiler, "-OO")
    content[_KERNEL] = _archive([*_kernel(), *more], compiler)
    if compiler:
        content[_KERNEL] = _with_start_compiled(content[_KERNEL], pyodide, compiler, door)
    sizes = {name: len(data) for name, data in content.items()}
    about = {"version": __version__, "python": version, "precompiled": precompiled}
    content |= dict(tree(files(__package__) / "module", ""))
    content["bundle.json"] = json.dumps(about | {"door": door, "files": sizes}, indent=2).encode()
    content["package.json"] = json.dumps(_NPM_PACKAGE, indent=2).encode()
    content["NOTICE.txt"] = _NOTICE.format(libraries=", ".join(_LIBRARIES)).encode()
    for name, data in content.items():
        write_atomically(folder / name, data)
    if precompiled:
        return f"It is precompiled for Python {version}."
    return f"It holds sources, and starts slowly: no Python {version} with pyodide-build was found."


def _kernel() -> Iterator[NamedFile]:
    yield from tree(files("hornbook_kernel"), "hornbook_kernel/")
    yield "fast_start.py", (files(__package__) / "fast_start.py").read_bytes()
    yield "rpds.py", (files(__package__) / "rpds_stand_in.py").read_bytes()
    for library in _LIBRARIES:
        for path in metadata.files(library) or []:
            if _NOT_FOR_USE.isdisjoint(path.parts) and path.name != "RECORD":
                yield path.as_posix(), path.read_binary()


def _stdlib(path: Path) -> Iterator[NamedFile]:
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if not name.startswith(_UNUSED_STDLIB):
                yield name, archive.read(name)


def _archive(entries: Iterable[NamedFile], compiler: str | None, *flags: str) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "archive.zip")
        with zipfile.ZipFile(path, "w") as archive:
            for name, data in entries:
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
        if compiler:
            options = ["--silent", "--compression-level", "9"]
            command = [compiler, *flags, "-m", "pyodide_cli", "py-compile", *options, str(path)]
            subprocess.run(command, check=True)
        return path.read_bytes()


def _with_start_compiled(archive: bytes, pyodide: Path, compiler: str, door: str) -> bytes:
    script = (files(__package__) / "fast_start.py").read_text("utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, _KERNEL)
        path.write_bytes(archive)
        # The methods' text differs between releases, so it is Pyodide's module that writes it.
        with zipfile.ZipFile(pyodide / _STDLIB) as stdlib:
            stdlib.extract("dataclasses.py", scratch)
        subprocess.run(
            [Path(compiler).absolute(), "-E", "-S", "-c", script, _KERNEL, door],
            cwd=scratch,
            check=True,
        )
        return path.read_bytes()


def _can_compile(python: str, version: str) -> bool:
    """Bytecode is only good for the version of Python that wrote it."""
    probe = "import sys, pyodide_build, pyodide_cli; print(*sys.version_info[:2], sep='.')"
    try:
        ran = subprocess.run([python, "-c", probe], capture_output=True, text=True, check=False)
    except OSError:
        return False
    return ran.returncode == 0 and ran.stdout.strip() == version
