"""`!find` and `!like`: lists of places."""

from dataclasses import replace

import msgspec

from bot.core.codes import reference
from bot.core.context import Context
from bot.core.replies import Action, Menu, Reply
from bot.core.spec import PLACE, Command, Option, Step, as_choices
from bot.views import reasons, wording
from bot.views.listings import (
    MENU,
    PAGE,
    address,
    kind_and_place,
    listings,
    open_menu,
    page_buttons,
    paged,
    place_choice,
    start_button,
)
from bot.views.naming import one_place
from engine.core.places import DIETS
from engine.recommender.entries import Entry
from engine.recommender.list_order import Page, branches_of, page_of
from engine.recommender.worker import compute
from engine.search.results import Found, Search

MOST_SIMILAR = 4 * PAGE


async def find(context: Context, search: Search, *, page: int = 0) -> Reply:
    def look() -> tuple[Found, Page]:
        found = _search(context, search)
        open_ended = not (found.categories or len(found.named))
        return found, page_of(found, context.profile, page * PAGE, PAGE, varied=open_ended)

    found, shown = await compute(look)
    if found.private:
        context = context.in_private()

    def describe(entry: Entry) -> list[str]:
        reason = reasons.reason(context, entry)
        evidence = found.evidence(entry.row) if found.evidence else ""
        return [kind_and_place(entry, found.categories), evidence, reason]

    buttons = page_buttons(context, "find-page", page, shown.more, search)
    buttons += start_button(context) if shown.entries else []
    offers = [context.action(a.label, "find", a.search) for a in found.alternatives[:5]]
    return Reply(
        found.heading,
        notes=_notes(context, found, shown),
        places=await listings(context, shown.entries, describe, first=page * PAGE + 1),
        footer=wording.footer(context),
        controls=(
            *open_menu(context, (entry.row for entry in shown.entries)),
            *_branch_menu(context, search, shown),
            *_metro_menu(context, search, found),
            *(tuple(row) for row in (offers, buttons) if row),
        ),
        search=search,
        private=found.private,
    )


def _search(context: Context, search: Search) -> Found:
    found = context.finder.find(search, context.asker)
    if context.shows_diet(found.standing_applied):
        return replace(context.finder.find(search, context.in_private().asker), private=True)
    return found


def _notes(context: Context, found: Found, shown: Page) -> tuple[str, ...]:
    notes = [wording.basis(context)] if shown.entries else []
    notes += [note.replace("!home", context.spell("home")) for note in found.notes]
    applied = [*found.standing_applied]
    if context.preferences.thrift and found.order == "best" and shown.entries:
        applied.append("cheaper places first")
    if applied:
        notes.append(wording.preferences_note(context, applied))
    if found.standing_notes:
        unmet = [f"Not all of your {context.spell('prefs')} could be met."]
        notes += found.standing_notes if context.candid else unmet
    if len(found.rows) and not shown.entries:
        notes.append("Nothing more here that you would like.")
    if found.metros and shown.entries:
        notes.append(f"From several metro areas. Pick one, or set {context.spell('home')}.")
    return tuple(notes)


def _branch_menu(context: Context, search: Search, shown: Page) -> tuple[Menu, ...]:
    choices = [
        context.action(
            f"{entry.place.name}: {entry.branches:,} branches",
            "branches",
            reference(entry.place),
            search,
        )
        for entry in shown.entries
        if entry.branches > 1
    ]
    return (Menu("Other branches", tuple(choices)),) if choices else ()


def _metro_menu(context: Context, search: Search, found: Found) -> tuple[Menu, ...]:
    choices: list[Action] = [
        context.action(metro, "find", msgspec.structs.replace(search, metro=metro), in_place=True)
        for metro in found.metros[:MENU]
    ]
    return (Menu("Only in one metro area", tuple(choices)),) if choices else ()


async def turn_page(context: Context, page: int, search: Search) -> Reply:
    return await find(context, search, page=page)


async def show_branches(context: Context, place: str, search: Search) -> Reply:
    row = context.row(place)

    def look() -> tuple[Found, list[Entry]]:
        found = _search(context, search)
        return found, branches_of(found, context.profile, row, MENU)

    found, branches = await compute(look)
    if found.private:
        context = context.in_private()
    choices = tuple(place_choice(context, entry.row, "rate") for entry in branches)
    return Reply(
        f"Branches of {context.view.place(row).name}",
        notes=("The best for you first." if branches else "None passes that search for you.",),
        places=await listings(context, branches[:PAGE], address),
        footer=wording.footer(context),
        controls=(Menu("Open or rate a branch", choices),) if choices else (),
        private=found.private,
    )


async def like(context: Context, place: str = "", *, page: int = 0) -> Reply:
    row = await one_place(context, "like", place, sure=False)
    if isinstance(row, Reply):
        return row
    chosen = context.view.place(row)
    rows, applied = await compute(
        context.recommender.similar, context.profile, row, context.asker, MOST_SIMILAR
    )
    if private := context.shows_diet(applied):
        context = context.in_private()
    notes = [wording.basis(context) if rows else "I know no open place like it."]
    if applied:
        notes.append(wording.preferences_note(context, applied))
    head = Reply(f"Places like {chosen.name}", notes=tuple(notes), private=private)
    reply = await paged(
        context, head, rows, step="like-page", page=page, arguments=[reference(chosen)]
    )
    return await _with_diets(context, reply) if context.preferences.diets else reply


async def _with_diets(context: Context, reply: Reply) -> Reply:
    """The reply with a line under each place on how surely it caters for the member's diets."""
    evidence = (await compute(context.finder.find, Search(), context.asker)).evidence
    places = []
    for listing in reply.places:
        row = context.view.row_of(listing.id)
        line = evidence(row) if evidence and row is not None else ""
        places.append(replace(listing, lines=(*listing.lines, line)) if line else listing)
    return replace(reply, places=tuple(places))


async def turn_like_page(context: Context, page: int, place: str) -> Reply:
    return await like(context, place, page=page)


QUERY_OPTIONS = (
    Option("query", "A cuisine, dish or name, with any filters: cheap tacos open now", key="text"),
    Option("where", "A town, neighbourhood, postcode, or: near me"),
    Option("price", "The most to pay", choices={"$": 1, "$$": 2, "$$$": 3}),
    Option("open", "When: now, late, sunday 10am"),
    Option("within", "How far: 2 miles, 5 km"),
    Option("diet", "A diet that the place caters for", choices=as_choices(*DIETS)),
)
_SORT = Option(
    "sort",
    "The order; best match if left out",
    choices=as_choices("prediction", "average", "distance", "price"),
    key="order",
)

COMMANDS = (
    Command(
        "find",
        find,
        "Places for you, by cuisine, dish, name, area or hour",
        usage="cheap tacos open now",
        options=(*QUERY_OPTIONS, _SORT),
        aliases=("search", "f"),
    ),
    Command("like", like, "Places similar to one you name", "NAME", (PLACE,), ("similar",)),
)
STEPS = (
    Step("find-page", turn_page),
    Step("branches", show_branches),
    Step("like-page", turn_like_page),
)
