"""The `forkcast` command as a real process, pointed at the loopback Discord and nowhere else."""

import asyncio
import os
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import psutil

from tests.loopback.rest import TOKEN
from tests.loopback.server import Loopback

# Tests point these at this machine. Without them a download would ask the real service.
_DOWNLOADS = ("FORKCAST_OVERPASS_API", "FORKCAST_GOOGLE_LOCAL_URL")


class Forkcast:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self.process = process
        self.output = ""
        """Standard output and standard error so far."""
        self._reading = asyncio.create_task(self._read())

    @classmethod
    @asynccontextmanager
    async def start(
        cls, discord: Loopback, data: Path, *arguments: str, token: str = TOKEN
    ) -> AsyncIterator["Forkcast"]:
        """On leaving, kills the process and its children if they still run."""
        environment = {
            name: value
            for name, value in os.environ.items()
            if name in _DOWNLOADS or not name.startswith(("FORKCAST_", "DISCORD_"))
        }
        environment |= {
            "DISCORD_TOKEN": token,
            "FORKCAST_DISCORD_API": discord.api,
            "FORKCAST_DATA": str(data),
            "COLUMNS": "500",
        }
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "bot.cli", *arguments),
            cwd=data.parent,  # Away from a developer's own .env.
            env=environment,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            start_new_session=True,
        )
        forkcast = cls(process)
        try:
            yield forkcast
        finally:
            await forkcast.kill()

    @classmethod
    @asynccontextmanager
    async def bot(cls, discord: Loopback, data: Path) -> AsyncIterator["Forkcast"]:
        """`forkcast run`, once it has connected."""
        discord.gateway.ready.clear()
        async with cls.start(discord, data, "run") as bot:
            connected = asyncio.create_task(discord.gateway.ready.wait())
            await asyncio.wait(
                [connected, bot._reading], timeout=120, return_when=asyncio.FIRST_COMPLETED
            )
            if connected.cancel():
                raise RuntimeError(f"The bot did not connect:\n{bot.output}")
            yield bot

    @classmethod
    async def complete(
        cls, discord: Loopback, data: Path, *arguments: str, token: str = TOKEN
    ) -> tuple[int, str]:
        """Exit status and output."""
        async with cls.start(discord, data, *arguments, token=token) as command:
            return await command.ended(120), command.output

    async def ended(self, within: float) -> int:
        await asyncio.wait_for(asyncio.shield(self._reading), within)
        return await self.process.wait()

    def children(self) -> list[psutil.Process]:
        return psutil.Process(self.process.pid).children(recursive=True)

    def interrupt(self) -> None:
        """Ctrl-C, which a terminal sends to the whole process group."""
        os.killpg(self.process.pid, signal.SIGINT)

    async def kill(self) -> None:
        """kill -9, children included."""
        with suppress(psutil.NoSuchProcess):
            doomed = [] if self.process.returncode is not None else self.children()
            with suppress(ProcessLookupError):
                self.process.kill()
            for child in doomed:
                with suppress(psutil.NoSuchProcess):
                    child.kill()
        await self.ended(10)

    async def _read(self) -> None:
        assert self.process.stdout is not None
        while chunk := await self.process.stdout.read(1 << 16):
            self.output += chunk.decode(errors="replace")
