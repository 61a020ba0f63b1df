"""The reference of the Python API, written from the public modules' signatures and docstrings."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Final

import griffe

from tools.references.markdown import prose, table_row

PUBLIC_MODULES: Final = (
    "hornbook",
    "hornbook.services",
    "hornbook.testing",
    "hornbook.server",
    "hornbook.resources",
)

# Bases of many public classes. Their fields are listed once, and each such class links to them.
_SHARED_BASES: Final = ("hornbook._api.jobs.HostOptions", "hornbook_kernel.requests.Request")
# Hornbook makes these itself, so their constructors are not shown.
_GIVEN_OUT: Final = ("Agent", "AgentStream", "AsyncAgentStream", "RunError", "Source")

_ROOT: Final = Path(__file__).parents[2]
_WIDTH: Final = 88
_OPENING: Final = """\
# Python API

This page lists every public name, with its signature and docstring.
[Using Hornbook from Python](../hosts/python.md) explains how they fit together.
"""


def python_api_page() -> str:
    loader = griffe.GriffeLoader(search_paths=[_ROOT / "kernel", _ROOT / "bindings/python"])
    loader.load("hornbook_kernel")
    loader.load("hornbook")
    modules = [loader.modules_collection[name] for name in PUBLIC_MODULES]
    members = {module.path: _public_members(module) for module in modules}
    bases = [loader.modules_collection[path] for path in _SHARED_BASES]
    links = {base.path: f"[`{base.name}`](#{base.name.lower()})" for base in bases}
    for each in (each for listed in members.values() for each in listed):
        links[each.canonical_path] = f"[`{each.name}`](#{_anchor(each.path)})"
    lines = [_OPENING, "| Module | Names |", "| --- | --- |"]
    for path, listed in members.items():
        names = ", ".join(links[each.canonical_path] for each in listed)
        lines.append(table_row(f"[`{path}`](#{_anchor(path)})", names))
    for module in modules:
        lines += [f"\n## {module.path}", *_docstring(module)]
        for member in members[module.path]:
            lines += [f"\n### `{member.path}`", *_describe(member, links)]
    lines.append(
        "\n## Shared fields\n\nThese fields are public, but the two classes' names are not."
    )
    for base in bases:
        lines += [f"\n### `{base.name}`", *_describe(base, links)]
    return "\n".join(lines) + "\n"


def _public_members(module: Any) -> list[Any]:
    """What `__all__` lists: the functions first, and then the rest."""
    members = [module[str(name)] for name in module.exports]
    return sorted(members, key=lambda each: (not each.is_function, each.name.lower()))


def _anchor(path: str) -> str:
    return path.replace(".", "").lower()


def _describe(member: Any, links: Mapping[str, str]) -> Iterator[str]:
    if member.is_function:
        yield from _code(_signature(member.name, member))
    elif member.is_class:
        yield from _describe_class(member, links)
        return
    yield from _docstring(member)
    if member.is_function:
        for name, options in _unpacked(member):
            if link := links.get(options.canonical_path):
                yield f"\nIt takes each field of {link} as a keyword."
            else:
                yield f"\nThese are the keywords of `**{name}`."
                yield from _fields(_own_members(options, links))


def _describe_class(cls: Any, links: Mapping[str, str]) -> Iterator[str]:
    made_by = cls.members.get("__init__")
    if made_by is not None and made_by.lineno and cls.name not in _GIVEN_OUT:
        yield from _code(_signature(cls.name, made_by))
    yield from _docstring(cls)
    if bases := [links[base.path] for base in cls.mro() if base.path in links]:
        yield f"\nIt also has the fields of {' and '.join(bases)}."
    members = _own_members(cls, links)
    yield from _fields(members)
    for method in members:
        if method.is_function:
            yield from _code(_signature(f"{cls.name}.{method.name}", method))
            yield from _docstring(method)


def _own_members(cls: Any, links: Mapping[str, str]) -> list[Any]:
    """A class's public members, with those of each base that has no section on the page."""
    members: dict[str, Any] = {}
    for base in [cls, *cls.mro()]:
        if base is not cls and base.canonical_path in links:
            break
        for name, member in base.members.items():
            if name == "__call__" or not name.startswith("_"):
                members.setdefault(name, member)
    return list(members.values())


def _unpacked(function: Any) -> Iterator[tuple[str, Any]]:
    """The `TypedDict` behind a function's `**options`, if it has one."""
    for parameter in function.parameters:
        if str(parameter.annotation).startswith("Unpack["):
            path = parameter.annotation.slice.canonical_path
            yield parameter.name, function.modules_collection[path]


def _fields(members: list[Any]) -> Iterator[str]:
    if fields := [each for each in members if each.is_attribute]:
        yield "\n| Field | Type | Meaning |\n| --- | --- | --- |"
    for field in fields:
        kind = f"`{field.annotation}`" if field.annotation else ""
        meaning = "".join(_docstring(field))
        if field.value is not None and field.name in ("kind", "for_learner"):
            meaning += f" The value is `{field.value}`."
        yield table_row(f"`{field.name}`", kind, meaning)


def _signature(name: str, function: Any) -> str:
    kinds = griffe.ParameterKind
    stars = {kinds.var_positional: "*", kinds.var_keyword: "**"}
    written: list[str] = []
    for each in function.parameters:
        if each.kind is kinds.keyword_only and not any(text[0] == "*" for text in written):
            written.append("*")
        if each.name not in ("self", "cls"):
            default = "" if each.default is None or each.kind in stars else f" = {each.default}"
            written.append(f"{stars.get(each.kind, '')}{each.name}: {each.annotation}{default}")
    opening = f"{'async ' if 'async' in function.labels else ''}{name}("
    closing = ")" if function.name == "__init__" else f") -> {function.returns}"
    line = opening + ", ".join(written) + closing
    if len(line) <= _WIDTH:
        return line
    return "\n".join([opening, *(f"    {text}," for text in written), closing])


def _code(text: str) -> Iterator[str]:
    # The manual's tests run blocks that are marked `python`, and a signature cannot be run.
    yield f"\n```py\n{text}\n```"


def _docstring(member: Any) -> Iterator[str]:
    if member.docstring:
        yield "\n" + prose(member.docstring.value)
