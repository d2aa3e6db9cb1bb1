from functools import cache

import discord
import pytest
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bot.app import App
from bot.discord import localiser
from bot.settings import Settings
from tests.loopback.club import Club
from tests.loopback.rest import TOKEN
from tests.loopback.server import Loopback
from tests.simulated import simulate
from tests.talking import Clock

_read_once = cache(localiser.read_catalogues)


@pytest.fixture(autouse=True)
def catalogues_read_once(monkeypatch):
    """Each test's bot registers its commands, and parsing every catalogue takes seconds."""
    monkeypatch.setattr(localiser, "read_catalogues", _read_once)


@pytest.fixture
async def town(data_folder, caplog):
    """The whole bot on the demo city, in a simulated server."""
    settings = Settings(data=data_folder)
    async with App.open(settings, clock=Clock()) as app, simulate(app, settings) as server:
        yield server
    assert not [record for record in caplog.get_records("call") if record.levelname == "ERROR"]


@pytest.fixture
async def club(data_folder, monkeypatch, caplog):
    monkeypatch.setattr("bot.app._POSTING_SECONDS", 0.02)
    # Connecting to the loopback server changes these two for the whole process.
    monkeypatch.setattr(Route, "BASE", Route.BASE)
    monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", DiscordWebSocket.DEFAULT_GATEWAY)
    async with Loopback.serve() as server:
        server.rest.permissions |= discord.Permissions(manage_guild=True).value
        server.rest.throttle.admit = lambda *_: {}  # A month passes in seconds.
        yield Club(server, Settings(token=TOKEN, data=data_folder, discord_api=server.api))
        assert not server.rest.faults
    assert not [record for record in caplog.get_records("call") if record.levelname == "ERROR"]
