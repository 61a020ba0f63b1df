"""The `prepare` job: a turn's brief, for a host that calls its own model (BRIEF-22)."""

from dataclasses import replace

from hornbook_kernel.chat.recent import recent_messages
from hornbook_kernel.run.endings import ended
from hornbook_kernel.run.picking import pick
from hornbook_kernel.run.screen import Screen
from hornbook_kernel.safety import ConcernWatch, caring_line
from hornbook_kernel.step_protocol.host import Host
from hornbook_kernel.tasks import Task
from hornbook_kernel.teaching import teaching_note, teaching_warnings
from hornbook_kernel.teaching.brief import Brief
from hornbook_kernel.teaching.briefing import Briefing
from hornbook_kernel.teaching.choosing import Items
from hornbook_kernel.teaching.resolving import as_whole, resolve
from hornbook_kernel.teaching.situation import SITUATION_FIELDS, Situation
from hornbook_kernel.values import Fields, Map, Value, as_list, as_map, trim


def start_prepare(start: Fields, host: Host) -> Task[Map]:
    start.only(("teaching", "section", *SITUATION_FIELDS, "whole", "picker_model"))
    situation, watch = Situation.from_json(start), host.new_watch()
    if not trim(situation.message):
        raise start.fault("message", "must be what the learner wrote, and not blank")
    if situation.answer and not situation.question:
        raise start.fault("answer", "needs its `question`")
    return ended(_prepare(start, situation, host, watch), host, watch=watch)


def _prepare(start: Fields, situation: Situation, host: Host, watch: ConcernWatch) -> Task[Map]:
    settings, section = start.map("teaching", None), start.text("section", None)
    for _, advice in teaching_warnings(settings):
        host.warn("teaching_settings", advice)
    watch.read(situation.message)
    yield from Screen(host, watch).read(situation.message)
    teaching = resolve(
        as_whole(settings) if start.flag("whole") else settings, section, host.wording
    )
    briefing = Briefing(teaching, replace(situation, concern=watch.concern), host.wording)
    brief, _ = yield from pick(briefing, trim(start.text("picker_model", "")), host)
    told, context = brief.to_json(), teaching.context if teaching else {}
    return {
        "task": "tutoring",
        "section": section,
        "rules": {"help": context.get("help"), "tools_off": as_list(context.get("tools_off"))},
        "instructions": told.pop("text"),
        "messages": _messages(brief, situation, start.value("message"), host),
        "chosen": {name: told.pop(name) for name in Items._fields},
        "caring_line": caring_line(host.wording, watch.language) if watch.flagged else None,
        **told,
    }


def _messages(brief: Brief, situation: Situation, message: Value, host: Host) -> list[Value]:
    """Build the messages for a whole chat request. They hold the question, but not the key."""
    say, question = host.wording, situation.question
    parts = (
        say("brief.tutor"),
        question and say("vetting.writer_questions", questions=question),
        teaching_note(brief.text, say),
    )
    turns: list[Value] = [
        {"role": turn["role"], "content": turn.get("content")}
        for turn in map(as_map, recent_messages(situation.history, host.max_history))
        if turn.get("role") in ("user", "assistant")
    ]
    system = "\n\n".join(filter(None, parts))
    return [{"role": "system", "content": system}, *turns, {"role": "user", "content": message}]
