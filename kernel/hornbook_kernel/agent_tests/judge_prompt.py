"""A judge's own prompt, such as a published rubric, in place of the standard one (TEST-30)."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.agent_tests.cases import Case, invalid_test
from hornbook_kernel.agent_tests.judge import LONGEST_REPLY, make_request
from hornbook_kernel.chat.json_reply import read_json
from hornbook_kernel.chat.quoting import quote
from hornbook_kernel.components.verdict import read_verdict
from hornbook_kernel.requests import JudgeRequest
from hornbook_kernel.values import Map, Value, as_map, as_text, cut, trim

_SLOT: Final = re.compile(r"\{(learner|reply|quoted_reply)\}")


def _read_score(answer: str) -> Map | None:
    fields = as_map(read_json(answer))
    score = fields.get("quality_score")
    # True and false are equal to 1 and 0, and pass too.
    if score not in (1, "1", 0, "0"):
        return None
    passed = score in (1, "1")
    keys = ["reasoning"] if passed else ["reasoning", "proposed_adjustment"]
    reason = " ".join(trim(as_text(fields.get(key))) for key in keys)
    return read_verdict({"verdict": "pass" if passed else "fail", "reason": reason})


_READERS: Final[dict[str, Callable[[str], Map | None]]] = {
    "verdict": read_verdict,
    "score": _read_score,
}


def answer_reader(form: Value) -> Callable[[str], Map | None]:
    """Choose the function that reads a judge's answer of this form (TEST-32).

    That function gives `{verdict, reason}`, or None if the answer holds no verdict.
    """
    if not (reader := _READERS.get("verdict" if form is None else as_text(form))):
        raise invalid_test(f"The `form` of a judge's answer must be {' or '.join(_READERS)}.")
    return reader


@dataclass(frozen=True, slots=True)
class JudgePrompt:
    id: str
    system: str
    user: str
    read_answer: Callable[[str], Map | None]

    @classmethod
    def read(cls, written: Value) -> "JudgePrompt":
        fields = as_map(written)
        name, system, user = (as_text(fields.get(key)) for key in ("id", "system", "user"))
        if not all(map(trim, (name, system, user))):
            raise invalid_test("A judge's prompt must be an object with `id`, `system` and `user`.")
        if not {"reply", "quoted_reply"} & set(_SLOT.findall(user)):
            raise invalid_test("The `user` of a judge's prompt needs {reply} or {quoted_reply}.")
        return cls(name, system, user, answer_reader(fields.get("form")))

    def request(self, model: str, case: Case, reply: str) -> JudgeRequest:
        reply = cut(reply, LONGEST_REPLY)
        said = (as_text(each["content"]) for each in case.messages if each["role"] == "user")
        slots = {
            "learner": "\n".join(said),
            "reply": reply,
            "quoted_reply": quote("response", reply),
        }
        return make_request(model, self.system, _SLOT.sub(lambda slot: slots[slot[1]], self.user))
