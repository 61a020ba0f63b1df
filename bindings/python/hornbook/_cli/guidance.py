"""What `hornbook component` does with a `data` component: try its cases, or take its pieces."""

from pathlib import Path

import typer

from hornbook._cli import json_files
from hornbook._cli.printing import say, say_json
from hornbook._cli.settings_files import settings_in
from hornbook_kernel.components.data import chosen_pieces
from hornbook_kernel.errors import bad_request
from hornbook_kernel.teaching.curriculum import MOST_GUIDANCE
from hornbook_kernel.teaching.situation import Situation
from hornbook_kernel.values import Fields, Map, Value, as_map, as_text


def try_cases(manifest_file: str, fixtures: Value, pieces: list[Map], as_json: bool) -> None:
    """Exits with 1 if any message gets other pieces than its case lists."""
    if not as_text(fixtures):
        raise bad_request(f"{manifest_file} has no `fixtures`, so there are no test cases to try.")
    path = Path(manifest_file).parent / as_text(fixtures)
    file = str(path / "cases.json" if path.is_dir() else path)
    given = Fields(json_files.read_object(file), file)
    if not (cases := given.each("cases")):
        raise given.fault("cases", "must hold at least one case")
    results: list[Map] = []
    for case in cases:
        wanted = case.items("chooses")
        chosen = chosen_pieces(pieces, given.map("teaching", {}), Situation.from_json(case))
        passed = len(wanted) == len(chosen) and all(number in wanted for number in chosen)
        results.append({"message": case.value("message"), "chosen": [*chosen], "passed": passed})
        if not as_json:
            problem = "" if passed else f", and the case wants {wanted}"
            say(f"{'pass' if passed else 'FAIL'}  {case.value('message')}: {chosen}{problem}")
    if as_json:
        say_json({"cases": results})
    if not all(result["passed"] for result in results):
        raise typer.Exit(1)


def add_pieces(pieces: list[Map], numbers: list[int], out: str | None, as_json: bool) -> None:
    """With no numbers, all are taken. Whatever else the file holds is kept as it was written."""
    for number in numbers:
        if not 1 <= number <= len(pieces):
            raise bad_request(f"There is no number {number}: it has {len(pieces)} pieces.")
    settings = settings_in(out)
    if not isinstance(listed := settings.get("guidance") or [], list):
        raise bad_request(f"{out}: `guidance` must be a list. Nothing was changed.")
    for piece in [pieces[number - 1] for number in numbers] or pieces:
        if all(as_map(each).get("text") != piece["text"] for each in listed):
            listed.append(piece)
    if len(listed) > MOST_GUIDANCE:
        raise bad_request(
            f"That would make {len(listed)} pieces of guidance, and settings hold {MOST_GUIDANCE} "
            "at most. Choose fewer with --pick. Nothing was changed."
        )
    if out is not None:
        json_files.write_json(out, settings | {"guidance": listed})
    if out is None or as_json:
        say_json({"guidance": listed})
    else:
        say(f"Saved {out}. Its guidance is now:")
        say("\n".join(f"  - {as_text(as_map(each).get('text'))}" for each in listed))
