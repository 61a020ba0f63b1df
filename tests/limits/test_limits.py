"""Each row of docs/reference/limits.md holds, in a process with little memory and time."""

import json
import multiprocessing
import os
import re
import resource
import sys
import traceback
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest

from hornbook_kernel.limits import MIB
from tests.limits.trials import GIB, TRIALS, UNCODED

ROOT = Path(__file__).parents[2]
SUBJECTS = [
    f"tests.limits.{name}"
    for name in ("documents", "runs", "hosts", "learner_pages", "console", "downloads")
]
MEMORY = GIB
CPU_SECONDS = 30
SECONDS_TO_CALL_IT_HUNG = 600
UNITS = {"KiB": 1024, "MiB": MIB, "GiB": GIB}

for _subject in SUBJECTS:
    import_module(_subject)


def read_table():
    """Each row's figure and its refusal's code, by its name."""
    lines = (ROOT / "docs/reference/limits.md").read_text("utf-8").split("\n## ")[0].splitlines()
    rows = {}
    for line in [line for line in lines if line.startswith("| ")][2:]:
        name, figure, _, refusal = (cell.strip() for cell in line.strip("|").split("|"))
        if not name.startswith("**"):
            number, unit, *_ = [*figure.split(), ""]
            code = re.search(r"`(\w+)`", refusal)
            rows[name] = (
                int(number.replace(",", "")) * UNITS.get(unit, 1),
                code[1] if code else UNCODED,
            )
    return rows


ROWS = read_table()


def test_the_table_and_the_trials_have_the_same_rows():
    assert sorted(ROWS) == sorted(TRIALS)


@pytest.mark.parametrize("row", [row for row, trial in TRIALS.items() if trial.check])
def test_the_figure_passes_and_anything_over_it_is_refused(row, tmp_path):
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload([__name__])
    child = processes.Process(target=try_capped, args=(row, tmp_path))
    child.start()
    try:
        child.join(SECONDS_TO_CALL_IT_HUNG)
    finally:
        child.kill()
    assert child.exitcode == 0, (tmp_path / "told").read_text("utf-8")[-4000:]


@pytest.mark.parametrize("row", [row for row, trial in TRIALS.items() if trial.constant])
def test_a_figure_that_is_tried_elsewhere_is_the_codes(row):
    assert ROWS[row][0] == TRIALS[row].figure()


def test_what_is_said_to_try_a_row_exists():
    named = {name for trial in TRIALS.values() for name in trial.elsewhere}
    assert {name for name in named if not exists(name)} == set()


def try_capped(row, folder):
    os.chdir(folder)
    sys.stdout = sys.stderr = Path("told").open("w", 1, "utf-8")  # noqa: SIM115
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    try:
        TRIALS[row].check(*ROWS[row])
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    # Threads that are still feeding an endless body are not waited for.
    os._exit(0)


def exists(name):
    file, _, test = name.partition("::")
    return f"def {test}(" in (ROOT / file).read_text("utf-8") if test else name in case_names()


@cache
def case_names():
    suites = (json.loads(path.read_bytes()) for path in ROOT.glob("conformance/*.json"))
    return {f"{suite['suite']}/{case['id']}" for suite in suites for case in suite["cases"]}
