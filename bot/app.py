"""The bot without an interface: requests in, replies out.

Access, privacy and limits are enforced here, so that no interface can forget them.
"""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from dataclasses import replace
from datetime import UTC, datetime
from typing import Self, TypeAlias
from weakref import WeakValueDictionary

from bot.commands.maps import with_map_button
from bot.commands.privacy import FORGET_STEP
from bot.commands.registry import BY_NAME, NEED_THE_BOT
from bot.commands.tables.announcements import send_due
from bot.conversation.calls import coded
from bot.conversation.routing import refusal, understand
from bot.core.allowance import Allowances
from bot.core.arguments import Arguments, from_line, from_options
from bot.core.channels import Channels
from bot.core.context import Context
from bot.core.faults import log_fault
from bot.core.language_choice import speaking_to
from bot.core.replies import Reply
from bot.core.requests import Request
from bot.core.services import Services
from bot.core.spec import Command, Step
from bot.core.wording import in_own_words, language_of_words, line_in_english, options_in_english
from bot.settings import Settings
from bot.tasks import repeat
from bot.upkeep import Upkeep
from bot.views.facts import with_advice
from bot.views.suggestions import LONGEST_VALUE, label_of, with_labels_resolved
from engine.core.errors import ForkcastError
from engine.language.detection import language_of
from engine.language.translation import ENGLISH, languages, speaking, tr
from engine.reading.names.in_argument import completions
from engine.reading.references import opens_with_a_pointer
from engine.reading.searches import area_names
from engine.recommender.worker import compute
from engine.store.members import MemberStore
from engine.store.members.database import WRITES

LONGEST_TEXT = 500
_DATA_FILES = (
    ".csv",
    ".tsv",
    ".json",
    ".geojson",
    ".html",
    ".zip",
    ".xlsx",
    ".xls",
    ".ods",
    ".kml",
    ".kmz",
)
"""A message with one of these is an import, whatever its caption."""
_LENGTHY = "retrain"
"""It lasts minutes and stores nothing of the member's, so it does not hold their turn."""
_SEARCHES = frozenset({"find", "pick"})
_WITH_KEYWORDS = frozenset({"went", "note", "prefs", "weekly"})
"""Their keywords are English for everyone. Other commands take a name, which tells no language."""
_SWEEP_SECONDS = 3600
_POSTING_SECONDS = 10.0
_MOST_TRAILS = 1000
"""With this many members' trails in memory, they do not wait for the sweep."""

_Reader: TypeAlias = Callable[[Context], Arguments]


def utc_now() -> datetime:
    return datetime.now(UTC)


class App:
    def __init__(self, services: Services, allowances: Allowances | None) -> None:
        self._services = services
        self._allowances = allowances
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self.upkeep = services.upkeep
        self.membership = services.membership

    @classmethod
    @asynccontextmanager
    async def open(
        cls, settings: Settings, limited: bool = False, clock: Callable[[], datetime] = utc_now
    ) -> AsyncIterator[Self]:
        """With `limited`, each member has an allowance of requests."""
        upkeep = await Upkeep.start(settings)
        try:
            async with MemberStore.open(settings.data) as store:
                services = Services(settings, store, upkeep, clock)
                yield cls(services, Allowances() if limited else None)
        finally:
            await upkeep.close()

    async def message(
        self, request: Request, line: str, addressed: bool = True, prefixed: bool = True
    ) -> Reply | None:
        """Answer a line that has lost its prefix, if it was `prefixed`.

        Unless it is a command, it is conversation when `addressed` to us, or when it replies to
        what they were last shown. Otherwise it is meant for another bot, or for the channel.
        """
        word, *rest = line.split(maxsplit=1) or [""]
        if prefixed and word.lower() in BY_NAME:
            return await self.run(request, word.lower(), "".join(rest))
        if not addressed and (prefixed or not self._services.recents.is_continued(request)):
            return None
        if request.upload and (not word or request.upload.name.lower().endswith(_DATA_FILES)):
            return await self.run(request, "import", "")
        if not word:
            return await self.run(request, "help", "")
        line = _printable(line)
        return await self._quoting(await self._converse(request, line), line)

    async def run(self, request: Request, name: str, text: str) -> Reply:
        """Run a command with the text that was typed after its name."""
        command, text = BY_NAME[name], _printable(text)
        if len(text) > LONGEST_TEXT:
            return await self._too_long(request, text)
        unseen = self._services.recents.of(request).private and command.takes("place")
        step = replace(command, personal=True) if unseen and opens_with_a_pointer(text) else command

        def arguments(at: Context) -> Arguments:
            return from_line(command, at, text and line_in_english(at, command, text))

        return await self._answer(request, step, arguments, text)

    async def slash(self, request: Request, name: str, options: Mapping[str, str]) -> Reply:
        """Run a command with its text options, by their names."""
        command, given = BY_NAME[name], {key: _printable(text) for key, text in options.items()}
        if sum(map(len, given.values())) > LONGEST_TEXT:
            return await self._too_long(request, " ".join(given.values()))
        typed = (o for o in command.options if o.kind == "text" and not o.choices)
        words = " ".join(given[option.name] for option in typed if option.name in given)

        def arguments(at: Context) -> Arguments:
            resolved = with_labels_resolved(at, command, given)
            return from_options(command, options_in_english(at, command, resolved))

        return await self._answer(request, command, arguments, words)

    async def press(self, request: Request, code: str, values: Sequence[str] = ()) -> Reply:
        """Run a button, or a menu with the `values` that were picked, for whoever pressed it."""
        async with self.speaking(request):
            try:
                line, in_place = self._services.codes.decode(code)
                call = coded(line, values)
            except ForkcastError as error:
                return _problem(str(error))
        reply = await self._answer(request, call.step, call.arguments)
        if in_place and reply.replaces == "nothing" and not reply.problem:
            return replace(reply, replaces="own")
        return reply

    async def suggest(
        self, request: Request, text: str, kind: str = "place"
    ) -> list[tuple[str, str]]:
        """Labels and values to complete a place or an area with. Only the asker sees them."""
        try:
            with self.upkeep.serving() as recommender:
                request = replace(request, private=True)
                context = await Context.load(self._services, recommender, request, rated=False)
                if kind == "area":
                    return [(n, n) for n in await compute(area_names, context.scope, text)]
                rows = await compute(completions, context.finder, context.asker, text)
        except Exception as error:
            log_fault("autocomplete", error)
            return []
        suggestions = []
        async with speaking_to(context):
            for row in rows if text.strip() else context.recent_rows():
                if len(value := f"id:{context.view.place(row).id}") <= LONGEST_VALUE:
                    suggestions.append((label_of(context, row), value))
        return suggestions

    def speaking(self, request: Request) -> AbstractAsyncContextManager[None]:
        """Write in this member's language, as an interface does for what it answers itself."""
        return self._services.language.for_request(request)

    async def sweep(self) -> None:
        """Write what is buffered, and delete what has expired."""
        await self._services.store.sweep(int(self._services.clock().timestamp()))

    def post_through(self, channels: Channels) -> None:
        self._services.channels = channels

    async def post_due(self) -> None:
        """Send the polls' results, questions and weekly tables whose time has come."""
        await send_due(self._services)

    async def watch(self) -> None:
        """Do everything that goes by the clock, until cancelled. No failure ends it."""
        async with asyncio.TaskGroup() as group:
            group.create_task(self.upkeep.watch())
            group.create_task(repeat(self.post_due, _POSTING_SECONDS))
            group.create_task(repeat(self._limit_trails, _POSTING_SECONDS))
            group.create_task(repeat(self.sweep, _SWEEP_SECONDS))
            group.create_task(repeat(self.membership.sweep, _SWEEP_SECONDS))

    async def _limit_trails(self) -> None:
        await self._services.store.profiles.save_trails(_MOST_TRAILS)

    async def _converse(self, request: Request, line: str) -> Reply:
        if len(line) > LONGEST_TEXT:
            return await self._too_long(request, line)
        try:
            async with self.speaking(request):
                self._spend(request, 1)
            async with self._turn(request):
                with self.upkeep.serving() as recommender:
                    context = await Context.load(self._services, recommender, request)
                    self._hear(request, await language_of_words(context, line))
                    async with speaking_to(context):
                        context, call = await understand(context, line)
                    step = replace(call.step, cost=call.step.cost - 1)
                    if step.name != _LENGTHY:
                        return await self._answer(request, step, call.arguments, context=context)
        except Exception as error:
            return await self._failure(request, "conversation", error)
        return await self._answer(request, step, call.arguments)

    async def _answer(
        self,
        request: Request,
        target: Step,
        arguments: _Reader,
        words: str = "",
        context: Context | None = None,
    ) -> Reply:
        """`words` are what the member typed. With `context`, their turn has already begun."""
        if target.personal:
            request, context = replace(request, private=True), context and context.in_private()
        try:
            async with self.speaking(request):
                self._admit(request, target)
            if context:
                reply = await self._handle(context, target, arguments)
            else:
                async with nullcontext() if target.name == _LENGTHY else self._turn(request):
                    with self.upkeep.serving() as recommender:
                        context = await Context.load(self._services, recommender, request)
                        await self._listen(context, target, words)
                        reply = await self._handle(context, target, arguments)
        except Exception as error:
            reply = await self._failure(request, target.name, error)
        reply = await self._quoting(reply, words) if words else reply
        return replace(reply, private=True) if target.personal else reply

    async def _quoting(self, reply: Reply, words: str) -> Reply:
        with speaking(reply.language):
            return await in_own_words(reply, words[:LONGEST_TEXT])

    async def _listen(self, context: Context, command: Step, words: str) -> None:
        if command.name in _SEARCHES | _WITH_KEYWORDS:
            code = await language_of_words(context, words)
            if code != ENGLISH or command.name in _SEARCHES:
                self._hear(context.request, code)

    def _hear(self, request: Request, code: str | None) -> None:
        if code in languages():
            self._services.language.heard(request, code)

    async def _too_long(self, request: Request, text: str) -> Reply:
        self._hear(request, await compute(language_of, text[:LONGEST_TEXT]))
        async with self.speaking(request):
            return _problem(
                tr("That is too long for me: keep it under {limit} characters.", limit=LONGEST_TEXT)
            )

    async def _failure(self, request: Request, name: str, error: Exception) -> Reply:
        async with self.speaking(request):
            if isinstance(error, ForkcastError):
                return _problem(str(error))
            log_fault(name, error)
            return _problem(tr("Something went wrong on my side. It is in my log."))

    def _spend(self, request: Request, cost: int) -> None:
        if self._allowances is not None:
            now = self._services.clock().timestamp()
            if wait := self._allowances.spend(request.member_id, cost, now):
                raise ForkcastError(
                    tr("That is a lot at once. Try again in {seconds} s.", seconds=math.ceil(wait))
                )

    def _turn(self, request: Request) -> asyncio.Lock:
        """A member's requests take turns, so each sees what the one before it stored."""
        return self._turns.setdefault(request.member_id, asyncio.Lock())

    def _admit(self, request: Request, target: Step) -> None:
        self._spend(request, target.cost)
        if request.visiting and not self._services.settings.user_install:
            raise ForkcastError(tr("I answer only in servers that have added me, and directly."))
        if request.visiting and target.name in NEED_THE_BOT:
            raise ForkcastError(tr("That works only in a server that has added me, or directly."))
        if target.access == "admin" and not request.admin:
            raise ForkcastError(tr("Only the bot's owner and admins can do that."))
        if target.access == "manager" and request.server is not None and not request.manager:
            raise ForkcastError(tr("That needs the Manage Server permission."))
        if request.mentioned and isinstance(target, Command) and not target.takes("member"):
            name = request.prefix + target.name
            raise refusal(request, tr("{command} does not take another member", command=name))

    async def _handle(self, context: Context, target: Step, arguments: _Reader) -> Reply:
        writes = WRITES.get()
        async with speaking_to(context):
            reply = await target.handler(context, **await compute(arguments, context))
        if target.name not in (_LENGTHY, FORGET_STEP) and not reply.aside:
            seen_as = context.in_private() if reply.private else context
            with speaking(reply.language):  # The command may have changed it.
                reply = await with_map_button(seen_as, with_advice(seen_as, reply))
            stored = WRITES.get() > writes
            context.leave_trail(listing.id for listing in reply.places)
            self._services.recents.note(context.request, reply, stored, context.held_at_first)
            self._services.tables.note(context.request, reply)
            self._services.latencies.append(time.perf_counter() - context.started)
        return reply


def _problem(message: str) -> Reply:
    return Reply(message, problem=True)


def _printable(text: str) -> str:
    """A terminal can deliver bytes that are not text, which nothing below could store or show."""
    return text.encode(errors="replace").decode().strip()
