import json
import subprocess
import sys
from pathlib import Path

KERNEL = """
import json
from hornbook_kernel.teaching.ages import is_adult

def call(text):
    return json.dumps({"result": {"adult": is_adult(json.loads(text)["input"]["age"])}})
"""
AGES = '''def is_adult(age: "int") -> bool:
    """Nothing in a docstring or an annotation is changed."""
    return age >= 18
'''
CASES = [
    {"id": "child", "input": {"age": 5}, "expect": {"adult": False}},
    {"id": "adult", "input": {"age": 18}, "expect": {"adult": True}},
]
# The tool forks and replaces the kernel, so it gets a process of its own.
RUN = """
import pathlib, sys, tools.mutate
print(*tools.mutate.report(pathlib.Path(sys.argv[1]), ["teaching"], size=9, seed=1), sep="\\n")
"""


def report(tmp_path, ages):
    files = {
        "kernel/hornbook_kernel/__init__.py": KERNEL,
        "kernel/hornbook_kernel/teaching/ages.py": ages,
        "conformance/ages.json": json.dumps({"suite": "ages", "version": 1, "cases": CASES}),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    command = [sys.executable, "-c", RUN, tmp_path]
    return subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True).splitlines()


def test_the_one_fault_that_no_case_shows_survives(tmp_path):
    lines = report(tmp_path, AGES)
    assert lines[0] == "teaching/ages.py:3: 18  ->  17"
    assert lines[-1] == "| teaching | 4 | 4 | 3 | 75.0% |"


def test_a_fault_in_a_value_that_is_made_on_import_reaches_the_modules_that_use_it(tmp_path):
    lines = report(tmp_path, "ADULTS = range(18, 100)\nis_adult = ADULTS.__contains__\n")
    assert sorted(lines[:3]) == [
        "teaching/ages.py:1: 100  ->  101",
        "teaching/ages.py:1: 100  ->  99",
        "teaching/ages.py:1: 18  ->  17",
    ]
    assert lines[-1] == "| teaching | 4 | 4 | 1 | 25.0% |"
