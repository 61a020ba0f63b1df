"""Write the copy of PDF.js that the learner's pages use, from Mozilla's npm package.

    npm pack pdfjs-dist@6.5.438
    python -m tools.vendor_pdfjs pdfjs-dist-6.5.438.tgz

To upgrade, change `VERSION` and `INTEGRITY`, which `npm view pdfjs-dist dist.integrity` prints.
The files are copied unchanged. They are kept in the repository so that installing needs no npm.
"""

import base64
import hashlib
import sys
import tarfile
import zipfile
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Final

VERSION: Final = "6.5.438"
INTEGRITY: Final = (
    "sha512-vg8Pw1x+AFKy4AMDvhuWl5cOYV8d698UoEANoFFhc79h"
    "qXDnZQqnOXoxw3HG907WHOg1JYOvLhP756boddFxpA=="
)
ARCHIVE: Final = (
    Path(__file__).parents[1] / "bindings/python/hornbook/server/learner/pages/pdfjs.zip"
)

# The legacy build runs in older browsers too. The engine for scripts inside a PDF is left out, and
# so are the Liberation fonts, in whose place the device's own are used.
_KEPT: Final = (
    *("LICENSE", "legacy/build/pdf.min.mjs", "legacy/build/pdf.worker.min.mjs"),
    *("cmaps/*", "iccs/*", "standard_fonts/Foxit*", "standard_fonts/LICENSE_FOXIT"),
    *("wasm/jbig2.wasm", "wasm/openjpeg.wasm", "wasm/qcms_bg.wasm"),
    *("wasm/LICENSE*JBIG2", "wasm/LICENSE*OPENJPEG", "wasm/LICENSE*QCMS"),
)


def main(tarball: Path) -> None:
    digest = base64.b64encode(hashlib.sha512(tarball.read_bytes()).digest()).decode()
    if f"sha512-{digest}" != INTEGRITY:
        sys.exit(f"{tarball} is not pdfjs-dist {VERSION}: its hash is another.")
    with tarfile.open(tarball) as package, zipfile.ZipFile(ARCHIVE, "w") as archive:
        archive.comment = f"pdfjs-dist {VERSION}".encode()
        for member in sorted(package, key=lambda member: member.name):
            name = member.name.removeprefix("package/")
            if any(fnmatchcase(name, kept) for kept in _KEPT) and (
                file := package.extractfile(member)
            ):
                entry = zipfile.ZipInfo(name.removeprefix("legacy/build/"))
                archive.writestr(entry, file.read(), zipfile.ZIP_DEFLATED, 9)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
