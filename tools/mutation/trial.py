"""Running the cases that could notice a planted fault, the likeliest first."""

import ast
import gc
import json
import mmap
import os
import resource
import signal
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain, zip_longest
from types import FrameType
from typing import Any, Final, TypeAlias

from hornbook._conformance.cases import Case
from hornbook._conformance.runner import run_cases
from tools.mutation.kernel import Kernel
from tools.mutation.mutants import Mutant

_MEMORY_BYTES: Final = 2 * 1024**3
_GRACE_SECONDS: Final = 1.5
"""A case has hung once it takes this much processor time more than when it was traced."""

Line: TypeAlias = tuple[str, int]


class Trial:
    """The cases, and which of them reach each line of the named files of the unchanged kernel."""

    def __init__(self, kernel: Kernel, cases: Sequence[Case], paths: Collection[str]) -> None:
        self._kernel, self._cases, self._paths = kernel, cases, paths
        self._texts = [json.dumps(case.input, ensure_ascii=False) for case in cases]
        self._seconds = [0.0] * len(cases)
        self._reached: dict[str, dict[int, frozenset[int]]] = defaultdict(dict)
        self._catchers: dict[str, list[int]] = defaultdict(list)
        self._running = memoryview(mmap.mmap(-1, 4)).cast("i")
        self._set_up = self._trace_cases()
        self._varied = cache(self._most_varied_first)
        gc.freeze()

    def catches(self, mutant: Mutant) -> bool:
        """Whether a case fails, or the process crashes or runs out of time or memory."""
        reloads = mutant.runs_on_import or (mutant.path, mutant.old.lineno) in self._set_up
        order = self._cases_for(mutant, reloads)
        if not order:
            return False
        self._running[0] = order[0]
        if not (child := os.fork()):
            survived = False
            try:
                survived = self._survives(mutant, order, reloads)
            finally:
                os._exit(0 if survived else 1)
        if caught := os.waitpid(child, 0)[1] != 0:
            self._catchers[mutant.path].append(self._running[0])
        return caught

    def _survives(self, mutant: Mutant, order: Iterable[int], reloads: bool) -> bool:
        gc.disable()
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
        if reloads or not self._kernel.patch(mutant):
            self._kernel.reload(mutant)
        for index in order:
            self._running[0] = index
            signal.setitimer(signal.ITIMER_PROF, self._seconds[index] + _GRACE_SECONDS)
            if not self._passes(index):
                return False
        return True

    def _cases_for(self, mutant: Mutant, reloads: bool) -> list[int]:
        reached = self._reached[mutant.path]
        in_file = list(chain(self._catchers[mutant.path][:-20:-1], self._varied(mutant.path)))
        on_line = [at for at in in_file if mutant.old.lineno in reached.get(at, ())] or [
            at for at in in_file if not reached.get(at, frozenset()).isdisjoint(mutant.lines)
        ]
        if not reloads:
            return list(dict.fromkeys(on_line))
        # Any case may read a value that was made once, and those that spell it are the likeliest.
        order = list(dict.fromkeys(chain(on_line, in_file, range(len(self._cases)))))
        if isinstance(mutant.old, ast.Constant) and isinstance(word := mutant.old.value, str):
            order.sort(key=lambda at: word not in self._texts[at])
        return order

    def _most_varied_first(self, path: str) -> list[int]:
        """One case for each way through the file, then a second for each, and so on."""
        alike: dict[frozenset[int], list[int]] = defaultdict(list)
        for index in sorted(self._reached[path], key=self._seconds.__getitem__):
            alike[self._reached[path][index]].append(index)
        return [at for row in zip_longest(*alike.values()) for at in row if at is not None]

    def _trace_cases(self) -> set[Line]:
        """Run every case twice. Returns the lines that build what the kernel then keeps."""
        with self._tracing() as set_up:
            self._kernel.install()
        self._kernel.find_functions()
        for index in range(len(self._cases)):
            started = time.process_time()
            first, second = self._lines_reached(index), self._lines_reached(index)
            self._seconds[index] = time.process_time() - started
            set_up |= first - second
            by_path = defaultdict(set)
            for path, number in first:
                by_path[path].add(number)
            for path, numbers in by_path.items():
                self._reached[path][index] = frozenset(numbers)
        self._kernel.forget_inputs()
        self._kernel.find_functions()
        return set_up

    def _lines_reached(self, index: int) -> set[Line]:
        self._kernel.forget_inputs()
        with self._tracing() as lines:
            passed = self._passes(index)
        if not passed:
            name = self._cases[index].name
            sys.exit(f"{name} fails with no mutant, so it would seem to catch them all.")
        return lines

    @contextmanager
    def _tracing(self) -> Iterator[set[Line]]:
        lines: set[Line] = set()
        paths = self._paths

        def in_frame(frame: FrameType, event: str, argument: object) -> Callable[..., Any]:
            lines.add((frame.f_code.co_filename, frame.f_lineno))
            return in_frame

        sys.settrace(lambda frame, *_: in_frame if frame.f_code.co_filename in paths else None)
        try:
            yield lines
        finally:
            sys.settrace(None)

    def _passes(self, index: int) -> bool:
        return run_cases([self._cases[index]], self._kernel.call).passed
