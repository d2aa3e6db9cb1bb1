"""The process that holds the `App`. Calls come on standard input, and it ends when that does."""

import signal

# Ctrl-C reaches the whole process group. The bot finishes its replies first, and then ends this.
signal.signal(signal.SIGINT, signal.SIG_IGN)

import asyncio
import os
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, suppress
from functools import partial
from typing import Any

from bot.app import App
from bot.core.requests import Request, Upload
from bot.core.spec import Signature
from bot.processes import run_until
from bot.remote.link import LENGTH, Link
from bot.settings import Settings

_SWEEP_SECONDS = 3600


class _Host:
    def __init__(self, write: Callable[[bytes], None], stack: AsyncExitStack) -> None:
        self.link = Link(write, {"open": self._open, "ask": self._ask})
        self._stack = stack
        self._app: App

    async def _open(self, settings: Settings) -> Sequence[Signature]:
        self._app = await self._stack.enter_async_context(App.open(settings, limited=True))
        chores = asyncio.gather(self._app.upkeep.watch(), self._sweep())
        self._stack.push_async_callback(_cancel, chores)
        return self._app.signatures

    async def _ask(
        self,
        method: str,
        ticket: int,
        plain: dict[str, Any],
        file: tuple[str, int] | None,
        arguments: tuple[object, ...],
    ) -> object:
        upload = Upload(*file, partial(self.link.call, "read", ticket)) if file else None
        progress = partial(self.link.call, "progress", ticket)
        request = Request(**plain, upload=upload, progress=progress)
        return await getattr(self._app, method)(request, *arguments)

    async def _sweep(self) -> None:
        while True:
            await self._app.sweep()
            await asyncio.sleep(_SWEEP_SECONDS)


async def _cancel(work: asyncio.Future[Any]) -> None:
    work.cancel()
    await asyncio.gather(work, return_exceptions=True)


async def _serve() -> None:
    loop, ended = asyncio.get_running_loop(), asyncio.Event()
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)  # A stray print must not land between frames.

    def write(frame: bytes) -> None:
        # If the bot has gone, the reader is about to find out.
        with suppress(OSError):
            rest = memoryview(frame)
            while rest:
                rest = rest[outgoing.write(rest) :]

    def read() -> None:
        """In a thread, as Windows cannot wait for standard input in the event loop."""
        with suppress(RuntimeError):  # The loop has closed.
            while len(header := incoming.read(LENGTH.size)) == LENGTH.size:
                (length,) = LENGTH.unpack(header)
                if len(frame := incoming.read(length)) == length:
                    loop.call_soon_threadsafe(host.link.receive, frame)
            loop.call_soon_threadsafe(ended.set)

    async with AsyncExitStack() as stack:
        host = _Host(write, stack)
        threading.Thread(target=read, daemon=True).start()
        try:
            await ended.wait()
        finally:
            await host.link.close("The bot is stopping.")


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    run_until(_serve(), signal.SIGTERM)
