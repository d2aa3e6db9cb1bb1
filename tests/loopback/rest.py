"""The REST half of the loopback Discord. It refuses what Discord refuses, on the real clock."""

import asyncio
import json
import time
from collections import deque
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from tests.loopback import limits, payloads
from tests.loopback.exchange import Exchange
from tests.loopback.gateway import Gateway
from tests.loopback.limits import Json
from tests.loopback.throttle import Throttle, json_response, too_many

TOKEN = "loopback.only.token"
_DEADLINE_SECONDS = 3.0
_TOKEN_SECONDS = 15 * 60
_SEND, _DEFER_SEND, _DEFER_EDIT, _EDIT, _AUTOCOMPLETE, _FORM = 4, 5, 6, 7, 8, 9


class Refusal(Exception):
    def __init__(self, status: int, code: int) -> None:
        self.status = status
        self.code = code


class Rest:
    def __init__(self, servers: int) -> None:
        self.flags = payloads.MESSAGE_CONTENT_FLAG
        self.permissions = payloads.USUAL_PERMISSIONS
        self.connections_left = 1000
        self.failures: deque[int] = deque()
        """Statuses to give the next calls instead of serving them."""
        self.lost_answers = 0
        """This many of the next posts are made, and yet answered with a 503."""
        self.nonces: dict[object, Json] = {}
        """Each posts one message. Discord forgets them after a few minutes."""
        self.public = True
        self.departed: set[int] = set()
        """Members who have left their server."""
        self.deleted: set[int] = set()
        """Channels that are gone."""
        self.stalls: asyncio.Event | None = None
        """If set, a message is posted, and the bot hears nothing of it until this is."""
        self.events: list[Json] = []
        self.commands: list[Json] = []
        self.registrations = 0
        self.faults: list[str] = []
        """Everything that the bot got wrong: broken limits, missed deadlines, unknown routes."""
        self.exchanges: dict[str, Exchange] = {}
        """By an interaction's token, a message's id, or the channel of a direct message."""
        self.messages: dict[str, tuple[Json, Exchange | None]] = {}
        self.files: dict[str, bytes] = {}
        self.throttle = Throttle()
        self.gateway = Gateway(TOKEN, self.servers)
        self.server_count = servers

    def servers(self) -> list[Json]:
        return [payloads.server(number, self.permissions) for number in range(self.server_count)]

    def application(self) -> web.Application:
        api = web.Application(middlewares=[self._guard])
        api.add_routes(
            [
                web.get("/users/@me", self._describe),
                web.get("/users/@me/guilds", self._describe),
                web.get("/oauth2/applications/@me", self._describe),
                web.get("/gateway/bot", self._describe),
                web.get(f"/applications/{payloads.BOT}/commands", self._describe),
                web.put(f"/applications/{payloads.BOT}/commands", self._register),
                web.get("/guilds/{server}/members/{member}", self._member),
                web.post("/users/@me/channels", self._open_direct),
                web.get("/channels/{channel}", self._channel),
                web.post("/channels/{channel}/messages", self._post),
                web.get("/channels/{channel}/messages", self._history),
                web.get("/channels/{channel}/messages/{message}", self._fetch),
                web.post("/channels/{channel}/polls/{message}/expire", self._end_poll),
                web.post("/guilds/{server}/scheduled-events", self._schedule),
                web.get("/guilds/{server}/scheduled-events/{event}", self._event),
                web.delete("/guilds/{server}/scheduled-events/{event}", self._event),
                web.patch("/channels/{channel}/messages/{message}", self._edit),
                web.post("/interactions/{id}/{token}/callback", self._callback),
                web.post("/webhooks/{id}/{token}", self._follow_up),
                web.patch("/webhooks/{id}/{token}/messages/{message}", self._edit),
                web.delete("/webhooks/{id}/{token}/messages/{message}", self._delete),
            ]
        )
        root = web.Application(client_max_size=32 * 1024 * 1024)
        root.add_routes([web.get("/", self.gateway.serve), web.get("/files/{id}", self._file)])
        root.add_subapp("/api/v10", api)
        return root

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        headers: web.Response | dict[str, str] = {}
        if request.match_info.http_exception:
            self.faults.append(f"no such route: {request.method} {request.path}")
        if self.failures:
            status = self.failures.popleft()
            return too_many(0.1) if status == 429 else json_response({"code": 0}, status)
        if "token" not in request.match_info:
            if request.headers.get("Authorization") != f"Bot {TOKEN}":
                return json_response({"code": 0, "message": "401: Unauthorized"}, 401)
            headers = self.throttle.admit(request.method, request.match_info.get("channel"))
        if isinstance(headers, web.Response):
            return headers
        try:
            response = await handler(request)
        except Refusal as refusal:
            response = json_response({"code": refusal.code}, refusal.status)
        response.headers.update(headers)
        return response

    async def _describe(self, request: web.Request) -> web.Response:
        starts = {"total": 1000, "remaining": self.connections_left, "reset_after": 3_600_000}
        answers = {
            "users/@me": payloads.user(payloads.BOT),
            "@me/guilds": self.servers(),
            "applications/@me": payloads.application(self.flags) | {"bot_public": self.public},
            "gateway/bot": {"url": self.gateway.url, "shards": 1, "session_start_limit": starts},
            f"{payloads.BOT}/commands": self.commands,
        }
        return json_response(answers["/".join(request.url.parts[-2:])])

    async def _member(self, request: web.Request) -> web.Response:
        member = int(request.match_info["member"])
        if member in self.departed:
            raise Refusal(404, 10007)
        return json_response(payloads.member(member))

    async def _register(self, request: web.Request) -> web.Response:
        commands = await request.json()
        self._refuse_any(limits.command_faults(commands))
        self.registrations += 1
        added = {"version": "1", "nsfw": False}
        added |= {"application_id": str(payloads.BOT)}
        self.commands = [each | added | {"id": str(payloads.snowflake())} for each in commands]
        return json_response(self.commands)

    async def _open_direct(self, request: web.Request) -> web.Response:
        recipient = int((await request.json())["recipient_id"])
        return json_response(payloads.channel(recipient + payloads.DIRECT_CHANNEL_OFFSET))

    async def _channel(self, request: web.Request) -> web.Response:
        channel = int(request.match_info["channel"])
        if channel in self.deleted:
            raise Refusal(404, 10003)
        return json_response(payloads.channel(channel))

    async def _post(self, request: web.Request) -> web.Response:
        channel = request.match_info["channel"]
        body, sizes = await _read(request)
        if int(channel) in self.deleted:
            raise Refusal(404, 10003)
        if int(channel) in (payloads.GROUP_CHAT, payloads.FOREIGN_CHANNEL):
            self.faults.append("posted where the bot is not")
            raise Refusal(403, 50001)
        if body.get("enforce_nonce") and body["nonce"] in self.nonces:
            return json_response(self.nonces[body["nonce"]])
        answering = str(body.get("message_reference", {}).get("message_id", channel))
        message = self._create(int(channel), self.exchanges.get(answering))
        self._write(message, body, sizes, self.exchanges.get(answering))
        self.nonces[body.get("nonce")] = message
        if self.stalls:
            await self.stalls.wait()
        if self.lost_answers:
            self.lost_answers -= 1
            raise Refusal(503, 0)
        return json_response(message)

    def in_channel(self, channel: int) -> list[Json]:
        """The bot's messages that everyone there sees, oldest first."""
        there = (m for m, _ in self.messages.values() if m["channel_id"] == str(channel))
        return [message for message in there if not message["flags"] & limits.EPHEMERAL]

    async def _history(self, request: web.Request) -> web.Response:
        newest_first = self.in_channel(int(request.match_info["channel"]))[::-1]
        return json_response(newest_first[: int(request.query["limit"])])

    async def _fetch(self, request: web.Request) -> web.Response:
        return json_response(self._find(request)[0])

    async def _end_poll(self, request: web.Request) -> web.Response:
        message, _ = self._find(request)
        message["poll"]["results"]["is_finalized"] = True
        return json_response(message)

    async def _schedule(self, request: web.Request) -> web.Response:
        event = await request.json()
        self._refuse_any(limits.event_faults(event))
        added = {"id": str(payloads.snowflake()), "guild_id": request.match_info["server"]}
        self.events.append(event | added | {"status": 1})
        return json_response(self.events[-1])

    async def _event(self, request: web.Request) -> web.Response:
        (event,) = (each for each in self.events if each["id"] == request.match_info["event"])
        if request.method == "GET":
            return json_response(event)
        self.events.remove(event)
        return web.Response(status=204)

    async def _edit(self, request: web.Request) -> web.Response:
        message, exchange = self._find(request)
        message["edited_timestamp"] = payloads.now()
        return json_response(self._write(message, *await _read(request), exchange))

    async def _delete(self, request: web.Request) -> web.Response:
        del self.messages[self._find(request)[0]["id"]]
        return web.Response(status=204)

    async def _callback(self, request: web.Request) -> web.Response:
        exchange = self.exchanges.get(request.match_info["token"])
        body, sizes = await _read(request)
        if exchange is None or time.perf_counter() - exchange.sent_at > _DEADLINE_SECONDS:
            self.faults.append("missed the deadline")
            raise Refusal(404, 10062)
        if exchange.acknowledged:
            self.faults.append("answered an interaction twice")
            raise Refusal(400, 40060)
        kind, data = body["type"], body.get("data", {})
        answer: Json = {"interaction": {"id": exchange.payload["id"]}}
        if kind == _AUTOCOMPLETE:
            self._refuse_any(limits.choice_faults(data["choices"]))
            exchange.show(data)
        elif kind == _FORM:
            self._refuse_any(limits.form_faults(data))
            exchange.show(data)
        elif kind in (_SEND, _DEFER_SEND):
            exchange.original = self._create(exchange.channel, exchange, data.get("flags", 0))
            answer["interaction"]["response_message_id"] = exchange.original["id"]
        else:
            pressed = exchange.payload["message"]
            exchange.original = self.messages.get(pressed["id"], (dict(pressed),))[0]
            exchange.original["edited_timestamp"] = payloads.now()
        if exchange.original and kind in (_SEND, _EDIT):
            message = self._write(exchange.original, data, sizes, exchange)
            answer["resource"] = {"type": kind, "message": message}
        exchange.acknowledged = True
        exchange.deferred = kind in (_DEFER_SEND, _DEFER_EDIT)
        return json_response(answer)

    async def _follow_up(self, request: web.Request) -> web.Response:
        exchange = self._holder(request)
        body, sizes = await _read(request)
        message = exchange.original
        # A follow-up fills in a "thinking" message, and keeps that message's audience.
        if message is None or any(message[part] for part in ("embeds", "content", "components")):
            message = self._create(exchange.channel, exchange, body.get("flags", 0))
        return json_response(self._write(message, body, sizes, exchange))

    async def _file(self, request: web.Request) -> web.Response:
        return web.Response(body=self.files[request.match_info["id"]])

    def _holder(self, request: web.Request) -> Exchange:
        exchange = self.exchanges.get(request.match_info["token"])
        if exchange is None or not exchange.acknowledged:
            raise Refusal(404, 10015)
        if time.perf_counter() - exchange.sent_at > _TOKEN_SECONDS:
            raise Refusal(401, 50027)
        return exchange

    def _find(self, request: web.Request) -> tuple[Json, Exchange | None]:
        name = request.match_info["message"]
        exchange = self._holder(request) if "token" in request.match_info else None
        if exchange and exchange.original and name == "@original":
            return exchange.original, exchange
        if name not in self.messages:
            raise Refusal(404, 10008)
        message, cause = self.messages[name]
        if exchange is None and message["flags"] & limits.EPHEMERAL:
            raise Refusal(404, 10008)
        return message, exchange or cause

    def _create(self, channel: int, exchange: Exchange | None, flags: int = 0) -> Json:
        message: Json = payloads.message(channel, payloads.BOT) | {"flags": flags}
        if exchange and "token" in exchange.payload:
            message |= payloads.answer_to(exchange.payload, exchange.member)
        self.messages[message["id"]] = (message, exchange)
        return message

    def _write(
        self, message: Json, body: Json, sizes: list[int], exchange: Exchange | None
    ) -> Json:
        self._refuse_any(limits.message_faults(body, sizes))
        was_v2, v2 = (each.get("flags", 0) & limits.COMPONENTS_V2 for each in (message, body))
        self._refuse_any(["left components V2"] * bool(was_v2 and not v2))
        self._refuse_any(["edited a poll"] * ("poll" in message))
        message["flags"] |= v2
        if poll := body.get("poll"):
            message["poll"] = payloads.poll(poll)
        message |= {part: body[part] for part in ("embeds", "components") if part in body}
        if "content" in body:
            message["content"] = body["content"] or ""
        if exchange:
            exchange.show(message)
        return message

    def _refuse_any(self, faults: list[str]) -> None:
        if faults:
            self.faults += faults
            raise Refusal(400, 50035)


async def _read(request: web.Request) -> tuple[Json, list[int]]:
    """The JSON body, and the size of each file with it."""
    if request.content_type == "application/json":
        return await request.json(), []
    parts: dict[str, Any] = dict(await request.post())
    body = json.loads(parts.pop("payload_json"))
    return body, [len(part.file.read()) for part in parts.values()]
