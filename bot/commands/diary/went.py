"""`!went`: logging a visit, with a day, stars and a note if they are given."""

from dataclasses import replace
from datetime import date

from bot.commands.rate import STARS, score_is_private
from bot.core.codes import is_reference, reference
from bot.core.context import Context
from bot.core.replies import Recorded, Reply
from bot.core.said import Said
from bot.core.spec import Command, Option, Step
from bot.views import wording
from bot.views.card import star_buttons
from bot.views.diary import as_stored, note_button, short_day
from bot.views.listings import lone_listing, open_menu
from bot.views.place_choice import ask_which, said_of
from engine.core.errors import ForkcastError
from engine.language.translation import mark, tr, trn
from engine.reading.statements.grammar import Statement, read_day, read_visit
from engine.recommender.diary.writer import Written
from engine.recommender.worker import compute

# Both are keyed by whether the visit has stars, and whether it has a note.
_WHICH = {
    (False, False): mark("Nothing is saved yet. Pick the place to log a visit on {day}."),
    (False, True): mark(
        "Nothing is saved yet. Pick the place to log a visit on {day}, and your note."
    ),
    (True, False): mark(
        "Nothing is saved yet. Pick the place to log a visit on {day}, with {stars}."
    ),
    (True, True): mark(
        "Nothing is saved yet. Pick the place to log a visit on {day}, with {stars}, and your note."
    ),
}
_SAVED = {
    (False, False): mark("Saved: a visit to {place}, {day}"),
    (False, True): mark("Saved: a visit to {place}, {day}, with your note"),
    (True, False): mark("Saved: {stars} for {place}, {day}"),
    (True, True): mark("Saved: {stars} for {place}, {day}, with your note"),
}


async def went(
    context: Context, place: str = "", *, stars: float | None = None, day: str = "", note: str = ""
) -> Reply:
    """Whatever is not given apart may follow the name: "kurage yesterday, 9/10, get the eel"."""
    if not place:
        raise ForkcastError(
            # Translators: the bot must be able to read the example.
            tr("Where did you go? Try {went} NAME 4 yesterday.", went=context.spell("went"))
        )
    if is_reference(place):
        return await _log(context, context.row(place), stars or 0, context.today, note)
    said = await compute(read_visit, context.scope, place, context.shown)
    if not said.place.name and not said.place.rows:
        raise ForkcastError(
            # Translators: {rest} is what the member typed.
            tr(
                "Name the place too: {command} NAME {rest}",
                command=context.spell("went"),
                rest=place,
            )
        )
    when = read_day(context.scope, day) if day else said.day
    note = " ".join(filter(None, [said.note, note]))
    return await log_visit(context, replace(said, stars=stars or said.stars, day=when, note=note))


async def log_visit(context: Context, visit: Statement) -> Reply:
    """Log it, or ask first if it is in doubt."""
    named, stars, when, note = visit.place, visit.stars or 0, visit.day or context.today, visit.note
    if named.certain:
        return await _log(context, named.rows[0], stars, when, note, visit.felt)
    purpose = tr(
        _WHICH[bool(stars), bool(note)],
        day=short_day(when, context.today),
        stars=wording.stars(stars),
    )
    reply = await ask_which(context, named, "went-at", stars, str(when), note, purpose=purpose)
    if named.grade == "exact" and len(named.rows) == 1:
        reply = replace(
            reply, title=tr("Log this for {place}?", place=context.view.place(named.rows[0]).name)
        )
    # The menu's choices carry the note, and anyone who sees a menu can read and pick them.
    said = (said_of(context, "visit", named, stars, when, note),) if named.rows else ()
    return replace(reply, said=said, private=score_is_private(context) or bool(note))


async def went_at(context: Context, stars: float, day: date, note: str, place: str) -> Reply:
    """`stars` is 0 for none."""
    return await _log(context, context.row(place), stars, day, note)


async def _log(
    context: Context, row: int, stars: float, day: date, note: str, felt: int | None = None
) -> Reply:
    old = context.profile.ratings.get(row)
    written = await context.diarist.add_visit(row, day, stars or None, note)
    # Discord shows a slash command's options with its reply.
    private = score_is_private(context) or (bool(note) and context.request.via == "slash")
    context = await (context.in_private() if private else context).reload()
    place = context.view.place(row)
    step = "diary-undo-own" if context.request.private else "diary-undo"
    undo = context.undo(step, written.serial)
    buttons = [undo, note_button(context, row)]
    if written.rated and stars != int(stars):
        label = wording.stars(stars)
        buttons.append(context.action(label, "star", stars, reference(place), in_place=True))
    # The stars score the newest visit, so an older one is not offered them.
    scores = [star_buttons(context, row, stars or felt or 0)] if written.latest else []
    guess = (
        tr("It sounds like {stars}.", stars=wording.stars(felt))
        if felt and scores and not stars
        else ""
    )
    return Reply(
        tr(
            _SAVED[bool(stars), bool(note)],
            stars=wording.stars(stars),
            place=place.name,
            day=short_day(day, context.today),
        ),
        notes=tuple(filter(None, [_remarks(context, row, stars, old is None, written), guess])),
        places=(await lone_listing(context, row),),
        footer=wording.footer(context),
        controls=(*scores, tuple(buttons)),
        recorded=Recorded(place.id, stars) if written.rated else None,
        said=as_stored(context, Said("visit", (reference(place),), stars, day, note), undo),
        private=private,
    )


def _remarks(context: Context, row: int, stars: float, first: bool, written: Written) -> str:
    remarks = []
    if context.request.private and written.visits > 1:
        remarks.append(
            trn("That makes {count} visit.", "That makes {count} visits.", written.visits)
        )
    if not stars:
        remarks += [tr("How was it?")] * written.latest
    elif not written.rated:
        remarks += [tr("Your rating stays that of a later visit.")] * context.request.private
    else:
        saved = context.profile.ratings[row]
        if first and saved.predicted is not None:
            remarks.append(tr("I expected {predicted}.", predicted=wording.tenths(saved.predicted)))
        if saved.given == "message" and not context.services.settings.learn_from_messages:
            label = wording.stars(stars)
            remarks.append(
                tr("Tap {stars} to let it improve everyone's predictions too.", stars=label)
            )
    return " ".join(remarks)


async def undo(context: Context, serial: int) -> Reply:
    entry = await context.diarist.take_out(serial, undoing=True)
    row = context.profile.row_of(entry.place)
    return Reply(
        tr("Undone: your visit to {place}", place=entry.place.name)
        if entry.went
        else tr("Undone: your note on {place}", place=entry.place.name),
        controls=open_menu(context, [] if row is None else [row]),
    )


COMMANDS = (
    Command(
        "went",
        went,
        mark("Log a visit in your diary"),
        # Translators: the bot must be able to read the example.
        mark("NAME 4 yesterday"),
        (
            Option("place", mark("Its name"), "place", required=True, private=True),
            replace(STARS, description=mark("How it was")),
            # Translators: the bot must be able to read the example.
            Option("day", mark("Such as yesterday, friday or 3 jan; today if left out")),
            Option("note", mark("For your eyes only; when typing, put it after a colon")),
        ),
    ),
)
STEPS = (
    Step("went-at", went_at),
    Step("went-own", went_at, personal=True),
    Step("diary-undo", undo),
    Step("diary-undo-own", undo, personal=True),
)
