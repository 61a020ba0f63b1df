"""A file as people save it gives what a clean one gives, or a message that names the cause."""

import json
import os
import re
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from hornbook._cli.commands import COMMANDS
from tests.cli.every_command import command_of, model, run, samples, write_samples
from tests.cli.test_output_flags import READ_ONLY
from tests.zips import write_zip

LINES = [
    "validate teaching.json class/learner.json step.json package.json",
    "run package.json --input hi --context context.json --model m --reviewer-model reviewer",
    "run agent.json --input fairly --knowledge notes=notes --models models.json",
    "run plain.json --input hi --prices prices.json",
    "chat plain.json --teaching teaching.json --conversation conversation.json < messages.txt",
    "replay journal.json plain.json",
    "graph plain.json --run journal.json",
    "check --reply Hello --reviewer reviewer --teaching package.json",
    "check --reply Hello --reviewer reviewer --concern-phrases phrases.json",
    "prepare --message 3 --teaching teaching.json --history history.json --json",
    "test plain.json cases.json --judge-component judge.json",
    "draft-tests teaching.json --model drafter",
    "tests-from-records class --teaching package.json",
    "calibrate results.json labels.json",
    "scorecard --sets sets --against card.json",
    "measure class --csv",
    "measure class/learner.json --component measure.json",
    "xapi class --home-page https://school.example --include-text",
    "suggest class package.json",
    "view class package.json",
    "misconceptions adding fractions --pick 1 --out teaching.json",
    "resources get gsm8k --from download",
    "resources use gsm8k --from download",
    "component step.json --input payload.json",
    "conformance --dir suites --known-failures known.txt",
    "inspect package.json --json",
    "deploy python package.json --out deployed",
    "knowledge refresh package.json --out refreshed",
    "serve plain.json package.json --port 0",
    "try plain.json package.json --port 0 --no-open",
    "gateway --upstream URL --port 0 --activities activities",
    "loop log-artifact --data-root store --json --input-file artifact.json",
    "loop promote-memory --data-root store --json --input-file memory.json",
    "loop query-history --data-root store --json --input-file query.json --policy policy.json",
    "loop inspect-retrieval --data-root store --json --input-file query.json",
    "loop prepare-session --data-root store --json --input-file request.json",
    "loop task-start --data-root store --json --input-file request.json",
    "loop task-end --data-root store --json --input-file end.json",
    "loop compact-session --data-root store --json --input-file summary.json",
    "loop evaluate-packet --data-root store --json --input {} --fixtures fixtures.json",
    "loop run-candidate-search --data-root store --input-file search.json --fixtures fixtures.json",
]
# Their input is a protocol, a store, a server or nothing at all.
READ_NO_FILE = {
    *("catalog", "components", "demo", "forget", "kernel", "loop build-fixture-artifacts", "mcp"),
    *("init", "records export", "resources list", "skills", "verify"),
}
# An address, a folder that npm made, and what `measure` reads in the same way.
NOT_SAVED_BY_PEOPLE = {"--base", "--pyodide", "--records"}
SAVED = {
    "a byte order mark and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "PowerShell's UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}
APPLE_DOUBLE = b"\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X        \x00\x02\xff\xff"
# Times, ports, passwords and sizes differ from one run to the next.
UNSTEADY = re.compile(
    r"127\.0\.0\.1:\d+|[\d.]+ ?(ms|s|bytes|kB)\b|\"(\w+_ms|ms|at|time|id)\": ?\"?[\w.:-]+|/tmp\S+"
    r"|\d{4}-\d\d-\d\dT[\d:.]+Z|sign in with \S+|Today is .*? UTC"
)


def results(lines=LINES, save=str.encode, prepare=lambda: None):
    """What each line gives in a new folder, with every sample saved in this way."""
    with TemporaryDirectory() as folder, chdir(folder), model() as endpoint:
        write_samples(texts := samples(endpoint.url))
        run("run plain.json --input hi --record journal.json", endpoint)
        write_samples(texts | {"journal.json": Path("journal.json").read_text("utf-8")}, save)
        prepare()
        given = [run(line, endpoint) for line in lines]
    return {
        line: [ran.status, *(UNSTEADY.sub("", str(part).replace(folder, "")) for part in ran[1:])]
        for line, ran in zip(lines, given, strict=True)
    }


@pytest.fixture(scope="module")
def clean():
    return results()


def lines_with(pattern):
    return [line for line in LINES if re.search(pattern, line)]


def differing(found, clean):
    return {line: given for line, given in found.items() if given != clean[line]}


def test_every_command_and_flag_that_reads_a_file_is_tried_here():
    assert set(map(command_of, LINES)) == COMMANDS.keys() - READ_NO_FILE
    assert set(" ".join(LINES).split()) >= READ_ONLY - NOT_SAVED_BY_PEOPLE


def test_each_line_works_on_clean_files(clean):
    assert {line: err for line, (status, _, err, _) in clean.items() if status} == {}
    assert "is shared fairly" in clean[lines_with("notes=")[0]][3]


@pytest.mark.parametrize("way", SAVED)
def test_a_file_gives_the_same_however_windows_saved_it(way, clean):
    assert differing(results(save=SAVED[way]), clean) == {}


def test_what_a_mac_leaves_in_a_folder_changes_nothing(clean):
    def litter():
        for path in list(Path().glob("*/*")):
            (path.parent / "__MACOSX").mkdir(exist_ok=True)
            for name in (f"._{path.name}", f"__MACOSX/._{path.name}", ".DS_Store"):
                (path.parent / name).write_bytes(APPLE_DOUBLE)

    lines = lines_with("class|notes|download|suites|activities")
    assert differing(results(lines, prepare=litter), clean) == {}


def test_a_package_zipped_by_finder_gives_the_same(clean):
    def zip_package():
        inside = {"package.viable.json": "package.json", "notes/sharing.md": "notes/sharing.md"}
        entries = [("Zoë/", b""), ("Zoë/.DS_Store", APPLE_DOUBLE)]
        for name, path in inside.items():
            folder, _, file = f"Zoë/{name}".rpartition("/")
            entries.append((f"{folder}/{file}", Path(path).read_bytes()))
            entries.append((f"__MACOSX/{folder}/._{file}", APPLE_DOUBLE))
        # A zip is known by its first bytes, so the lines and their output keep the same name.
        write_zip(Path("package.json"), entries)

    lines = lines_with("package.json")
    assert differing(results(lines, prepare=zip_package), clean) == {}


def test_a_file_in_a_windows_code_page_is_refused_by_name():
    found = results(save=lambda text: text.encode("cp1252", "replace"))
    unclear = {
        line: (status, err)
        for line, (status, _, err, _) in found.items()
        if status != 1 or not re.search(r"(\.json|\.txt|download)\b.*UTF-8", err, re.I)
    }
    assert unclear == {}


def test_notes_and_messages_in_a_windows_code_page_are_named_too(caplog):
    def save(text):
        return text.encode("utf-8" if text.startswith(("{", "[")) else "cp1252")

    searched, typed, listed = results(lines_with(r"notes=|\.txt"), save).values()
    assert (searched[0], typed[0], listed[0]) == (0, 1, 1)
    assert "Some letters of notes:sharing.md cannot be read. Save it as UTF-8." in caplog.text
    assert typed[2] == "The input is not UTF-8 text.\n"
    assert listed[2] == "known.txt: Not UTF-8 text; save it as UTF-8.\n"


def test_the_locale_changes_nothing(clean):
    script = f"import json, {__name__} as this; print(json.dumps(this.results()))"
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    ran = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | ascii_only,
        cwd=Path(__file__).parents[2],
        stdout=subprocess.PIPE,
        check=True,
    )
    assert differing(json.loads(ran.stdout), clean) == {}
