"""`!note`: a private note on a place."""

from dataclasses import replace

from bot.commands.diary.pages import place_diary
from bot.commands.diary.reading import split_note
from bot.core.codes import reference
from bot.core.context import Context
from bot.core.replies import Blank, Form, Reply
from bot.core.spec import PLACE, Command, Option, Step
from bot.views import wording
from bot.views.diary import own_entries
from bot.views.listings import lone_listing
from bot.views.naming import ask_which, look_up
from engine.core.errors import ForkcastError
from engine.core.members import LONGEST_NOTE
from engine.search.results import Named

_LONGEST_NAME = 6
"""In words, where no colon ends it."""


async def note(context: Context, place: str = "", *, text: str = "") -> Reply:
    """Without `text`, it may follow the name after a colon. With none at all, shows their notes."""
    if not text:
        place, text = await split_note(context, place)
    if not place:
        raise ForkcastError(f"Name the place, then a colon: {context.spell('note')} NAME: TEXT")
    named = await look_up(context, place)
    if not (text or named.certain) and named.grade == "loose":
        named, text = await _without_colon(context, place) or (named, "")
    if named.certain:
        return await _keep(context, named.rows[0], text)
    purpose = "Nothing is saved yet. Pick the place for your note." if text else ""
    reply = await ask_which(context, named, "note-at", text, purpose=purpose)
    hint = f"To write a note, put a colon after the name: {context.spell('note')} NAME: TEXT"
    return reply if text else replace(reply, notes=(*reply.notes, hint))


async def _without_colon(context: Context, line: str) -> tuple[Named, str] | None:
    """The longest whole name that starts the line, and the rest."""
    words = line.split()
    for end in range(min(len(words) - 1, _LONGEST_NAME), 0, -1):
        if (named := await look_up(context, " ".join(words[:end]))).grade == "exact":
            return named, " ".join(words[end:]).lstrip("-–— ")
    return None


async def note_at(context: Context, text: str, place: str) -> Reply:
    return await _keep(context, context.row(place), text)


async def ask_for_note(context: Context, place: str) -> Reply:
    name = context.view.place(context.row(place)).name
    code = context.action("", "note-save", place).code
    return Reply(
        f"A note on {name}",
        notes=(f"Send {context.spell('note')} {name}: TEXT",),
        form=Form(name, code, (Blank("Your private note", "Get the eel", LONGEST_NOTE, True),)),
    )


async def save(context: Context, place: str, *, picks: tuple[str, ...]) -> Reply:
    return await _keep(context, context.row(place), " ".join(picks))


async def _keep(context: Context, row: int, text: str) -> Reply:
    place = context.view.place(row)
    if not text.strip():
        if any(entry.note for entry in await own_entries(context, row)):
            return await place_diary(context, 0, reference(place))
        return await ask_for_note(context, reference(place))
    serial = await context.diarist.add_note(row, text)
    undo = context.action("Undo", "diary-undo-own", serial, in_place=True, style="danger")
    return Reply(
        f"Noted for {place.name}",
        notes=(f"“{text.strip()}”", "Only you see it: in your diary, and on its card in private."),
        places=(await lone_listing(context, row),),
        footer=wording.footer(context),
        controls=((undo, context.action("My diary", "diary")),),
    )


COMMANDS = (
    Command(
        "note",
        note,
        "Keep a private note on a place",
        "NAME: TEXT",
        (PLACE, Option("text", "Leave out to read your notes on it")),
        personal=True,
    ),
)
STEPS = (
    Step("note-at", note_at, personal=True),
    Step("note-form", ask_for_note, personal=True),
    Step("note-save", save, personal=True),
)
