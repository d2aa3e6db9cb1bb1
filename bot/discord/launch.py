"""Running the bot on Discord until a signal stops it, and then leaving promptly."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime

import aiohttp
import discord

from bot.app import App, utc_now
from bot.discord import portal
from bot.discord.client import Client
from bot.settings import Settings
from bot.tasks import cancel

if sys.platform == "win32":
    from asyncio import new_event_loop
else:
    from uvloop import new_event_loop

log = logging.getLogger(__name__)

# Threads take turns at one interpreter, so each further one slows the event loop. These are for
# long jobs, such as a backup or a member's import; replies have a thread of their own.
_THREADS = 3
# A full garbage collection walks every cache, and stops all replies for over 100 ms. Under load the
# default thresholds run one every ten seconds, to find almost nothing: replies make few cycles.
_COLLECTION_THRESHOLDS = (5000, 10, 200)

# A stop has five seconds in all: these two, and the rest for the application to close.
_FINISH_SECONDS = 1.0
_DISCONNECT_SECONDS = 1.0


def run(settings: Settings) -> None:
    """Serve until SIGTERM or Ctrl-C. ForkcastError if the bot cannot start or go on."""
    portal.token(settings)
    logging.basicConfig(
        level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s", force=True
    )
    # Below this level discord.py logs session ids, and at DEBUG whole messages.
    logging.getLogger("discord").setLevel(logging.WARNING)
    gc.set_threshold(*_COLLECTION_THRESHOLDS)
    with asyncio.Runner(loop_factory=new_event_loop) as runner:
        runner.run(_serve_until_signalled(settings))
    log.info("Stopped.")


async def _serve_until_signalled(settings: Settings) -> None:
    loop = asyncio.get_running_loop()
    loop.set_default_executor(ThreadPoolExecutor(_THREADS))
    serving = asyncio.create_task(serve(settings))

    def stop() -> None:
        # A second signal must not cut short the closing of the databases.
        if not serving.cancelling():
            serving.cancel()

    # Windows has no loop.add_signal_handler.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(stop))
    with suppress(asyncio.CancelledError):
        await serving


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
