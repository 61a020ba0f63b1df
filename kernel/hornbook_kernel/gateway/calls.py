"""A caller's chat request: whether its reply is held, and what goes upstream (GATE-2 to GATE-7)."""

from dataclasses import dataclass, replace
from typing import Final

from hornbook_kernel.chat.parts import typed_text
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.gateway.activities import Activity
from hornbook_kernel.gateway.policy import Policy
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.safety import SAFETY_PREFIX, ConcernWatch
from hornbook_kernel.teaching import teaching_note
from hornbook_kernel.teaching.brief import Brief
from hornbook_kernel.teaching.briefing import Briefing
from hornbook_kernel.teaching.resolving import as_whole, resolve
from hornbook_kernel.teaching.situation import Situation
from hornbook_kernel.values import (
    Map,
    Value,
    as_list,
    as_map,
    as_text,
    strictly_equal,
    to_text,
    trim,
)
from hornbook_kernel.wording import Wording

_IDENTITY: Final = ("user", "safety_identifier", "prompt_cache_key")
_SYSTEM_ROLES: Final = ("system", "developer")
_TOOL_KINDS: Final = {
    "web": ("fetch_url",),
    "knowledge": ("search_knowledge", "browse_knowledge", "read_document"),
    "memory": ("recall_memory", "save_memory"),
    "agents": ("call_agent",),
}
# Each list of tools, the field that chooses among them, and the others that need the list.
_TOOL_FIELDS: Final = (
    ("tools", "tool_choice", ("parallel_tool_calls",)),
    ("functions", "function_call", ()),
)


@dataclass(frozen=True, slots=True, kw_only=True)
class GatewayCall:
    """A caller's chat request, with everything that the gateway has decided about it."""

    activity: Activity
    section: str | None
    policy: Policy
    wording: Wording
    concerns: ConcernWatch
    upstream: Map
    """The body to send, unless the learner's message has already flagged the call."""
    why_relayed: str | None
    """Why the reply goes to the caller unreviewed. None if it is held."""
    teaching: Map | None
    """The activity's settings, as this gateway applies them."""
    briefing: Briefing
    brief: Brief
    picker_answer: Value = None
    messages: list[Value]
    """The caller's messages, before anything is added to them."""
    wants_json: bool
    wants_stream: bool
    wants_usage: bool
    instructions: str
    """The app's own, without the teacher's."""
    turns: tuple[tuple[str, str], ...]
    """The role and text of each turn, as far as the learner's last."""

    @property
    def is_lesson(self) -> bool:
        """Whether the activity has teaching settings or a question. Only then is a moment kept."""
        return self.brief.teaching is not None or "question" in self.activity.check

    @property
    def taught(self) -> bool:
        return bool(self.brief.text)

    @property
    def picker_request(self) -> ChatRequest | None:
        """The request to send the picker before the call goes upstream, or None (BRIEF-21)."""
        model = self.policy.picker_model
        return self.briefing.picker_request(model) if model else None

    def with_pick(self, answer: Value | HornbookError) -> "GatewayCall":
        """The call with the brief that the picker's answer gives."""
        if isinstance(answer, HornbookError):
            return replace(self, brief=self.briefing.without_picker(answer.message))
        brief = self.briefing.by_picker(answer)
        upstream = self.upstream | {"messages": _instructed(self.messages, brief, self.wording)}
        kept = answer if brief.by_model else None
        return replace(self, brief=brief, upstream=upstream, picker_answer=kept)

    @property
    def model(self) -> str:
        return as_text(self.upstream.get("model"))

    @property
    def said(self) -> list[str]:
        return [text for role, text in self.turns if role == "user"]

    @property
    def message(self) -> str:
        return self.turns[-1][1] if self.turns else ""


def read_call(body: Map, activity: Activity, section: str | None, policy: Policy) -> GatewayCall:
    messages = as_list(body.get("messages"))
    if not messages or not all(isinstance(message, dict) for message in messages):
        raise HornbookError("invalid_messages", "`messages` must list one or more objects.", 400)
    wording = Wording(policy.wording | activity.wording)
    turns = _texts(messages, ("user", "assistant"))
    while turns and turns[-1][0] != "user":
        turns.pop()
    concerns = ConcernWatch(policy.phrases)
    concerns.read(turns[-1][1] if turns else "")

    settings = as_whole(activity.teaching) if policy.whole_settings else activity.teaching
    teaching = resolve(settings, section, wording)
    briefing = Briefing(teaching, _situation(turns, activity, concerns), wording)
    brief, unnamed = briefing.by_rules(), [*map(_drop_name, messages)]
    tools_off = as_list(teaching.context.get("tools_off")) if teaching else []
    sent = _instructed(unnamed, brief, wording)
    upstream = _without_tools(anonymise(body), tools_off) | {"messages": sent}

    wants_json = as_map(body.get("response_format")).get("type") in ("json_object", "json_schema")
    why_relayed = None if concerns.flagged else _why_relayed(policy, activity, wants_json)
    if why_relayed is None and not concerns.flagged:
        _refuse_unreviewable(upstream, policy, wants_json)
        upstream = _without(upstream, "stream_options") | {"stream": False}

    return GatewayCall(
        activity=activity,
        section=section,
        policy=policy,
        wording=wording,
        concerns=concerns,
        upstream=upstream,
        why_relayed=why_relayed,
        teaching=settings,
        briefing=briefing,
        brief=brief,
        messages=unnamed,
        wants_json=wants_json,
        wants_stream=body.get("stream") is True,
        wants_usage=as_map(body.get("stream_options")).get("include_usage") is True,
        instructions="\n\n".join(text for _, text in _texts(messages, _SYSTEM_ROLES)),
        turns=tuple(turns),
    )


def _situation(
    turns: list[tuple[str, str]], activity: Activity, concerns: ConcernWatch
) -> Situation:
    return Situation(
        message=turns[-1][1] if turns else "",
        history=[{"role": role, "content": text} for role, text in turns[:-1]],
        question=trim(as_text(activity.check.get("question"))),
        answer=trim(to_text(activity.check.get("answer_key"))),
        locale=as_text(activity.check.get("locale")),
        concern=concerns.concern,
    )


def _instructed(messages: list[Value], brief: Brief, wording: Wording) -> list[Value]:
    added = (wording("vetting.safety", prefix=SAFETY_PREFIX), teaching_note(brief.text, wording))
    return _add_instructions(messages, "\n\n".join(filter(None, added)))


def anonymise(body: Map) -> Map:
    return _without(body, *_IDENTITY)


def _drop_name(message: Value) -> Value:
    """Remove a learner's name from a `user` message, since a model would read it (GATE-2)."""
    fields = as_map(message)
    return _without(fields, "name") if fields.get("role") == "user" else message


def _why_relayed(policy: Policy, activity: Activity, wants_json: bool) -> str | None:
    if policy.reviewer is None and "answer_key" not in activity.check:
        return "checks_off"
    return "structured_output" if wants_json and policy.json_replies == "relay" else None


def _refuse_unreviewable(body: Map, policy: Policy, wants_json: bool) -> None:
    """Refuse a held call that asks for something that the gateway cannot review (GATE-6)."""
    n, offers_tools = body.get("n"), bool(body.get("tools") or body.get("functions"))
    refusals = (
        ("n", n is not None and not strictly_equal(n, 1), "more than one reply (`n`)"),
        ("modalities", "audio" in as_list(body.get("modalities")), "a spoken reply"),
        ("response_format", wants_json and policy.json_replies == "refuse", "a reply in JSON"),
        ("tools", offers_tools and policy.tool_calls == "refuse", "tool calls"),
    )
    for name, applies, what in refusals:
        if applies:
            message = f"This gateway checks each reply, and refuses a request for {what}."
            raise HornbookError(f"unsupported_{name}", message, 400)


def _add_instructions(messages: list[Value], note: str) -> list[Value]:
    """Add the note to the last system message, or as a new first message (GATE-3)."""
    places = [i for i, each in enumerate(messages) if as_map(each).get("role") in _SYSTEM_ROLES]
    if not places:
        return [{"role": "system", "content": note}, *messages]
    last = as_map(messages[places[-1]])
    content = last.get("content")
    if isinstance(content, list):
        content = [*content, {"type": "text", "text": note}]
    else:
        content = "\n\n".join(filter(None, (as_text(content), note)))
    return [*messages[: places[-1]], last | {"content": content}, *messages[places[-1] + 1 :]]


def _without_tools(body: Map, tools_off: list[Value]) -> Map:
    """Remove the tools that the teacher has switched off (GATE-4)."""
    off = {name for each in map(as_text, tools_off) for name in (each, *_TOOL_KINDS.get(each, ()))}
    for listing, choice, dependents in _TOOL_FIELDS:
        offered = as_list(body.get(listing))
        kept = [tool for tool in offered if _tool_name(tool) not in off]
        if offered and not kept:
            body = _without(body, listing, choice, *dependents)
        elif len(kept) < len(offered):
            body = body | {listing: kept}
            if _tool_name(body.get(choice)) in off:
                body = _without(body, choice)
    return body


def _tool_name(tool: Value) -> str:
    """The name in a tool or in a choice of one. A built-in tool has only a type."""
    fields = as_map(tool)
    named = as_map(fields.get("function") or fields.get("custom")) or fields
    return as_text(named.get("name")) or as_text(fields.get("type"))


def _texts(messages: list[Value], roles: tuple[str, ...]) -> list[tuple[str, str]]:
    pairs = (
        (as_text(message.get("role")), typed_text(message.get("content"), "\n\n"))
        for message in map(as_map, messages)
    )
    return [(role, text) for role, text in pairs if role in roles and trim(text)]


def _without(body: Map, *names: str) -> Map:
    return {name: value for name, value in body.items() if name not in names}
