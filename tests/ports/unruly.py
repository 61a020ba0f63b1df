"""A port that answers `{"value": 3}`, having first done whatever its input's `do` names.

With an argument, it leaves a child running and adds both process ids to that file.
"""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path


def flood(text):
    while True:
        sys.stdout.write(text)


def hang():
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    time.sleep(600)


DEEDS = {
    "nothing": lambda: None,
    "hang": hang,
    "exit": lambda: sys.exit("Out of cheese."),
    "crash": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "close": lambda: (os.close(1), hang()),
    "chatter": lambda: print("Listening..."),
    "log": lambda: print('{"level": "info"}'),
    "answer another": lambda: print('{"id": "other", "result": {"value": 3}}'),
    "garble": lambda: os.write(1, b"\xff\n"),
    "flood": lambda: flood("y\n"),
    "flood one line": lambda: flood("y" * 65536),
    "flood stderr": lambda: sys.stderr.write("y" * 5_000_000),
}


def command(*arguments):
    return shlex.join([sys.executable, "-S", __file__, *map(str, arguments)])


if __name__ == "__main__":
    for name in sys.argv[1:]:
        child = subprocess.Popen(["sleep", "600"])
        with Path(name).open("a") as file:
            print(os.getpid(), child.pid, file=file)
    for line in sys.stdin:
        request = json.loads(line)
        DEEDS[request["input"].get("do", "nothing")]()
        print(json.dumps({"id": request["id"], "result": {"value": 3}}), flush=True)
