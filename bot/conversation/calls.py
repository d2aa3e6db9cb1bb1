"""A message as it was understood, and the ways to say what it runs."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from bot.commands.registry import BY_NAME, STEPS
from bot.core.arguments import Arguments, from_code, from_line
from bot.core.codes import EXPIRED, reference
from bot.core.context import Context
from bot.core.recents import Recent
from bot.core.replies import MOST_ROWS, Action, Reply, Section
from bot.core.spec import Step
from bot.views.place_choice import ask_which
from engine.core.errors import ForkcastError
from engine.language.translation import tr
from engine.reading.dialogue import Dialogue, Message
from engine.reading.references import Shown
from engine.search.results import Named

HARMLESS = "conversation"
"""The name of a step that only answers or offers."""


@dataclass(frozen=True, slots=True)
class Turn:
    context: Context
    message: Message
    recent: Recent
    dialogue: Dialogue

    @property
    def shown(self) -> Shown:
        return self.dialogue.shown

    @property
    def place(self) -> Named:
        return self.message.places[0]

    def reference(self, row: int) -> str:
        return reference(self.context.view.place(row))


@dataclass(frozen=True, slots=True)
class Call:
    step: Step
    arguments: Callable[[Context], Arguments] = lambda _: {}
    follows: bool = False
    """It builds on an earlier reply, so it is private if that was."""

    def in_private(self) -> Self:
        return replace(self, step=replace(self.step, personal=True))

    async def reply(self, context: Context) -> Reply:
        return await self.step.handler(context, **self.arguments(context))

    def answered_by(self, reply: Callable[[Context], Awaitable[Reply]]) -> "Call":
        """A call as private as this one, with another reply."""
        return Call(Step(HARMLESS, reply, personal=self.step.personal), follows=self.follows)


def run(name: str, *, follows: bool = False, **arguments: object) -> Call:
    """A command or a step, with its handler's arguments."""
    return Call(STEPS.get(name) or BY_NAME[name], lambda _: arguments, follows)


def typed(name: str, text: str = "") -> Call:
    """A command, as if `text` had been typed after its name."""
    return Call(BY_NAME[name], lambda context: from_line(BY_NAME[name], context, text))


def coded(line: str, picks: Sequence[str] = ()) -> Call:
    """What a button's decoded line runs."""
    name, _, text = line.partition(" ")
    if (step := STEPS.get(name) or BY_NAME.get(name)) is None:
        raise ForkcastError(tr(EXPIRED))
    handler = step.handler
    return Call(step, lambda _: from_code(handler, text, picks), follows=True)


def press(context: Context, code: str) -> Call:
    return coded(context.services.codes.decode(code)[0])


def build(reply: Callable[[Context], Awaitable[Reply]], follows: bool = False) -> Call:
    """A reply that no command gives."""
    return Call(Step(HARMLESS, reply), follows=follows)


def say(title: str, *notes: str, buttons: tuple[Action, ...] = (), follows: bool = False) -> Call:
    async def reply(_: Context) -> Reply:
        return Reply(title, notes=notes, controls=(buttons,) if buttons else ())

    return build(reply, follows)


def combined(calls: Sequence[Call]) -> Call:
    """One reply for several calls: the last list, or else the first reply, holds the others."""

    async def reply(context: Context) -> Reply:
        replies = [await call.reply(context) for call in calls]
        main = next((reply for reply in reversed(replies) if reply.search), replies[0])
        others = [reply for reply in replies if reply is not main]
        offers = [row for reply in others if not reply.topic for row in reply.controls[:1]]
        return replace(
            main,
            sections=(*main.sections, *map(_as_section, others)),
            controls=(*offers, *main.controls)[:MOST_ROWS],
            said=tuple(said for reply in replies for said in reply.said),
            private=any(reply.private for reply in replies),
        )

    call = build(reply, any(call.follows for call in calls))
    return call.in_private() if any(call.step.personal for call in calls) else call


def awaiting(call: Call, message: Message) -> Call:
    """A call whose reply asks a question, so that the next message can complete this one."""

    async def reply(context: Context) -> Reply:
        return replace(await call.reply(context), unanswered=message)

    return call.answered_by(reply)


def _as_section(reply: Reply) -> Section:
    places = (place for place in reply.places if place.number)
    rows = (
        line
        for place in places
        for line in (": ".join(filter(None, [place.name, place.figures])), *place.lines)
    )
    return Section(reply.title, (*reply.notes, *rows))


def press_or_offer(turn: Turn, button: Action, question: str) -> Call:
    """A button that stores something is pressed only by words that can mean nothing else."""
    if turn.message.closed:
        return press(turn.context, button.code)
    return say(question, tr("Nothing has changed yet."), buttons=(button,), follows=True)


def which(named: Named, step: str, *arguments: object, purpose: str = "") -> Call:
    """Ask which place is meant. Picking one runs `step` with `arguments` and the place."""
    if not named.name and not named.rows:
        return say(tr("Which place?"), tr("Tell me its name."))
    return build(lambda context: ask_which(context, named, step, *arguments, purpose=purpose))
