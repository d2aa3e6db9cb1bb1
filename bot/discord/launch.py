"""Running the bot on Discord until a signal stops it, and then leaving promptly."""

import asyncio
import logging
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import aiohttp
import discord

from bot.app import App, utc_now
from bot.checks import check_folder, restrictions
from bot.core.findings import Finding
from bot.discord import portal
from bot.discord.client import Client
from bot.discord.doctor import check_application, check_servers
from bot.settings import Settings
from bot.tasks import cancel, repeat
from engine.core.environment import keep_little_free_memory

if sys.platform == "win32":
    from asyncio import new_event_loop
else:
    from uvloop import new_event_loop

log = logging.getLogger(__name__)

# Threads take turns at one interpreter, so each further one slows the event loop. These are for
# long jobs, such as a backup or a member's import; replies have a thread of their own.
_THREADS = 3

# A stop has five seconds in all: these two, and the rest for the application to close.
_FINISH_SECONDS = 1.0
_DISCONNECT_SECONDS = 1.0
# The Dockerfile's health check allows three times this.
_HEALTH_SECONDS = 10.0


def run(settings: Settings) -> None:
    """Serve until SIGTERM or Ctrl-C. ForkcastError if the bot cannot start or go on."""
    portal.token(settings)
    logging.basicConfig(
        level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s", force=True
    )
    # Below this level discord.py logs session ids, and at DEBUG whole messages.
    logging.getLogger("discord").setLevel(logging.WARNING)
    keep_little_free_memory()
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
    checking = asyncio.create_task(check(settings))
    try:
        async with App.open(settings, limited=True, clock=clock) as app:
            await _serve(app, settings, await checking)
    finally:
        await cancel(checking)


async def _serve(app: App, settings: Settings, application: discord.AppInfo) -> None:
    async with aiohttp.TCPConnector(limit=0) as connector:
        client = Client(app, settings, portal.reads_messages(application), connector)
        connected = asyncio.create_task(_connect(client, settings))
        chores = [
            asyncio.create_task(_report(settings, application)),
            asyncio.create_task(_show_health(client, settings.data / "connected")),
            asyncio.create_task(app.watch()),
        ]
        try:
            await asyncio.shield(connected)
        finally:
            await client.finish(_FINISH_SECONDS)
            await cancel(connected, *chores)
            # A gateway that has gone silent would be given 30 s to say goodbye.
            with suppress(TimeoutError):
                await asyncio.wait_for(client.close(), _DISCONNECT_SECONDS)


async def check(settings: Settings) -> discord.AppInfo:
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


async def _report(settings: Settings, application: discord.AppInfo) -> None:
    """Log what `forkcast doctor` would find. The bot connects meanwhile, whatever is found."""

    def check_here() -> list[Finding]:
        found = check_folder(settings, serving=True)
        return [*found, *check_application(settings, application, restrictions(settings))]

    log.info("Invite link: %s", portal.invite_link(application))
    here, there = await asyncio.gather(asyncio.to_thread(check_here), check_servers(settings))
    for finding in (*here, *there):
        # A server's name is anyone's text, and must not write to the operator's terminal.
        line = f"{finding.subject}: {finding.detail} {finding.remedy}".strip()
        text = "".join(letter if letter.isprintable() else " " for letter in line)
        log.log(logging.INFO if finding.ok else logging.WARNING, "%s", text)


async def _show_health(client: Client, mark: Path) -> None:
    """Keep `mark` fresh while every shard is connected. A stalled event loop lets it go stale."""

    async def renew() -> None:
        connected = not any(shard.is_closed() for shard in client.shards.values())
        with suppress(OSError):  # A stale mark says it, and replies explain a full disk.
            await asyncio.to_thread(mark.touch if connected else mark.unlink)

    try:
        await client.wait_until_ready()
        await repeat(renew, _HEALTH_SECONDS)
    finally:
        with suppress(OSError):
            mark.unlink()  # noqa: ASYNC240


async def _connect(client: Client, settings: Settings) -> None:
    with portal.plain_errors(settings):
        await client.start(portal.token(settings))
