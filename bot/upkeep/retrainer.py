"""Retraining in another process, so that the bot keeps its memory and its core."""

import asyncio
import json
import logging
import os
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from bot.settings import Settings
from engine.core.environment import without_token
from engine.core.errors import ForkcastError

log = logging.getLogger(__name__)

Report: TypeAlias = Callable[[str], Awaitable[None]]

_SECONDS_BETWEEN_REPORTS = 2
_PACKAGE_ROOT = Path(__file__).parents[2]

if sys.platform == "win32":
    _LOW_PRIORITY = subprocess.BELOW_NORMAL_PRIORITY_CLASS
else:
    _LOW_PRIORITY = 0  # The worker lowers its own.


async def retrain_elsewhere(settings: Settings, report: Report, repair: bool = False) -> str:
    """Run the worker to its end and return its result. Cancelling this ends the worker."""
    worker = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "engine.training.worker", _job(settings, repair)),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        cwd=_PACKAGE_ROOT,  # Elsewhere, a folder named `engine` could be taken for ours.
        env=without_token() | _thread_limits(),
        creationflags=_LOW_PRIORITY,
    )
    try:
        assert worker.stdout is not None
        result = await _listen(worker.stdout, report)
    except BaseException:
        with suppress(ProcessLookupError):
            worker.kill()
        raise
    finally:
        await worker.communicate()
    if result is None:
        raise ForkcastError(
            f"The retrain stopped early (exit status {worker.returncode}), and the model is "
            "unchanged. It may have run out of memory; the bot's log has any details."
        )
    return result


async def _listen(output: asyncio.StreamReader, report: Report) -> str | None:
    """Report the latest progress every so often. Heartbeats keep this loop turning."""
    last_report, unreported = -float("inf"), ""
    async for line in output:
        kind, text = json.loads(line)
        if kind == "done":
            return str(text)
        if kind == "failed":
            raise ForkcastError(text)
        unreported = text or unreported
        if unreported and time.monotonic() - last_report > _SECONDS_BETWEEN_REPORTS:
            try:
                await report(unreported)
            except Exception as error:
                log.warning("Could not show a retrain's progress: %s", type(error).__name__)
            last_report, unreported = time.monotonic(), ""
    return None


def _job(settings: Settings, repair: bool) -> str:
    options = {"model": settings.model, "learn_from_messages": settings.learn_from_messages}
    return json.dumps([str(settings.data.absolute()), repair, options])


def _thread_limits() -> dict[str, str]:
    """A core is left for the bot."""
    threads = str(max(1, (os.cpu_count() or 1) - 1))
    return {"OPENBLAS_NUM_THREADS": threads, "VECLIB_MAXIMUM_THREADS": threads}
