"""A copy of the kernel that is imported from memory, so that a fault can be planted in it."""

import ast
import gc
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import _lru_cache_wrapper
from importlib import import_module
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, FunctionType
from typing import Final

from tools.mutation.mutants import Mutant

KERNEL: Final = "hornbook_kernel"


class Kernel(MetaPathFinder):
    """Answers for the kernel once installed. The runner keeps the unchanged one that it has."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.sources = {
            path.relative_to(folder).as_posix(): path.read_text("utf-8")
            for path in sorted(folder.rglob("*.py"))
        }
        self._code = {path: compile(text, path, "exec") for path, text in self.sources.items()}
        self._importers = _importers(self.sources)
        self._functions: dict[int, list[FunctionType]] = defaultdict(list)
        self._cache_clearers: list[Callable[[], None]] = []

    def install(self) -> None:
        for name in [name for name in sys.modules if name.partition(".")[0] == KERNEL]:
            del sys.modules[name]
        sys.meta_path.insert(0, self)
        for path in self.sources.keys() - {"__main__.py"}:
            import_module(_module_name(path))

    def call(self, line: str) -> str:
        answer: str = import_module(KERNEL).call(line)
        return answer

    def find_functions(self) -> None:
        """Note the kernel's functions and caches as they are now, for the methods below."""
        self._functions.clear()
        self._cache_clearers.clear()
        for each in gc.get_objects():
            if type(each) is FunctionType:
                self._functions[id(each.__code__)].append(each)
            elif type(each) is _lru_cache_wrapper and each.__module__.startswith(KERNEL):
                if each.cache_info().maxsize:
                    self._cache_clearers.append(each.cache_clear)
            elif type(each).__module__ == f"{KERNEL}.expressions.cache":
                self._cache_clearers.append(each.clear)

    def forget_inputs(self) -> None:
        """Empty the bounded caches, which hold what was read from earlier inputs."""
        for clear in self._cache_clearers:
            clear()

    def patch(self, mutant: Mutant) -> bool:
        """Give the loaded functions the mutant's code, if it fits them. This imports nothing."""
        changed = dict(_nested_code(mutant.compiled(whole_module=False)))
        for key, code in _nested_code(self._code[mutant.path]):
            for function in self._functions[id(code)] if key in changed else ():
                if changed[key].co_freevars != code.co_freevars:
                    return False
                function.__code__ = changed[key]
        return True

    def reload(self, mutant: Mutant) -> None:
        """Have the mutant's module, and all that import it, imported again when next used."""
        self._code[mutant.path] = mutant.compiled(whole_module=True)
        stale = [_module_name(mutant.path)]
        for name in stale:
            stale += self._importers[name].difference(stale)
        for name in stale:
            sys.modules.pop(name, None)
            package, _, module = name.rpartition(".")
            if package in sys.modules:
                vars(sys.modules[package]).pop(module, None)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] != KERNEL:
            return None
        spec = PathFinder.find_spec(name, path or [str(self._folder.parent)])
        if spec and spec.origin:
            code = self._code[Path(spec.origin).relative_to(self._folder).as_posix()]
            spec.loader = _Loader(name, spec.origin, code)
        return spec


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, code: CodeType) -> None:
        super().__init__(name, path)
        self._code = code

    def get_code(self, fullname: str) -> CodeType:
        return self._code


def _module_name(path: str) -> str:
    return f"{KERNEL}/{path}".removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _importers(sources: dict[str, str]) -> dict[str, set[str]]:
    """For each module, those that may hold something of it."""
    importers: dict[str, set[str]] = defaultdict(set)
    for path, source in sources.items():
        name = _module_name(path)
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.ImportFrom):
                for imported in (node.module, *(f"{node.module}.{n.name}" for n in node.names)):
                    importers[str(imported)].add(name)
        if path.endswith("/__init__.py") and "import_module" in source:
            for other in sources:
                if other.startswith(path.removesuffix("__init__.py")):
                    importers[_module_name(other)].add(name)
    return importers


def _nested_code(module: CodeType) -> Iterator[tuple[tuple[str, int, int], CodeType]]:
    """Each function's code, with a key that is the same in a mutant of the module."""
    seen: Counter[tuple[str, int]] = Counter()
    codes = [module]
    for outer in codes:
        for code in outer.co_consts:
            if isinstance(code, CodeType):
                codes.append(code)
                place = (code.co_qualname, code.co_firstlineno)
                seen[place] += 1
                yield (*place, seen[place]), code
