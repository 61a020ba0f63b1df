"""The kernel's work beside its baselines, and at ten times the size (docs/reference/speed.md)."""

import json
import sys
import time
import timeit
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, pairwise
from statistics import median
from typing import Any, Final, NamedTuple, TypeAlias, TypedDict

import hornbook
from hornbook_kernel.expressions import Environment, evaluate, render_text
from hornbook_kernel.graph import graph_warnings
from hornbook_kernel.knowledge.index import Index, Source
from hornbook_kernel.knowledge.passages import Passage
from hornbook_kernel.limits import Work
from hornbook_kernel.run.loading import load_graph
from hornbook_kernel.run.machine import Machine
from hornbook_kernel.values import Map, adopt, seal
from tools import bench_inputs as inputs

Job: TypeAlias = Callable[[], object]

_ROUNDS: Final = 21
_LONG_ROUNDS: Final = 5
_ROUND_SECONDS: Final = 0.1
_HOME: Final = "https://school.example"
_STEPS: Final = 12
_GRAPH: Final = adopt(inputs.transforms(_STEPS - 2))
_PASSAGES: Final = 10_000
_QUERIES: Final = 20


class Row(NamedTuple):
    work: str
    ours: Job
    baseline_name: str
    baseline: Job
    parts: int = 1
    """How many of the row's units one call does."""
    excluded: Job = lambda: None
    """A part of `ours` whose time is taken off."""


def seconds(rounds: int, *jobs: Job) -> list[float]:
    """Each job's median processor time. They take turns, with the collector on."""
    timers = [timeit.Timer(job, "gc.enable()", time.process_time) for job in jobs]
    calls = [max(1, int(_ROUND_SECONDS / max(min(timer.repeat(2, 1)), 1e-6))) for timer in timers]
    taken = [
        [timer.timeit(count) / count for timer, count in zip(timers, calls, strict=True)]
        for _ in range(rounds)
    ]
    return [median(times) for times in zip(*taken, strict=True)]


def measures(record: Any) -> Job:
    return lambda: hornbook.measure_learner(record)


def xapi(record: Any) -> Job:
    return lambda: hornbook.to_statements(record, home_page=_HOME)


def validation(record: Any) -> Job:
    if not hornbook.validate_document(record).valid:
        sys.exit("The record to validate is not valid.")
    return lambda: hornbook.validate_document(record)


def expressions(file: Any) -> Job:
    names = file["scope"] | {"context": seal(file["scope"]["context"])}
    items = [
        (render_text, item["template"]) if "template" in item else (evaluate, item["expression"])
        for item in file["items"]
    ]

    def job() -> None:
        env = Environment(names, 0, Work())
        for compute, source in items:
            compute(source, env)

    return job


def graph_checks() -> object:
    return load_graph(_GRAPH), graph_warnings(_GRAPH)


def graph_run() -> Job:
    start: Map = {"document": _GRAPH, "input": "Go."}
    if (Machine(start, 0).result or {}).get("stepCount") != _STEPS:
        sys.exit("The graph did not run to its end.")
    return lambda: Machine(start, 0)


def langgraph_run() -> Job:
    from langgraph.graph import END, START, StateGraph

    class Count(TypedDict):
        n: int

    builder, names = StateGraph(Count), [f"s{n}" for n in range(_STEPS)]
    for name in names:
        builder.add_node(name, lambda state: {"n": state["n"] + 1})
    for edge in pairwise([START, *names, END]):
        builder.add_edge(*edge)
    graph = builder.compile()
    return lambda: graph.invoke({"n": 0})


def _corpus(size: int) -> tuple[list[str], list[str]]:
    return list(islice(inputs.prose(120), size)), list(islice(inputs.prose(5), _QUERIES))


def search(size: int) -> Job:
    texts, queries = _corpus(size)
    index = Index(
        (Source("kb", f"f{at}", "notes.md", "Notes"), [Passage(None, t) for t in texts[at:][:100]])
        for at in range(0, size, 100)
    )
    return lambda: [index.search(query, 5) for query in queries]


def rank_bm25_search(size: int) -> Job:
    from rank_bm25 import BM25Okapi

    texts, queries = _corpus(size)
    index = BM25Okapi([text.split() for text in texts])
    return lambda: [index.get_top_n(query.split(), texts, 5) for query in queries]


def rows() -> Iterator[Row]:
    """Each is made when its turn comes, so that the collector walks no other row's inputs."""

    def on(work: str, name: str, job: Callable[[Any], Job]) -> Row:
        text = inputs.file_text(name)
        return Row(work, job(json.loads(text)), "`json.loads`", lambda: json.loads(text))

    yield on("Measures", "learner.json", measures)
    yield on("xAPI", "learner.json", xapi)
    yield on("Validation", "events.json", validation)
    yield on("Expressions", "expressions.json", expressions)
    yield Row("A step", graph_run(), "LangGraph", langgraph_run(), _STEPS, graph_checks)
    yield Row("A search", search(_PASSAGES), "rank-bm25", rank_bm25_search(_PASSAGES), _QUERIES)


def peak_bytes(job: Job) -> int:
    tracemalloc.start()
    job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def growth() -> Iterator[tuple[str, Job, Job]]:
    def both(name: str, job: Callable[[Any], Job]) -> tuple[Job, Job]:
        seed = json.loads(inputs.file_text(name))
        small, large = (json.loads(json.dumps(inputs.record(n, seed))) for n in (10_000, 100_000))
        return job(small), job(large)

    yield "`json.loads`", *both("learner.json", lambda of: partial(json.loads, json.dumps(of)))
    yield "Measures", *both("learner.json", measures)
    yield "xAPI", *both("learner.json", xapi)
    yield "Validation", *both("events.json", validation)
    yield "A search", search(_PASSAGES), search(10 * _PASSAGES)


def main() -> None:
    print(f"Inputs: {'VIABLE’s' if inputs.SHARED.is_dir() else 'generated'}\n")
    print("| Work | Hornbook, ms | Baseline | Its ms | Multiple |")
    print("| --- | ---: | --- | ---: | ---: |")
    for row in rows():
        whole, excluded, baseline = seconds(_ROUNDS, row.ours, row.excluded, row.baseline)
        ours, theirs = 1000 * (whole - excluded) / row.parts, 1000 * baseline / row.parts
        figures = f"{ours:.3g} | {row.baseline_name} | {theirs:.3g} | {ours / theirs:.2f}"
        print(f"| {row.work} | {figures} |", flush=True)
    print("\n| At ten times the size | Time grows | Memory grows |\n| --- | ---: | ---: |")
    for work, small, large in growth():
        before, after = seconds(_LONG_ROUNDS, small, large)
        memory = peak_bytes(large) / peak_bytes(small)
        print(f"| {work} | {after / before:.1f} | {memory:.1f} |", flush=True)


if __name__ == "__main__":
    main()
