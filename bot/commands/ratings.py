"""`!ratings` and `!unrate`: a member's own ratings."""

from bot.commands.rate import star
from bot.core.codes import reference, referenced, split_number
from bot.core.context import Context
from bot.core.replies import Menu, Reply, Section
from bot.core.spec import PLACE, Command, Step
from bot.core.worker import compute
from bot.views import wording
from bot.views.listings import MENU, kind_and_place, paged, start_button
from bot.views.naming import look_up
from engine.core.errors import ForkcastError
from engine.core.members import Rating

SHOWN_UNLINKED = 10


async def ratings(context: Context, text: str) -> Reply:
    profile = context.profile
    if not profile.holdings.ratings:
        return Reply(
            "You have not rated anything yet",
            notes=(f"Try {context.spell('rate')} NAME 4 for a place you know.",),
            controls=(tuple(start_button(context)),),
        )
    unlinked = [
        f"{rating.place.name}: {wording.stars(rating.stars)}"
        for rating, row in zip(profile.holdings.ratings, profile.links, strict=True)
        if row is None
    ]
    kept = Section("Kept, but not among the places here", (wording.some(unlinked, SHOWN_UNLINKED),))
    head = Reply(
        f"Your {wording.count(len(profile.ratings) + len(unlinked), 'rating')}, newest first",
        sections=(kept,) if unlinked else (),
    )
    page = int(text) - 1 if text.isdecimal() else 0
    return await paged(
        context,
        head,
        list(reversed(profile.ratings)),
        step="ratings-page",
        page=page,
        describe=lambda entry: [kind_and_place(entry)],
    )


async def turn_page(context: Context, text: str) -> Reply:
    return await ratings(context, str(split_number(text)[0] + 1))


async def unrate(context: Context, text: str) -> Reply:
    if not text:
        raise ForkcastError(f"Which place? Try {context.spell('unrate')} and its name.")
    named = await look_up(context, text)
    if named.certain and (rating := context.profile.ratings.get(named.rows[0])):
        return await _remove(context, rating)
    candidates, certain = await compute(context.profile.ratings_named, text, named.rows)
    if certain:
        return await _remove(context, candidates[0])
    if not candidates:
        return Reply(f"You have not rated “{wording.clip(named.name or text, 60)}”")
    choices = (
        context.action(
            f"{rating.place.name}: {wording.stars(rating.stars)}",
            f"unrate-one {rating.serial}",
            in_place=True,
            detail=wording.where(rating.place),
        )
        for rating in candidates[:MENU]
    )
    return Reply("Which rating should go?", controls=(Menu("Pick the rating", tuple(choices)),))


async def unrate_one(context: Context, text: str) -> Reply:
    serial, _ = split_number(text)
    for rating in context.profile.holdings.ratings:
        if rating.serial == serial:
            return await _remove(context, rating)
    raise ForkcastError("That rating is not yours, or has changed since.")


async def _remove(context: Context, rating: Rating) -> Reply:
    if not rating.serial:
        raise ForkcastError("That rating belongs to the data set, so it cannot be removed here.")
    row = context.recommender.linker.row(rating.place, context.view)
    serials = [rating.serial] if row is None else context.profile.serials(row)
    await context.store.ratings.remove(context.member.id, serials)
    title = f"Removed your {wording.stars(rating.stars)} for {rating.place.name}"
    if row is None:
        return Reply(title)
    line = f"rerate {rating.stars:g} {reference(context.view.place(row))}"
    return Reply(title, controls=((context.action("Undo", line, in_place=True),),))


async def rerate(context: Context, text: str) -> Reply:
    if referenced(text.partition(" ")[2], context.view) in context.profile.ratings:
        raise ForkcastError("Nothing to undo: you have rated that place again since.")
    return await star(context, text)


COMMANDS = (
    Command("ratings", "Your ratings", ratings, aliases=("history",), personal=True),
    Command("unrate", "Remove one of your ratings", unrate, "NAME", (PLACE,), personal=True),
)
STEPS = (
    Step("ratings-page", turn_page, personal=True),
    Step("unrate-one", unrate_one, personal=True),
    Step("rerate", rerate, personal=True),
)
