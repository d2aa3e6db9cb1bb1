"""What the processes of a running bot share: how one is started, and its event loop."""

import asyncio
import gc
import logging
import os
import signal
import subprocess
import sys
from collections.abc import Coroutine, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

if sys.platform == "win32":
    from asyncio import new_event_loop
else:
    from uvloop import new_event_loop

_PACKAGE_ROOT = Path(__file__).parents[1]
# Threads take turns at one interpreter, so each further one slows the event loop. These are for
# long jobs, such as a backup or a member's import; replies have threads of their own.
_THREADS = 2
# One reply allocates more than the default of 700, so each would pay for several collections.
_OBJECTS_BETWEEN_COLLECTIONS = 10_000


async def start_child(
    module: str,
    argument: str,
    *,
    stdin: int = subprocess.DEVNULL,
    environment: Mapping[str, str] | None = None,
    flags: int = 0,
) -> asyncio.subprocess.Process:
    """Run one of our modules, without the token, and with its standard output piped to us."""
    ours = {name: value for name, value in os.environ.items() if name.upper() != "DISCORD_TOKEN"}
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", module, argument),
        stdin=stdin,
        stdout=subprocess.PIPE,
        cwd=_PACKAGE_ROOT,  # Elsewhere, a folder named `bot` or `engine` could be taken for ours.
        env={**ours, **(environment or {})},
        creationflags=flags,
    )


def run_until(job: Coroutine[None, None, None], *signals: signal.Signals) -> None:
    """Run `job`, with a log, until it ends or one of `signals` cancels it."""
    logging.basicConfig(
        level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s", force=True
    )
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    with asyncio.Runner(loop_factory=new_event_loop) as runner:
        runner.run(_until_signalled(job, signals))


async def _until_signalled(
    job: Coroutine[None, None, None], signals: tuple[signal.Signals, ...]
) -> None:
    loop = asyncio.get_running_loop()
    loop.set_default_executor(ThreadPoolExecutor(_THREADS))
    running = asyncio.create_task(job)

    def stop() -> None:
        # A second signal must not cut short the closing of the databases.
        if not running.cancelling():
            running.cancel()

    # Windows has no loop.add_signal_handler.
    for number in signals:
        signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(stop))
    with suppress(asyncio.CancelledError):
        await running
