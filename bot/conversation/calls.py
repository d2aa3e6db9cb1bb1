"""A message as it was understood, and the ways to say what it runs."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from bot.commands.registry import BY_NAME, STEPS
from bot.core.arguments import Arguments, from_code, from_line
from bot.core.codes import EXPIRED, reference
from bot.core.context import Context
from bot.core.recents import Recent
from bot.core.replies import Action, Reply
from bot.core.spec import Step
from engine.conversation.reading import Reading
from engine.conversation.references import Shown
from engine.conversation.words import joined
from engine.core.errors import ForkcastError
from engine.search.vocabulary import Vocabulary


@dataclass(frozen=True, slots=True)
class Turn:
    context: Context
    line: str
    reading: Reading
    recent: Recent
    shown: Shown

    @property
    def rest(self) -> str:
        """The words outside the names, folded."""
        return joined(self.reading.rest)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.context.finder.scope(self.context.asker).main.vocabulary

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
        raise ForkcastError(EXPIRED)
    handler = step.handler
    return Call(step, lambda _: from_code(handler, text, picks), follows=True)


def press(context: Context, action: Action) -> Call:
    return coded(context.services.codes.decode(action.code)[0])


def build(reply: Callable[[Context], Awaitable[Reply]]) -> Call:
    """A reply that no command gives."""
    return Call(Step("conversation", reply))


def say(title: str, *notes: str, buttons: tuple[Action, ...] = ()) -> Call:
    async def reply(_: Context) -> Reply:
        return Reply(title, notes=notes, controls=(buttons,) if buttons else ())

    return build(reply)
