"""The queue for a place."""

import asyncio

import pytest

from hornbook._http import waiting
from hornbook._http.metrics import Metrics
from hornbook._http.waiting import Places


async def calm():
    return False


async def full(*senders, seconds=60):
    """One place that is taken, and a task for each sender, queued in order."""
    places = Places(1, seconds, Metrics(None))
    assert places.take_if_free()
    tasks = [asyncio.create_task(places.take(sender, calm)) for sender in senders]
    await asyncio.sleep(0)
    return places, tasks


async def order_served(places, tasks):
    order, left = [], set(tasks)
    while left:
        places.release()
        (done,), left = await asyncio.wait(left, return_when=asyncio.FIRST_COMPLETED)
        assert done.result()
        order.append(tasks.index(done))
    return order


def holds_one_place(places):
    places.release()
    return [places.take_if_free(), places.take_if_free()] == [True, False]


def test_senders_take_turns_and_each_keeps_its_order():
    async def play():
        places, tasks = await full("ada", "ada", "ada", "bo", "cy", "bo")
        assert await order_served(places, tasks) == [0, 3, 4, 1, 5, 2]
        assert holds_one_place(places)

    asyncio.run(play())


def test_a_wait_ends_when_its_time_is_up():
    async def play():
        places, (task,) = await full("ada", seconds=0.01)
        assert await task is False
        assert holds_one_place(places)

    asyncio.run(play())


def test_in_a_full_queue_the_busiest_sender_makes_room(monkeypatch):
    monkeypatch.setattr(waiting, "MOST_WAITING", 3)

    async def play():
        places, tasks = await full("ada", "ada", "ada", "ada", "bo", "cy", "di")
        assert [await tasks[index] for index in (1, 2, 3, 6)] == [False] * 4
        assert await order_served(places, [tasks[0], *tasks[4:6]]) == [0, 1, 2]

    asyncio.run(play())


@pytest.mark.parametrize("is_given", [False, True], ids=["waiting", "just given a place"])
@pytest.mark.parametrize("again", [False, True])
def test_one_that_is_cancelled_loses_no_place(is_given, again):
    async def play():
        places, _ = await full()
        leaving = asyncio.create_task(places.take_again() if again else places.take("ada", calm))
        staying = asyncio.create_task(places.take("bo", calm))
        await asyncio.sleep(0)
        leaving.cancel()
        if not is_given:
            await asyncio.wait([leaving])
        places.release()
        assert await staying
        assert leaving.cancelled()
        assert holds_one_place(places)

    asyncio.run(play())


def test_work_that_lent_its_place_is_next():
    async def play():
        places, (newcomer,) = await full("ada")
        back = asyncio.create_task(places.take_again())
        await asyncio.sleep(0)
        places.release()
        await back
        assert not newcomer.done()

    asyncio.run(play())
