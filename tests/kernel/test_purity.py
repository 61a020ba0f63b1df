"""The kernel imports nothing that could reach the world. Import contracts cover its layers."""

import ast
from pathlib import Path

import hornbook_kernel

PURE = {
    *("base64", "bisect", "collections", "contextlib", "dataclasses", "datetime", "decimal"),
    *("enum", "fractions", "functools", "hashlib", "heapq", "importlib", "ipaddress", "itertools"),
    *("json", "math", "operator", "re", "string", "types", "typing", "unicodedata"),
    *("array", "difflib", "html", "urllib.parse", "hornbook_kernel"),
    *("jsonschema", "jsonschema_rs", "referencing", "rfc3339_validator"),
}
IMPURE_CALLS = {"open", "print", "input", "now", "utcnow", "today"}


def kernel_nodes():
    for path in Path(hornbook_kernel.__file__).parent.rglob("*.py"):
        if path.name != "__main__.py":  # It carries the lines, and no module imports it.
            for node in ast.walk(ast.parse(path.read_bytes())):
                yield path.name, node


def test_the_kernel_imports_only_pure_modules():
    imported = set()
    for _, node in kernel_nodes():
        if isinstance(node, ast.Import):
            imported |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            imported.add(node.module)

    assert {name for name in imported if not {name, name.partition(".")[0]} & PURE} == set()


def test_the_kernel_opens_nothing_and_reads_no_clock():
    calls = [
        (file, ast.unparse(node.func))
        for file, node in kernel_nodes()
        if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in IMPURE_CALLS
    ]

    assert calls == []
