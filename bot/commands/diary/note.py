"""`!note`: a private note on a place."""

from dataclasses import replace

from bot.commands.diary.pages import place_diary
from bot.core.codes import reference
from bot.core.context import Context
from bot.core.replies import Blank, Form, Reply
from bot.core.spec import PLACE, Command, Option, Step
from bot.views import wording
from bot.views.diary import own_entries
from bot.views.listings import lone_listing
from bot.views.place_choice import ask_which, look_up
from engine.core.errors import ForkcastError
from engine.core.members import LONGEST_NOTE
from engine.language.translation import mark, tr
from engine.reading.statements.grammar import Statement, read_note
from engine.recommender.worker import compute


async def note(context: Context, place: str = "", *, text: str = "") -> Reply:
    """Keep `text`, or what follows the name after a colon. With neither, show their notes."""
    if not place.strip(": "):
        raise ForkcastError(
            tr("Name the place, then a colon: {note} NAME: TEXT", note=context.spell("note"))
        )
    if text:
        return await keep_note(context, Statement("note", await look_up(context, place), note=text))
    return await keep_note(context, await compute(read_note, context.scope, place, context.shown))


async def keep_note(context: Context, note: Statement) -> Reply:
    if note.place.certain or (len(note.place.rows) == 1 and not note.note):
        return await _keep(context, note.place.rows[0], note.note)
    purpose = tr("Nothing is saved yet. Pick the place for your note.") if note.note else ""
    reply = await ask_which(context, note.place, "note-at", note.note, purpose=purpose)
    hint = tr(
        "To write a note, put a colon after the name: {note} NAME: TEXT", note=context.spell("note")
    )
    return reply if note.note else replace(reply, notes=(*reply.notes, hint))


async def note_at(context: Context, text: str, place: str) -> Reply:
    return await _keep(context, context.row(place), text)


async def ask_for_note(context: Context, place: str) -> Reply:
    name = context.view.place(context.row(place)).name
    code = context.action("", "note-save", place).code
    # Translators: an example of a note: what to order there.
    example = tr("Get the eel")
    return Reply(
        tr("A note on {place}", place=name),
        notes=(tr("Send {note} {place}: TEXT", note=context.spell("note"), place=name),),
        form=Form(
            name,
            code,
            (Blank(tr("Your private note"), example, LONGEST_NOTE, True),),
        ),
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
    undo = context.undo("diary-undo-own", serial)
    return Reply(
        tr("Noted for {place}", place=place.name),
        notes=(
            wording.quoted(text.strip()),
            tr("Only you see it: in your diary, and on its card in private."),
        ),
        places=(await lone_listing(context, row),),
        footer=wording.footer(context),
        controls=((undo, context.action(tr("My diary"), "diary")),),
    )


COMMANDS = (
    Command(
        "note",
        note,
        mark("Keep a private note on a place"),
        mark("NAME: TEXT"),
        (PLACE, Option("text", mark("Leave out to read your notes on it"))),
        personal=True,
    ),
)
STEPS = (
    Step("note-at", note_at, personal=True),
    Step("note-form", ask_for_note, personal=True),
    Step("note-save", save, personal=True),
)
