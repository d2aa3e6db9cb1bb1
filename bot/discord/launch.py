"""Running the bot's event loop until a signal stops it."""

import asyncio
import gc
import logging
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from bot.discord import connection, portal
from bot.settings import Settings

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
    serving = asyncio.create_task(connection.serve(settings))

    def stop() -> None:
        # A second signal must not cut short the closing of the databases.
        if not serving.cancelling():
            serving.cancel()

    # Windows has no loop.add_signal_handler.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(stop))
    with suppress(asyncio.CancelledError):
        await serving
