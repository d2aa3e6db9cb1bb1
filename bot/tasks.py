"""Background tasks: repeating one, and ending several."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from engine.core.errors import ForkcastError

log = logging.getLogger(__name__)


async def repeat(job: Callable[[], Awaitable[None]], seconds: float) -> None:
    """Run `job` now and after every pause, until cancelled. A failure is only logged."""
    while True:
        try:
            await job()
        except ForkcastError as error:
            log.error("%s", error)
        except Exception:
            log.exception("A background job failed, and will be tried again")
        await asyncio.sleep(seconds)


async def cancel(*tasks: asyncio.Future[Any]) -> None:
    """Cancel these, and wait until each has ended."""
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
