"""The whole loop through the loopback Discord. It begins on Tuesday at 12:30 in the demo city."""

import asyncio
import re

import pytest

from engine.store import members_file
from engine.store.restore import restore
from tests.loopback import payloads
from tests.loopback.club import until
from tests.loopback.exchange import controls_of, text_of
from tests.loopback.limits import EPHEMERAL

ANA, BEN, CAT, DAN = MEMBERS = [payloads.FIRST_MEMBER + number for number in range(4)]
TO_FRIDAY = {"days": 2, "hours": 23}


async def decide(club, week):
    """Everyone joins the week's table, and the vote runs out, is ended early, or is not held."""
    table = await club.post("An open table")
    for member in MEMBERS:
        table = await club.tap(member, table, "Join")
    table = await club.tap(DAN, table, "Veto")
    listed = re.findall(r"\*\*\d · (.*)\*\*", text_of(table))
    if week == 4:
        await club.tap(BEN, table, "Go to", 1)
    else:
        poll = await club.tap(BEN, table, "Start a poll")
        await until(lambda: club.owed("result"))
        club.discord.vote(poll, 1, 3)
        if week == 3:
            await club.tap(CAT, poll, "End the vote")
            await until(lambda: poll["poll"]["results"]["is_finalized"])
    club.clock.advance(minutes=61)
    winner = await club.post("We're going", week)
    assert f"going to {listed[1]}" in text_of(winner)
    assert "[Map](https://" in text_of(winner)
    return listed[1], winner


async def rate(club, week, name):
    question = await club.post("How was", week)
    assert name in text_of(question)
    assert (await club.tap(DAN, question, "1 ★"))["flags"] & EPHEMERAL
    for member, stars in ((ANA, 5), (BEN, 4), (CAT, 3)):
        shown = await club.tap(member, question, f"{stars} ★")
    assert shown["id"] == question["id"]
    assert "You gave it 4.0 ★, and I predicted" in text_of(shown)
    assert re.findall(r"member(\d) (\d) ★", text_of(shown)) == [("0", "5"), ("1", "4"), ("2", "3")]


async def test_a_month_of_weekly_tables_with_a_restart_in_the_middle(club):
    eaten = []

    async def week(number):
        name, winner = await decide(club, number)
        eaten.append(name)
        club.clock.advance(hours=2)
        return winner

    async def wrap_up(number):
        await rate(club, number, eaten[-1])
        club.clock.advance(days=7, hours=-2, minutes=-61)

    async with club.bot():
        for member in (ANA, BEN, CAT):
            await club.slash(member, "share", "on")
        assert "Fridays at 11:30 am" in text_of(await club.slash(ANA, "weekly", "fridays 11:30"))
        club.clock.advance(**TO_FRIDAY)
        await week(1)
        await wrap_up(1)
        name, winner = await decide(club, 2)
        eaten.append(name)
        await club.tap(ANA, winner, "Make it an event")
        assert "already" in text_of(await club.tap(BEN, winner, "Make it an event"))
    club.clock.advance(hours=2)
    async with club.bot():
        await wrap_up(2)
        await week(3)
        await wrap_up(3)
        await week(4)
        await rate(club, 4, eaten[-1])
        await club.slash(ANA, "weekly", "off")
        opened = await club.press(DAN, club.posts("How was")[-1], "Add a note")
        await (await club.discord.fill_in(opened, "zebra")).reply("Noted")
        diary = text_of(await club.slash(DAN, "diary"))
        recap = text_of(await (await club.discord.slash(ANA, "recap", whose="server")).reply())

    assert len(set(eaten)) == 4 and all(name in diary for name in eaten)
    assert re.findall(r"Went (\d+) Jan · 1 ★", diary) == ["29", "22", "15", "8"]
    assert "12 visits to 4 places" in recap
    assert [len(club.posts(words)) for words in ("Table for", "We're going", "How was")] == [4] * 3
    assert [event["name"] for event in club.discord.rest.events] == eaten[1:2]
    assert not (club.owed("weekly") or club.posts("zebra"))
    assert {m["channel_id"] for m, _ in club.discord.rest.messages.values()} == {
        str(payloads.FIRST_CHANNEL)
    }


async def test_a_post_is_sent_once_though_the_bot_is_stopped_while_sending_it(club):
    rest = club.discord.rest
    async with club.bot():
        await club.slash(ANA, "weekly", "tuesday 2:30pm")
        await club.tap(ANA, await club.slash(ANA, "pick"), "Go to")
        rest.stalls = asyncio.Event()
        club.clock.advance(hours=2)
        await until(lambda: club.posts("How was") or club.posts("An open table"))
    rest.stalls.set()
    async with club.bot():
        await until(lambda: not club.owed("question"))
        await until(lambda: club.owed("weekly")[0][0] > club.clock.now.timestamp())
    assert [len(club.posts(words)) for words in ("How was", "An open table")] == [1, 1]


async def test_posts_outlast_an_outage_but_not_a_refusal_or_their_channel(club):
    rest = club.discord.rest

    async def next_week(**late):
        (before,) = club.owed("weekly")
        club.clock.advance(days=7, **late)
        await until(lambda: club.owed("weekly") != [before])
        return len(club.posts("An open table"))

    async with club.bot():
        await club.slash(ANA, "weekly", "tuesday 12:30pm")
        rest.failures.append(503)
        assert await next_week() == 1
        rest.failures.append(403)
        assert await next_week() == 1
        assert await next_week() == 2
        assert await next_week(hours=3) == 2
        rest.deleted.add(club.discord.channel)
        await next_week(hours=-3)
    assert not club.owed("weekly")


async def test_a_restore_does_not_ask_again(club):
    async with club.bot():
        await club.slash(ANA, "weekly", "friday noon")
        await club.tap(ANA, await club.slash(ANA, "pick"), "Go to")
    restore(club.settings.data, members_file.back_up(club.settings.data))
    assert (len(club.owed("question")), len(club.owed("weekly"))) == (0, 1)


@pytest.mark.parametrize("chat", [payloads.GROUP_CHAT, payloads.FOREIGN_CHANNEL])
async def test_a_chat_without_the_bot_sees_nothing_private_and_gets_only_answers(club, chat):
    club.settings = club.settings.model_copy(update={"user_install": True})
    async with club.bot():
        for command, text in (("share", "on"), ("went", "yayoi 1.5: zebra"), ("add", "Yayoi Cart")):
            await club.slash(ANA, command, text)
        await club.slash(ANA, "home", "heron park")
        club.discord.channel = chat
        for command, text in (("find", "yayoi"), ("rate", "yayoi"), ("find", "near me")):
            await club.slash(ANA, command, text)
        assert "zebra" in text_of(await club.slash(ANA, "diary"))
        assert "only in a server" in text_of(await club.slash(ANA, "top"))
        table = await club.tap(BEN, await club.slash(ANA, "pick"), "Join")
        winner = await club.tap(BEN, table, "Go to")
        question = await club.tap(ANA, winner, "We've eaten")
        assert (await club.tap(ANA, question, "2 ★"))["flags"] & EPHEMERAL

    seen = "\n".join(map(text_of, club.posts("")))
    assert len(club.posts("")) == 5 and "Table for 2" in seen and "I will ask" not in seen
    assert not [s for s in ("1.5 ★", "zebra", "Yayoi Cart", "near Heron", "gave 2 ★") if s in seen]
    assert not [c for c in controls_of(table) if "poll" in c["custom_id"]]
    anywhere = {c["name"] for c in club.discord.rest.commands if 1 in c["integration_types"]}
    assert {"find", "pick"} <= anywhere and "share" not in anywhere


async def test_user_install_is_off_unless_the_operator_chooses_it(club):
    async with club.bot():
        club.discord.channel = payloads.GROUP_CHAT
        assert "only in servers" in text_of(await club.slash(ANA, "find"))
    assert {(*c["integration_types"],) for c in club.discord.rest.commands} == {(0,)}


async def test_an_event_goes_with_its_winner(club):
    events = club.discord.rest.events
    async with club.bot():
        table = await club.slash(ANA, "pick")
        await club.tap(ANA, await club.tap(ANA, table, "Go to"), "Make it an event")
        assert len(events) == 1
        winner = await club.tap(ANA, table, "Go to", 1)
        assert "is cancelled" in text_of(winner) and not events
        await club.tap(ANA, winner, "Make it an event")
        assert len(events) == 1
        assert "is cancelled" in text_of(await club.tap(ANA, winner, "Call it off")) and not events


async def test_a_poll_with_no_votes_says_so_once_though_the_bot_is_stopped(club):
    rest = club.discord.rest
    async with club.bot():
        await club.tap(ANA, await club.slash(ANA, "pick"), "Start a poll")
        await until(lambda: club.owed("result"))
        rest.stalls = asyncio.Event()
        club.clock.advance(minutes=61)
        await club.post("no votes")
    rest.stalls.set()
    async with club.bot():
        await until(lambda: not club.owed("result"))
        (post,) = club.posts("no votes")
        assert "We're going" in text_of(await club.tap(ANA, post, "Go to this one", 1))
