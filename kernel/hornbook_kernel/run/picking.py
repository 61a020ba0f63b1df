"""Asking a picker to read the learner's moment, for a run or for `prepare` (BRIEF-13)."""

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.run.endings import make_caller
from hornbook_kernel.step_protocol.host import Host
from hornbook_kernel.tasks import Task
from hornbook_kernel.teaching.brief import Brief
from hornbook_kernel.teaching.briefing import Briefing
from hornbook_kernel.values import Value


def pick(briefing: Briefing, model: str, host: Host) -> Task[tuple[Brief, Value]]:
    """Ask the picker, and give the brief and the picker's answer.

    With no picker model, or no usable answer, the rules decide.
    """
    if not model or not (request := briefing.picker_request(model)):
        return briefing.by_rules(), None
    answer: Value = None
    try:
        answer = yield from make_caller(host, "picker").ask(request)
        brief = briefing.by_picker(answer)
    except HornbookError as error:
        brief = briefing.without_picker(error.message)
    if brief.picker_error:
        host.warn("picker_failed", "The picker gave no usable answer, so rules read the turn.")
    return brief, answer
