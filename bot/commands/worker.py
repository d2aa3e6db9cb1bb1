"""Running a reply's computation off the event loop.

Jobs take turns in one thread. numpy lets go of the interpreter's lock at most calls, so two threads
would pass it back and forth hundreds of times a reply, which costs a third of the bot's capacity.
Work that is known to be long, such as reading an upload, goes through `asyncio.to_thread` instead.
"""

import asyncio
import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

SLOW_SECONDS = 0.05
"""Once a job has run this long, new ones go round it, through a spare thread."""


class _Lane:
    def __init__(self, name: str) -> None:
        self.thread = ThreadPoolExecutor(1, name)
        self.busy_since = math.inf

    def run(self, job: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        self.busy_since = time.monotonic()
        try:
            return job(*arguments)
        finally:
            self.busy_since = math.inf


_MAIN, _SPARE = _Lane("reply"), _Lane("spare")


async def compute(job: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    lane = _SPARE if time.monotonic() - _MAIN.busy_since > SLOW_SECONDS else _MAIN
    return await asyncio.get_running_loop().run_in_executor(lane.thread, lane.run, job, *arguments)
