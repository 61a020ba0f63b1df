"""The `check` job: VETTING on one reply that was written elsewhere."""

from hornbook_kernel.chat.parts import typed_text
from hornbook_kernel.run.endings import ended, make_caller
from hornbook_kernel.run.screen import Screen
from hornbook_kernel.safety import caring_line
from hornbook_kernel.step_protocol.host import Host
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Fields, Map
from hornbook_kernel.vetting.check import check


def start_check(start: Fields, host: Host) -> Task[Map]:
    message, watch = typed_text(start.value("message")), host.new_watch()

    def work() -> Task[Map]:
        watch.read(message)
        checking = check(start, make_caller(host, "check"), watch, host.max_history)
        result = yield from Screen(host, watch).beside(checking, message)
        if watch.flagged and result["outcome"] != "attention":
            # The screen answered after the last round.
            line = caring_line(host.wording, watch.language)
            result |= {"outcome": "attention", "passed": False, "stop_reason": "SAFETY_TRIGGERED"}
            result |= {"text": line, "feedback": None, "reply": line, "revised": True}
        return result

    return ended(work(), host, watch=watch)
