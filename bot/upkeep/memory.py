"""Loading and freeing a generation of data without stalling replies or growing the process."""

import asyncio
import gc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from bot.settings import Settings
from engine.core.environment import return_free_memory
from engine.recommender import Recommender
from engine.store import generations

T = TypeVar("T")

# The allocator keeps freed memory for the thread that asked for it, so one thread does every load.
_LOADER = ThreadPoolExecutor(1, "loader")


async def load(settings: Settings, after: Recommender | None = None) -> Recommender:
    return await _in_loader(lambda: _load(settings, after))


async def release(idle: list[Recommender]) -> None:
    """Close and free these, emptying the list. Nothing else may refer to them."""
    await _in_loader(lambda: _release(idle))


async def _in_loader(job: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_LOADER, job)


def _load(settings: Settings, after: Recommender | None) -> Recommender:
    recommender = generations.load(
        settings.data, lambda found: Recommender(found, settings.model, after)
    )
    return_free_memory()
    return recommender


def _release(idle: list[Recommender]) -> None:
    while idle:
        idle.pop().close()
    # Parts of it refer to themselves. One pause is better than a copy kept every night.
    gc.collect()
    return_free_memory()
