"""How a command describes itself, so that each interface can offer it."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

from bot.core.replies import Reply

if TYPE_CHECKING:
    from bot.core.context import Context

Handler: TypeAlias = Callable[["Context", str], Awaitable[Reply]]

VALUE_SEPARATOR = "\n"
"""Between the picks from a menu, in the text that a handler is given."""


@dataclass(frozen=True, slots=True)
class Option:
    """One option of a slash command."""

    name: str
    description: str
    kind: Literal["text", "place", "flag", "member", "file"] = "text"
    """A "place" is text that autocompletes. A "member" and a "file" travel in the request."""
    required: bool = False
    choices: tuple[str, ...] = ()
    template: str = "{}"
    """How the value would be typed in a message."""


PLACE = Option("place", "Its name", "place", required=True)


@dataclass(frozen=True, slots=True)
class Signature:
    """A command as a slash command offers it."""

    name: str
    summary: str
    options: tuple[Option, ...]

    def line(self, values: Mapping[str, str | bool | None]) -> str:
        """The text that a member would type for these option values."""
        return " ".join(
            option.template.format(values[option.name])
            for option in self.options
            if option.kind not in ("member", "file") and values.get(option.name)
        )


@dataclass(frozen=True, slots=True)
class Step:
    """What only a button can run: turning a page, undoing, the next question."""

    name: str
    handler: Handler
    personal: bool = False
    cost: int = 1


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    summary: str
    handler: Handler
    usage: str = ""
    """What may follow the name, for help."""
    options: tuple[Option, ...] = ()
    aliases: tuple[str, ...] = ()
    access: Literal["member", "manager", "admin"] = "member"
    personal: bool = False
    """Every reply to it is private."""
    cost: int = 1
    """What it takes from a member's allowance of requests."""

    @property
    def signature(self) -> Signature:
        return Signature(self.name, self.summary, self.options)
