"""The bot without an interface: requests in, replies out.

Access, privacy and limits are enforced here, so that no interface can forget them.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, nullcontext
from dataclasses import replace
from datetime import UTC, datetime
from typing import Self
from weakref import WeakValueDictionary

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.commands.privacy import FORGET_STEP
from bot.commands.registry import BY_NAME, COMMANDS, STEPS
from bot.core.allowance import Allowances
from bot.core.context import Context
from bot.core.faults import log_fault
from bot.core.replies import Reply
from bot.core.requests import Request
from bot.core.services import Services
from bot.core.spec import VALUE_SEPARATOR, Command, Signature, Step
from bot.core.worker import compute
from bot.settings import Settings
from bot.upkeep import Upkeep
from bot.views import wording
from engine.core.errors import ForkcastError
from engine.store.members import MemberStore

LONGEST_TEXT = 500
LONGEST_VALUE = 100
"""Discord's limit for an autocomplete choice."""

log = logging.getLogger(__name__)


def _utc_now() -> datetime:
    return datetime.now(UTC)


class App:
    def __init__(self, services: Services, allowances: Allowances | None) -> None:
        self._services = services
        self._allowances = allowances
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self.upkeep = services.upkeep
        self.signatures: Sequence[Signature] = [command.signature for command in COMMANDS]

    @classmethod
    @asynccontextmanager
    async def open(
        cls, settings: Settings, limited: bool = False, clock: Callable[[], datetime] = _utc_now
    ) -> AsyncIterator[Self]:
        """With `limited`, each member has an allowance of requests."""
        upkeep = await Upkeep.start(settings)
        try:
            async with MemberStore.open(settings.data) as store:
                services = Services(settings, store, upkeep, clock)
                yield cls(services, Allowances() if limited else None)
        finally:
            await upkeep.close()

    async def message(self, request: Request, line: str, addressed: bool = True) -> Reply | None:
        """Answer a line that has lost its prefix.

        If its first word is no command, it is a search when `addressed` to us, and otherwise
        meant for another bot.
        """
        word, *rest = line.split(maxsplit=1) or [""]
        if word.lower() in BY_NAME:
            return await self.run(request, word.lower(), "".join(rest))
        if not addressed:
            return None
        if not word:
            return await self.run(request, "help", "")
        slip = process.extractOne(word.lower(), _SLIPS, scorer=OSA.distance, score_cutoff=1)
        if slip and sorted(slip[0]) == sorted(word.lower()):
            return await self.run(request, slip[0], "".join(rest))
        return await self.run(request, "find", line)

    async def run(self, request: Request, name: str, text: str) -> Reply:
        if len(text) > LONGEST_TEXT:
            return _problem(f"That is too long for me: keep it under {LONGEST_TEXT} characters.")
        # A terminal can deliver bytes that are not text, which nothing below could store or show.
        text = text.encode(errors="replace").decode()
        return await self._answer(request, BY_NAME[name], text.strip())

    async def press(self, request: Request, code: str, values: Sequence[str] = ()) -> Reply:
        """Run a button, or a menu with the `values` that were picked, for whoever pressed it."""
        try:
            line, in_place = self._services.codes.decode(code)
        except ForkcastError as error:
            return _problem(str(error))
        name, _, text = line.partition(" ")
        target = STEPS.get(name) or BY_NAME.get(name)
        if target is None:
            return _problem("That button has expired. Send the command again.")
        reply = await self._answer(
            request, target, VALUE_SEPARATOR.join(filter(None, [text, *values]))
        )
        if in_place and reply.replaces == "nothing" and not reply.problem:
            return replace(reply, replaces="own")
        return reply

    async def suggest(self, request: Request, text: str) -> list[tuple[str, str]]:
        """Labels and values to complete a place's name with. Only the asker sees them."""
        try:
            with self.upkeep.serving() as recommender:
                request = replace(request, private=True)
                context = await Context.load_for_names(self._services, recommender, request)
                rows = await compute(recommender.finder.suggest, text, context.asker)
        except Exception as error:
            log_fault("autocomplete", error)
            return []
        suggestions = []
        for row in rows if text.strip() else context.recent_rows():
            place = context.view.place(row)
            closed = "closed" if context.view.is_closed(row) else ""
            label = " · ".join(filter(None, [place.name, wording.where(place), closed]))
            if len(value := f"id:{place.id}") <= LONGEST_VALUE:
                suggestions.append((wording.clip(label, LONGEST_VALUE), value))
        return suggestions

    async def sweep(self) -> None:
        """Housekeeping, to be called about hourly."""
        try:
            await self._services.store.sweep(int(self._services.clock().timestamp()))
        except ForkcastError as error:
            log.warning("Housekeeping failed: %s", error)

    async def _answer(self, request: Request, target: Command | Step, text: str) -> Reply:
        if target.personal:
            request = replace(request, private=True)
        try:
            self._admit(request, target)
            reply = await self._handle(request, target, text)
        except ForkcastError as error:
            reply = _problem(str(error))
        except Exception as error:
            log_fault(target.name, error)
            reply = _problem("Something went wrong on my side. It is in my log.")
        return replace(reply, private=True) if target.personal else reply

    def _admit(self, request: Request, target: Command | Step) -> None:
        if self._allowances is not None:
            now = self._services.clock().timestamp()
            self._allowances.spend(request.member_id, target.cost, now)
        access = target.access if isinstance(target, Command) else "member"
        if access == "admin" and not request.admin:
            raise ForkcastError("Only the bot's owner and admins can do that.")
        if access == "manager" and request.server is not None and not request.manager:
            raise ForkcastError("That needs the Manage Server permission.")

    async def _handle(self, request: Request, target: Command | Step, text: str) -> Reply:
        # A member's requests take turns, so each sees what the one before it stored. A retrain
        # lasts minutes and stores nothing of theirs.
        lengthy = target.name == "retrain"
        turn = self._turns.setdefault(request.member_id, asyncio.Lock())
        started = time.perf_counter()
        async with nullcontext() if lengthy else turn:
            with self.upkeep.serving() as recommender:
                context = await Context.load(self._services, recommender, request)
                reply = await target.handler(context, text)
            if not lengthy and target.name != FORGET_STEP:
                context.leave_trail(listing.id for listing in reply.places)
                self._services.latencies.append(time.perf_counter() - started)
        return reply


_SLIPS = [name for name in BY_NAME if len(name) >= 4]
"""Commands long enough that two swapped letters still name them."""


def _problem(message: str) -> Reply:
    return Reply(message, problem=True)
