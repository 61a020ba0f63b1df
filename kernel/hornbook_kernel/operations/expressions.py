"""The `expressions` operation: evaluate an expression, render a template, or list paths."""

from typing import Final

from hornbook_kernel.errors import bad_request
from hornbook_kernel.expressions import Environment, evaluate, paths_read, render_text, render_value
from hornbook_kernel.limits import Work
from hornbook_kernel.values import MISSING, Fields, Map, seal

_MODES: Final = ("expression", "template", "value_template", "paths_of")


def perform(fields: Fields) -> Map:
    modes = [mode for mode in _MODES if mode in fields]
    if len(modes) != 1:
        raise bad_request(f"`input` must have exactly one of {', '.join(_MODES)}.")
    [mode] = modes
    if mode == "paths_of":
        return {"paths": list(paths_read(fields.text(mode)))}
    scope = fields.map("scope", {})
    names = scope | {"context": seal(scope.get("context", MISSING))}
    env = Environment(names, fields.time("now", 0), Work())
    if mode == "template":
        return {"text": render_text(fields.value(mode), env)}
    value = (evaluate if mode == "expression" else render_value)(fields.value(mode), env)
    return {"value": None if value is MISSING else value}
