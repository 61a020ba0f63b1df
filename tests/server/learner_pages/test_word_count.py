"""The count that a learner watches is the count that the server keeps (WORK-22)."""

import json
import shutil
import subprocess
from importlib.resources import files
from pathlib import Path

import pytest

from hornbook_kernel.classroom.workspace import count_words
from tests.needs import missing

CASES = {
    "": 0,
    " - ’ _ ": 0,
    "It’s a well-known - cafe\u0301s 3.5": 6,
    "one\ntwo\tthree\u00a0four": 4,
    "मुझे किताबें पढ़ना पसंद": 4,
    "আমি বাংলায় গান গাই": 4,
    "நான் தமிழ் புத்தகம் படிக்கிறேன்": 4,
    "كَتَبَ الوَلَدُ": 2,
    "Tie\u0302\u0301ng Vie\u0323\u0302t": 2,
    "\u0301 alone": 1,
    "𝒜𝒜 ½ 🙂": 2,
    "我喜欢读书。你呢": 2,
}
SCRIPT = """
const { countWords } = await import(process.argv[1]);
console.log(JSON.stringify(JSON.parse(process.argv[2]).map(countWords)));
"""


@pytest.mark.parametrize(("text", "words"), CASES.items())
def test_the_kernel_counts_words(text, words):
    assert count_words(text) == words


def test_the_page_counts_the_same_words():
    node = shutil.which("node") or missing("The page's script needs node.")
    module = Path(str(files("hornbook.server.learner.pages") / "static/typing.mjs")).as_uri()
    command = [node, "--input-type=module", "-e", SCRIPT, module, json.dumps(list(CASES))]

    counts = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    assert dict(zip(CASES, counts, strict=True)) == CASES
