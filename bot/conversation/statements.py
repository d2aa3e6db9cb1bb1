"""What members say of a place. A plain score is recorded; for the rest, one tap is offered."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date

from bot.conversation.calls import Call, Turn, build, run, say
from bot.conversation.lists import search
from bot.conversation.questions import question, which
from bot.core.context import Context
from bot.core.replies import Action, Reply
from bot.views import wording
from bot.views.listings import lone_listing
from engine.conversation import details
from engine.conversation.verdicts import is_negated
from engine.core.errors import ForkcastError
from engine.recommender.diary.days import parse_day
from engine.search.results import Named

_NOTHING_YET = "Nothing is recorded yet."
_WENT = re.compile(
    r"\b(?:went|ate|dined|visited|tried|(?:was|were) (?:at|there)|had|got back|hit up|stopped"
    r"|checked out|log)\b"
)
_TO_RATE = re.compile(r"\b(?:rate|review|was|were|is|went|ate|had|tried|never|back|me|my)\b")
_LONGEST_DAY = 4
_NO_DAYS = ("sat", "sun", "wed", "mon")
"""Alone, these are more often other words."""


def _likely_row(named: Named) -> int | None:
    """The place to offer a tap for. The offer names it, so it need not be beyond doubt."""
    return named.rows[0] if named.rows and (named.tied == 1 or len(named.rows) == 1) else None


def _as(turn: Turn, intent: str) -> Turn:
    return replace(turn, reading=replace(turn.reading, intent=intent))


def _about(row: int, title: str, note: str, buttons: tuple[Action, ...]) -> Call:
    async def reply(context: Context) -> Reply:
        listing = await lone_listing(context, row)
        return Reply(
            title, (note,), (listing,), footer=wording.footer(context), controls=(buttons,)
        )

    return build(reply)


async def rating(turn: Turn) -> Call:
    reading, named = turn.reading, turn.reading.places[0]
    assert reading.stars is not None
    if len(reading.places) > 1 and all(other.rows for other in reading.places):
        example = f"{wording.clip(named.name, 40)} {reading.stars:g}/5".strip()
        return say("One place at a time, please", f"{_NOTHING_YET} Send each alone: {example}")
    if not reading.stated:
        return await feeling(turn)
    if _WENT.search(turn.rest) or _day(turn):
        return _log_visit(turn, reading.stars)
    if named.certain:
        return run("rate", place=turn.reference(named.rows[0]), stars=reading.stars)
    purpose = f"{_NOTHING_YET} Pick the place to give it {wording.stars(reading.stars)}."
    return which(turn, named, "star", reading.stars, purpose=purpose)


def _day(turn: Turn) -> date | None:
    """The past day that the message names, if any."""
    words = turn.rest.split()
    for length in range(_LONGEST_DAY, 0, -1):
        for first in range(len(words) - length + 1):
            text = " ".join(words[first : first + length])
            with suppress(ForkcastError):
                if text not in _NO_DAYS and (day := parse_day(text, turn.context.today)):
                    return day
    return None


def _log_visit(turn: Turn, stars: float) -> Call:
    named, day = turn.reading.places[0], _day(turn) or turn.context.today
    note = details.note_in(turn.reading.remark)
    if named.certain:
        return run("went-at", stars=stars, day=day, note=note, place=turn.reference(named.rows[0]))
    purpose = f"{_NOTHING_YET} Pick the place to log your visit."
    asking = which(turn, named, "went-at", stars, str(day), note, purpose=purpose)
    return asking.in_private() if note else asking  # Its choices carry the note.


async def visit(turn: Turn) -> Call:
    """A visit is logged when the message says no more than where and when."""
    reading = turn.reading
    plain = reading.stated and reading.stars is None and _WENT.search(turn.rest)
    scored = turn.rest[-1:].isdigit()
    return _log_visit(turn, 0) if plain and not scored and _day(turn) else await feeling(turn)


async def note(turn: Turn) -> Call:
    named, text = turn.reading.places[0], turn.line.partition(":")[2].strip() or turn.reading.remark
    if not text and named.rows:
        return run("note-form", place=turn.reference(named.rows[0]))
    if named.certain and not turn.reading.question:
        return run("note-at", text=text, place=turn.reference(named.rows[0]))
    return which(turn, named, "note-at", text, purpose="Pick the place for your note.").in_private()


async def feeling(turn: Turn) -> Call:
    named, stars = turn.reading.places[0], turn.reading.stars
    if turn.reading.intent == "feeling" and stars is None and not _TO_RATE.search(turn.rest):
        return await (search(turn) if named.name else question(_as(turn, "about")))
    if turn.reading.intent == "rating" and is_negated(turn.reading.rest):
        stars = None
    likely = stars and int(stars + 0.5)
    if (row := _likely_row(named)) is None:
        return which(turn, named, "stars", likely or 0, purpose=_NOTHING_YET)
    return run("stars", likely=likely or 0, place=turn.reference(row))


async def save(turn: Turn) -> Call:
    named = turn.reading.places[0]
    if is_negated(turn.reading.rest):
        return say("Nothing is saved", f"{turn.context.spell('want')} shows your to-try list.")
    if named.certain:
        return run("want", place=turn.reference(named.rows[0]))
    return which(turn, named, "want", purpose="Pick the one to put on your to-try list.")


async def want(turn: Turn) -> Call:
    named, context = turn.reading.places[0], turn.context
    if (row := _likely_row(named)) is None:
        return which(turn, named, "want", purpose="Pick the one to put on your to-try list.")
    add = context.action("Add to my to-try list", "want", turn.reference(row), style="primary")
    title = f"Put {context.view.place(row).name} on your to-try list?"
    return _about(row, title, "Tap, or say yes.", (add,))


async def closed(turn: Turn) -> Call:
    named, context = turn.reading.places[0], turn.context
    row = _likely_row(named)
    if turn.reading.question or (row is not None and context.view.is_closed(row)):
        return await question(_as(turn, "hours"))
    if row is None:
        return which(turn, named, "closed", purpose="Pick the one to mark as closed for good.")
    mark = context.action("Mark it closed", "closed", turn.reference(row), style="primary")
    title = f"Has {context.view.place(row).name} closed for good?"
    return _about(row, title, "Tap, or say yes, and I will stop listing it.", (mark,))


async def unrate(turn: Turn) -> Call:
    named = turn.reading.places[0]
    if named.certain and not turn.reading.question and not is_negated(turn.reading.rest):
        return run("unrate", place=turn.reference(named.rows[0]))
    return which(turn, named, "unrate", purpose="Pick the one whose rating should go.")


ROUTES = {
    "rating": rating,
    "feeling": feeling,
    "visit": visit,
    "note": note,
    "save": save,
    "want": want,
    "closed": closed,
    "unrate": unrate,
}
