"""Stands in for the `App`, which it runs in a child process."""

import asyncio
import itertools
import subprocess
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import fields
from pathlib import Path
from typing import Any, Self

from bot.core.replies import Reply
from bot.core.requests import Request
from bot.core.spec import Signature
from bot.processes import start_child
from bot.remote.link import LENGTH, Link
from bot.settings import Settings
from engine.core.errors import ForkcastError

_CLOSE_SECONDS = 2.0
# The other fields hold callbacks, which stay here.
_PLAIN_FIELDS = [f.name for f in fields(Request) if f.name not in ("upload", "progress")]


class RemoteApp:
    def __init__(self, host: asyncio.subprocess.Process) -> None:
        assert host.stdin is not None
        self.signatures: Sequence[Signature] = ()
        self._host = host
        self._link = Link(host.stdin.write, {"progress": self._progress, "read": self._read})
        self._tickets = itertools.count()
        self._requests: dict[int, Request] = {}
        self._listening = asyncio.create_task(self._listen())

    @classmethod
    @asynccontextmanager
    async def start(cls) -> AsyncIterator[Self]:
        """The process lasts until the block ends, or until this one does."""
        app = cls(await start_child("bot.remote.host", str(Path.cwd()), stdin=subprocess.PIPE))
        try:
            yield app
        finally:
            await app._stop()

    async def open(self, settings: Settings) -> None:
        without_token = settings.model_copy(update={"token": None})
        self.signatures = await self._link.call("open", without_token)

    async def watch(self) -> None:
        """Raises ForkcastError if the process ends by itself."""
        raise ForkcastError(await asyncio.shield(self._listening))

    async def message(self, request: Request, line: str, addressed: bool = True) -> Reply | None:
        reply: Reply | None = await self._ask("message", request, line, addressed)
        return reply

    async def run(self, request: Request, name: str, text: str) -> Reply:
        reply: Reply = await self._ask("run", request, name, text)
        return reply

    async def press(self, request: Request, code: str, values: Sequence[str] = ()) -> Reply:
        reply: Reply = await self._ask("press", request, code, values)
        return reply

    async def suggest(self, request: Request, text: str) -> list[tuple[str, str]]:
        suggestions: list[tuple[str, str]] = await self._ask("suggest", request, text)
        return suggestions

    async def _ask(self, method: str, request: Request, *arguments: object) -> Any:
        ticket = next(self._tickets)
        plain = {name: getattr(request, name) for name in _PLAIN_FIELDS}
        file = request.upload and (request.upload.name, request.upload.size)
        self._requests[ticket] = request
        try:
            return await self._link.call("ask", method, ticket, plain, file, arguments)
        finally:
            del self._requests[ticket]

    async def _progress(self, ticket: int, reply: Reply) -> None:
        if request := self._requests.get(ticket):
            await request.progress(reply)

    async def _read(self, ticket: int) -> bytes:
        request = self._requests.get(ticket)
        if request is None or request.upload is None:
            raise ForkcastError("Nobody is waiting for that file any more.")
        return await request.upload.read()

    async def _listen(self) -> str:
        """Returns what to say of the process having ended."""
        output = self._host.stdout
        assert output is not None
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                (length,) = LENGTH.unpack(await output.readexactly(LENGTH.size))
                self._link.receive(await output.readexactly(length))
        ended = (
            f"The process that answers commands stopped (exit status {await self._host.wait()}). "
            "It may have run out of memory. Start Forkcast again."
        )
        await self._link.close(ended)
        return ended

    async def _stop(self) -> None:
        assert self._host.stdin is not None
        await self._link.close("The bot is stopping.")
        self._host.stdin.close()
        await asyncio.wait([self._listening], timeout=_CLOSE_SECONDS)
        # Whatever it has acknowledged is on the disk already.
        with suppress(ProcessLookupError):
            self._host.kill()
        await self._listening
