"""What a command answers. Every string is plain text: renderers escape it and add the styling."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from bot.core.said import Said
from engine.language import translation
from engine.reading.dialogue import Message
from engine.reading.searches import Search

Style: TypeAlias = Literal["plain", "primary", "chosen", "danger"]
"""No words press a "danger" control: it needs its tap."""
Role: TypeAlias = Literal["", "undo", "more", "back", "aside"]
"""The word that presses a button. "Yes" never presses an "aside"."""


@dataclass(frozen=True, slots=True)
class Action:
    """A button, or one choice in a menu."""

    label: str
    code: str
    """What `App.press` is given. At most MAX_CODE characters; it outlives a restart."""
    style: Style = "plain"
    detail: str = ""
    """A second line, in menus."""
    role: Role = ""


MAX_CODE = 80
MOST_BUTTONS = 5
"""In one row."""
MOST_ROWS = 5
"""Of controls, in one reply."""


@dataclass(frozen=True, slots=True)
class Menu:
    """Up to 25 choices, to pick one from or, with a `code`, several."""

    prompt: str
    choices: tuple[Action, ...]
    code: str = ""
    """If set, this is pressed with the codes of all picked choices as its `values`, and choices
    styled "chosen" start out picked. Otherwise the one picked choice's own code is pressed."""
    beside: str = ""
    """If set, the choices are of the reply's last places, and each may be shown as a button with
    this label beside its place."""


@dataclass(frozen=True, slots=True)
class Listing:
    """A place as a reply shows it."""

    id: str
    name: str
    predicted: float
    average: float | None
    figures: str
    """Such as "you 4.4 ★ · Yelp 4.0 (511) · $$ · 1.2 km". It may be empty."""
    number: int | None = None
    """Its position in a list; None on a card."""
    lines: tuple[str, ...] = ()
    link: str = ""
    """A map address that we built; the one thing in a reply that may be a live link."""
    guessed: bool = False
    """Its figures leave the prediction out, or mark it with "~", as no ratings stand behind it."""


@dataclass(frozen=True, slots=True)
class Section:
    heading: str
    lines: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Attachment:
    """A file to send. A PNG is shown in place."""

    name: str
    content: bytes


@dataclass(frozen=True, slots=True)
class Poll:
    question: str
    answers: tuple[str, ...]
    hours: int = 1
    posted: Callable[[str], Awaitable[None]] | None = None
    """Is given the id of the poll's message, by an interface that can run a poll."""


@dataclass(frozen=True, slots=True)
class Blank:
    """One thing to type into a form."""

    label: str
    example: str = ""
    longest: int = 100
    required: bool = False


@dataclass(frozen=True, slots=True)
class Form:
    """Up to five blanks. Sending it presses `code`, with what was typed as its `values`."""

    title: str
    code: str
    blanks: tuple[Blank, ...]


@dataclass(frozen=True, slots=True)
class Recorded:
    """The rating that a message stored."""

    id: str
    stars: float


@dataclass(frozen=True, slots=True)
class Reply:
    """Shown in this order: title, notes, places, sections, footer, controls."""

    title: str
    notes: tuple[str, ...] = ()
    places: tuple[Listing, ...] = ()
    sections: tuple[Section, ...] = ()
    footer: str = ""
    controls: tuple[Menu | tuple[Action, ...], ...] = ()
    """Up to five rows, each a menu or up to five buttons."""
    attachments: tuple[Attachment, ...] = ()
    poll: Poll | None = None
    form: Form | None = None
    """Shown in place of the reply where that is possible, so the reply says what to type."""
    recorded: Recorded | None = None
    search: Search | None = None
    """The search that it answers."""
    wishes: Search | None = None
    """That search as it was read, which the next message may change."""
    caveats: tuple[str, ...] = ()
    """What there is to say of that search, including what an earlier list has said already."""
    named: tuple[tuple[str, str], ...] = ()
    """If it was for a name, the ids and names of the places that may be meant."""
    topic: tuple[str, str] | None = None
    """The kind of question that it answers, and its detail."""
    said: tuple[Said, ...] = ()
    """What it stores or offers to store, which the next message may correct."""
    unanswered: Message | None = None
    """The message that it cannot answer until it is told which place."""
    undo: Action | None = None
    """What takes its change back, where there is no room for that button."""
    steps_back: bool = False
    """It returns to the search, or the allergies and diets, before the last."""
    aside: bool = False
    """It only illustrates an earlier reply, whose list and choices still stand."""
    private: bool = False
    """For the asker's eyes only: ephemeral or by direct message, and never in the channel."""
    public: bool = False
    """After a press: a new message for the whole channel, whoever's message was pressed."""
    replaces: Literal["nothing", "own", "shared"] = "nothing"
    """After a press: "own" takes the place of the pressed message if that is the presser's, and
    "shared" does so whoever's it is. A private reply never takes the place of a public one."""
    problem: bool = False
    """The request was refused or failed."""
    language: str = field(default_factory=translation.language)
    """The one that it was written in, which whatever an interface adds keeps to."""
