"""A sound port that words every prompt and message in its own way: `python reworded.py`."""

import json
import re
import shlex
import sys

import hornbook_kernel
from hornbook_kernel import wording

COMMAND = shlex.join([sys.executable, __file__])


def reworded(text):
    return re.sub(r"(?<![{\w])(the|The|you|You)(?= )", r"\1 own", text)


if __name__ == "__main__":
    parts = {name: reworded(text) for name, text in wording.default_parts().items()}
    wording.default_parts = lambda: parts
    for line in sys.stdin:
        answer = json.loads(hornbook_kernel.call(line))
        if "error" in answer:
            answer["error"]["message"] = reworded(answer["error"]["message"])
        print(json.dumps(answer), flush=True)
