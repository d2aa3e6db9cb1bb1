"""`!diary`: a member's visits and notes, newest first."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.core.codes import reference
from bot.core.context import Context
from bot.core.replies import Action, Menu, Reply, Section
from bot.core.spec import Command, Option, Step
from bot.views import wording
from bot.views.diary import note_button, own_diary, own_entries, short_day
from bot.views.filters import filtered
from bot.views.listings import entries_for, listings, open_menu, page_buttons
from engine.core.members import DiaryEntry
from engine.core.text import fold
from engine.reading.acts.own_questions import read_days
from engine.reading.times import read_period
from engine.recommender.diary.timeline import Logged
from engine.recommender.worker import compute

ENTRIES_A_PAGE = 8


async def diary(context: Context, page: int = 0, only: str = "") -> Reply:
    """`only` is a day, a week, a month or a year, words from a name or a note, or a search."""
    if number := re.fullmatch(r"(?i)(?:page ?)?([0-9]{1,3})", only):
        page, only = int(number[1]) - 1, ""
    return await answer_from_diary(
        context, page, only, lambda _, what: f"Your diary: {what}" if what else "Your diary"
    )


def empty_diary(context: Context) -> Reply:
    went, note = context.spell("went"), context.spell("note")
    hint = f"{went} NAME 4 logs a visit, and {note} NAME: TEXT keeps a note."
    return Reply("Your diary is empty", notes=(hint,))


async def answer_from_diary(
    context: Context, page: int, only: str, title: Callable[[list[Logged], str], str]
) -> Reply:
    """A page whose title is made from the entries that match, and from how `only` was read."""
    if not (logged := await own_diary(context)):
        return empty_diary(context)
    logged, what, notes = await _matching(context, logged, only) if only else (logged, "", [])
    head, recap = Reply(title(logged, what), tuple(notes)), context.action("Recap", "recap")
    return await _page(context, head, recap, logged, page, "diary", only)


async def place_diary(context: Context, page: int, place: str) -> Reply:
    row = context.row(place)
    logged = [Logged(row, entry) for entry in await own_entries(context, row)]
    chosen = context.view.place(row)
    head = Reply(f"Your diary: {chosen.name}")
    return await _page(
        context, head, note_button(context, row), logged, page, "diary-of", reference(chosen)
    )


async def _matching(
    context: Context, logged: list[Logged], only: str
) -> tuple[list[Logged], str, list[str]]:
    if period := read_period(only, context.today):
        return [each for each in logged if each.entry.day in period], str(period), []
    if days := read_days(only, context.local_now):
        label = " to ".join(short_day(day, context.today) for day in dict.fromkeys(days))
        return [each for each in logged if days[0] <= each.entry.day <= days[1]], label, []
    if only.lower() in ("note", "notes"):
        return [each for each in logged if each.entry.note], "notes", []
    rows, found = await filtered(context, [e.key for e in logged if isinstance(e.key, int)], only)
    passing, words = set(rows), f" {fold(only) or only}"

    def mentions(entry: DiaryEntry) -> bool:
        return words in f" {fold(entry.place.name)} {fold(entry.note)}"

    kept = await compute(lambda: [e for e in logged if e.key in passing or mentions(e.entry)])
    if rows:
        return kept, found.heading, list(found.notes)
    return kept, f"“{wording.clip(only, 60)}”", []


async def _page(
    context: Context,
    head: Reply,
    button: Action,
    logged: Sequence[Logged],
    page: int,
    step: str,
    subject: str,
) -> Reply:
    page = max(0, min(page, (len(logged) - 1) // ENTRIES_A_PAGE))
    shown = logged[::-1][page * ENTRIES_A_PAGE : (page + 1) * ENTRIES_A_PAGE]
    by_place: dict[int, list[str]] = {}
    elsewhere = []
    for each in shown:
        line = _line(context, each.entry)
        if isinstance(each.key, int):
            by_place.setdefault(each.key, []).append(line)
        else:
            elsewhere.append(f"{each.entry.place.name} · {line}")
    entries = await entries_for(context, list(by_place))
    removable = tuple(
        context.action(
            entry.place.name,
            "diary-remove",
            entry.serial,
            style="danger",
            detail=_line(context, entry),
        )
        for entry in (each.entry for each in shown)
        if entry.serial
    )
    more = len(logged) > (page + 1) * ENTRIES_A_PAGE
    buttons = (*page_buttons(context, step, page, more, subject), button)
    kept = Section("Kept, but not among the places here", tuple(elsewhere))
    return replace(
        head,
        notes=(*head.notes, _totals(logged)),
        places=await listings(context, entries, lambda entry: by_place[entry.row]),
        sections=(kept,) if elsewhere else (),
        footer=wording.footer(context),
        controls=(
            *open_menu(context, by_place),
            *([Menu("Take one out", removable)] if removable else []),
            buttons,
        ),
    )


def _totals(logged: Sequence[Logged]) -> str:
    visits = [each.key for each in logged if each.entry.went]
    notes = sum(bool(each.entry.note) for each in logged)
    parts = [f"{wording.count(len(visits), 'visit')} to {wording.count(len(set(visits)), 'place')}"]
    parts = parts * bool(visits) + [wording.count(notes, "note")] * bool(notes)
    return f"{' and '.join(parts)}, newest first." if parts else "Nothing in it matches."


def _line(context: Context, entry: DiaryEntry) -> str:
    """A first visit that a rating stands for has only the day of the rating."""
    verb = "Noted" if not entry.went else "Went" if entry.serial else "First visit, rated"
    parts = [f"{verb} {short_day(entry.day, context.today)}"]
    parts += [wording.stars(entry.stars)] if entry.stars else []
    parts += [f"“{entry.note}”"] if entry.note else []
    return " · ".join(parts)


async def remove(context: Context, serial: int) -> Reply:
    entry = await context.diarist.take_out(serial, undoing=False)
    notes, buttons = [_line(context, entry)], [context.action("My diary", "diary", in_place=True)]
    if (row := context.profile.row_of(entry.place)) is not None:
        before, after = (at.profile.ratings.get(row) for at in (context, await context.reload()))
        if before and before.stars != (after and after.stars):
            now = f"is back to {wording.stars(after.stars)}" if after else "went with it"
            notes.append(f"Your rating {now}.")
        again = ("went-own", entry.stars or 0, str(entry.day)) if entry.went else ("note-at",)
        place = reference(context.view.place(row))
        buttons.insert(0, context.undo(*again, entry.note, place))
    title = f"Took out your {'visit to' if entry.went else 'note on'} {entry.place.name}"
    return Reply(title, notes=tuple(notes), controls=(tuple(buttons),))


_ONLY = Option("only", "A day, month or year, a name, words from a note, or a search such as thai")
COMMANDS = (Command("diary", diary, "Your visits and notes", "thai", (_ONLY,), personal=True),)
STEPS = (Step("diary-of", place_diary, personal=True), Step("diary-remove", remove, personal=True))
