"""What the bot posts unasked, through the loopback Discord. It is Tuesday at 12:30."""

import asyncio
import re

import discord
import pytest

from bot.commands.tables import announcements
from tests.loopback import payloads
from tests.loopback.club import until
from tests.loopback.exchange import text_of

ANA, BEN = payloads.FIRST_MEMBER, payloads.FIRST_MEMBER + 1
WORDS = {"weekly": "An open table", "result": "I counted no votes", "question": "How was"}


async def owe(club, kind):
    """Have a post fall due at 2:30, or for a poll's result just after 1:30."""
    if kind == "weekly":
        await club.slash(ANA, "weekly", "tuesday 2:30pm")
    else:
        label = "Start a poll" if kind == "result" else "Go to"
        await club.tap(ANA, await club.slash(ANA, "pick"), label)
    await until(lambda: club.owed(kind))


async def posted_after(club, kind, **time):
    before = club.owed(kind)
    club.clock.advance(**time)
    await until(lambda: club.owed(kind) != before)
    return club.posts(WORDS[kind])


@pytest.mark.parametrize("kind", WORDS)
@pytest.mark.parametrize("readable", [True, False])
@pytest.mark.parametrize("channel", [payloads.FIRST_CHANNEL, payloads.THREAD])
async def test_a_post_is_sent_whole_and_once_through_an_outage(club, kind, readable, channel):
    rest = club.discord.rest
    club.discord.channel = channel
    if not readable:
        rest.permissions &= ~discord.Permissions(read_message_history=True).value
    async with club.bot():
        await owe(club, kind)
        rest.failures.extend([503, 503])
        rest.lost_answers = 1
        (post,) = await posted_after(club, kind, hours=2)
    assert not post["content"]
    assert ("+map " in str(post["components"])) == (kind == "weekly")


async def test_without_the_history_a_post_under_way_at_a_restart_is_not_sent_again(club):
    rest = club.discord.rest
    rest.permissions &= ~discord.Permissions(read_message_history=True).value
    async with club.bot():
        await owe(club, "question")
        rest.stalls = asyncio.Event()
        club.clock.advance(hours=2)
        await club.post("How was")
    rest.stalls.set()
    async with club.bot():
        await until(lambda: not club.owed("question"))
    assert len(club.posts("How was")) == 1


async def test_nothing_is_posted_where_the_bot_may_no_longer_speak(club):
    async with club.bot():
        await owe(club, "question")
    club.discord.rest.permissions &= ~discord.Permissions(send_messages=True).value
    async with club.bot():
        assert not await posted_after(club, "question", hours=2)


async def test_a_deleted_thread_ends_its_weekly_table(club):
    club.discord.channel = payloads.THREAD
    async with club.bot():
        await owe(club, "weekly")
        club.discord.rest.deleted.add(payloads.THREAD)
        assert not await posted_after(club, "weekly", hours=2)
    assert not club.owed("weekly")


@pytest.mark.parametrize(
    ("kind", "hours", "count"),
    [
        *(("result", 13, 1), ("result", 14, 0)),
        *(("question", 49, 1), ("question", 51, 0)),
        *(("weekly", 3, 1), ("weekly", 5, 0)),
    ],
)
async def test_a_post_that_is_too_late_is_dropped(club, kind, hours, count):
    async with club.bot():
        await owe(club, kind)
        assert len(await posted_after(club, kind, hours=hours)) == count


async def test_a_weekly_table_that_is_stopped_while_it_is_built_is_not_posted(club, monkeypatch):
    show_table = announcements.show_table

    async def stop_and_show(*arguments):
        await club.slash(BEN, "weekly", "off")
        return await show_table(*arguments)

    monkeypatch.setattr(announcements, "show_table", stop_and_show)
    async with club.bot():
        await owe(club, "weekly")
        club.clock.advance(minutes=1)
        await owe(club, "question")  # It is sent next, which shows that the first is done with.
        await posted_after(club, "question", hours=3)
    assert not club.posts("An open table")


async def test_weeks_that_were_missed_give_way_to_this_weeks_table(club):
    async with club.bot():
        await owe(club, "weekly")
        club.clock.advance(days=14, hours=3)
        await until(lambda: club.owed("weekly")[0][0] > club.clock.now.timestamp())
    assert len(club.posts("An open table")) == 1


async def test_the_question_drops_the_stars_of_a_member_who_has_left(club):
    async with club.bot():
        for member in (ANA, BEN):
            await club.slash(member, "share", "on")
        winner = await club.tap(ANA, await club.slash(ANA, "pick"), "Go to")
        question = await club.tap(ANA, winner, "We've eaten")
        assert "member1 2 ★" in text_of(await club.tap(BEN, question, "2 ★"))
        club.discord.rest.departed.add(BEN)
        club.clock.advance(minutes=2)
        shown = text_of(await club.tap(ANA, question, "5 ★"))
    assert re.findall(r"member\d \d ★", shown) == ["member0 5 ★"]
    assert "You gave it 5.0" in shown
