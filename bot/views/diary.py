"""Showing a member their own visits and notes."""

from collections.abc import Sequence
from datetime import date

from bot.core.codes import reference
from bot.core.context import Context
from bot.core.replies import Action
from bot.views import wording
from engine.core.members import DiaryEntry
from engine.recommender.diary.timeline import entries_at, first_visit

ON_A_CARD = 3


def short_day(day: date, today: date) -> str:
    """Such as "9 Jan", with the year unless it is this one."""
    return f"{day.day} {day:%b}" + (f" {day.year}" if day.year != today.year else "")


def note_button(context: Context, row: int) -> Action:
    return context.action("Add a note…", "note-form", reference(context.view.place(row)))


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
    went = context.action("I went today", "went", reference(context.view.place(row)))
    buttons = (went, note_button(context, row))
    if not context.request.private:
        return [], buttons
    entries = await own_entries(context, row)
    notes = [entry.note for entry in reversed(entries) if entry.note]
    lines = [f"Your note: {note}" for note in notes[:ON_A_CARD]]
    if len(notes) > ON_A_CARD:
        lines.append(f"{context.spell('diary')} has {len(notes) - ON_A_CARD:,} more.")
    if visits := [entry for entry in entries if entry.went and entry.serial]:
        lines.append(_visits_line(visits, context.today))
    return lines, buttons


def _visits_line(visits: Sequence[DiaryEntry], today: date) -> str:
    days = [
        short_day(visit.day, today) + (f" ({wording.stars(visit.stars)})" if visit.stars else "")
        for visit in reversed(visits)
    ]
    return f"Your {wording.count(len(visits), 'visit')}: {wording.some(days, ON_A_CARD)}"
