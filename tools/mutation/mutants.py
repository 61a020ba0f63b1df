"""The small faults that `mutate.py` plants in a module, and the code that it leaves alone."""

import ast
import copy
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from random import Random
from types import CodeType
from typing import Final, TypeGuard

_OPERATORS: Final[Mapping[type, tuple[type, ...]]] = {
    ast.Lt: (ast.LtE, ast.GtE),
    ast.LtE: (ast.Lt, ast.Gt),
    ast.Gt: (ast.GtE, ast.LtE),
    ast.GtE: (ast.Gt, ast.Lt),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div,),
    ast.Div: (ast.Mult,),
    ast.FloorDiv: (ast.Mult,),
    ast.Mod: (ast.Mult,),
}
_OPPOSITES: Final = {"min": "max", "max": "min", "any": "all", "all": "any"}
_KEY_LIKE: Final = re.compile(r"[\w.$-]{1,40}")

_DECLARATIONS: Final = ("dataclass", "TypeVar", "TypeAlias", "Literal", "__all__", "__slots__")

_WORDERS: Final = ("_stray_complaint", "_surroundings", "_unexpected")
"""Functions that only word a message."""

_DESCRIPTIVE: Final[Mapping[str, tuple[int | str, ...]]] = {
    "Manifest": (0, "setup", "option", "recovery", "advanced"),
    "Measure": (0, 3),
    "_summed": (0,),
    **dict.fromkeys(("Choice", "Number", "Whole"), (3, 4)),
    **dict.fromkeys(("Setting", "Templated", "Switch", "history_switch", "message_setting"), ()),
}
"""Records for editors and manuals, each with those of its arguments that an operation may read."""

_EDITORS_CONDITIONS: Final = ("is", "has", "not", "all", "any", "present", "absent")


@dataclass(frozen=True)
class Mutant:
    """A module's tree with the node `old` to be replaced by `new`."""

    path: str
    tree: ast.Module
    top: ast.stmt
    old: ast.expr | ast.stmt
    new: ast.AST
    line: str
    lines: range
    """Those of the statement that holds `old`, since its own line may have nothing to run."""
    runs_on_import: bool

    def __str__(self) -> str:
        return f"{self.path}:{self.old.lineno}: {self._change()}"

    def rank(self, seed: int) -> float:
        """Its place in a seed's order, which edits to other lines do not move."""
        return Random(
            f"{seed} {self.path} {self.line} {self.old.col_offset} {self._change()}"
        ).random()

    def compiled(self, *, whole_module: bool) -> CodeType:
        """The changed module, or only its top-level statement that holds the fault."""
        statements = [
            copy.deepcopy(each, {id(self.old): self.new}) if each is self.top else each
            for each in (self.tree.body if whole_module else [self.top])
        ]
        return compile(ast.Module(statements, []), self.path, "exec")

    def _change(self) -> str:
        return "  ->  ".join(ast.unparse(node).partition("\n")[0] for node in (self.old, self.new))


def mutants_of(path: str, source: str) -> list[Mutant]:
    tree, texts = ast.parse(source), source.split("\n")
    mutants = []
    for top in tree.body:
        for node, in_function in _walk(top, in_function=False):
            if isinstance(node, ast.stmt):
                lines = _own_lines(node)
            if not isinstance(node, ast.expr | ast.stmt):
                continue
            text = texts[node.lineno - 1]
            reach = lines if node.lineno in lines else range(node.lineno - 1, node.lineno + 1)
            for new in (
                *_other_operators(node),
                *_other_values(node),
                *_dropped(node, in_function),
            ):
                ast.copy_location(new, node)
                mutants.append(Mutant(path, tree, top, node, new, text, reach, not in_function))
    return mutants


def _own_lines(statement: ast.stmt) -> range:
    """The lines of a statement, less those of any statement within it."""
    inner = (node.lineno for node in ast.walk(statement) if isinstance(node, ast.stmt))
    below = [number for number in inner if number > statement.lineno]
    return range(statement.lineno, min(below, default=(statement.end_lineno or 0) + 1))


def _walk(node: ast.AST, in_function: bool) -> Iterator[tuple[ast.AST, bool]]:
    if _is_descriptive(node) or _name(node) in _DECLARATIONS:
        return
    yield node, in_function
    left_alone = list(_left_alone(node))
    for child in ast.iter_child_nodes(node):
        if child not in left_alone:
            is_body = (isinstance(node, ast.FunctionDef) and child in node.body) or (
                isinstance(node, ast.Lambda) and child is node.body
            )
            yield from _walk(child, in_function or is_body)


def _is_descriptive(node: ast.AST) -> bool:
    """A docstring, a message, a glossary, or the condition on which an editor shows a setting."""
    match node:
        case ast.Expr(ast.Constant()):
            return True
        case ast.FunctionDef(name):
            return name in _WORDERS
        case ast.JoinedStr(parts):
            return any(map(_is_sentence, parts))
        case ast.Dict([ast.Constant(key)]) if key in _EDITORS_CONDITIONS:
            return True
        case ast.AnnAssign(value=ast.Dict(_, [_, *_] as meanings)):
            return all(_is_sentence(each) and str(each.value).endswith(".") for each in meanings)
    return False


def _is_sentence(node: ast.AST) -> TypeGuard[ast.Constant]:
    return isinstance(node, ast.Constant) and " " in str(node.value)


def _name(node: ast.AST) -> str:
    """What a node calls, subscripts or declares."""
    match node:
        case (
            ast.Call(ast.Name(name))
            | ast.Subscript(ast.Name(name))
            | ast.Assign([ast.Name(name)])
            | ast.AnnAssign(annotation=ast.Name(name))
        ):
            return name
    return ""


def _left_alone(node: ast.AST) -> Iterator[ast.AST | None]:
    match node:
        # VAL-20: the prices of work are not part of the contract.
        case ast.Call(ast.Attribute(attr="spend"), prices):
            yield from prices
        case ast.AnnAssign(ast.Name(name), annotation, price) if name.endswith("_WORK"):
            yield from (annotation, price)
        # These only say, in a message, which field is wrong and how.
        case ast.Call(ast.Attribute(attr="fault"), words):
            yield from words
        # A cache's size only saves time, and `strict` only checks the kernel's own lists.
        case ast.Call(ast.Name("lru_cache" | "zip"), _, keywords):
            yield from keywords
        case ast.arg() | ast.AnnAssign():
            yield node.annotation
        case ast.FunctionDef():
            yield node.returns
        case ast.Call(ast.Name(name), arguments, keywords) if name in _DESCRIPTIVE:
            yield from (each for at, each in enumerate(arguments) if at not in _DESCRIPTIVE[name])
            yield from (each for each in keywords if each.arg not in _DESCRIPTIVE[name])


def _other_operators(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Compare(left, operators, rights):
            for at, operator in enumerate(operators):
                for other in _OPERATORS[type(operator)]:
                    yield ast.Compare(
                        left, [*operators[:at], other(), *operators[at + 1 :]], rights
                    )
        case ast.BoolOp() | ast.BinOp() | ast.AugAssign():
            for other in _OPERATORS.get(type(node.op), ()):
                changed = copy.copy(node)
                changed.op = other()
                yield changed
        case ast.UnaryOp(ast.Not(), operand):
            yield copy.copy(operand)


def _other_values(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Constant(bool(flag)):
            yield ast.Constant(not flag)
        case ast.Constant(int(number) | float(number)):
            yield from (ast.Constant(number + 1), ast.Constant(number - 1))
        case ast.Constant(str(text)) if _KEY_LIKE.fullmatch(text):
            # A letter merely added would change nothing where the text is a set of characters.
            yield ast.Constant(("Y" if text[0] == "X" else "X") + text[1:])
        case ast.Name(name, ast.Load()) if name in _OPPOSITES:
            yield ast.Name(_OPPOSITES[name], ast.Load())


def _dropped(node: ast.AST, in_function: bool) -> Iterator[ast.AST]:
    """Binding a name is never dropped, since that only makes a crash that any case would see."""
    match node:
        case (
            ast.Expr()
            | ast.AugAssign()
            | ast.Assign([ast.Attribute() | ast.Subscript()])
            | ast.Raise()
            | ast.Break()
            | ast.Continue()
            | ast.If(orelse=[])
        ) if in_function:
            yield ast.Pass()
