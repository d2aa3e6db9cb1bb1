"""`!ratings` and `!unrate`: a member's own ratings."""

import re
from dataclasses import replace
from functools import partial

from bot.core.codes import reference
from bot.core.context import Context
from bot.core.replies import Menu, Recorded, Reply, Section
from bot.core.spec import PLACE, Command, Step, Values
from bot.views import wording
from bot.views.filters import ONLY, filtered, filtered_page
from bot.views.listings import MENU, PAGE, kind_and_place, lone_listing, open_menu, start_button
from bot.views.place_choice import look_up
from engine.core.errors import ForkcastError
from engine.core.members import Rating
from engine.language.translation import mark, tr, trn
from engine.recommender.diary.timeline import entries_at
from engine.recommender.recorder import new_rating, remove_rating
from engine.recommender.worker import compute

SHOWN_UNLINKED = 10
_LONGEST_RANKING = 25


async def ratings(context: Context, page: int = 0, only: str = "") -> Reply:
    profile = context.profile
    if not profile.holdings.ratings:
        return Reply(
            tr("You have not rated anything yet"),
            notes=(tr("Try {rate} NAME 4 for a place you know.", rate=context.spell("rate")),),
            controls=(tuple(start_button(context)),),
        )
    unlinked = [
        f"{rating.place.name}: {wording.stars(rating.stars)}"
        for rating, row in zip(profile.holdings.ratings, profile.links, strict=True)
        if row is None
    ]
    kept = Section(
        tr("Kept, but not among the places here"), (wording.some(unlinked, SHOWN_UNLINKED),)
    )
    total = len(profile.ratings) + len(unlinked)
    head = Reply(
        tr("Your ratings")
        if only
        else trn("Your {count} rating, newest first", "Your {count} ratings, newest first", total),
        sections=(kept,) if unlinked else (),
    )
    return await filtered_page(
        context,
        head,
        list(reversed(profile.ratings)),
        only,
        step="ratings-page",
        page=page,
        describe=lambda entry: [kind_and_place(entry)],
    )


async def ranked(
    context: Context, page: int = 0, only: str = "", *, worst: bool = False, count: int = 0
) -> Reply:
    """Their ratings from the highest or the `worst`. A `count` beyond one page is named in full."""
    given = context.profile.ratings
    if not given:
        return await ratings(context)
    rows = sorted(given, key=lambda row: given[row].stars, reverse=worst)[::-1]
    reply = await filtered_page(
        context,
        Reply(tr("Your ratings")),
        rows,
        only,
        step="ratings-worst" if worst else "ratings-best",
        page=page,
        describe=lambda entry: [kind_and_place(entry)],
    )
    rows = (await filtered(context, rows, only))[0] if only else rows
    lines = [
        f"{context.view.place(row).name}, {wording.stars(given[row].stars)}"
        for row in rows[: min(count or 1, _LONGEST_RANKING)]
    ]
    if not lines:
        return replace(
            reply,
            title=tr("You have rated no place like that"),
            notes=(f"{reply.title}.", *reply.notes),
        )
    rest = tuple(f"{number}. {line}" for number, line in enumerate(lines, 1))[PAGE:]
    return replace(
        reply,
        # Translators: {place} is a name and its stars: "Kurage, 2 ★".
        title=tr("Your lowest rated is {place}", place=lines[0])
        if worst
        else tr("Your highest rated is {place}", place=lines[0]),
        notes=(
            # Translators: {title} is "Your ratings", here sorted from the lowest.
            tr("{title}, from the lowest.", title=reply.title)
            if worst
            else tr("{title}, from the highest.", title=reply.title),
            *reply.notes,
        ),
        # Translators: heads the rest of a ranking.
        sections=(Section(tr("Then"), rest),) if rest else (),
    )


def _read_page(context: Context, text: str) -> Values:
    if number := re.fullmatch(r"(?i)(?:page ?)?([0-9]{1,6})", text):
        return {"page": int(number[1]) - 1}
    return {"only": text}


async def unrate(context: Context, place: str = "") -> Reply:
    if not place:
        raise ForkcastError(
            tr("Which place? Try {unrate} and its name.", unrate=context.spell("unrate"))
        )
    named = await look_up(context, place)
    if named.certain and (rating := context.profile.ratings.get(named.rows[0])):
        return await _remove(context, rating)
    candidates, certain = await compute(context.profile.ratings_named, place, named.rows)
    if certain:
        return await _remove(context, candidates[0])
    if not candidates:
        return Reply(
            tr("You have not rated “{place}”", place=wording.clip(named.name or place, 60))
        )
    choices = (
        context.action(
            f"{rating.place.name}: {wording.stars(rating.stars)}",
            "unrate-one",
            rating.serial,
            in_place=True,
            detail=wording.where(rating.place),
        )
        for rating in candidates[:MENU]
    )
    return Reply(
        tr("Which rating should go?"), controls=(Menu(tr("Pick the rating"), tuple(choices)),)
    )


async def unrate_one(context: Context, serial: int) -> Reply:
    for rating in context.profile.holdings.ratings:
        if rating.serial == serial:
            return await _remove(context, rating)
    raise ForkcastError(tr("That rating is not yours, or has changed since."))


async def _remove(context: Context, rating: Rating) -> Reply:
    await remove_rating(context.store, context.member.id, context.profile, rating)
    title = tr(
        "Removed your {stars} for {place}",
        stars=wording.stars(rating.stars),
        place=rating.place.name,
    )
    if (row := context.profile.row_of(rating.place)) is None:
        return Reply(title)
    place = reference(context.view.place(row))
    when = rating.rated_at, int(rating.dated), int(rating.given == "import")
    undo = context.undo("rerate", rating.stars, place, *when)
    kept = await entries_at(context.store, context.member.id, context.profile, row)
    note = tr("Your visits and notes there stay in {diary}.", diary=context.spell("diary"))
    return Reply(title, notes=(note,) if kept else (), controls=((undo,),))


async def rerate(
    context: Context,
    stars: float,
    place: str,
    rated_at: int = 0,
    dated: bool = True,
    imported: bool = False,
) -> Reply:
    """Store a removed rating again, with all that decides the day of its first visit."""
    if (row := context.row(place)) in context.profile.ratings:
        raise ForkcastError(tr("Nothing to undo: you have rated that place again since."))
    given, at = "import" if imported else context.request.via, rated_at or context.seconds
    rating = await new_rating(context.profile, row, stars, given, at, dated)
    await context.store.ratings.record(context.member.id, rating, ())
    listing = await lone_listing(await context.reload(), row)
    return Reply(
        tr("Saved again: {stars} for {place}", stars=wording.stars(stars), place=listing.name),
        places=(listing,),
        footer=wording.footer(context),
        controls=open_menu(context, [row]),
        recorded=Recorded(listing.id, stars),
    )


COMMANDS = (
    Command(
        "ratings",
        ratings,
        mark("Your ratings"),
        mark("thai"),
        (ONLY,),
        ("history",),
        _read_page,
        personal=True,
    ),
    Command(
        "unrate", unrate, mark("Remove one of your ratings"), mark("NAME"), (PLACE,), personal=True
    ),
)
STEPS = (
    Step("ratings-page", ratings, personal=True),
    Step("ratings-best", ranked, personal=True),
    Step("ratings-worst", partial(ranked, worst=True), personal=True),
    Step("unrate-one", unrate_one, personal=True),
    Step("rerate", rerate, personal=True),
)
