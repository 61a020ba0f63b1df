"""Several requests open at once, taken in the order they were asked."""

import itertools

import pytest

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.run.scheduler import Exchange, Scheduler
from hornbook_kernel.step_protocol.host import Host
from hornbook_kernel.tasks import ask, together
from hornbook_kernel.values import Fields


def play(order, failing=""):
    """Three paths ask twice each. Whenever several requests are open, `order` picks."""
    log = []

    def path(name):
        for _ in range(2):
            log.append((yield from ask(ChatRequest(model=name, messages=[]))))
        return name

    def root():
        try:
            return {"ended": (yield from together([path(name) for name in "abc"]))}
        except HornbookError as error:
            return {"ended": error.code}

    scheduler = Scheduler(root(), Host.from_start(Fields({}), 0))
    scheduler.advance()
    most_open = len(scheduler.open)
    while scheduler.result is None:
        unanswered = [waiting for waiting in scheduler.open.values() if not waiting.held]
        waiting = min(unanswered, key=lambda waiting: order.index(waiting.request.model))
        name = waiting.request.model
        answer = HornbookError(name, "") if name in failing else f"{name}{waiting.request.id}"
        waiting.held = Exchange(waiting.request, answer, 0)
        scheduler.advance()
    return most_open, log, scheduler.result["ended"]


@pytest.mark.parametrize("order", list(itertools.permutations("abc")))
def test_the_outcome_is_the_same_whichever_answer_comes_first(order):
    assert play(order) == (3, ["a1", "b2", "c3", "a4", "b5", "c6"], ["a", "b", "c"])


@pytest.mark.parametrize("order", list(itertools.permutations("abc")))
def test_every_task_ends_before_the_first_listed_failure_is_raised(order):
    assert play(order, failing="bc") == (3, ["a1", "a4"], "b")
