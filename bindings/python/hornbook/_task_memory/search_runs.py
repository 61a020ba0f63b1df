"""The folder that records one candidate search. It appears whole, in place of any earlier one."""

from collections.abc import Iterator
from pathlib import Path
from typing import Final

from hornbook._io.folders import replace_folder, staged_replacement
from hornbook._task_memory.formatting import indented, json_file
from hornbook._task_memory.store import Store
from hornbook._task_memory.writing import WrittenRecord, lock_store, refuse_look_alikes
from hornbook_kernel.task_memory.layout import StorePath
from hornbook_kernel.task_memory.search import HeldOut, Result, Search
from hornbook_kernel.values import adopt

SELECTION: Final = "selection.json"
POLICY: Final = "policy.json"


def file_run(store: Store, place: StorePath, search: Search, held_out: HeldOut) -> WrittenRecord:
    target = Path(store.path(place))
    with lock_store(store):
        refuse_look_alikes(store, place)
        with staged_replacement(target) as draft:
            replaced = target.exists()
            for name, content in _files(search, held_out):
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(content)
            replace_folder(draft, target)
    return WrittenRecord(str(target), replaced)


def _files(search: Search, held_out: HeldOut) -> Iterator[tuple[str, bytes]]:
    winner = search["winner"]
    run = {
        "runId": search["runId"],
        "createdAt": winner["candidate"]["createdAt"],
        "candidateCount": len(search["candidates"]),
        "trainFixtureCount": search["trainFixtureCount"],
        "heldOutFixtureCount": search["heldOutFixtureCount"],
    }
    selection = {
        "runId": search["runId"],
        "candidateId": winner["candidateId"],
        "score": winner["summary"]["score"],
        "summary": winner["summary"],
        "heldOut": held_out["summary"],
        "baselineHeldOut": held_out["baseline"]["summary"],
        "comparison": held_out["comparison"],
        "policy": winner["candidate"]["policy"],
    }
    yield "run.json", json_file(run)
    yield SELECTION, json_file(selection)
    yield POLICY, json_file(selection["policy"])
    for result in search["candidates"]:
        folder, candidate = f"candidates/{result['candidateId']}", result["candidate"]
        source = f"export const candidatePolicy = {indented(adopt(candidate['policy']))};\n"
        yield f"{folder}/candidate.json", json_file(candidate)
        yield f"{folder}/candidate.policy.ts", f"// For reading only.\n{source}".encode()
    for result in (*search["candidates"], held_out, held_out["baseline"]):
        yield from _traces(result)


def _traces(result: Result) -> Iterator[tuple[str, bytes]]:
    folder = f"candidates/{result['candidateId']}/{result['split']}"
    yield f"{folder}/summary.json", json_file(result["summary"])
    for trace in result["fixtures"]:
        yield f"{folder}/fixtures/{trace['fixtureId']}.json", json_file(trace)
