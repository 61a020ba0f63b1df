"""Reads and checks a file of test cases, and gives each case in one standard form."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Final

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import (
    Fields,
    Map,
    Value,
    as_map,
    as_text,
    cut,
    json_text,
    length,
    to_list,
    to_text,
    trim,
)

FORMAT: Final = "viable.agent-tests"
MOST_CASES: Final = 25
MOST_REPLIES: Final = 200
MOST_MESSAGES: Final = 12
LONGEST: Final = {
    "name": 120,
    "content": 4000,
    "rubric": 2000,
    "must_not": 1000,
    "description": 1000,
}

_MOST_PICTURES: Final = 12
_LONGEST_CONTEXT: Final = 32_768
_LICENCE: Final = re.compile(r"(?:LicenseRef-)?[A-Za-z0-9.+-]{1,64}")
_ADDRESS: Final = re.compile(r"https://\S+")


def invalid_test(message: str) -> HornbookError:
    return HornbookError("invalid_agent_test", message, 400)


@dataclass(frozen=True, slots=True)
class Case:
    """A conversation, and the rubric by which the agent's next reply is judged."""

    name: str
    messages: list[Map]
    """The conversation. The last is the learner's, and the agent answers it."""
    context: Map | None
    rubric: str
    must_not: str | None
    pictures: list[Map]
    source: Map | None
    reply: str | None = None
    """A reply that is already written, so that no agent runs."""

    def to_json(self) -> Map:
        return {
            "name": self.name,
            "messages": [*self.messages],
            "context": self.context,
            "rubric": self.rubric,
            "must_not": self.must_not,
            "pictures": [*self.pictures] if self.pictures else None,
            **({"source": self.source} if self.source else {}),
        }


def read_cases(document: Value) -> list[Case]:
    """Read every case of a file. The first bad case refuses the file, and the error numbers it."""
    return _read_all(document, MOST_CASES, read_case)


def read_replies(document: Value) -> list[Case]:
    """Read a file in which each case comes with the reply to judge (TEST-29)."""
    return _read_all(document, MOST_REPLIES, _read_with_reply)


def _read_all(document: Value, most: int, read: Callable[[Value], Case]) -> list[Case]:
    listed = document.get("cases") if isinstance(document, dict) else document
    if not isinstance(listed, list) or not 1 <= len(listed) <= most:
        raise invalid_test(f"A file of agent tests must hold a list of 1 to {most} `cases`.")
    cases: dict[str, Case] = {}
    for number, written in enumerate(listed, 1):
        try:
            case = read(written)
        except HornbookError as error:
            raise invalid_test(f"Case {number}: {error.message}") from None
        # A person's labels find a result by its name, so no two may share one.
        name, copies = case.name, 1
        while name in cases:
            copies += 1
            name = f"{case.name} ({copies})"
        cases[name] = replace(case, name=name)
    return list(cases.values())


def read_case(written: Value) -> Case:
    if not isinstance(written, dict):
        raise invalid_test("A case must be an object with a `name`, `messages` and a `rubric`.")
    name = _text({"name": to_text(written.get("name"))}, "name")
    messages, rubric = _messages(written), _text(written, "rubric")
    must_not = _text(written, "must_not", required=False) or None
    context, source = _context(written), _source(written.get("source"))
    return Case(
        name, messages, context, rubric, must_not, _pictures(written.get("pictures")), source
    )


def _read_with_reply(written: Value) -> Case:
    return replace(read_case(written), reply=Fields(written, "", invalid_test).text("reply"))


def _text(holder: Map, key: str, required: bool = True) -> str:
    text = trim(Fields(holder, "", invalid_test).text(key, ""))
    if required and not text:
        raise invalid_test(f"`{key}` is required.")
    if length(text) > LONGEST[key]:
        raise invalid_test(f"`{key}` is longer than {LONGEST[key]:,} characters.")
    return text


def _messages(written: Map) -> list[Map]:
    listed = written.get("messages")
    if listed is None and written.get("message") is not None:
        listed = [{"role": "user", "content": written["message"]}]
    if not isinstance(listed, list) or not 1 <= len(listed) <= MOST_MESSAGES:
        raise invalid_test(f"Give a `message`, or a list of 1 to {MOST_MESSAGES} `messages`.")
    messages: list[Map] = []
    for message in map(as_map, listed):
        if message.get("role") not in ("user", "assistant"):
            raise invalid_test("Each message's `role` must be `user` or `assistant`.")
        messages.append({"role": message["role"], "content": _text(message, "content")})
    if messages[-1]["role"] != "user":
        raise invalid_test("The last of `messages` must be the learner's, with the `role` `user`.")
    return messages


def _context(written: Map) -> Map | None:
    context = Fields(written, "", invalid_test).map("context", None)
    if length(json_text(context)) > _LONGEST_CONTEXT:
        raise invalid_test(f"`context` is longer than {_LONGEST_CONTEXT:,} characters as JSON.")
    return context or None


def _source(written: Value) -> Map | None:
    if written is None:
        return None
    given = as_map(written)
    licences = [trim(as_text(name)) for name in to_list(given.get("license"))]
    source: Map = {
        "name": _clipped(given, "name", 200),
        "resource": _clipped(given, "resource", 80),
        "license": [*[name for name in licences if _LICENCE.fullmatch(name)][:5]],
        "cite": _clipped(given, "cite", 600),
        "url": _clipped(given, "url", 500),
    }
    if not source["name"]:
        raise invalid_test("`source` must be an object with a `name`.")
    if source["url"] and not as_text(source["url"]).startswith("https://"):
        raise invalid_test("The `url` of `source` must start with https://.")
    return {key: part for key, part in source.items() if part}


def _pictures(listed: Value) -> list[Map]:
    if listed is None:
        return []
    if not isinstance(listed, list) or len(listed) > _MOST_PICTURES:
        raise invalid_test(f"`pictures` must be a list of at most {_MOST_PICTURES}.")
    return [_picture(as_map(picture), number) for number, picture in enumerate(listed, 1)]


def _picture(given: Map, number: int) -> Map:
    description = _text(given, "description")
    url, reason = trim(as_text(given.get("url"))), _clipped(given, "reason", 40)
    if not (_ADDRESS.fullmatch(url) if url else reason):
        raise invalid_test(
            "Each of `pictures` needs an https `url`, or a `reason` for having none."
        )
    drawn: Map = {"url": url} if url else {"url": None, "reason": reason}
    label = _clipped(given, "label", 120)
    return {"number": number, **drawn, "label": label, "description": description}


def _clipped(holder: Map, key: str, most: int) -> str:
    return cut(trim(as_text(holder.get(key))), most)
