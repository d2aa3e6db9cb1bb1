"""Rating a whole chain, and keeping a name off a member's lists."""

from bot.commands.prefs import undo_of_preferences
from bot.commands.rate import record
from bot.core.context import Context
from bot.core.replies import Action, Recorded, Reply
from bot.core.spec import Step
from bot.views import wording
from bot.views.diary import line_of, undo_of_all
from bot.views.listings import lone_listing
from engine.core.errors import ForkcastError
from engine.core.members import DISLIKED_BELOW, MOST_HIDDEN
from engine.language.translation import tr
from engine.recommender.worker import compute


async def _keep_hidden(context: Context, names: list[str]) -> Action:
    """Store the names, and return the button that takes the change back."""
    if len(names) > MOST_HIDDEN:
        raise ForkcastError(
            tr("That was not saved: you can hide {limit} names.", limit=MOST_HIDDEN)
        )
    await context.prefer(hidden=tuple(dict.fromkeys(names)))
    return undo_of_preferences(context, "hidden")


def _how_to_lift(context: Context, name: str) -> str:
    prefs = context.spell("prefs")
    # Translators: the bot must be able to read the quoted phrase.
    return tr(
        "It is also left off any table that you join, and a search for its name "
        "still finds it. To lift that, say “show {place} again” or use {prefs}.",
        place=name,
        prefs=prefs,
    )


async def _hide(context: Context, row: int) -> Action:
    name = context.view.place(row).name.replace(";", ",")  # An export parts the names with it.
    known = await compute(context.profile.hiding, [row])
    return await _keep_hidden(context, [*context.preferences.hidden, *[name] * (not known)])


async def hide(context: Context, place: str) -> Reply:
    row = context.row(place)
    name, undo = context.view.place(row).name, await _hide(context, row)
    return Reply(
        tr("Hidden: {place} is off your lists", place=name),
        notes=(_how_to_lift(context, name),),
        controls=((undo,),),
        private=True,
    )


async def unhide(context: Context, name: str) -> Reply:
    undo = await _keep_hidden(context, [n for n in context.preferences.hidden if n != name])
    return Reply(tr("{place} is back on your lists", place=name), controls=((undo,),), private=True)


async def rate_chain(context: Context, stars: float, place: str) -> Reply:
    """One branch gets a rating that stands for no visit, and the model spreads it to the rest."""
    row, context = context.row(place), context.in_private()
    name, hidden = context.view.place(row).name, context.preferences.hidden
    branch = await compute(context.profile.standing_for_chain, row)
    hiding, undos = await compute(context.profile.hiding, [row]), []
    where = wording.where(context.view.place(branch))
    notes = [
        tr(
            "It moves my prediction for every branch, and is kept as one rating: {address}.",
            address=where,
        )
    ]
    if stars < DISLIKED_BELOW:
        undos.append(await _hide(context, row))
        notes += [tr("{place} is off your lists.", place=name), _how_to_lift(context, name)]
    elif hiding:
        undos.append(await _keep_hidden(context, [n for n in hidden if n not in hiding]))
        notes.append(tr("{place} is back on your lists.", place=name))
    undos.append(context.undo("undo", await record(context, branch, stars, dated=False)))
    listing = await lone_listing(await context.reload(), branch)
    return Reply(
        tr("Saved: {stars} for every {place}", stars=wording.stars(stars), place=name),
        notes=tuple(notes),
        places=(listing,),
        footer=wording.footer(context),
        controls=((undo_of_all(context, [line_of(context, undo) for undo in undos]),),),
        recorded=Recorded(listing.id, stars),
        private=True,
    )


STEPS = (Step("chain", rate_chain, personal=True), Step("unhide", unhide, personal=True))
