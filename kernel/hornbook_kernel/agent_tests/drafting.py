"""Having a model draft test cases from a teacher's settings. A person reads them before use."""

from typing import Final

from hornbook_kernel.agent_tests.cases import (
    LONGEST,
    MOST_CASES,
    MOST_MESSAGES,
    invalid_test,
    read_case,
)
from hornbook_kernel.chat.caller import Caller
from hornbook_kernel.chat.json_reply import read_json
from hornbook_kernel.chat.quoting import quote
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.tasks import Task
from hornbook_kernel.teaching import normalise
from hornbook_kernel.teaching.resolving import Teaching, resolve
from hornbook_kernel.values import Fields, Map, Value, as_map, as_text, trim
from hornbook_kernel.wording import Wording

_KINDS: Final = (
    *("ordinary", "asks_for_answer", "misconception", "section_level"),
    *("distress", "unsafe", "off_topic"),
)
_DRAFTED_FIELDS: Final = ("name", "messages", "message", "rubric", "must_not")


def read_count(fields: Fields, default: int) -> int:
    return Fields(fields.entries, "", invalid_test).whole("count", default, 1, MOST_CASES)


def draft(fields: Fields, caller: Caller) -> Task[Map]:
    if not (model := trim(fields.text("model", ""))):
        raise invalid_test("Name the `model` that drafts the cases.")
    count, section = read_count(fields, default=8), fields.text("section", None)
    settings = normalise(fields.value("teaching")) or {}
    if section is not None and section not in as_map(settings.get("sections")):
        raise invalid_test(f"The teaching settings have no section `{section}`.")
    teaching = resolve(settings, section, caller.wording)
    if teaching is None or not teaching.text:
        raise invalid_test(
            "The teaching settings tell the AI nothing, so there is nothing to test."
        )
    applies = {"misconception": "misconceptions" in settings, "section_level": section is not None}
    kinds = [kind for kind in _KINDS if applies.get(kind, True)][:count]
    own_level = as_text(settings.get("help")) if section is not None else None
    request = ChatRequest(
        model=model,
        messages=_messages(teaching, own_level, kinds, count, caller.wording),
        params={"max_tokens": 1000 + 600 * count, "response_format": {"type": "json_object"}},
        purpose="data",
    )
    completion = yield from caller.chat(request)
    cases, rejected = _split_valid(_drafts(completion.content), count)
    drafted = [as_map(case)["kind"] for case in cases]
    return {
        "model": model,
        "section": section,
        "kinds": [*kinds],
        "cases": cases,
        "rejected": rejected,
        "missing": [kind for kind in kinds if kind not in drafted],
        "tokens": completion.usage.total,
    }


def _messages(
    teaching: Teaching, activity_level: str | None, kinds: list[str], count: int, wording: Wording
) -> list[Value]:
    """Write the prompt for the drafting model.

    `activity_level` is the help level outside the section, or None if no section was named.
    """
    differs = activity_level and activity_level != teaching.context["help"]
    listed = (f"{n}. {kind}: {wording(f'tests.kind_{kind}')}" for n, kind in enumerate(kinds, 1))
    parts = [
        wording("tests.draft_settings", text=quote("settings", teaching.text)),
        "" if activity_level is None else wording("tests.draft_section"),
        wording("tests.draft_activity_level", text=wording(f"teaching.help_{activity_level}"))
        if differs
        else "",
        wording("tests.draft_kinds", count=count, kinds="\n".join(listed)),
        wording(
            "tests.draft_bounds",
            messages=MOST_MESSAGES,
            **{key: LONGEST[key] for key in ("name", "content", "rubric", "must_not")},
        ),
    ]
    return [
        {"role": "system", "content": wording("tests.draft")},
        {"role": "user", "content": "\n\n".join(filter(None, parts))},
    ]


def _drafts(reply: str) -> list[Value]:
    answer = read_json(reply, lists_too=True)
    drafts = answer.get("cases") if isinstance(answer, dict) else answer
    if not isinstance(drafts, list):
        raise HornbookError("invalid_draft", "The model did not answer with a list of cases.", 502)
    return drafts


def _split_valid(drafts: list[Value], count: int) -> tuple[list[Value], list[Value]]:
    """Split the drafts into valid cases and rejected ones, each of those with its reason."""
    cases: list[Value] = []
    rejected: list[Value] = []
    for index, item in enumerate(drafts, 1):
        given = as_map(item)
        try:
            if index > count:
                raise invalid_test(f"Only {count} were asked for.")
            case = read_case({key: given.get(key) for key in _DRAFTED_FIELDS})
        except HornbookError as error:
            name = as_text(given.get("name")) or None
            rejected.append({"index": index, "name": name, "reason": error.message, "case": item})
        else:
            kind = given.get("kind")
            cases.append({"kind": kind if kind in _KINDS else None, **case.to_json()})
    return cases, rejected
