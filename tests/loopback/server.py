"""A Discord on this machine's loopback address, and the things that members can do in it."""

import itertools
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from aiohttp import web

from tests.loopback import payloads
from tests.loopback.exchange import Exchange
from tests.loopback.limits import Json
from tests.loopback.rest import Rest

_COMMAND, _COMPONENT, _AUTOCOMPLETE, _FORM = 2, 3, 4, 5
_STRING, _ATTACHMENT = 3, 11


class Loopback:
    def __init__(self, rest: Rest, address: str) -> None:
        self.rest = rest
        self.gateway = rest.gateway
        self.api = f"{address}/api/v10"
        self.channel: int | None = None
        """If set, everyone speaks here."""
        self._address = address
        self._turns = itertools.count()

    @classmethod
    @asynccontextmanager
    async def serve(cls, servers: int = 1) -> AsyncIterator["Loopback"]:
        rest = Rest(servers)
        runner = web.AppRunner(rest.application(), access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            port = runner.addresses[0][1]
            rest.gateway.url = f"ws://127.0.0.1:{port}/"
            yield cls(rest, f"http://127.0.0.1:{port}")
        finally:
            await runner.cleanup()

    async def say(
        self, member: int, content: str, *, direct: bool = False, quoting: Json | None = None
    ) -> Exchange:
        channel = member + payloads.DIRECT_CHANNEL_OFFSET if direct else self._channel(member)
        message = payloads.message(channel, member, content)
        message |= payloads.reply_to(quoting) if quoting else {}
        named = message["mentions"] or f"<@{payloads.BOT}>" in content
        if not (direct or named or self.gateway.sends_message_content):
            message["content"] = ""
        exchange = Exchange("MESSAGE_CREATE", message, member, channel)
        return await self._begin(str(channel) if direct else message["id"], exchange)

    async def slash(
        self, member: int, command: str, value: str | bytes = "", **others: str
    ) -> Exchange:
        """`value` fills in the command's first text option or, if it is bytes, its file."""
        data: Json = {"type": 1, "name": command, "options": []}
        kind = _STRING
        if isinstance(value, bytes):
            file = self._upload(value)
            data["resolved"] = {"attachments": {file["id"]: file}}
            kind, value = _ATTACHMENT, file["id"]
        if value:
            data["options"] = [{"name": self._option(command, kind), "type": kind, "value": value}]
        data["options"] += [{"name": n, "type": _STRING, "value": v} for n, v in others.items()]
        return await self._interact(_COMMAND, member, self._channel(member), data)

    async def complete(self, member: int, command: str, text: str) -> Exchange:
        typed = {"name": self._option(command, _STRING), "type": _STRING, "value": text}
        data = {"type": 1, "name": command, "options": [typed | {"focused": True}]}
        return await self._interact(_AUTOCOMPLETE, member, self._channel(member), data)

    async def press(
        self, member: int, message: Json, control: Json, values: Sequence[str] = ()
    ) -> Exchange:
        data = {"custom_id": control["custom_id"], "component_type": control["type"]}
        if "options" in control:
            data["values"] = list(values)
        return await self._interact(_COMPONENT, member, int(message["channel_id"]), data, message)

    async def fill_in(self, opened: Exchange, *texts: str) -> Exchange:
        """Send the form that answered `opened`."""
        form = await opened.reply()
        blanks = [
            blank | {"component": blank["component"] | {"value": text}}
            for blank, text in zip(form["components"], texts, strict=True)
        ]
        data = {"custom_id": form["custom_id"], "components": blanks}
        pressed = opened.payload.get("message")
        return await self._interact(_FORM, opened.member, opened.channel, data, pressed)

    def vote(self, message: Json, *counts: int) -> None:
        """Give each answer of a poll this many votes."""
        self.rest.messages[message["id"]][0]["poll"]["results"]["answer_counts"] = [
            {"id": number, "count": count, "me_voted": False}
            for number, count in enumerate(counts, 1)
            if count
        ]

    async def repeat(self, exchange: Exchange) -> None:
        await self.gateway.dispatch(exchange.event, exchange.payload)

    def forget(self, older_than: float) -> None:
        """Drop old records, so that a long run does not slow this server down. The owner's stay,
        for a retrain outlasts any other command."""
        cutoff = time.perf_counter() - older_than

        def kept(exchange: Exchange | None) -> bool:
            return exchange is not None and (
                exchange.sent_at > cutoff or exchange.member == payloads.OWNER
            )

        rest = self.rest
        rest.exchanges = {key: each for key, each in rest.exchanges.items() if kept(each)}
        rest.messages = {key: pair for key, pair in rest.messages.items() if kept(pair[1])}
        rest.nonces = {
            key: sent for key, sent in rest.nonces.items() if sent["id"] in rest.messages
        }

    def _option(self, command: str, kind: int) -> str:
        [registered] = (each for each in self.rest.commands if each["name"] == command)
        return str(next(each["name"] for each in registered["options"] if each["type"] == kind))

    def _channel(self, member: int) -> int:
        """The next channel of the member's server, since one takes five messages in 5 s."""
        if self.channel:
            return self.channel
        first = member % self.rest.server_count * payloads.CHANNELS_PER_SERVER
        return payloads.FIRST_CHANNEL + first + next(self._turns) % payloads.CHANNELS_PER_SERVER

    def _upload(self, content: bytes) -> Json:
        file_id = str(payloads.snowflake())
        self.rest.files[file_id] = content
        url = f"{self._address}/files/{file_id}"
        size = len(content)
        return {
            "id": file_id,
            "filename": "ratings.csv",
            "size": size,
            "url": url,
            "proxy_url": url,
        }

    async def _interact(
        self, kind: int, member: int, channel: int, data: Json, message: Json | None = None
    ) -> Exchange:
        payload = payloads.interaction(kind, channel, member, data, self.rest.permissions, message)
        exchange = Exchange("INTERACTION_CREATE", payload, member, channel)
        return await self._begin(payload["token"], exchange)

    async def _begin(self, key: str, exchange: Exchange) -> Exchange:
        self.rest.exchanges[key] = exchange
        await self.repeat(exchange)
        return exchange
