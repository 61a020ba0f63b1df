"""Memory: recall, save or extract lasting facts about a learner."""

from collections.abc import Iterator
from typing import Final

from hornbook_kernel.memory import DEFAULT_RECALL
from hornbook_kernel.step_protocol import checks, memory
from hornbook_kernel.step_protocol.json_replies import ask_for_json
from hornbook_kernel.step_protocol.manifest import (
    Choice,
    Manifest,
    Output,
    Setting,
    Templated,
    Whole,
)
from hornbook_kernel.step_protocol.prompts import chat_request, message
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.step_type import StepType
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, cut, to_text, trim

_MOST_RECALLED: Final = 50
_MOST_SHOWN: Final = 50
_MOST_ADDED: Final = 5
_MOST_REMOVED: Final = 10
_LONGEST_SOURCE: Final = 12_000

_RECALL: Final[Map] = {"is": {"mode": ["recall", None]}}
_EXTRACT: Final[Map] = {"is": {"mode": "extract"}}
_SAVE: Final[Map] = {"is": {"mode": "save"}}

MANIFEST: Final = Manifest(
    "memory",
    "Memory",
    "knowledge",
    summary="Keep facts about a learner from one conversation to the next.",
    use="Recall before a reply is written, and save or extract after. Only extract calls a model.",
    sentence=("Uses what is known of the learner", " ({mode})"),
    calls_model="some",
    setup=(
        Choice("mode", "Mode", "What to do.", ("recall", "extract", "save"), default="recall"),
        Templated("query", "Query", "What to look for, if not the message.", when=_RECALL),
        Setting("model", "Model", "Picks out the facts.", widget="model", when=_EXTRACT),
        Templated("source", "Source", "The text to find facts in.", when=_EXTRACT),
        Templated("content", "Fact", "Kept word for word.", when=_SAVE),
    ),
    option=(
        Whole(
            "limit",
            "Facts",
            "The most to recall.",
            1,
            _MOST_RECALLED,
            default=DEFAULT_RECALL,
            when=_RECALL,
        ),
        Templated("instructions", "Focus", "Which facts matter.", widget="prompt", when=_EXTRACT),
    ),
    outputs=(
        Output("text", "string", "The facts, a line each", _RECALL),
        Output("items", "list", "The facts", _RECALL),
        Output("count", "number", "How many were recalled or added"),
        Output("saved", "list", "What was new", _SAVE),
        Output("added", "list", "What was new", _EXTRACT),
        Output("removed", "list", "Ids of facts that no longer hold", _EXTRACT),
        Output("skipped", "boolean", "Whether the run has no memory"),
    ),
    starter={"mode": "recall"},
)


def check(config: Map) -> Iterator[str]:
    yield from checks.declared(MANIFEST, config, "mode")
    if config.get("mode") == "extract":
        yield from checks.given(config, "model", "when `mode` is extract")
    if config.get("mode") == "save":
        yield from checks.given(config, "content", "when `mode` is save")


def run(step: Step, scope: Scope) -> Task[Outcome]:
    mode = as_text(step.setting("mode", "recall"))
    output: Map
    if memory.has_memory(scope):
        output = yield from {"recall": _recall, "save": _save, "extract": _extract}[mode](
            step, scope
        )
    else:
        reason = "Memory needs both a memory service and a learner id."
        output = {"skipped": True, "reason": reason, "items": [], "text": "", "count": 0}
    return Outcome({"mode": mode, **output}, step.next)


def _recall(step: Step, scope: Scope) -> Task[Map]:
    query = scope.text(step.setting("query", "{{input}}"))
    limit = checks.whole_setting(step.config, "limit", 1, _MOST_RECALLED, DEFAULT_RECALL)
    items = yield from memory.recall(scope, query, limit)
    text = "\n".join(f"- {as_map(item)['content']}" for item in items)
    return {"items": items, "text": text, "count": len(items)}


def _save(step: Step, scope: Scope) -> Task[Map]:
    saved = yield from memory.save(scope, [scope.text(step.setting("content"))])
    return {"saved": saved, "count": len(saved)}


def _extract(step: Step, scope: Scope) -> Task[Map]:
    known = [as_map(fact) for fact in (yield from memory.newest(scope, _MOST_SHOWN))]
    answer, _ = yield from ask_for_json(scope, chat_request(step, _messages(step, scope, known)))
    ids = {to_text(fact["id"]) for fact in known} - {""}
    outdated = dict.fromkeys(map(to_text, as_list(as_map(answer).get("remove"))))
    removed = [fact_id for fact_id in outdated if fact_id in ids][:_MOST_REMOVED]
    facts = [fact for fact in map(as_text, as_list(as_map(answer).get("add"))) if trim(fact)]
    yield from memory.remove(scope, removed)
    added = yield from memory.save(scope, facts[:_MOST_ADDED])
    return {"added": added, "removed": [*removed], "count": len(added)}


def _messages(step: Step, scope: Scope, known: list[Map]) -> list[Value]:
    say = scope.wording
    focus = trim(scope.text(step.setting("instructions")))
    rules = (
        say("memory.extract"),
        focus and say("memory.focus", instructions=focus),
        say("memory.answer", most=_MOST_ADDED),
    )
    if (template := step.setting("source")) is None:
        source = say("memory.default_source", message=scope.state.turn.text)
    else:
        source = scope.text(template)
    facts = to_text([{"id": to_text(fact["id"]), "content": fact["content"]} for fact in known])
    data = (
        say("memory.known", facts=facts),
        say("memory.source", source=cut(source, _LONGEST_SOURCE)),
    )
    return [message("system", "\n\n".join(filter(None, rules))), message("user", "\n\n".join(data))]


STEP: Final = StepType(MANIFEST, check=check, run=run)
