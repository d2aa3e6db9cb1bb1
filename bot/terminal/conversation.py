"""Turning typed lines into requests, and remembering which numbers the last reply offered."""

import asyncio
import os
import re
import tempfile
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from pathlib import Path

from bot.app import App
from bot.commands.registry import BY_NAME
from bot.core.channels import Channels, Delivery
from bot.core.replies import Attachment, Reply
from bot.core.requests import Person, Request, Upload
from bot.core.spec import Command
from bot.terminal.choices import Row, number_choices, pick
from bot.terminal.render import Answer
from engine.core.errors import ForkcastError
from engine.core.tables import DuePost
from engine.language.translation import speaking, tr

SWITCH = ":as"
_MENTION = re.compile(r"(?<!\S)@(\S.*)")
_ONE_WORD_MENTION = re.compile(r"(?<!\S)@([^\s,\d][^\s,]*),?")
"""Among the words of a search, a name cannot hold a space, and "@7pm" is a time."""


@dataclass(frozen=True, slots=True)
class Session:
    """Who speaks, and where."""

    name: str = "you"
    server: str | None = None
    reviewer: str | None = None
    locale: str = ""


class _PretendChannel(Channels):
    def __init__(self, server: str | None) -> None:
        self._server = server
        self.posted: list[Reply] = []

    def serves(self, server: str) -> bool:
        return server == self._server

    async def post(self, due: DuePost, reply: Reply) -> Delivery:
        self.posted.append(reply)
        return "sent"


class Conversation:
    def __init__(
        self, app: App, prefix: str, session: Session, progress: Callable[[Reply], Awaitable[None]]
    ) -> None:
        self.app, self.prefix, self.session = app, prefix, session
        self._progress = progress
        self._public_choices: list[Row] = []
        self._own_choices: dict[str, list[Row]] = {}
        """By speaker, from a private reply that came after the last public one."""

    @property
    def request(self) -> Request:
        return Request(
            member=_person(self.session.name),
            via="terminal",
            server=self.session.server and f"terminal:{self.session.server}",
            channel="terminal" if self.session.server else "",
            private=self.session.server is None,
            admin=True,
            manager=self.session.server is not None,
            prefix=self.prefix,
            locale=self.session.locale,
            reviewer=self.session.reviewer,
            progress=self._progress,
        )

    async def check_session(self) -> None:
        """Fail now if no message could be answered, as for an unknown reviewer."""
        reply = await self.app.run(self.request, "help", "")
        if reply.problem:
            raise ForkcastError(reply.title)

    async def say(self, message: str) -> Answer:
        # A command line can hold bytes that are not text.
        line = message.encode(errors="replace").decode().strip()
        await self.app.upkeep.refresh()
        async with self.app.speaking(self.request):
            try:
                if line.partition(" ")[0] == SWITCH:
                    return self._switch(line.removeprefix(SWITCH).strip())
                reply = await self._reply(line)
            except ForkcastError as error:
                return Answer(Reply(str(error), problem=True))
        return self._shown(reply)

    async def due(self) -> list[Answer]:
        """What the bot would by now have posted in the pretend server's channel."""
        channel = _PretendChannel(self.request.server)
        self.app.post_through(channel)
        await self.app.post_due()
        return [self._shown(reply) for reply in channel.posted]

    def _shown(self, reply: Reply) -> Answer:
        with speaking(reply.language):
            choices = number_choices(reply)
        in_channel = self.session.server is not None
        if in_channel and not (reply.private or reply.aside):
            self._public_choices, self._own_choices = choices, {}
        elif not reply.aside:
            self._own_choices[self.session.name] = choices
        files = tuple(_save(attachment) for attachment in reply.attachments)
        return Answer(reply, choices, files, whispered=in_channel and reply.private)

    def split(self, line: str) -> tuple[Command | None, str]:
        """The command that `line` starts with, if any, and the text after its first word."""
        word, _, rest = self._unprefixed(line).partition(" ")
        return BY_NAME.get(word.lower()), rest

    async def _reply(self, line: str) -> Reply:
        request = self.request
        press = pick(self._own_choices.get(self.session.name, self._public_choices), line)
        if press is not None:
            return await self.app.press(request, press.code, press.values)
        command, text = self.split(line)
        prefixed = line.startswith((self.prefix, "/"))
        if command is not None and text.strip():
            if command.takes("file") and (prefixed or "." in text):
                return await self.app.run(replace(request, upload=_upload(text)), command.name, "")
            if command.takes("member") and command.takes("text"):
                request, text = _with_mentions(request, text)
                if request.mentioned:
                    return await self.app.run(request, command.name, text)
            elif command.takes("member") and (mention := _MENTION.search(text)):
                request = replace(request, mentioned=_person(mention[1]))
                return await self.app.run(request, command.name, text[: mention.start()].strip())
        if not prefixed:
            request, line = _with_mentions(request, line)
        reply = await self.app.message(request, self._unprefixed(line), prefixed=prefixed)
        assert reply is not None, "a message addressed to the bot is always answered"
        return reply

    def _unprefixed(self, line: str) -> str:
        mark = self.prefix if line.startswith(self.prefix) else "/"
        return line.removeprefix(mark).lstrip()

    def _switch(self, name: str) -> Answer:
        if not name:
            raise ForkcastError(tr("Say who speaks next, as in `{command} sam`.", command=SWITCH))
        self.session = replace(self.session, name=name.removeprefix("@"), reviewer=None)
        return Answer(Reply(tr("You are now {name}.", name=self.session.name)))


def _save(attachment: Attachment) -> Path:
    """Save a file in a new private folder, where it overwrites nothing and is out of the data."""
    path = Path(tempfile.mkdtemp(prefix="forkcast-")) / Path(attachment.name).name
    path.write_bytes(attachment.content)
    return path


def _person(name: str) -> Person:
    return Person(f"terminal:{name}", name)


def _with_mentions(request: Request, text: str) -> tuple[Request, str]:
    """The request with the members whom `text` names, and the text without them."""
    if not (named := [_person(name) for name in _ONE_WORD_MENTION.findall(text)]):
        return request, text
    request = replace(request, mentioned=named[0], also_mentioned=tuple(named[1:]))
    return request, " ".join(_ONE_WORD_MENTION.sub("", text).split())


def _upload(text: str) -> Upload:
    # Dragging a file into a terminal quotes its path, or escapes its spaces.
    path = Path(text.strip().strip("'\"").replace("\\ ", " "))
    try:
        path = path.expanduser()
        readable = path.is_file() and os.access(path, os.R_OK)
    except (OSError, RuntimeError):
        readable = False
    if not readable:
        raise ForkcastError(
            tr("There is no file that I can read at {path}. Check the path.", path=path)
        )
    return Upload(path.name, path.stat().st_size, lambda: asyncio.to_thread(path.read_bytes))
