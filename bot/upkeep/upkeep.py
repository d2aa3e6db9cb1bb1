"""Which generation a running bot serves, and the jobs that it does by the clock."""

import asyncio
import gc
import logging
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial
from typing import Self

from threadpoolctl import threadpool_limits

from bot.settings import Settings
from bot.tasks import cancel, repeat
from bot.upkeep.retrainer import Report, retrain_elsewhere
from engine.core.environment import return_free_memory
from engine.core.errors import ForkcastError
from engine.recommender import Recommender
from engine.store import generations, members_file
from engine.store.catalogue import read_info
from engine.store.generations import Generation
from engine.store.members import last_change

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 1
_SECONDS_BETWEEN_CHORES = 600
_LONGEST_TRAINING = timedelta(minutes=15)
"""A model is stamped when it is finished, so it may have missed changes made this long before."""

# The allocator keeps freed memory for the thread that asked for it, so one thread does every load.
_LOADER = ThreadPoolExecutor(1, "loader")


class Upkeep:
    def __init__(self, settings: Settings, recommender: Recommender) -> None:
        self.recommender = recommender
        self._settings = settings
        self._replies: Counter[Recommender] = Counter()
        """How many replies are being made from each generation."""
        self._retired: list[Recommender] = []
        self._unloadable: Generation | None = None
        self._switching = asyncio.Lock()
        self._retrain: asyncio.Task[str] | None = None
        self._night_done: datetime | None = None
        # A reply's matrices are tiny, and waking more threads costs more than they save.
        self._blas = threadpool_limits(1, user_api="blas")

    @classmethod
    async def start(cls, settings: Settings) -> Self:
        """Load the current generation, rebuilding its model first if that is unusable."""
        # Missing data or a broken catalogue is nothing that a retrain could mend.
        await asyncio.to_thread(generations.load, settings.data, lambda g: read_info(g.catalogue))
        try:
            recommender = await _load(settings)
        except ForkcastError:
            log.warning("The model is missing, damaged or from another version. Rebuilding it.")
            await retrain_elsewhere(settings, _log_progress, repair=True)
            recommender = await _load(settings)
        await asyncio.to_thread(generations.tidy, settings.data)
        return cls(settings, recommender)

    @property
    def retraining(self) -> bool:
        return self._retrain is not None and not self._retrain.done()

    @contextmanager
    def serving(self) -> Iterator[Recommender]:
        """The current generation, which stays open until the block ends."""
        recommender = self.recommender
        self._replies[recommender] += 1
        try:
            yield recommender
        finally:
            self._replies[recommender] -= 1
            if not self._replies[recommender]:
                del self._replies[recommender]

    async def retrain(self, progress: Report) -> str:
        """Retrain in another process, switch to the result, and say how it went."""
        if self.retraining:
            raise ForkcastError("A retrain is already running. Try again when it has finished.")
        self._retrain = asyncio.create_task(retrain_elsewhere(self._settings, progress))
        try:
            _LOADER.submit(return_free_memory)
            result = await self._retrain
        except ForkcastError:
            await asyncio.to_thread(generations.tidy, self._settings.data)
            raise
        await self._switch()
        return result

    async def refresh(self) -> None:
        """Pick up a generation that another process has switched to, and let go of old ones."""
        try:
            await self._switch()
        except ForkcastError as error:
            log.error("Still serving the previous data. %s", error)
        idle = [old for old in self._retired if old not in self._replies]
        if idle:
            self._retired = [old for old in self._retired if old in self._replies]
            await asyncio.get_running_loop().run_in_executor(_LOADER, _release, idle)
            await asyncio.to_thread(generations.tidy, self._settings.data)

    async def watch(self) -> None:
        """Refresh and do the chores until cancelled. No failure ends it."""
        async with asyncio.TaskGroup() as group:
            group.create_task(repeat(self.refresh, _SECONDS_BETWEEN_LOOKS))
            group.create_task(repeat(self._chores_now, _SECONDS_BETWEEN_CHORES))

    async def do_chores(self, now: datetime) -> None:
        """Make the day's backup, and retrain once a night if there is something new to learn."""
        try:
            await asyncio.to_thread(members_file.back_up_daily, self._settings.data, now)
        except ForkcastError as error:
            log.error("%s", error)
        # The latest one, so a laptop that slept through the hour catches up when it wakes.
        night = now.replace(hour=self._settings.retrain_hour, minute=0, second=0, microsecond=0)
        night -= timedelta(days=night > now)
        if night == self._night_done or self.retraining:
            return
        self._night_done = night
        trained_at = self.recommender.trained.info.trained_at
        if trained_at < night and await self._changed_since(trained_at - _LONGEST_TRAINING):
            log.info("Nightly retrain: %s", await self.retrain(_log_progress))

    async def close(self) -> None:
        if self._retrain is not None:
            await cancel(self._retrain)
        for recommender in (*self._retired, self.recommender):
            recommender.close()
        self._blas.restore_original_limits()
        await asyncio.to_thread(generations.tidy, self._settings.data)

    async def _switch(self) -> None:
        async with self._switching:
            latest = await asyncio.to_thread(generations.find, self._settings.data)
            if latest is None or latest in (self.recommender.generation, self._unloadable):
                return
            try:
                loaded = await _load(self._settings, self.recommender)
            except Exception:
                self._unloadable = latest
                raise
            self._retired.append(self.recommender)
            self.recommender = loaded
            log.info("Serving %s", loaded.generation.model.name)

    async def _chores_now(self) -> None:
        await self.do_chores(datetime.now().astimezone())

    async def _changed_since(self, moment: datetime) -> bool:
        changed = await asyncio.to_thread(last_change, members_file.path_in(self._settings.data))
        return changed is not None and changed > moment.timestamp()


async def _log_progress(text: str) -> None:
    log.info("%s", text)


async def _load(settings: Settings, after: Recommender | None = None) -> Recommender:
    def job() -> Recommender:
        open_one = partial(Recommender, model=settings.model, after=after)
        recommender = generations.load(settings.data, open_one)
        return_free_memory()
        return recommender

    return await asyncio.get_running_loop().run_in_executor(_LOADER, job)


def _release(idle: list[Recommender]) -> None:
    """Close and free these, emptying the list. Nothing else may refer to them."""
    while idle:
        idle.pop().close()
    # Parts of it refer to themselves. One pause is better than a copy kept every night.
    gc.collect()
    return_free_memory()
