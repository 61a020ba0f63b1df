"""Build the site into a folder, and fail if any link is dead: `python -m tools.docs_site FOLDER`.

The folder must already hold the demo, in `demo/`. `make docs` does both steps.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from sphinx.cmd.build import build_main

from tools.docs_site.links import link_faults

ROOT = Path(__file__).parents[2]


def build_site(source: Path, site: Path) -> list[str]:
    """Write the site, and return a sentence for each fault in it."""
    with tempfile.TemporaryDirectory() as cache:
        options = ["--quiet", "--fail-on-warning", "--doctree-dir", cache]
        if build_main([*options, "--conf-dir", str(Path(__file__).parent), str(source), str(site)]):
            return ["Sphinx gave the warnings above."]
    shutil.copyfile(site / "README.html", site / "index.html")
    return list(link_faults(site))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    site = parser.parse_args().folder
    if faults := build_site(ROOT, site):
        sys.exit("\n".join(faults))
    print(f"Wrote the site in {site}.")
    print(f"To see it: python3 -m http.server --bind 127.0.0.1 --directory {site}")


if __name__ == "__main__":
    main()
