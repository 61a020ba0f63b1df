"""Write the browser bundle into a folder: `bundle.py FOLDER [PYTHON]`.

PYTHON is one of Pyodide's version that has pyodide-build. By default it is looked for on PATH.
"""

import sys
from pathlib import Path

from hornbook._wasm.bundle import write_bundle

if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    folder, *python = sys.argv[1:]
    pyodide = Path(__file__).parent / "node_modules/pyodide"
    note = write_bundle(Path(folder), pyodide, python[0] if python else None)
    print(f"Wrote the bundle in {folder}. {note}")
