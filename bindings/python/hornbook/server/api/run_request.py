"""The body of `POST /v1/agents/{slug}/runs`, read into what a turn needs."""

import re
from dataclasses import dataclass
from functools import partial
from typing import Final

from hornbook._store import conversations
from hornbook.server.settings import Settings
from hornbook.server.turns.turn_request import TurnRequest
from hornbook_kernel.chat.parts import TEXT_PARTS
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.memory import check_learner
from hornbook_kernel.step_protocol.source_list import STYLES
from hornbook_kernel.teaching.settings import SECTION_ID
from hornbook_kernel.values import Map, Value, as_map, as_text, json_text, length, trim, utf8_length
from hornbook_kernel.values.fields import Fields

_MOST_MESSAGES: Final = 400
_CONTEXT_BYTES: Final = 128 * 1024
_CONTEXT_NESTING: Final = 16
_FORBIDDEN_KEYS: Final = {"__proto__", "prototype", "constructor"}
# With these, a caller could speak as the teacher.
_HOSTS_KEYS: Final = (
    *("teaching_view", "step_view", "speaks_first"),
    *("workspace_view", "workspace_place", "workspace_reach"),
)
_CONTROL: Final = re.compile(r"[\x00-\x1f\x7f]")


@dataclass(frozen=True, kw_only=True)
class RunRequest(TurnRequest):
    learner_group: str | None
    sources: str
    with_trace: bool


def read_run_request(body: Map, settings: Settings) -> RunRequest:
    fields = Fields(body, "", _invalid)
    mode = fields.text("history_mode", "server")
    if mode not in ("server", "client", "none"):
        raise fields.fault("history_mode", "is server, client or none")
    *history, message = _messages(body, mode)
    if not trim(text := as_text(message["content"])):
        raise _invalid("The message is blank.")
    user, group = _label(fields, "user"), _label(fields, "learner_group")
    if group and not user:
        raise _invalid("`learner_group` needs a `user`.")
    if user and (settings.keeps_conversations or settings.memory_dir):
        check_learner(user)
    return RunRequest(
        message=text,
        history=[*history],
        keeps_conversation=settings.keeps_conversations and mode == "server",
        context=_context(fields.map("context", None)),
        user=user,
        learner_group=group,
        section=_section(fields),
        sources=_sources(body),
        with_trace=_includes_trace(body),
        stream=body.get("stream") is True,
        conversation_id=_conversation_id(body, settings, mode == "server" and not history),
    )


def _messages(body: Map, mode: str) -> list[Map]:
    """The history, and then the message."""
    given = body.get("message") if body.get("input") is None else body["input"]
    if given is not None:
        if mode == "client":
            raise _invalid("With `history_mode` client, send `messages` and no `input`.")
        return [{"role": "user", "content": _input_text(given)}]
    listed = body.get("messages")
    if not isinstance(listed, list) or not 1 <= len(listed) <= _MOST_MESSAGES:
        raise _invalid(f"Send `input`, or a list of 1 to {_MOST_MESSAGES} `messages`.")
    messages = [_message(as_map(item)) for item in listed]
    if messages[-1]["role"] != "user":
        raise _invalid("The last of `messages` must have the role user.")
    if mode == "none" and len(messages) > 1:
        raise _invalid("With `history_mode` none, send one message.")
    return messages


def _message(given: Map) -> Map:
    if given.get("role") not in ("system", "developer", "user", "assistant"):
        raise _invalid("A message's `role` is system, developer, user or assistant.")
    if given.get("tool_calls") is not None or given.get("function_call") is not None:
        raise _invalid("A message cannot hold tool calls: an agent calls its own tools.")
    return {"role": given["role"], "content": _text(given.get("content"))}


def _input_text(given: Value) -> str:
    items = [as_map(item) for item in (given if isinstance(given, list) else [given])]
    if not any("role" in item for item in items):
        return _text(given)
    said = [item for item in items if item.get("role") == "user"]
    if not said:
        raise _invalid("`input` holds no message with the role user.")
    return _text(said[-1].get("content"))


def _text(content: Value) -> str:
    if isinstance(content, str):
        return content
    if not isinstance(content, list):
        raise _invalid("A message's content is text, or a list of text parts.")
    parts = [as_map(part) for part in content]
    if any(part.get("type") not in TEXT_PARTS for part in parts):
        raise _invalid("This server takes only text parts.", "unsupported_input")
    return "\n\n".join(filter(None, (trim(as_text(part.get("text"))) for part in parts)))


def _conversation_id(body: Map, settings: Settings, may_continue: bool) -> str | None:
    if (given := body.get("conversation_id")) is None:
        return None
    if not settings.keeps_conversations:
        message = "This server keeps no conversations. Send the history in `messages`."
        raise _invalid(message, "unsupported_agent_parameter")
    if not may_continue:
        raise _invalid("`conversation_id` goes with `history_mode` server, and one message.")
    if not conversations.ID.fullmatch(as_text(given)):
        raise conversations.not_found()
    return as_text(given)


def _context(given: Map | None) -> Map | None:
    if given is None:
        return None
    _check_members(given, 1)
    if utf8_length(json_text(given)) > _CONTEXT_BYTES:
        message = f"`context` is over {_CONTEXT_BYTES // 1024} KiB as JSON."
        raise HornbookError("agent_input_too_large", message, 413)
    context = {key: value for key, value in given.items() if key not in _HOSTS_KEYS}
    if isinstance(workspace := context.get("workspace"), dict):
        context["workspace"] = {key: part for key, part in workspace.items() if key != "teaching"}
    return context


def _check_members(value: Value, depth: int) -> None:
    if not isinstance(value, dict | list):
        return
    if depth > _CONTEXT_NESTING:
        raise _invalid(f"`context` is nested more than {_CONTEXT_NESTING} deep.")
    if isinstance(value, dict) and (found := _FORBIDDEN_KEYS & value.keys()):
        raise _invalid(f"`context` cannot have the key `{min(found)}`.")
    for member in value.values() if isinstance(value, dict) else value:
        _check_members(member, depth + 1)


def _label(fields: Fields, key: str) -> str | None:
    given = fields.text(key, "")
    if given and (not trim(given) or length(given) > 128 or _CONTROL.search(given)):
        raise fields.fault(key, "is text of up to 128 characters, with no control character")
    return trim(given) or None


def _section(fields: Fields) -> str | None:
    given = fields.text("section", None)
    if given is not None and not SECTION_ID.fullmatch(given):
        raise fields.fault("section", "is a section's id, which starts sec_")
    return given


def _sources(body: Map) -> str:
    fields = Fields(body, "", partial(_invalid, code="invalid_sources"))
    if (style := fields.text("sources", "none")) not in STYLES:
        raise fields.fault("sources", f"is one of {', '.join(STYLES)}")
    return style


def _includes_trace(body: Map) -> bool:
    fields = Fields(body, "", partial(_invalid, code="invalid_include"))
    if (included := set(fields.texts("include"))) - {"trace"}:
        raise fields.fault("include", 'is a list that may hold "trace"')
    return bool(included)


def _invalid(message: str, code: str = "invalid_request_structure") -> HornbookError:
    return HornbookError(code, message, 400)
