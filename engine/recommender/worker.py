"""Running a reply's computation off the event loop.

Jobs take turns in one thread. numpy lets go of the interpreter's lock at most calls, so two threads
would pass it back and forth hundreds of times a reply, which costs a third of the bot's capacity.
Work that is known to be long, such as reading an upload, goes through `asyncio.to_thread` instead.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from typing import TypeVar, TypeVarTuple

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

_THREAD = ThreadPoolExecutor(1, "reply")
PICTURES = ThreadPoolExecutor(1, "pictures")
"""Pictures take turns too, but no other reply waits for one."""


async def compute(
    job: Callable[[*Arguments], Result], *arguments: *Arguments, thread: Executor = _THREAD
) -> Result:
    """The job sees its caller's context, and so the reply's language."""
    run = partial(copy_context().run, job, *arguments)
    return await asyncio.get_running_loop().run_in_executor(thread, run)
