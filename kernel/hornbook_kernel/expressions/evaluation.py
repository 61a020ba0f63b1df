"""Evaluating expressions and rendering templates, each compiled once.

A fault in the source is `agent_expression_error`; going past a limit is `limit_exceeded`.
"""

from typing import Final, NamedTuple

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.expressions.cache import Cache
from hornbook_kernel.expressions.closures import Closure
from hornbook_kernel.expressions.environment import CHARACTER_WORK, ITEM_WORK, Environment
from hornbook_kernel.expressions.parser import parse
from hornbook_kernel.expressions.templates import scan
from hornbook_kernel.values import MISSING, Map, Value


class _Template(NamedTuple):
    opening: str
    fills: list[tuple[Closure, str]]
    """Each placeholder, with the text that follows it."""
    lone_source: str | None
    work: int


def _compile_template(template: str) -> _Template:
    pieces = scan(template)
    opening, *following = pieces.literals
    runs = [_EXPRESSIONS[source].run for source in pieces.sources]
    work = CHARACTER_WORK * sum(map(len, pieces.sources)) + ITEM_WORK * len(runs) + len(template)
    return _Template(opening, list(zip(runs, following, strict=True)), pieces.lone_source(), work)


_EXPRESSIONS: Final = Cache(parse)
_TEMPLATES: Final = Cache(_compile_template)


def evaluate(expression: Value, env: Environment) -> Value:
    """The expression's value. Empty text and null give missing; other non-text is itself."""
    if expression is None or expression == "":
        return MISSING
    if not isinstance(expression, str):
        return expression
    run, _, builds = _EXPRESSIONS[expression]
    env.work.spend(CHARACTER_WORK * len(expression))
    value = run(env)
    if builds and isinstance(value, (list, dict)):
        env.measure(value)
    return value


def render_text(template: Value, env: Environment) -> str:
    """The template with each placeholder filled. Non-text gives its TEXT."""
    if not isinstance(template, str):
        return env.text(template)
    opening, fills, _, work = _TEMPLATES[template]
    env.work.spend(work)
    if not fills:
        return template
    parts = [opening]
    for run, following in fills:
        parts += env.text(run(env)), following
    return env.joined(parts)


def render_value(template: Value, env: Environment) -> Value:
    """Render every text in the value. A lone placeholder gives its value, of any kind."""
    value = _rendered(template, env)
    if isinstance(template, (list, dict)):
        env.measure(value)
    return value


def paths_read(expression: str) -> tuple[str, ...]:
    """Each name with the `.name` parts attached to it, in source order, without repeats."""
    return _EXPRESSIONS[expression].paths if expression else ()


def syntax_fault(expression: str) -> str | None:
    """Why the expression does not parse, if it does not."""
    try:
        paths_read(expression)
    except HornbookError as error:
        return error.message
    return None


def _rendered(template: Value, env: Environment) -> Value:
    # Loops, since a comprehension would double the stack that each level of nesting takes.
    if isinstance(template, str):
        source = _TEMPLATES[template].lone_source
        return render_text(template, env) if source is None else evaluate(source, env)
    if isinstance(template, list):
        items = []
        for item in template:
            items.append(_rendered(item, env))
        return items
    if isinstance(template, dict):
        entries: Map = {}
        for key, item in template.items():
            entries[key] = _rendered(item, env)
        return entries
    return template
