"""What happens to sharing and added places when a member, or the bot, leaves a server."""

import pytest

from bot.app import App
from bot.core import membership
from bot.settings import Settings
from tests.talking import Clock, Speaker, ids, names, words


class Town:
    """Ana shares in a server that has an added place, and Bo is there too."""

    def __init__(self, app, clock):
        self.app, self.clock = app, clock
        self.ana, self.bo = (Speaker.named(app, name) for name in ("Ana", "Bo"))
        self.answers, self.asked = {}, 0
        app.membership.ask = self.belongs

    async def belongs(self, server, member):
        self.asked += 1
        return self.answers.get(member, True)

    def ana_is(self, answer, seconds=membership.TRUSTED_SECONDS):
        self.answers["id-of-Ana"] = answer
        self.clock.advance(seconds=seconds)


@pytest.fixture
async def town(data_folder):
    clock = Clock()
    async with App.open(Settings(data=data_folder), clock=clock) as app:
        town = Town(app, clock)
        await town.ana.in_server().do("share on", "rate yayoi 5", "add Zed Cafe, thai")
        await town.bo.in_server().do("share on", "rate pho 88 2")
        assert "Ana 5" in words(await town.bo.in_server().do("rate yayoi"))
        yield town


@pytest.mark.parametrize("line", ["rate yayoi", "top", "taste"])
async def test_sharing_ends_when_the_member_leaves(town, line):
    town.ana_is(False)
    bo = town.bo.in_server(mentioned=town.ana.request.member if line == "taste" else None)
    reply = await bo.say(line)
    assert not any(sign in words(reply) for sign in ("Ana 5", "from 1 member", "match"))
    town.ana_is(True)
    assert ids(await town.bo.in_server().do("top")) == []


async def test_a_direct_message_loses_the_server_that_the_member_left(town):
    assert "Zed Cafe" in names(await town.ana.do("find zed cafe"))
    town.ana_is(False)
    assert "Zed Cafe" not in names(await town.ana.do("find zed cafe"))
    assert "Bo 2" not in words(await town.ana.do("rate pho 88"))
    assert "in 0 servers" in (await town.ana.do("share")).title


async def test_without_an_answer_only_a_recent_visit_counts(town):
    town.ana_is(None)
    assert "Zed Cafe" in names(await town.ana.do("find zed cafe"))
    town.ana_is(None, seconds=2 * 24 * 3600)
    assert "Zed Cafe" not in names(await town.ana.do("find zed cafe"))
    town.ana_is(True)
    assert "Zed Cafe" in names(await town.ana.do("find zed cafe"))
    assert ids(await town.bo.in_server().do("top")) == ["yayoi"]


async def test_the_sweep_finds_those_whom_nobody_looks_at(town, monkeypatch):
    monkeypatch.setattr(membership, "_SWEEP_PAUSE_SECONDS", 0)
    town.ana_is(False)
    await town.app.membership.sweep()
    town.ana_is(True)
    assert "in 0 servers" in (await town.ana.do("share")).title
    assert "in 1 server" in (await town.bo.do("share")).title


async def test_discord_is_asked_sparingly(town):
    for _ in range(3):
        await town.bo.in_server().do("top")
    assert town.asked == 1
    for number in range(100):
        await town.app.membership.belongs("one", str(number))
    assert town.asked < 30
