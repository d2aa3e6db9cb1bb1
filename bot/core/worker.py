"""Running a reply's computation off the event loop.

Jobs take turns in one thread. numpy lets go of the interpreter's lock at most calls, so two threads
would pass it back and forth hundreds of times a reply, which costs a third of the bot's capacity.
Work that is known to be long, such as reading an upload, goes through `asyncio.to_thread` instead.
"""

import asyncio
import itertools
import math
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from functools import partial
from queue import PriorityQueue
from typing import Any, TypeVar, TypeVarTuple

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

SLOW_SECONDS = 0.05
"""Once a job has run this long, new ones go round it, through a spare thread."""

_numbers = itertools.count()
_first_job: ContextVar[int] = ContextVar("first_job")
"""The number of a task's first job. Its later jobs keep that place, so a reply queues only once."""


class _Lane:
    def __init__(self, name: str) -> None:
        self.busy_since = math.inf
        self._thread = ThreadPoolExecutor(1, name)
        self._waiting: PriorityQueue[tuple[int, int, Callable[[], Any], Future[Any]]]
        self._waiting = PriorityQueue()

    def submit(self, job: Callable[[], Result]) -> Future[Result]:
        number = next(_numbers)
        outcome: Future[Result] = Future()
        _first_job.set(_first_job.get(number))
        self._waiting.put((_first_job.get(), number, job, outcome))
        self._thread.submit(self._run_next)
        return outcome

    def _run_next(self) -> None:
        _, _, job, outcome = self._waiting.get()
        if not outcome.set_running_or_notify_cancel():
            return
        self.busy_since = time.monotonic()
        try:
            outcome.set_result(job())
        except Exception as error:
            outcome.set_exception(error)
        finally:
            self.busy_since = math.inf


_MAIN, _SPARE = _Lane("reply"), _Lane("spare")


async def compute(job: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    lane = _SPARE if time.monotonic() - _MAIN.busy_since > SLOW_SECONDS else _MAIN
    return await asyncio.wrap_future(lane.submit(partial(job, *arguments)))
