"""Ports with one mistake each, of the kinds that porters make: `python wrong.py MISTAKE`.

Each is the kernel with the input or the result of one operation changed.
"""

import json
import re
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass

from hornbook_kernel import call


@dataclass(frozen=True)
class Mistake:
    suite: str
    rule: str
    """A rule that it breaks."""
    before: Callable = lambda given: given
    after: Callable = lambda given, result: result

    def __call__(self, line):
        if f'"op": "{self.suite}"' not in line:
            return call(line)
        request = json.loads(line)
        given = request["input"]
        changed = self.before(given)
        answer = json.loads(
            call(line if changed == given else json.dumps(request | {"input": changed}))
        )
        if "result" in answer:
            answer["result"] = self.after(given, answer["result"])
        return json.dumps(answer)


def rewriting(field, change):
    return lambda given: (
        given | {field: change(given[field])} if isinstance(given.get(field), str) else given
    )


def searches_for_pass(given, result):
    found = "pass" in str(given.get("reviewer", "")).lower()
    return {"passed": True, "reason": None} if found else result


def finds_the_answer_as_a_substring(given, result):
    if "reached" not in result:
        return result
    return result | {"reached": str(given.get("answer")) in json.dumps(given.get("said"))}


def calls_every_reply_passed(given, result):
    return result | {"review": "passed"} if result.get("review") == "not_checked" else result


def gives_only_the_first_error(given, result):
    return result | {"errors": result["errors"][:1]}


def counts_a_character_once(given):
    text = json.dumps(given, ensure_ascii=False)
    return json.loads(re.sub("[\U00010000-\U0010ffff]", "x", text)) if "len" in text else given


MISTAKES = {
    "searches-for-pass": Mistake("vetting", "VET-16", after=searches_for_pass),
    "trims-before-the-prefix": Mistake("vetting", "VET-18", rewriting("reply", str.lstrip)),
    "answer-as-substring": Mistake("vetting", "ANS-7", after=finds_the_answer_as_a_substring),
    "rounds-away-from-zero": Mistake(
        "expressions", "EXPR-37", rewriting("expression", lambda e: e.replace("round(-", "-round("))
    ),
    "counts-code-points": Mistake("expressions", "VAL-4", counts_a_character_once),
    "first-error-only": Mistake("formats", "FMT-27", after=gives_only_the_first_error),
    "unchecked-is-passed": Mistake("run", "RUN-21", after=calls_every_reply_passed),
}


def command(mistake):
    return shlex.join([sys.executable, __file__, mistake])


if __name__ == "__main__":
    for request_line in sys.stdin:
        print(MISTAKES[sys.argv[1]](request_line), flush=True)
