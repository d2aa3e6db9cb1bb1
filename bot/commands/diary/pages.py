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
from engine.language.formats import joined
from engine.language.translation import mark, tr, trn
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
        context,
        page,
        only,
        lambda _, what: tr("Your diary: {what}", what=what) if what else tr("Your diary"),
    )


def empty_diary(context: Context) -> Reply:
    went, note = context.spell("went"), context.spell("note")
    hint = tr(
        "{went} NAME 4 logs a visit, and {note} NAME: TEXT keeps a note.", went=went, note=note
    )
    return Reply(tr("Your diary is empty"), notes=(hint,))


async def answer_from_diary(
    context: Context, page: int, only: str, title: Callable[[list[Logged], str], str]
) -> Reply:
    """A page whose title is made from the entries that match, and from how `only` was read."""
    if not (logged := await own_diary(context)):
        return empty_diary(context)
    logged, what, notes = await _matching(context, logged, only) if only else (logged, "", [])
    head, recap = Reply(title(logged, what), tuple(notes)), context.action(tr("Recap"), "recap")
    return await _page(context, head, recap, logged, page, "diary", only)


async def place_diary(context: Context, page: int, place: str) -> Reply:
    row = context.row(place)
    logged = [Logged(row, entry) for entry in await own_entries(context, row)]
    chosen = context.view.place(row)
    head = Reply(tr("Your diary: {what}", what=chosen.name))
    return await _page(
        context, head, note_button(context, row), logged, page, "diary-of", reference(chosen)
    )


async def _matching(
    context: Context, logged: list[Logged], only: str
) -> tuple[list[Logged], str, list[str]]:
    if period := read_period(only, context.today):
        return [each for each in logged if each.entry.day in period], str(period), []
    if days := read_days(only, context.local_now):
        first, last = (short_day(day, context.today) for day in days)
        # Translators: two days, such as "4 Jan".
        label = first if days[0] == days[1] else tr("{first} to {last}", first=first, last=last)
        return [each for each in logged if days[0] <= each.entry.day <= days[1]], label, []
    if only.lower() in ("note", "notes"):
        return [each for each in logged if each.entry.note], tr("notes"), []
    rows, found = await filtered(context, [e.key for e in logged if isinstance(e.key, int)], only)
    passing, words = set(rows), f" {fold(only) or only}"

    def mentions(entry: DiaryEntry) -> bool:
        return words in f" {fold(entry.place.name)} {fold(entry.note)}"

    kept = await compute(lambda: [e for e in logged if e.key in passing or mentions(e.entry)])
    if rows:
        return kept, found.heading, list(found.notes)
    return kept, wording.quoted(wording.clip(only, 60)), []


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
    kept = Section(tr("Kept, but not among the places here"), tuple(elsewhere))
    return replace(
        head,
        notes=(*head.notes, _totals(logged)),
        places=await listings(context, entries, lambda entry: by_place[entry.row]),
        sections=(kept,) if elsewhere else (),
        footer=wording.footer(context),
        controls=(
            *open_menu(context, by_place),
            # Translators: heads a menu that removes an entry from the diary.
            *([Menu(tr("Take one out"), removable)] if removable else []),
            buttons,
        ),
    )


def _totals(logged: Sequence[Logged]) -> str:
    visits = [each.key for each in logged if each.entry.went]
    notes = sum(bool(each.entry.note) for each in logged)
    parts = [visits_to(len(visits), len(set(visits)))] if visits else []
    parts += [trn("{count} note", "{count} notes", notes)] if notes else []
    return (
        # Translators: {things} is "5 visits to 3 places and 2 notes".
        tr("{things}, newest first.", things=joined(parts))
        if parts
        else tr("Nothing in it matches.")
    )


def visits_to(visits: int, places: int) -> str:
    where = trn("{count} place", "{count} places", places)
    # Translators: {places} is "3 places". A comma may stand for "to".
    return trn("{count} visit to {places}", "{count} visits to {places}", visits, places=where)


def _line(context: Context, entry: DiaryEntry) -> str:
    """A first visit that a rating stands for has only the day of the rating."""
    day = short_day(entry.day, context.today)
    if entry.went:
        parts = [
            # Translators: a line in the diary. {day} is "9 Jan".
            tr("Went {day}", day=day) if entry.serial else tr("First visit, rated {day}", day=day)
        ]
    else:
        parts = [tr("Noted {day}", day=day)]
    parts += [wording.stars(entry.stars)] if entry.stars else []
    parts += [wording.quoted(entry.note)] if entry.note else []
    return " · ".join(parts)


async def remove(context: Context, serial: int) -> Reply:
    entry = await context.diarist.take_out(serial, undoing=False)
    notes, buttons = (
        [_line(context, entry)],
        [context.action(tr("My diary"), "diary", in_place=True)],
    )
    if (row := context.profile.row_of(entry.place)) is not None:
        before, after = (at.profile.ratings.get(row) for at in (context, await context.reload()))
        if before and before.stars != (after and after.stars):
            notes.append(
                tr("Your rating is back to {stars}.", stars=wording.stars(after.stars))
                if after
                else tr("Your rating went with it.")
            )
        again = ("went-own", entry.stars or 0, str(entry.day)) if entry.went else ("note-at",)
        place = reference(context.view.place(row))
        buttons.insert(0, context.undo(*again, entry.note, place))
    name = entry.place.name
    title = (
        tr("Took out your visit to {place}", place=name)
        if entry.went
        else tr("Took out your note on {place}", place=name)
    )
    return Reply(title, notes=tuple(notes), controls=(tuple(buttons),))


_ONLY = Option(
    "only",
    # Translators: the bot must be able to read the example.
    mark("A day, month or year, a name, words from a note, or a search such as thai"),
)
COMMANDS = (
    Command("diary", diary, mark("Your visits and notes"), mark("thai"), (_ONLY,), personal=True),
)
STEPS = (Step("diary-of", place_diary, personal=True), Step("diary-remove", remove, personal=True))
