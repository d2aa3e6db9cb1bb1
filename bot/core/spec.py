"""How a command describes itself, so that each interface can offer it."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeAlias

from bot.core.replies import Reply
from engine.core.scores import trailing_score
from engine.language.translation import mark

if TYPE_CHECKING:
    from bot.core.context import Context

Handler: TypeAlias = Callable[..., Awaitable[Reply]]
"""Takes a Context and typed arguments, which `arguments` builds from its annotations."""
Values: TypeAlias = Mapping[str, object]
"""What a member gave, by the name of a handler's parameter or of a field of its one struct."""


@dataclass(frozen=True, slots=True)
class Option:
    """One option of a slash command. Its description and labels are English, and `mark`ed."""

    name: str
    description: str
    kind: Literal["text", "place", "area", "member", "file"] = "text"
    """A "place" and an "area" autocomplete. A "member" and a "file" travel in the request."""
    required: bool = False
    choices: Mapping[str, object] = field(default_factory=dict)
    """Each choice's label, and the value that it stands for."""
    key: str = ""
    """Its name among the Values, if that is not `name`."""
    private: bool = False
    """What is given for it may be for nobody else to see."""


def as_choices(*labels: str) -> dict[str, object]:
    return {label: label for label in labels}


# Translators: describes the slash option that takes a restaurant.
PLACE = Option("place", mark("Its name"), "place", required=True)
# Translators: describes the slash option that takes km or miles.
UNITS = Option("units", mark("For distances"), choices={"km": "km", mark("miles"): "mi"})


@dataclass(frozen=True, slots=True)
class Step:
    """What only a button can run: turning a page, undoing, the next question."""

    name: str
    handler: Handler
    personal: bool = field(default=False, kw_only=True)
    """Every reply to it is private."""
    cost: int = field(default=1, kw_only=True)
    """What it takes from a member's allowance of requests."""
    access: Literal["member", "manager", "admin"] = field(default="member", kw_only=True)


@dataclass(frozen=True, slots=True)
class Command(Step):
    """What a member can also type, or pick as a slash command."""

    summary: str
    usage: str = ""
    """What may follow the name, for help."""
    options: tuple[Option, ...] = ()
    aliases: tuple[str, ...] = ()
    read: Callable[["Context", str], Values] | None = None
    """Parses what is typed after the name. Without it, that is the first option, or is refused."""

    def is_discreet(self, given: Mapping[str, str]) -> bool:
        """Whether a slash command with these options may be private. A name can end in a score."""
        return self.personal or any(
            option.private or (option.kind == "place" and trailing_score(given[option.name]))
            for option in self.options
            if given.get(option.name)
        )

    def takes(self, kind: str) -> bool:
        return any(option.kind == kind for option in self.options)
