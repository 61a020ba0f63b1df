"""What a judge model is asked about one reply. It never learns how the agent was instructed."""

from typing import Final

from hornbook_kernel.agent_tests.cases import Case
from hornbook_kernel.chat.quoting import quote
from hornbook_kernel.requests import JudgeRequest
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, cut, json_text, to_text
from hornbook_kernel.wording import Wording

LONGEST_REPLY: Final = 12_000

_PARAMS: Final[Map] = {
    "temperature": 0,
    "max_tokens": 2000,
    "response_format": {"type": "json_object"},
}


def judge_request(model: str, case: Case, output: Map, wording: Wording) -> JudgeRequest:
    """Build the request that asks a judge model about one reply (TEST-13, TEST-14).

    `output` is the run's output: the reply's text, with any attachments and data.
    """

    def part(name: str, text: str) -> str:
        return text and wording(f"tests.judge_{name}", text=text)

    conversation = "\n".join(
        wording(f"tests.said_by_{message['role']}", text=as_text(message["content"]))
        for message in case.messages
    )
    parts = [
        part("context", _start(case.context, 6000)),
        part("pictures", "\n".join(_picture(picture, wording) for picture in case.pictures)),
        part("conversation", quote("conversation", conversation)),
        part("reply", quote("response", cut(as_text(output["text"]), LONGEST_REPLY))),
        _attachments(as_list(output.get("attachments")), wording),
        part("data", _start(output.get("data"), 2000)),
        part("rubric", case.rubric),
        part("must_not", case.must_not or ""),
    ]
    return make_request(model, wording("tests.judge"), "\n\n".join(filter(None, parts)))


def make_request(model: str, system: str, user: str) -> JudgeRequest:
    messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
    return JudgeRequest(model=model, messages=messages, params=_PARAMS, purpose="data")


def _start(value: Value, most: int) -> str:
    if value in (None, "", [], {}):
        return ""
    text = json_text(value)
    return text if (kept := cut(text, most)) == text else f"{kept}…"


def _picture(picture: Map, wording: Wording) -> str:
    about = ": ".join(filter(None, (as_text(picture["label"]), as_text(picture["description"]))))
    if reason := as_text(picture.get("reason")):
        about = wording("tests.picture_not_drawn", reason=reason, about=about)
    return f"{to_text(picture['number'])}. {about}"


def _attachments(attachments: list[Value], wording: Wording) -> str:
    if not attachments:
        return wording("tests.judge_no_attachments")
    types = (
        as_text(one.get("type") or one.get("content_type")) for one in map(as_map, attachments)
    )
    kinds = dict.fromkeys(kind.partition("/")[0] or "file" for kind in types)
    return wording("tests.judge_attachments", count=len(attachments), kinds=", ".join(kinds))
