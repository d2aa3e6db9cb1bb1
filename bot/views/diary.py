"""Showing a member their own visits and notes."""

from collections.abc import Sequence
from datetime import date

import msgspec

from bot.core.codes import reference
from bot.core.context import Context
from bot.core.replies import Action
from bot.core.said import Lines, Said
from bot.views import wording
from engine.core.display import listed
from engine.core.members import DiaryEntry
from engine.language.formats import written
from engine.language.translation import number, tr, trn
from engine.recommender.diary.recap import Standout
from engine.recommender.diary.timeline import Logged, entries_at, first_visit, whole_diary

ON_A_CARD = 3
_IN_A_TITLE = 4


def few(parts: Sequence[str]) -> str:
    parts = list(dict.fromkeys(parts))
    return listed(parts) if len(parts) <= _IN_A_TITLE else wording.some(parts, _IN_A_TITLE)


def short_day(day: date, today: date) -> str:
    """Such as "9 Jan", with the year unless it is this one."""
    return written(day, "MMMd" if day.year == today.year else "yMMMd")


def note_button(context: Context, row: int) -> Action:
    return context.action(tr("Add a note…"), "note-form", reference(context.view.place(row)))


def line_of(context: Context, button: Action) -> str:
    return context.services.codes.decode(button.code)[0]


def undo_of_all(context: Context, lines: Sequence[str]) -> Action:
    step = "all-undo-own" if context.request.private else "all-undo"
    return context.undo(step, Lines(tuple(lines)))


def as_stored(context: Context, said: Said, undo: Action) -> tuple[Said]:
    """What a reply has stored. Stars for what the last one stored are one statement with that."""
    last = context.services.recents.of(context.request).said
    if said.act == "rating" and len(last) == 1 and last[0].places == said.places:
        scored = last[0].stored and last[0].act in ("rating", "visit")
        said = msgspec.structs.replace(last[0], stars=said.stars) if scored else said
    lines = dict.fromkeys([line_of(context, undo), *said.undo])
    return (msgspec.structs.replace(said, stored=True, undo=tuple(lines)),)


async def own_diary(context: Context) -> list[Logged]:
    zone = context.local_now.tzinfo
    return await whole_diary(context.store, context.member.id, context.profile, zone)


async def own_entries(context: Context, row: int) -> list[DiaryEntry]:
    """The member's visits to a place and notes on it, oldest first."""
    if not context.member.revision:
        return []
    entries = await entries_at(context.store, context.member.id, context.profile, row)
    rating = context.profile.ratings.get(row)
    if rating and rating.dated and not any(entry.went for entry in entries):
        entries.append(first_visit(rating, context.local_now.tzinfo))
    return sorted(entries, key=lambda entry: entry.day)


async def diary_on_card(context: Context, row: int) -> tuple[list[str], tuple[Action, ...]]:
    """A card's lines and buttons for the member's diary. A public card gets only the buttons."""
    went = context.action(tr("I went today"), "went", reference(context.view.place(row)))
    buttons = (went, note_button(context, row))
    if not context.request.private:
        return [], buttons
    entries = await own_entries(context, row)
    notes = [entry.note for entry in reversed(entries) if entry.note]
    lines = [tr("Your note: {note}", note=note) for note in notes[:ON_A_CARD]]
    if len(notes) > ON_A_CARD:
        lines.append(
            tr(
                "{command} has {count} more.",
                command=context.spell("diary"),
                count=number(len(notes) - ON_A_CARD),
            )
        )
    if visits := [entry for entry in entries if entry.went and entry.serial]:
        lines.append(_visits_line(visits, context.today))
    return lines, buttons


def _visits_line(visits: Sequence[DiaryEntry], today: date) -> str:
    days = [
        short_day(visit.day, today) + (f" ({wording.stars(visit.stars)})" if visit.stars else "")
        for visit in reversed(visits)
    ]
    return trn(
        "Your {count} visit: {days}",
        "Your {count} visits: {days}",
        len(visits),
        days=wording.some(days, ON_A_CARD),
    )


def score(place: Standout) -> str:
    return wording.stars(round(place.stars, 1))
