"""`!went`: logging a visit, with a day, stars and a note if they are given."""

from dataclasses import replace
from datetime import date

from bot.commands.diary.reading import split_visit
from bot.commands.rate import STARS, score_is_private
from bot.core.codes import reference
from bot.core.context import Context
from bot.core.replies import Recorded, Reply
from bot.core.spec import Command, Option, Step, Values
from bot.views import wording
from bot.views.card import star_buttons
from bot.views.diary import note_button, short_day
from bot.views.listings import lone_listing, open_menu
from bot.views.naming import ask_which, look_up
from engine.core.errors import ForkcastError
from engine.recommender.diary.days import parse_day
from engine.recommender.diary.keeping import Written


async def went(
    context: Context, place: str = "", *, stars: float | None = None, day: str = "", note: str = ""
) -> Reply:
    """Whatever is not given apart may follow the name: "kurage yesterday, 9/10, get the eel"."""
    if not place:
        raise ForkcastError(f"Where did you go? Try {context.spell('went')} NAME 4 yesterday.")
    name, said, remark = await split_visit(context, place)
    when = parse_day(day, context.today) if day else said or context.today
    if when is None:
        raise ForkcastError(
            f"“{wording.clip(day, 40)}” is not a day that I know, so nothing was saved. "
            "Try yesterday, friday or 3 jan."
        )
    note = " ".join(filter(None, [remark, note]))
    named = await look_up(context, name, scored=stars is None)
    stars = stars or named.stars or 0
    if named.certain:
        return await _log(context, named.rows[0], stars, when, note)
    if not named.name:
        raise ForkcastError(f"Name the place too: {context.spell('went')} NAME {place}")
    scored = f", with {wording.stars(stars)}" if stars else ""
    visit = f"a visit on {short_day(when, context.today)}{scored}"
    purpose = f"Nothing is saved yet. Pick the place to log {visit}."
    reply = await ask_which(context, named, "went-at", stars, str(when), note, purpose=purpose)
    # The menu's choices carry the note, and anyone who sees a menu can read and pick them.
    return replace(reply, private=score_is_private(context) or bool(note))


async def went_at(context: Context, stars: float, day: date, note: str, place: str) -> Reply:
    """`stars` is 0 for none."""
    return await _log(context, context.row(place), stars, day, note)


async def _log(context: Context, row: int, stars: float, day: date, note: str) -> Reply:
    old = context.profile.ratings.get(row)
    written = await context.diarist.add_visit(row, day, stars or None, note)
    # Discord shows a slash command's options with its reply.
    private = score_is_private(context) or (bool(note) and context.request.via == "slash")
    context = await (context.in_private() if private else context).reload()
    place = context.view.place(row)
    what = f"{wording.stars(stars)} for" if stars else "a visit to"
    step = "diary-undo-own" if context.request.private else "diary-undo"
    undo = context.action("Undo", step, written.serial, in_place=True, style="danger")
    buttons = [undo, note_button(context, row)]
    if written.rated and stars != int(stars):
        label = wording.stars(stars)
        buttons.append(context.action(label, "star", stars, reference(place), in_place=True))
    # The stars score the newest visit, so an older one is not offered them.
    scores = [star_buttons(context, row, stars)] if written.latest else []
    return Reply(
        f"Saved: {what} {place.name}, {short_day(day, context.today)}"
        + ", with your note" * bool(note),
        notes=tuple(filter(None, [_remarks(context, row, stars, old is None, written)])),
        places=(await lone_listing(context, row),),
        footer=wording.footer(context),
        controls=(*scores, tuple(buttons)),
        recorded=Recorded(place.id, stars) if written.rated else None,
        private=private,
    )


def _remarks(context: Context, row: int, stars: float, first: bool, written: Written) -> str:
    remarks = []
    if context.request.private and written.visits > 1:
        remarks.append(f"That makes {written.visits:,} visits.")
    if not stars:
        remarks += ["How was it?"] * written.latest
    elif not written.rated:
        remarks += ["Your rating stays that of a later visit."] * context.request.private
    else:
        saved = context.profile.ratings[row]
        remarks += [f"I expected {saved.predicted:.1f}."] if first else []
        if saved.given == "message" and not context.services.settings.learn_from_messages:
            label = wording.stars(stars)
            remarks.append(f"Tap {label} to let it improve everyone's predictions too.")
    return " ".join(remarks)


async def undo(context: Context, serial: int) -> Reply:
    entry = await context.diarist.take_out(serial, undoing=True)
    row = context.profile.row_of(entry.place)
    return Reply(
        f"Undone: your {'visit to' if entry.went else 'note on'} {entry.place.name}",
        controls=open_menu(context, [] if row is None else [row]),
    )


def _read(context: Context, text: str) -> Values:
    return {"place": text.removeprefix("to ")}


COMMANDS = (
    Command(
        "went",
        went,
        "Log a visit in your diary",
        "NAME 4 yesterday",
        (
            Option("place", "Its name", "place", required=True, private=True),
            replace(STARS, description="How it was"),
            Option("day", "Such as yesterday, friday or 3 jan; today if left out"),
            Option("note", "For your eyes only; when typing, put it after a colon"),
        ),
        read=_read,
    ),
)
STEPS = (
    Step("went-at", went_at),
    Step("went-own", went_at, personal=True),
    Step("diary-undo", undo),
    Step("diary-undo-own", undo, personal=True),
)
