"""Build libhornbook, its header and the line host into a folder: `build.py FOLDER`.

The library embeds the Python that runs this script, and finds the kernel where that does.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from cffi import FFI

HERE = Path(__file__).parent

EMBEDDED = """
from _hornbook import ffi, lib
from hornbook_kernel import call

@ffi.def_extern()
def hornbook_kernel_call(request):
    return lib.strdup(call(ffi.string(request)).encode("ascii"))
"""


def build(folder: Path) -> None:
    if not sysconfig.get_config_var("Py_ENABLE_SHARED"):
        sys.exit(f"{sys.executable} has no shared libpython to embed. Use a Python that does.")
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(HERE / "hornbook.h", folder)
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(_compile_library(scratch), folder)
    compiler = shlex.split(os.environ.get("CC", "cc"))
    linking = [f"-L{folder}", "-lhornbook", "-Wl,-rpath,$ORIGIN"]
    host = ["-Wall", "-Wextra", str(HERE / "host.c"), "-o", str(folder / "hornbook-host")]
    subprocess.run([*compiler, *host, *linking], check=True)


def _compile_library(scratch: str) -> str:
    libdir, libpython = sysconfig.get_config_vars("LIBDIR", "INSTSONAME")
    macros = {"HORNBOOK_PYTHON": sys.executable, "HORNBOOK_LIBPYTHON": libpython}
    ffi = FFI()
    ffi.embedding_api("char *hornbook_kernel_call(const char *);")
    ffi.cdef("char *strdup(const char *);")
    ffi.embedding_init_code(EMBEDDED)
    ffi.set_source(
        "_hornbook",
        "#include <string.h>",
        sources=[str(HERE.resolve() / "hornbook.c")],
        define_macros=[
            (name, json.dumps(text, ensure_ascii=False)) for name, text in macros.items()
        ],
        library_dirs=[libdir],
        extra_link_args=[f"-Wl,-rpath,{libdir}"],
    )
    return ffi.compile(scratch, target="libhornbook.so")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    build(Path(sys.argv[1]))
    print(f"Built libhornbook.so, hornbook.h and hornbook-host in {sys.argv[1]}")
