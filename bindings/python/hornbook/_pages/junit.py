"""Results as JUnit XML, which CI systems read."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Final, Literal
from xml.etree import ElementTree

# XML cannot hold these even as references.
_UNWRITABLE: Final = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_COUNTED: Final = {"failures": "failure", "errors": "error", "skipped": "skipped"}


@dataclass(frozen=True)
class JUnitCase:
    suite: str
    name: str
    problem: Literal["failure", "error", "skipped"] | None = None
    message: str = ""
    details: str = ""


def junit_xml(cases: Iterable[JUnitCase], properties: Mapping[str, str] | None = None) -> bytes:
    suites: dict[str, list[JUnitCase]] = {}
    for case in cases:
        suites.setdefault(case.suite, []).append(case)
    root = ElementTree.Element("testsuites")
    for name, members in suites.items():
        problems: list[str | None] = [case.problem for case in members]
        counts = {key: str(problems.count(problem)) for key, problem in _COUNTED.items()}
        suite = ElementTree.SubElement(
            root, "testsuite", counts, name=name, tests=str(len(members))
        )
        if properties:
            holder = ElementTree.SubElement(suite, "properties")
            for key, value in properties.items():
                ElementTree.SubElement(holder, "property", name=key, value=value)
        for case in members:
            element = ElementTree.SubElement(suite, "testcase", classname=name, name=case.name)
            if case.problem:
                ElementTree.SubElement(
                    element, case.problem, message=case.message
                ).text = case.details
    ElementTree.indent(root)
    text = ElementTree.tostring(root, encoding="unicode")
    return ('<?xml version="1.0" encoding="utf-8"?>\n' + _UNWRITABLE.sub("\ufffd", text)).encode()
