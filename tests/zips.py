"""Zips for tests to open."""

import warnings
import zipfile


def write_zip(path, entries, method=zipfile.ZIP_DEFLATED):
    """`entries` is pairs of a name, or a `ZipInfo`, and its content."""
    with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(path, "w", method) as archive:
        for name, content in entries:
            archive.writestr(name, content)
    return path
