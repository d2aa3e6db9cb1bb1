import asyncio
import threading

import pytest

from bot.core import worker
from bot.core.worker import compute


async def test_jobs_take_turns_in_one_thread_off_the_event_loop(monkeypatch):
    monkeypatch.setattr(worker, "SLOW_SECONDS", 60)
    threads = await asyncio.gather(*(compute(threading.get_ident) for _ in range(50)))
    assert len(set(threads)) == 1
    assert threading.get_ident() not in threads


async def test_a_slow_job_does_not_hold_up_later_ones():
    began, released = threading.Event(), threading.Event()

    def stall():
        began.set()
        return released.wait(30)

    slow = asyncio.create_task(compute(stall))
    await asyncio.to_thread(began.wait)
    await asyncio.sleep(2 * worker.SLOW_SECONDS)
    await compute(released.set)
    assert await slow


async def test_a_job_that_fails_leaves_the_thread_free():
    usual = await compute(threading.get_ident)
    with pytest.raises(ZeroDivisionError):
        await compute(divmod, 1, 0)
    await asyncio.sleep(2 * worker.SLOW_SECONDS)
    assert await compute(threading.get_ident) == usual


async def test_a_reply_under_way_goes_before_those_that_came_later(monkeypatch):
    monkeypatch.setattr(worker, "SLOW_SECONDS", 60)
    order, released = [], threading.Event()
    halfway, resumed = asyncio.Event(), asyncio.Event()

    async def early():
        await compute(order.append, "early 1")
        halfway.set()
        await resumed.wait()
        await compute(order.append, "early 2")

    tasks = [asyncio.create_task(early())]
    await halfway.wait()
    tasks.append(asyncio.create_task(compute(released.wait, 30)))
    tasks.append(asyncio.create_task(compute(order.append, "late")))
    await asyncio.sleep(0.01)
    resumed.set()
    await asyncio.sleep(0.01)
    released.set()
    await asyncio.gather(*tasks)
    assert order == ["early 1", "early 2", "late"]
