"""Calls in both directions between two of our own processes, over their private pipes."""

import asyncio
import itertools
import pickle
import struct
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from bot.core.faults import log_fault
from engine.core.errors import ForkcastError

LENGTH = struct.Struct("!I")
"""Comes before each frame."""
_ANSWER = ""
"""The name in a frame that is no call."""


class Link:
    def __init__(
        self, write: Callable[[bytes], None], handlers: Mapping[str, Callable[..., Awaitable[Any]]]
    ) -> None:
        """The other end may call `handlers`, by name and several at a time."""
        self._write, self._handlers = write, handlers
        self._numbers = itertools.count()
        self._waiting: dict[int, asyncio.Future[Any]] = {}
        self._serving: set[asyncio.Task[None]] = set()
        self._closed = ""

    async def call(self, name: str, *arguments: object) -> Any:
        """Cancelling this drops the answer. The other end still finishes the work."""
        if self._closed:
            raise ForkcastError(self._closed)
        number = next(self._numbers)
        self._waiting[number] = answer = asyncio.get_running_loop().create_future()
        try:
            self._send(number, name, arguments)
            return await answer
        finally:
            del self._waiting[number]

    def receive(self, frame: bytes) -> None:
        if self._closed:
            return
        number, name, content = pickle.loads(frame)
        if name != _ANSWER:
            task = asyncio.create_task(self._serve(number, name, content))
            self._serving.add(task)
            task.add_done_callback(self._serving.discard)
        elif (answer := self._waiting.get(number)) and not answer.done():
            (answer.set_exception if isinstance(content, Exception) else answer.set_result)(content)

    async def close(self, why: str) -> None:
        """Cancel the other end's calls, and fail ours with `why`."""
        self._closed = why
        for task in self._serving:
            task.cancel()
        for answer in self._waiting.values():
            if not answer.done():
                answer.set_exception(ForkcastError(why))
        await asyncio.gather(*self._serving, return_exceptions=True)

    async def _serve(self, number: int, name: str, arguments: tuple[object, ...]) -> None:
        try:
            self._send(number, _ANSWER, await self._handlers[name](*arguments))
        except (ForkcastError, OSError) as error:
            # Its own class may be one that the other end has not imported, or cannot rebuild.
            self._send(number, _ANSWER, ForkcastError(str(error)))
        except Exception as error:
            log_fault(name, error)
            self._send(number, _ANSWER, ForkcastError(f"{name} failed. The log says where."))

    def _send(self, number: int, name: str, content: object) -> None:
        frame = pickle.dumps((number, name, content), pickle.HIGHEST_PROTOCOL)
        if not self._closed:
            self._write(LENGTH.pack(len(frame)) + frame)
