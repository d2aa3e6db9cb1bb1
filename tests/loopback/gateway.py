"""The websocket half of the loopback Discord: one shard, which can identify and resume."""

import asyncio
import json
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from aiohttp import WSMsgType, web

from tests.loopback import payloads
from tests.loopback.limits import Json

_DISPATCH, _HEARTBEAT, _IDENTIFY, _RESUME, _HELLO, _ACK = 0, 1, 2, 6, 10, 11
_MESSAGE_CONTENT_INTENT = 1 << 15


class Gateway:
    def __init__(self, token: str, servers: Callable[[], list[Json]]) -> None:
        self.url = ""
        self.grants_message_content = True
        self.down = False
        self.ready = asyncio.Event()
        self.identifies = 0
        self.resumes = 0
        self.intents = 0
        self.round_trips: list[float] = []
        """Seconds from each `ping` to its answer, which only the bot's event loop can give."""
        self._token = token
        self._servers = servers
        self._socket: web.WebSocketResponse | None = None
        self._request: web.Request | None = None
        self._sequence = 0
        self._replayable: deque[Json] = deque(maxlen=1000)

    @property
    def sends_message_content(self) -> bool:
        return bool(self.intents & _MESSAGE_CONTENT_INTENT)

    async def dispatch(self, event: str, data: Json) -> None:
        """While the bot is away, events wait for it to resume."""
        self._sequence += 1
        frame = {"op": _DISPATCH, "t": event, "s": self._sequence, "d": data}
        self._replayable.append(frame)
        if self.ready.is_set():
            await self._send(frame)

    async def ping(self) -> None:
        assert self._socket is not None
        await self._socket.ping(repr(time.perf_counter()).encode())

    def drop(self) -> None:
        """Cut the connection without a goodbye, as a network does."""
        assert self._request is not None and self._request.transport is not None
        self.ready.clear()
        self._request.transport.abort()

    def go_silent(self) -> None:
        assert self._request is not None and self._request.transport is not None
        self._request.transport.pause_reading()

    async def close(self, code: int) -> None:
        assert self._socket is not None
        await self._socket.close(code=code)

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        if self.down:
            raise web.HTTPServiceUnavailable
        socket = web.WebSocketResponse(autoping=False)
        await socket.prepare(request)
        self._socket, self._request = socket, request
        await self._send({"op": _HELLO, "d": {"heartbeat_interval": 41_250}})
        async for received in socket:
            if received.type is WSMsgType.PONG:
                self.round_trips.append(time.perf_counter() - float(received.data))
            elif received.type is WSMsgType.TEXT:
                await self._handle(json.loads(received.data))
        if self._socket is socket:
            self.ready.clear()
        return socket

    async def _handle(self, frame: Json) -> None:
        if frame["op"] == _HEARTBEAT:
            await self._send({"op": _ACK})
        elif frame["op"] == _IDENTIFY:
            await self._identify(frame["d"])
        elif frame["op"] == _RESUME:
            self.resumes += 1
            await self._catch_up(frame["d"]["seq"])
            await self.dispatch("RESUMED", {})

    async def _identify(self, data: Json) -> None:
        self.identifies += 1
        self.intents = data["intents"]
        if data["token"] != self._token:
            await self.close(4004)
        elif self.sends_message_content and not self.grants_message_content:
            await self.close(4014)
        else:
            await self._start_session(data["shard"])

    async def _start_session(self, shard: list[int]) -> None:
        self._replayable.clear()
        servers = self._servers()
        session = {
            "user": payloads.user(payloads.BOT),
            "session_id": f"session-{self.identifies}",
            "resume_gateway_url": self.url,
            "shard": shard,
            "guilds": [{"id": server["id"], "unavailable": True} for server in servers],
        }
        await self.dispatch("READY", session)
        for server in servers:
            await self.dispatch("GUILD_CREATE", server)
        await self._catch_up(0)

    async def _catch_up(self, seen: int) -> None:
        for frame in [frame for frame in self._replayable if frame["s"] > seen]:
            await self._send(frame)
        self.ready.set()

    async def _send(self, frame: Json) -> None:
        assert self._socket is not None
        with suppress(ConnectionError):
            await self._socket.send_json(frame)
