"""Showing places, each with the asker's prediction beside its average."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from bot.core.codes import reference
from bot.core.context import Context
from bot.core.replies import Action, Listing, Menu, Reply
from bot.views import reasons, wording
from bot.views.facts import km_from_home
from bot.views.rows import figures, footing, liked_by, prediction
from bot.views.rows import kind_and_place as kind_and_place
from engine.language.translation import term, tr, trc
from engine.recommender import crowd
from engine.recommender.crowd import Verdict
from engine.recommender.entries import Entry, entries, reasoned_entries
from engine.recommender.worker import compute
from engine.search.hours import When

PAGE = 5
"""Places in one reply: what fits a phone's screen."""
MENU = 25

Describe = Callable[[Entry], Sequence[str]]


async def entries_for(context: Context, rows: Sequence[int]) -> list[Entry]:
    return await compute(entries, context.profile, rows)


async def verdicts(context: Context, rows: Sequence[int]) -> dict[int, Verdict]:
    """What the server's sharing members gave these places."""
    if not rows or context.company is None or not context.server.has_sharers:
        return {}
    shared = await crowd.shared_ratings(context.store, context.company, context.profile, rows)
    raters = (rating.member for ratings in shared.values() for rating in ratings)
    if await context.departed(raters):
        shared = await crowd.shared_ratings(context.store, context.company, context.profile, rows)
    return {row: crowd.verdict_of(ratings) for row, ratings in shared.items()}


async def listings(
    context: Context,
    shown: Sequence[Entry],
    describe: Describe | None = None,
    first: int = 1,
    *,
    choosing: bool = False,
    when: When | None = None,
) -> tuple[Listing, ...]:
    """Numbered from `first`. By default each says what and where it is, and why it is listed.

    If the member is `choosing` where to go, at the time `when`, rows say what decides that.
    """
    rows = [entry.row for entry in shown]
    if (raters := context.view.crowd.raters(rows)) and await context.departed(raters):
        # Someone who has left the server stops counting in the very reply that finds it out.
        context = await context.reload()
        fresh = await entries_for(context, rows)
        shown = [replace(e, predicted=f.predicted) for e, f in zip(shown, fresh, strict=True)]
    unaveraged = [entry.row for entry in shown if entry.place.average is None]
    members, averaged = await verdicts(context, unaveraged), len(unaveraged) < len(shown)

    def listing(number: int, entry: Entry) -> Listing:
        lines = [*(describe(entry) if describe else usual(context, entry, shown))]
        stands, verdict = footing(context, entry), members.get(entry.row)
        stands = "guess" if stands == "none" and averaged else stands
        if choosing:
            lines.append(liked_by(verdict))
            if entry.distance_km is None and entry.place.average is None:
                entry = replace(entry, distance_km=km_from_home(context, entry.place))
        predicted = prediction(entry, stands)
        numbers = figures(context, entry, predicted, verdict, beside_averages=averaged, when=when)
        guessed = stands == "guess" or (stands == "none" and choosing)
        return listing_of(entry, numbers, lines, guessed, number)

    return tuple(listing(number, entry) for number, entry in enumerate(shown, first))


def listing_of(
    entry: Entry, numbers: str, lines: Iterable[str], guessed: bool, number: int | None = None
) -> Listing:
    place = entry.place
    return Listing(
        id=place.id,
        name=place.name,
        predicted=entry.predicted,
        average=place.average,
        figures=numbers,
        number=number,
        lines=tuple(filter(None, lines)),
        guessed=guessed,
    )


async def lone_listing(context: Context, row: int) -> Listing:
    """The one place that a reply is about, with its address and no number."""
    (listing,) = await listings(context, await entries_for(context, [row]), address)
    return replace(listing, number=None)


def address(entry: Entry) -> list[str]:
    return [wording.full_address(entry.place)]


def usual(context: Context, entry: Entry, page: Sequence[Entry] = ()) -> list[str]:
    return [kind_and_place(entry, entry.place.cuisines, page), reasons.reason(context, entry)]


def place_choice(
    context: Context, row: int, name: str, *arguments: object, in_place: bool = False
) -> Action:
    """A menu choice that runs a command or step with a place as its last argument."""
    place = context.view.place(row)
    return context.action(
        tr("{name} (closed)", name=place.name) if context.view.is_closed(row) else place.name,
        name,
        *arguments,
        reference(place),
        in_place=in_place,
        detail=wording.where(place),
    )


def open_menu(context: Context, rows: Iterable[int]) -> tuple[Menu, ...]:
    choices = tuple(place_choice(context, row, "rate") for row in rows)
    return (
        (Menu(tr("Open or rate a place"), choices, beside=trc("button", "Open")),)
        if choices
        else ()
    )


def page_buttons(
    context: Context, step: str, page: int, more: bool, *arguments: object
) -> list[Action]:
    """Back and More, which run `step` with the page number before `arguments`."""
    back = context.action(
        trc("button", "Back"), step, page - 1, *arguments, in_place=True, role="back"
    )
    onward = context.action(
        trc("button", "More"), step, page + 1, *arguments, in_place=True, role="more"
    )
    return [back] * (page > 0) + [onward] * more


def start_button(context: Context) -> list[Action]:
    """One tap towards personal results, for a member who has no ratings."""
    if context.profile.ratings:
        return []
    return [context.action(tr("Make it personal"), "start", style="primary", role="aside")]


async def paged(
    context: Context,
    head: Reply,
    rows: Sequence[int],
    *,
    step: str,
    page: int,
    arguments: Sequence[object] = (),
    describe: Describe | None = None,
    when: When | None = None,
) -> Reply:
    """`head` with one page of `rows`, and the controls to open a place or turn the page."""
    page = max(0, min(page, (len(rows) - 1) // PAGE))
    start = page * PAGE
    on_page = rows[start : start + PAGE]
    build = entries if describe else reasoned_entries
    shown = await compute(build, context.profile, on_page)
    buttons = tuple(page_buttons(context, step, page, len(rows) > start + PAGE, *arguments))
    return replace(
        head,
        places=await listings(context, shown, describe, start + 1, choosing=bool(when), when=when),
        footer=wording.footer(context),
        controls=(*open_menu(context, on_page), *head.controls, *filter(None, [buttons])),
    )


def many_menu(
    context: Context, prompt: str, options: Sequence[str], chosen: Sequence[str], step: str
) -> Menu:
    """A menu to pick several from, which runs `step` with the picks."""
    choices = (
        Action(term(name), name, "chosen" if name in chosen else "plain") for name in options
    )
    return Menu(prompt, tuple(choices), context.action(prompt, step, in_place=True).code)
