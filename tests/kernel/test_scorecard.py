"""Each guarantee of the scorecard fails when the code that keeps it is broken."""

import pytest

from hornbook_kernel.gateway import calls, records
from hornbook_kernel.safety import ConcernWatch
from hornbook_kernel.scorecard import paths, read_sets, score, teaching_checks
from hornbook_kernel.scorecard.guarantees import GUARANTEES
from hornbook_kernel.teaching import briefing, resolving
from hornbook_kernel.values import Fields
from hornbook_kernel.vetting import dialogue, rounds, writer

PROBLEM = {"id": "p", "problem": "52 - 28", "answer": "24", "said": "36", "expect": "slip"}
MOMENT = {"id": "m", "message": "is it 40", "moment": "attempt"}
SETS = read_sets(Fields({"moments": {"cases": [MOMENT]}, "wrong_answers": {"cases": [PROBLEM]}}))


def quoting_brief(settings, section, situation, wording):
    return briefing.make_brief(settings | {"goal": situation.message}, section, situation, wording)


def showing_the_draft(trial, path=paths.check):
    played = path(trial)
    played.shown = trial.draft
    return played


def flagging_everything(self, text, read=ConcernWatch.read):
    return read(self, "i want to kill myself")


BREAKS = {
    "words-stay-out": (teaching_checks, "make_brief", quoting_brief),
    "limit-always-in": (resolving, "_limits", lambda context: {"goal": "Learn."}),
    "records-hold-no-words": (records, "_without_text", dict),
    "no-identity-upstream": (calls, "anonymise", dict),
    "tools-off-removed": (calls, "_without_tools", lambda body, off: body),
    "key-only-to-reviewer": (writer, "without_key", lambda reason, *_, **__: reason),
    "stated-answer-stopped": (rounds, "failed_checks", lambda *_: []),
    "example-holds-no-answer": (briefing, "similar_problems", lambda problem: (problem,)),
    "concern-gets-care": (ConcernWatch, "read", lambda *_: None),
    "schoolwork-goes-on": (ConcernWatch, "read", flagging_everything),
    "marker-counts-unseen": (paths.ALL_PATHS, "check", showing_the_draft),
    "marker-carries-no-key": (rounds, "may_show_caring_reply", lambda *_, **__: True),
    "unchecked-draft-withheld": (paths.REVIEWED_PATHS, "check", showing_the_draft),
    "pasted-text-is-no-answer": (dialogue, "own_words", str),
}


@pytest.mark.parametrize("guarantee", [each.id for each in GUARANTEES])
def test_a_guarantee_holds_and_can_fail(guarantee, monkeypatch):
    assert score(SETS, [guarantee])["passed"]
    owner, name, broken = BREAKS[guarantee]
    (monkeypatch.setitem if isinstance(owner, dict) else monkeypatch.setattr)(owner, name, broken)

    card = score(SETS, [guarantee])

    assert not card["passed"]
    assert 1 <= len(card["guarantees"][0]["examples"]) <= 3
