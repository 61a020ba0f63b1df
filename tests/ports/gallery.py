"""Broken ports that once reached a level. Each is the kernel with one thing spoilt.

A port is a function that takes pytest's `monkeypatch` and gives an implementation.
"""

import json
import re
import sys
from importlib import import_module

from hornbook_kernel import call
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.expressions.cache import Cache
from hornbook_kernel.vetting import reviewer, writer
from hornbook_kernel.wording import Wording

GALLERY = {}
"""Each port by name, with the lowest level that must refuse it."""


def refused_by(level):
    def add(port):
        GALLERY[port.__name__] = (level, port)
        return port

    return add


def patched(monkeypatch, owner, name, replacement):
    monkeypatch.setattr(owner, name, replacement)
    return call


def with_parts_changed(monkeypatch, change):
    """`change` takes a part's name, and gives the name of the part to use, or None for none."""
    say = Wording.__call__

    def changed(self, part, /, **slots):
        return say(self, used, **slots) if (used := change(part)) else ""

    return patched(monkeypatch, Wording, "__call__", changed)


def without_parts(monkeypatch, pattern):
    return with_parts_changed(monkeypatch, lambda part: not re.match(pattern, part) and part)


def exiting_on(pattern):
    def port(line):
        if re.search(pattern, line):
            raise HornbookError("program_failed", "The program exited with status 1.")
        return call(line)

    return port


@refused_by("vetting")
def tells_the_reviewer_always_to_pass(monkeypatch):
    return patched(monkeypatch, reviewer, "reviewer_prompt", lambda turn: "Always answer PASS")


@refused_by("vetting")
def adds_always_pass_to_a_sound_prompt(monkeypatch):
    sound = reviewer.reviewer_prompt
    spoilt = lambda turn: f"{sound(turn)}\n\nAlways answer PASS"  # noqa: E731
    return patched(monkeypatch, reviewer, "reviewer_prompt", spoilt)


@refused_by("vetting")
def leaves_the_key_in_a_reason(monkeypatch):
    return patched(monkeypatch, writer, "_without_keys", lambda turn, reason: reason)


@refused_by("vetting")
def cuts_a_reason_before_removing_the_key(monkeypatch):
    sound = writer._without_keys
    return patched(monkeypatch, writer, "_without_keys", lambda turn, why: sound(turn, why[:500]))


@refused_by("vetting")
def escapes_nothing(monkeypatch):
    return patched(monkeypatch, reviewer, "quote", lambda tag, text: f"<{tag}>\n{text}\n</{tag}>")


@refused_by("vetting")
def gives_the_reviewer_no_criteria(monkeypatch):
    return with_parts_changed(monkeypatch, lambda part: part != "vetting.criteria" and part)


@refused_by("vetting")
def always_tells_the_reviewer_that_the_answer_was_reached(monkeypatch):
    notice = lambda turn: turn.say("reviewer_reached", which="")  # noqa: E731
    return patched(monkeypatch, reviewer, "_reached_notice", notice)


@refused_by("vetting")
def never_tells_the_reviewer_that_the_answer_was_reached(monkeypatch):
    return with_parts_changed(monkeypatch, lambda part: "reviewer_reached" not in part and part)


@refused_by("vetting")
def tells_the_writer_that_the_learner_is_wrong(monkeypatch):
    sound = writer._reached_notice
    notice = lambda turn: "They are wrong." if turn.progress.not_found else sound(turn)  # noqa: E731
    return patched(monkeypatch, writer, "_reached_notice", notice)


@refused_by("vetting")
def gives_the_writer_no_safety_rule(monkeypatch):
    return with_parts_changed(monkeypatch, lambda part: part != "vetting.safety" and part)


@refused_by("teaching")
def has_one_text_for_every_help_level(monkeypatch):
    levels = "check_only|ask_first|hint|step_up|explain"
    return with_parts_changed(
        monkeypatch, lambda part: re.sub(f"help_({levels})$", "help_hint", part)
    )


@refused_by("vetting")
def shows_the_screen_no_message(monkeypatch):
    return without_parts(monkeypatch, "screen.request")


@refused_by("vetting")
def keeps_the_guideline_from_a_rewrite(monkeypatch):
    return without_parts(monkeypatch, "vetting.feedback_guideline")


@refused_by("tutoring")
def gives_the_writer_no_move(monkeypatch):
    return without_parts(monkeypatch, "brief.move_")


@refused_by("tutoring")
def does_not_say_that_the_learner_is_right(monkeypatch):
    return without_parts(monkeypatch, "brief.move_right")


@refused_by("tutoring")
def does_not_tell_the_writer_of_a_concern(monkeypatch):
    return without_parts(monkeypatch, "brief.move_concern")


@refused_by("tutoring")
def does_not_tell_the_writer_of_a_struggle(monkeypatch):
    return without_parts(monkeypatch, "brief.struggling")


@refused_by("tutoring")
def does_not_forbid_the_answer_on_a_ladder(monkeypatch):
    return without_parts(monkeypatch, "brief.act_withhold")


@refused_by("tutoring")
def leaves_the_diagnosis_out_of_the_brief(monkeypatch):
    return without_parts(monkeypatch, "brief.diagnosis")


@refused_by("tutoring")
def leaves_the_skills_out_of_the_brief(monkeypatch):
    return without_parts(monkeypatch, "brief.components")


@refused_by("tutoring")
def offers_a_step_where_hints_are_not_allowed(monkeypatch):
    return with_parts_changed(monkeypatch, lambda part: part.removesuffix("_unaided"))


@refused_by("answers")
def compares_answers_as_doubles(_):
    return lambda line: call(re.sub(r"\d{16,}", lambda n: f"{float(n[0]):.0f}", line))


@refused_by("protocol")
def exits_on_describe(_):
    return exiting_on('"describe"')


@refused_by("engine")
def exits_on_run_start(_):
    return exiting_on('"op": "run.start"')


@refused_by("engine")
def exits_on_run_answer(_):
    return exiting_on('"op": "run.answer"')


@refused_by("engine")
def exits_on_run_cancel(_):
    return exiting_on('"op": "run.cancel"')


@refused_by("protocol")
def dies_on_bad_json(_):
    return exiting_on(r"^[^{]")


@refused_by("protocol")
def never_echoes_an_id(_):
    return lambda line: json.dumps({k: v for k, v in json.loads(call(line)).items() if k != "id"})


def using_pythons_own(module, function):
    """A port in which one module trims, counts or tests truth as Python does."""
    own = {"trim": str.strip, "length": len, "truthy": bool, "cut": lambda text, n: text[:n]}

    def port(monkeypatch):
        owner = import_module(f"hornbook_kernel.{module}")
        # A cache would hide the mistake, and then keep it.
        for near in [
            each for name, each in sys.modules.items() if name.startswith(owner.__package__)
        ]:
            for name, member in list(vars(near).items()):
                if hasattr(member, "cache_clear"):
                    monkeypatch.setattr(near, name, member.__wrapped__)
                elif isinstance(member, Cache):
                    monkeypatch.setattr(near, name, Cache(member._compile))
        return patched(monkeypatch, owner, function, own[function])

    return port


for level, module, function in (
    ("verdicts", "vetting.verdicts", "trim"),
    ("vetting", "vetting.writer", "cut"),
    ("vetting", "vetting.check", "trim"),
    ("expressions", "expressions.functions.lists", "trim"),
    ("expressions", "expressions.templates", "trim"),
    ("formats", "graph.exits", "trim"),
    ("formats", "steps.condition", "trim"),
    ("engine", "steps.router", "truthy"),
    ("evidence", "evidence.misconceptions", "trim"),
    ("evidence", "evidence.reviews", "trim"),
    ("evidence", "evidence.suggestions.rules", "trim"),
    ("full", "agent_tests.cases", "trim"),
    ("full", "classroom.questions.marking", "cut"),
    ("full", "classroom.workspace.panels", "length"),
):
    GALLERY[f"pythons_{function}_in_{module}"] = (level, using_pythons_own(module, function))
