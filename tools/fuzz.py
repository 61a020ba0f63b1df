"""Fuzz one parser with atheris: `python -m tools.fuzz NAME [SECONDS]`.

See docs/contributors/hardening.md.

An input that raises, or takes over ten seconds or 2 GB, is saved in the current folder.
"""

import argparse
import pkgutil
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

_LONGEST_INPUT = 2048


def main() -> None:
    with atheris.instrument_imports(include=["hornbook", "hornbook_kernel", "zipfile"]):
        from hornbook_kernel import operations
        from tools.fuzz_targets import TARGETS

        for module in pkgutil.iter_modules(operations.__path__, f"{operations.__name__}."):
            import_module(module.name)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=TARGETS)
    parser.add_argument("seconds", type=int, nargs="?", default=600)
    given = parser.parse_args()
    target = TARGETS[given.name]
    with TemporaryDirectory() as corpus:
        for number, seed in enumerate(target.seeds()):
            Path(corpus, str(number)).write_bytes(seed[:_LONGEST_INPUT])
        flags = [f"-max_total_time={given.seconds}", f"-max_len={_LONGEST_INPUT}", "-timeout=10"]
        atheris.Setup(["fuzz", corpus, *flags], target.check)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
