import asyncio

import pytest

from bot.remote.link import LENGTH, Link
from engine.core.errors import ForkcastError
from engine.store.members_schema import Unusable


def linked(**handlers):
    """Two ends with the same handlers, whose frames arrive a turn of the loop later."""
    loop, ends = asyncio.get_running_loop(), []

    def to(other):
        return lambda frame: loop.call_soon(ends[other].receive, frame[LENGTH.size :])

    ends += [Link(to(1), handlers), Link(to(0), handlers)]
    return ends


async def test_answers_find_their_calls_in_any_order():
    gates = [asyncio.Event() for _ in range(3)]

    async def wait(number):
        await gates[number].wait()
        return number

    near, _ = linked(wait=wait)
    calls = [asyncio.create_task(near.call("wait", number)) for number in range(3)]
    for number in (2, 0, 1):
        gates[number].set()
        assert await calls[number] == number


async def test_a_refusal_arrives_as_its_message(tmp_path):
    async def refuse():
        raise Unusable(tmp_path, "is corrupt", "Restore it.")

    with pytest.raises(ForkcastError, match=r"is corrupt.*Restore it"):
        await linked(refuse=refuse)[0].call("refuse")


async def test_a_fault_is_logged_and_passed_on_without_its_text(caplog):
    async def fail(text):
        raise KeyError(text)

    with pytest.raises(ForkcastError) as raised:
        await linked(fail=fail)[0].call("fail", "my " + "secret")
    assert "KeyError" in caplog.text
    assert "my secret" not in caplog.text + str(raised.value)


async def test_a_late_answer_to_a_cancelled_call_is_dropped():
    gate = asyncio.Event()
    near, _ = linked(wait=gate.wait)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(near.call("wait"), 0.01)
    gate.set()
    assert await near.call("wait") is True


async def test_closing_fails_waiting_and_later_calls_and_cancels_those_being_served():
    began, cancelled = asyncio.Event(), asyncio.Event()

    async def hang():
        began.set()
        try:
            await asyncio.Future()
        finally:
            cancelled.set()

    near, far = linked(hang=hang)
    waiting = asyncio.create_task(near.call("hang"))
    await began.wait()
    await asyncio.gather(near.close("Gone."), far.close("Gone."))
    assert cancelled.is_set()
    for call in (waiting, near.call("hang")):
        with pytest.raises(ForkcastError, match="Gone"):
            await call
