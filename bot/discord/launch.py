"""Running the bot as a process: starting, keeping house, and stopping promptly."""

import asyncio
import gc
import logging
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from discord.gateway import DiscordWebSocket
from yarl import URL

from bot.app import App
from bot.discord import portal
from bot.discord.client import Client
from bot.settings import Settings

if sys.platform == "win32":
    from asyncio import new_event_loop
else:
    from uvloop import new_event_loop

log = logging.getLogger(__name__)

_SWEEP_SECONDS = 3600
# A stop has five seconds in all: these two, and the rest for a retrain and the databases.
_FINISH_SECONDS = 1.0
_DISCONNECT_SECONDS = 1.0
# Threads take turns at one interpreter, so each further one slows the event loop. These are for
# long jobs, such as a backup or a member's import; replies have threads of their own.
_THREADS = 2
# One reply allocates more than the default of 700, so each would pay for several collections.
_OBJECTS_BETWEEN_COLLECTIONS = 10_000


def run(settings: Settings) -> None:
    """Serve until SIGTERM or Ctrl-C. ForkcastError if the bot cannot start or go on."""
    portal.token(settings)
    logging.basicConfig(
        level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s", force=True
    )
    # Below this level discord.py logs session ids, and at DEBUG whole messages.
    logging.getLogger("discord").setLevel(logging.WARNING)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    with asyncio.Runner(loop_factory=new_event_loop) as runner:
        runner.run(_until_stopped(settings))
    log.info("Stopped.")


async def _until_stopped(settings: Settings) -> None:
    loop = asyncio.get_running_loop()
    loop.set_default_executor(ThreadPoolExecutor(_THREADS))
    serving = asyncio.create_task(_serve(settings))

    def stop() -> None:
        # A second signal must not cut short the closing of the databases.
        if not serving.cancelling():
            serving.cancel()

    # Windows has no loop.add_signal_handler.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(stop))
    with suppress(asyncio.CancelledError):
        await serving


async def _serve(settings: Settings) -> None:
    async with App.open(settings, limited=True) as app:
        client = Client(app, settings, await _prepare(settings))
        tasks = [
            asyncio.create_task(job)
            for job in (_connect(client, settings), app.upkeep.watch(), _sweep(app))
        ]
        try:
            ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            ended.pop().result()
        finally:
            await client.finish(_FINISH_SECONDS)
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await _disconnect(client)


async def _prepare(settings: Settings) -> bool:
    """Check that connecting can work. Returns whether to ask for the Message Content intent."""
    async with portal.signed_in(settings) as (client, application):
        shards, gateway, starts = await client.http.get_bot_gateway()
    if starts["remaining"] < shards:
        raise portal.PortalError(
            "The bot has used up today's connections, and one more would reset its token.",
            f"Start it again in {starts['reset_after'] // 60_000 + 1} minutes.",
        )
    # discord.py would go to Discord's own gateway for a new session, whatever the API named.
    DiscordWebSocket.DEFAULT_GATEWAY = URL(gateway)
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


async def _sweep(app: App) -> None:
    while True:
        await app.sweep()
        await asyncio.sleep(_SWEEP_SECONDS)
