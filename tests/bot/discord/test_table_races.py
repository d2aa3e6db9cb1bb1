"""Members who press at the same moment, or as a poll ends, through the loopback Discord."""

import asyncio

import pytest

from tests.loopback import payloads
from tests.loopback.club import until
from tests.loopback.exchange import text_of
from tests.loopback.limits import EPHEMERAL

ANA, BEN = payloads.FIRST_MEMBER, payloads.FIRST_MEMBER + 1


@pytest.fixture
async def table(club):
    async with club.bot():
        yield await club.tap(BEN, await club.slash(ANA, "pick"), "Join")


async def both_tap(club, message, label, choices=(0, 0)):
    """The one answer that the channel sees."""
    taps = (club.tap(who, message, label, n) for who, n in zip((ANA, BEN), choices, strict=True))
    (public,) = [shown for shown in await asyncio.gather(*taps) if not shown["flags"] & EPHEMERAL]
    return public


async def voted_poll(club, table):
    poll = await club.tap(ANA, table, "Start a poll")
    await until(lambda: club.owed("result"))
    club.discord.vote(poll, 0, 2)
    return poll


async def test_two_presses_start_one_poll_and_end_it_once(club, table):
    poll = await both_tap(club, table, "Start a poll")
    await until(lambda: club.owed("result"))
    club.discord.vote(poll, 0, 2)
    assert "won with 2" in text_of(await both_tap(club, poll, "End the vote"))


@pytest.mark.parametrize("choices", [(0, 0), (0, 1)])
async def test_two_presses_make_one_winner_one_event_and_one_question(club, table, choices):
    winner = await both_tap(club, table, "Go to", choices)
    await both_tap(club, winner, "Make it an event")
    assert len(club.discord.rest.events) == 1
    assert "How was" in text_of(await both_tap(club, winner, "We've eaten"))


async def test_a_poll_that_a_winner_overtakes_is_closed(club, table):
    rest = club.discord.rest
    rest.failures.append(503)
    starting = await club.press(ANA, table, "Start a poll")
    await until(lambda: not rest.failures)
    await club.tap(BEN, table, "Go to")
    poll = await starting.reply()
    await until(lambda: poll["poll"]["results"]["is_finalized"] or club.owed("result"))
    assert not club.owed("result")


@pytest.mark.parametrize("label", ["End the vote", "Go to"])
async def test_a_press_as_the_poll_ends_names_no_second_winner(club, table, label):
    poll, rest = await voted_poll(club, table), club.discord.rest
    rest.stalls = asyncio.Event()
    club.clock.advance(minutes=61)
    await club.post("We're going")
    assert (await club.tap(BEN, poll, label))["flags"] & EPHEMERAL
    rest.stalls.set()
    await until(lambda: not club.owed("result"))
    assert len(club.posts("We're going")) == 1


async def test_a_question_that_is_put_off_while_it_waits_its_turn_is_not_asked(club, table):
    rest = club.discord.rest
    await club.tap(ANA, await club.slash(ANA, "pick", "pizza"), "Go to")
    club.clock.advance(minutes=1)
    await club.tap(BEN, table, "Go to")
    rest.stalls = asyncio.Event()
    club.clock.advance(hours=3)
    await club.post("How was")
    await club.tap(BEN, table, "Go to", 1)
    await club.slash(ANA, "weekly", "tuesday 4pm")
    rest.stalls.set()
    club.clock.advance(minutes=30)
    await club.post("An open table")
    assert len(club.posts("How was")) == 1
    assert "is off" in text_of(await club.tap(BEN, club.posts("We're going")[-1], "Call it off"))
