import asyncio
import ssl
from types import SimpleNamespace

import aiohttp
import pytest
from discord.http import Route

from bot.discord.doctor import check_discord
from bot.discord.portal import PortalError, plain_errors
from bot.settings import Settings
from tests.loopback.rest import TOKEN
from tests.loopback.server import Loopback


@pytest.fixture
async def discord(monkeypatch):
    monkeypatch.setattr(Route, "BASE", Route.BASE)  # Put back after the test.
    async with Loopback.serve() as discord:
        yield discord


async def failures(discord, token=TOKEN, api=None, terms=()):
    settings = Settings(token=token, discord_api=api or discord.api)
    findings = await asyncio.to_thread(check_discord, settings, terms)
    assert all(finding.remedy for finding in findings if not finding.ok)
    return [f"{finding.detail} {finding.remedy}" for finding in findings if not finding.ok]


async def test_the_address_may_be_a_bare_host(discord):
    assert await failures(discord, api=discord.api.removesuffix("/api/v10")) == []


@pytest.mark.parametrize(("token", "cause"), [(None, "not set"), ("wrong.token", "refused")])
async def test_a_bad_token(discord, token, cause):
    [failure] = await failures(discord, token)
    assert cause in failure
    assert "Reset Token" in failure


async def test_a_missing_intent_and_permission(discord):
    discord.rest.flags = 0
    discord.rest.permissions &= ~(1 << 14)
    intent, permission = await failures(discord)
    assert "Message Content Intent" in intent
    assert "In Server 0 the bot lacks Embed Links." in permission


async def test_a_bot_that_nobody_has_invited(discord):
    discord.rest.server_count = 0
    assert await failures(discord) == ["The bot is in no server. Open the invite link."]


async def test_an_outage(discord):
    discord.rest.failures.append(503)
    [failure] = await failures(discord)
    assert "Cannot reach Discord at 127.0.0.1 (HTTP 503" in failure


async def test_a_public_bot_may_not_serve_restricted_data(discord):
    [failure] = await failures(discord, terms=["For study only."])
    assert "For study only." in failure
    assert "switch off Public Bot" in failure
    discord.rest.public = False
    assert await failures(discord, terms=["For study only."]) == []


async def test_user_install_must_be_allowed_in_the_portal_too(discord):
    settings = Settings(token=TOKEN, discord_api=discord.api, user_install=True)
    findings = await asyncio.to_thread(check_discord, settings)
    assert ["Tick User Install" in each.remedy for each in findings if not each.ok] == [True]


def test_missing_certificates_are_not_blamed_on_the_network():
    key = SimpleNamespace(host="discord.com", port=443, is_ssl=True)
    with pytest.raises(PortalError, match="Install Certificates"), plain_errors(Settings()):
        raise aiohttp.ClientConnectorCertificateError(key, ssl.SSLCertVerificationError())
