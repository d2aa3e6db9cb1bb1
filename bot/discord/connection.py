"""Connecting to Discord, and leaving promptly."""

import asyncio
import logging

import discord
from discord.gateway import DiscordWebSocket
from yarl import URL

from bot.discord import portal
from bot.discord.client import Client
from bot.remote.proxy import RemoteApp
from bot.settings import Settings

log = logging.getLogger(__name__)

# A stop has five seconds in all: these two, and the rest for the application to close.
_FINISH_SECONDS = 1.0
_DISCONNECT_SECONDS = 1.0


async def serve(app: RemoteApp, settings: Settings) -> None:
    """Open the application and serve it until cancelled, or until it or Discord fails."""
    checking = asyncio.create_task(_check(settings))
    try:
        await app.open(settings)
        application = await checking
    finally:
        checking.cancel()
        await asyncio.gather(checking, return_exceptions=True)
    client = Client(app, settings, _announce(application, settings))
    tasks = [asyncio.create_task(job) for job in (_connect(client, settings), app.watch())]
    try:
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        ended.pop().result()
    finally:
        await client.finish(_FINISH_SECONDS)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await _disconnect(client)


async def _check(settings: Settings) -> discord.AppInfo:
    """Check that connecting can work."""
    async with portal.signed_in(settings) as (client, application):
        shards, gateway, starts = await client.http.get_bot_gateway()
    if starts["remaining"] < shards:
        raise portal.PortalError(
            "The bot has used up today's connections, and one more would reset its token.",
            f"Start it again in {starts['reset_after'] // 60_000 + 1} minutes.",
        )
    # discord.py would go to Discord's own gateway for a new session, whatever the API named.
    DiscordWebSocket.DEFAULT_GATEWAY = URL(gateway)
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
    with portal.plain_errors():
        await client.start(portal.token(settings))


async def _disconnect(client: Client) -> None:
    try:
        await asyncio.wait_for(client.close(), _DISCONNECT_SECONDS)
    except TimeoutError:
        # A gateway that has gone silent would be given 30 s to say goodbye.
        await client.http.close()
