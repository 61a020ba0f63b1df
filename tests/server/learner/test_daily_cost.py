"""A chat page stops for the day once its turns have cost what its cap allows."""

import asyncio
from types import SimpleNamespace

import pytest

import hornbook
from hornbook._io.clock import now
from hornbook._store import allowances, tables
from hornbook.server.turns import runner
from hornbook_kernel.errors import HornbookError
from tests.endpoint import completion
from tests.graphs import CHECKED_TUTOR, CONTEXT
from tests.server.conftest import refusal
from tests.server.learner.test_chat import SAY

CAPPED = {"page": {"limits": {"daily_cost": 0.5}}}
# The 15 tokens of an answer cost 0.3.
PRICES = {"m": {"input": 20_000, "output": 20_000}}


def statuses(servers):
    return [server.browser().post(SAY, message="Hi").status_code for server in servers]


def test_replicas_share_the_cap_and_it_starts_again_each_day(school, store, monkeypatch):
    settings = {"prices": PRICES, "models": {"reply": "m"}, **store}
    one, other = (school(CAPPED, lambda _: completion("PASS"), **settings) for _ in range(2))

    assert statuses([one, other, one]) == [200, 200, 429]
    assert refusal(other.browser().post(SAY, message="Hi"))[1] == "chat_page_daily_limit"
    monkeypatch.setattr(allowances, "now", lambda: now() + tables.DAY_MS)
    assert statuses([other]) == [200]


@pytest.mark.parametrize(("finish", "first"), [("stop", 200), ("length", 502)])
def test_a_cost_that_the_provider_reports_counts_even_if_the_run_fails(school, finish, first):
    with pytest.warns(UserWarning, match="no prices were given"):
        server = school(CAPPED, lambda _: completion("", finish) | {"usage": {"cost": 5000}})

    assert statuses([server, server]) == [first, 429]


def test_bad_prices_stop_the_start(school):
    with pytest.raises(HornbookError, match=r"prices\.m\.output"):
        school(prices={"m": {"input": 1}})


def test_a_turn_that_is_stopped_during_its_review_has_paid_for_its_draft():
    asked = SimpleNamespace(message="help")
    turn = SimpleNamespace(turn_request=asked, sees_drafts=False, see=lambda _: None, cost=0)

    async def stop_during_the_review():
        async def chat(request):
            if request.purpose == "review":
                playing.cancel()
                await asyncio.Event().wait()
            return completion("What could both be cut into?")

        agent = hornbook.load_agent(CHECKED_TUTOR, services={"chat": chat}, prices=PRICES)
        playing = asyncio.create_task(runner._streamed(turn, agent, {"context": CONTEXT}))
        await asyncio.wait([playing])
        return playing.cancelled()

    assert (asyncio.run(stop_during_the_review()), turn.cost) == (True, 0.3)
