"""Connecting to Discord, and leaving promptly."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

import aiohttp
import discord

from bot.app import App, utc_now
from bot.discord import portal
from bot.discord.client import Client
from bot.settings import Settings
from bot.tasks import cancel

log = logging.getLogger(__name__)

# A stop has five seconds in all: these two, and the rest for the application to close.
_FINISH_SECONDS = 1.0
_DISCONNECT_SECONDS = 1.0


async def serve(settings: Settings, clock: Callable[[], datetime] = utc_now) -> None:
    """Open the application and serve it until cancelled, or until Discord fails."""
    checking = asyncio.create_task(_check(settings))
    try:
        async with App.open(settings, limited=True, clock=clock) as app:
            await _serve(app, settings, await checking)
    finally:
        await cancel(checking)


async def _serve(app: App, settings: Settings, application: discord.AppInfo) -> None:
    async with aiohttp.TCPConnector(limit=0) as connector:
        client = Client(app, settings, _announce(application, settings), connector)
        connected = asyncio.create_task(_connect(client, settings))
        watching = asyncio.create_task(app.watch())
        try:
            await asyncio.shield(connected)
        finally:
            await client.finish(_FINISH_SECONDS)
            await cancel(connected, watching)
            # A gateway that has gone silent would be given 30 s to say goodbye.
            with suppress(TimeoutError):
                await asyncio.wait_for(client.close(), _DISCONNECT_SECONDS)


async def _check(settings: Settings) -> discord.AppInfo:
    """Check that connecting can work."""
    async with portal.signed_in(settings) as (_, application):
        gateway = await portal.get(settings, "gateway/bot")
    starts, shards = gateway["session_start_limit"], gateway["shards"]
    if starts["remaining"] < shards:
        raise portal.PortalError(
            "The bot has used up today's connections, and one more would reset its token.",
            f"Start it again in {starts['reset_after'] // 60_000 + 1} minutes.",
        )
    if settings.discord_api:
        portal.use_gateway(gateway["url"])
    return application


def _announce(application: discord.AppInfo, settings: Settings) -> bool:
    """Log what the operator needs. Returns whether to ask for the Message Content intent."""
    log.info("Invite link: %s", portal.invite_link(application))
    granted = portal.reads_messages(application)
    if not granted:
        log.warning(
            "The Message Content intent is off, so %scommands will not work in servers. "
            "Slash commands, mentions and direct messages will. %s",
            settings.prefix,
            portal.INTENT_REMEDY,
        )
    return granted


async def _connect(client: Client, settings: Settings) -> None:
    with portal.plain_errors(settings):
        await client.start(portal.token(settings))
