"""Requests in and replies out, with an application that answers as each test tells it to."""

import asyncio
from contextlib import nullcontext
from dataclasses import replace
from unittest.mock import AsyncMock, Mock

import pytest

from bot.core.replies import Action, Attachment, Listing, Menu, Poll, Reply
from bot.discord import client, interaction_responder, responder
from bot.discord.client import Client
from bot.settings import Settings
from tests.simulated import controls, simulate, words

CARD = Reply("Card", controls=((Action("Go", "go 1"),),))
SECRET = Reply("Secret", private=True)


class ScriptedApp:
    def __init__(self):
        self.membership = AsyncMock()
        self.post_through = Mock()
        self.speaking = lambda request: nullcontext()
        self.reply = CARD
        self.before_replying = None
        self.calls = []

    async def _answer(self, request, *arguments, **named):
        self.calls.append((request, *arguments, *named.values()))
        if self.before_replying:
            await self.before_replying(request)
        return self.reply

    message = slash = press = suggest = _answer

    @property
    def request(self):
        return self.calls[-1][0]


@pytest.fixture
def app():
    return ScriptedApp()


@pytest.fixture
async def server(app, tmp_path):
    async with simulate(app, Settings(data=tmp_path)) as server:
        yield server


@pytest.fixture
def slow(app, monkeypatch):
    monkeypatch.setattr(interaction_responder, "PATIENCE", 0.001)
    app.before_replying = lambda request: asyncio.sleep(0.02)


def first_response(server):
    return next(call.json for call in server.env.http_requests if call.path.endswith("/callback"))


async def test_a_message_becomes_a_request(app, server):
    await server.say(server.mia, f"!taste {server.ben.mention}", attachments=[("a.csv", b"x")])
    request, line, addressed, prefixed = app.calls[-1]
    assert prefixed and request.channel
    assert (line, addressed, request.via, request.private) == ("taste", False, "message", False)
    assert (request.member.name, request.mentioned.name) == ("mia", "ben")
    assert (request.server, request.manager, request.admin) == (str(server.guild.id), True, False)
    assert (request.upload.name, await request.upload.read()) == ("a.csv", b"x")


async def test_a_direct_message_is_private_and_in_no_server(app, server):
    await server.ada.send_dm("thai food")
    request, line, addressed, prefixed = app.calls[-1]
    assert not prefixed and not request.channel
    assert (line, addressed, request.private, request.server) == ("thai food", True, True, None)
    assert request.admin


async def test_chatter_and_other_bots_are_ignored(app, server):
    other = server.guild.add_member(server.env.create_user("other", bot=True))
    await other.send(server.channel, "!find thai")
    await server.ana.send(server.channel, "who wants thai?")
    assert not app.calls


async def test_nothing_is_done_where_the_bot_may_not_speak(app, server):
    await server.ana.send(await server.channel_without(send_messages=True), "!rate yayoi 4")
    assert not app.calls


async def test_without_the_intent_replies_suggest_slash_commands(app, tmp_path):
    async with simulate(app, Settings(data=tmp_path), reads_messages=False) as server:
        await server.ana.send(server.channel, "!find thai")
        assert not app.calls
        await server.say(server.ana, f"{server.mention} find thai")
        assert app.request.prefix == "/"


@pytest.mark.parametrize("slash", [False, True])
async def test_a_strict_channel_gets_plain_text(app, server, slash):
    app.reply = replace(CARD, attachments=(Attachment("chart.png", b"png"),))
    strict = await server.channel_without(embed_links=1, attach_files=1, read_message_history=1)
    await (server.ana.slash(strict, "help") if slash else server.ana.send(strict, "!help"))
    answer = strict.last_message
    assert answer.content.startswith("**Card**")
    assert not (answer.embeds or answer.attachments or answer.reference)


async def test_a_private_reply_to_a_message_goes_by_direct_message(app, server):
    app.reply = SECRET
    await server.say(server.ana, "!ratings")
    assert [words(each) for each in server.direct(server.ana)] == ["Secret"]
    assert [words(each) for each in server.public()] == ["I sent you a direct message."]


@pytest.mark.parametrize("code", [50007, 50278])
async def test_a_private_reply_never_falls_back_to_the_channel(app, server, code):
    app.reply = SECRET
    path = f"/channels/{server.ana.user.dm_channel.id}/messages"
    server.env.inject_error("POST", path, status=403, code=code)
    pointer = words(await server.say(server.ana, "!ratings"))
    assert "slash command" in pointer
    assert "Secret" not in pointer


@pytest.mark.parametrize(
    ("reply", "ephemeral"), [(CARD, False), (SECRET, True), (Reply("No", problem=True), True)]
)
async def test_a_quick_slash_command_is_answered_in_one_call(app, server, reply, ephemeral):
    app.reply = reply
    result = await server.ana.slash(server.channel, "help")
    assert (first_response(server)["type"], result.ephemeral, result.followups) == (
        4,
        ephemeral,
        [],
    )


async def test_a_slow_public_reply_takes_the_place_of_thinking(app, server, slow):
    result = await server.ana.slash(server.channel, "help")
    assert (first_response(server), result.followups) == ({"type": 5}, [])
    assert [words(each) for each in server.public()] == ["Card"]
    assert "DELETE" not in [call.method for call in server.env.http_requests]


@pytest.mark.parametrize("reply", [SECRET, Reply("No", problem=True)])
async def test_a_slow_reply_that_turns_out_private_leaves_the_channel(app, server, slow, reply):
    app.reply = reply
    await server.ana.slash(server.channel, "help")
    assert [words(each) for each in server.seen_by(server.ana)] == [reply.title]
    assert not server.public()


@pytest.mark.parametrize(
    ("name", "options"),
    [("diary", {}), ("rate", {"stars": "1"}), ("rate", {"place": "a 1"}), ("went", {"place": "a"})],
)
async def test_nobody_sees_a_private_command_thinking(app, server, slow, name, options):
    await server.ana.slash(server.channel, name, **options)
    assert first_response(server) == {"type": 5, "data": {"flags": 64}}
    assert ([words(each) for each in server.seen_by(server.ana)], server.public()) == (["Card"], [])


async def test_a_message_becomes_a_list_and_then_stays_in_components_v2(app, server):
    message = await server.say(server.ana, "!rate yayoi")
    listed = Listing("a", "Amber", 4, 4, "you 4.0", 1)
    menu = Menu("Open", (Action("Amber", "rate a"),), beside="Open")
    app.reply = Reply("List", places=(listed,), controls=(menu,), replaces="own")
    message = await server.press(server.ana, message, "Go")
    assert (message.flags.components_v2, message.embeds) == (True, [])
    app.reply = replace(CARD, attachments=(Attachment("chart.png", b"png"),), replaces="own")
    again = await server.press(server.ana, message, "Open")
    assert (app.calls[-1][1], again.id, words(again)) == ("rate a", message.id, "**Card**")
    assert again.flags.components_v2


@pytest.mark.parametrize("pace", ["quick", "slow"])
@pytest.mark.parametrize(
    ("presser", "changes", "outcome"),
    [
        ("ana", {"replaces": "own"}, "edited"),
        ("ana", {"replaces": "own", "private": True}, "ephemeral"),
        ("ben", {"replaces": "own"}, "ephemeral"),
        ("ben", {"replaces": "shared"}, "edited"),
        ("ben", {"replaces": "shared", "private": True}, "ephemeral"),
        ("ana", {}, "public"),
        ("ana", {"problem": True}, "ephemeral"),
        ("ben", {}, "ephemeral"),
        ("ben", {"public": True}, "public"),
        ("ben", {"poll": Poll("Where?", ("Here", "There"))}, "public"),
    ],
)
async def test_where_the_reply_to_a_press_goes(
    request, app, server, pace, presser, changes, outcome
):
    card = await server.say(server.ana, "!rate yayoi")
    if pace == "slow":
        request.getfixturevalue("slow")
    app.reply = Reply("Pressed", **changes)
    answer = await server.press(getattr(server, presser), card, "Go")
    assert (app.request.member.name, app.request.private) == (presser, False)
    assert app.calls[-1][1:] == ("go 1", ())
    assert words(answer) == "Pressed"
    assert (answer.id == card.id) == (outcome == "edited")
    assert answer.flags.ephemeral == (outcome == "ephemeral")


async def test_a_shared_message_stays_its_askers(app, server):
    card = await server.say(server.ana, "!pick")
    app.reply = replace(CARD, title="Joined", replaces="shared")
    card = await server.press(server.ben, card, "Go")
    app.reply = Reply("Next page", replaces="own")
    await server.env.advance_time(2)
    assert (await server.press(server.ben, card, "Go")).flags.ephemeral


@pytest.mark.parametrize("slash", [False, True])
async def test_a_private_message_is_edited_in_place(app, server, slash):
    app.reply = replace(CARD, private=True, attachments=(Attachment("chart.png", b"png"),))
    first = await (server.slash(server.ana, "start") if slash else server.say(server.ana, "!start"))
    app.reply = replace(SECRET, replaces="own")
    second = await server.press(server.ana, first, "Go")
    assert app.request.private
    assert (second.id, words(second)) == (first.id, "Secret")
    assert not (second.components or second.attachments)


async def test_a_poll_from_an_ephemeral_message_shows_only_the_poll(app, server):
    app.reply = replace(CARD, private=True)
    card = await server.slash(server.ana, "pick")
    app.reply = Reply("Because you are vegan", poll=Poll("Where?", ("Here", "There")))
    await server.press(server.ana, card, "Go")
    [poll] = server.public()
    assert (poll.poll.question, words(poll)) == ("Where?", "Where?")


async def test_a_menu_sends_all_that_was_picked(app, server):
    app.reply = Reply("?", controls=(Menu("Liked", (Action("A", "a"), Action("B", "b")), "like"),))
    card = await server.say(server.ana, "!start")
    [menu] = controls(card)
    await server.press(server.ana, card, menu, [option.value for option in menu.options])
    assert app.calls[-1][1:] == ("like", ("a", "b"))


async def test_a_double_tap_counts_once_and_a_later_tap_again(app, server):
    card = await server.say(server.ana, "!rate yayoi")
    await server.press(server.ana, card, "Go")
    await server.press(server.ana, card, "Go")
    assert len(app.calls) == 2
    await server.env.advance_time(2)
    await server.press(server.ana, card, "Go")
    assert len(app.calls) == 3


async def test_buttons_outlive_a_restart_and_commands_are_registered_once(app, server, tmp_path):
    card = await server.say(server.ana, "!rate yayoi")
    await server.env.restart_bot(Client(app, Settings(data=tmp_path), reads_messages=True))
    app.reply = Reply("Pressed", replaces="own")
    assert (await server.press(server.ana, card, "Go")).id == card.id
    assert [call.method for call in server.env.http_requests].count("PUT") == 1


@pytest.mark.parametrize("private", [False, True])
@pytest.mark.parametrize("slash", [False, True])
async def test_progress_edits_one_message(app, server, monkeypatch, slash, private):
    monkeypatch.setattr(responder, "_PROGRESS_SECONDS", 0)

    async def report(request):
        for share in ("10%", "90%"):
            await request.progress(Reply(share, private=private))

    app.before_replying = report
    app.reply = Reply("Done", private=private, problem=True)
    await (server.slash(server.ada, "retrain") if slash else server.say(server.ada, "!retrain"))
    shown = [words(each) for each in server.seen_by(server.ada)]
    assert [text for text in shown if "direct message" not in text] == ["Done"]
    assert ("Done" in [words(each) for each in server.public()]) != private


@pytest.mark.parametrize("private", [False, True])
async def test_a_result_arrives_after_the_token_has_expired(app, server, slow, private):
    async def take_twenty_minutes(request):
        await request.progress(Reply("10%", private=private))
        await asyncio.sleep(20 * 60)

    app.before_replying = take_twenty_minutes
    app.reply = Reply("Done", private=private)
    await server.ada.slash(server.channel, "retrain")
    await server.env.advance_time(21 * 60)
    assert [words(each) for each in server.public()] == ([] if private else ["Done"])
    assert [words(each) for each in server.direct(server.ada)] == (["Done"] if private else [])


@pytest.mark.parametrize("reply", [CARD, SECRET])
async def test_a_reply_that_discord_calls_late_still_reaches_its_audience(app, server, reply):
    app.reply = reply
    server.env.inject_error("POST", "/interactions/*", status=404, code=10062)
    await server.ana.slash(server.channel, "help")
    assert [words(each) for each in server.seen_by(server.ana)] == [reply.title]
    assert bool(server.public()) != reply.private


async def test_an_overloaded_bot_says_so_and_then_recovers(app, server, monkeypatch):
    monkeypatch.setattr(client, "_MOST_WAITING", 1)
    app.before_replying = lambda request: asyncio.sleep(100)
    await server.ana.send(server.channel, "!find thai")
    assert "too busy" in words(await server.slash(server.ben, "help"))
    assert len(app.calls) == 1
    app.before_replying = None
    await server.env.advance_time(100)
    assert words(await server.slash(server.ben, "help")) == "Card"


async def test_slow_suggestions_are_given_up_within_the_deadline(app, server, monkeypatch):
    monkeypatch.setattr(client, "_SUGGEST_SECONDS", 0.01)
    app.before_replying = lambda request: asyncio.sleep(1)
    assert await server.ana.autocomplete(server.channel, "rate", "place", "ya") == []


async def test_an_unexpected_error_is_logged_without_its_text(app, server, caplog):
    async def fail(request):
        raise ValueError(app.calls[-1][1])

    app.before_replying = fail
    await server.ana.send(server.channel, "!home 12 Quince Lane")
    server.expected_errors = 1
    assert "ValueError" in caplog.text
    assert "Quince" not in caplog.text
