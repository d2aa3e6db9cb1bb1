"""`!rate`: look a place up, record a rating, undo it."""

from dataclasses import replace

from bot.core.codes import reference
from bot.core.context import Context
from bot.core.replies import Recorded, Reply
from bot.core.said import Said
from bot.core.spec import Command, Option, Step
from bot.views import wording
from bot.views.card import card, star_buttons
from bot.views.diary import as_stored
from bot.views.listings import lone_listing, open_menu, paged
from bot.views.place_choice import ask_which, ask_which_to_rate, look_up
from engine.core.errors import ForkcastError
from engine.core.scores import parse_score
from engine.language.translation import mark, number, tr
from engine.recommender.recorder import record_rating
from engine.search.results import Named


async def rate(context: Context, place: str = "", *, stars: float | None = None) -> Reply:
    """Show or rate a place. Without `stars`, its name may end in a score, or be "Pier 4"."""
    if not place:
        return await (recent(context) if stars is None else _score_for_recent(context, stars))
    named = await look_up(context, place, scored=stars is None)
    if (stars := stars or named.stars) is None:
        if not named.certain and (stars := _bare_score(place)) is not None:
            return await _score_for_recent(context, stars)
        if named.certain or len(named.rows) == 1:
            return await card(context, named.rows[0])
        return await ask_which(context, named, "rate")
    if named.certain:
        return await _record_and_reply(context, named.rows[0], stars)
    if not named.name:
        return await _score_for_recent(context, stars)
    purpose = tr(
        "Nothing is recorded yet. Pick the place to give it {stars}.", stars=wording.stars(stars)
    )
    reply = await ask_which_to_rate(context, named, "star", stars, purpose)
    return replace(reply, private=score_is_private(context))


def _bare_score(text: str) -> float | None:
    try:
        return parse_score(text)
    except ForkcastError:
        return None


async def recent(context: Context, page: int = 0) -> Reply:
    """List the places that they last looked at, in private, as those may be near their home."""
    rows = context.recent_rows()
    if not rows:
        return Reply(
            tr("Which place?"),
            notes=(
                tr(
                    "{rate} NAME shows a place, and {rate} NAME 4 gives it 4 stars.",
                    rate=context.spell("rate"),
                ),
            ),
        )
    head = Reply(
        tr("Been to one of these?"), notes=(tr("The places you last looked at."),), private=True
    )
    return await paged(context.in_private(), head, rows, step="recent-page", page=page)


async def _score_for_recent(context: Context, stars: float) -> Reply:
    rows = context.recent_rows()
    if not rows:
        raise ForkcastError(
            tr(
                "Name the place too: {command} NAME {rest}",
                command=context.spell("rate"),
                rest=number(stars, "g"),
            )
        )
    named = Named("", tuple(rows), certain=False)
    reply = await ask_which(context.in_private(), named, "star", stars)
    return replace(
        reply, title=tr("Which place gets {stars}?", stars=wording.stars(stars)), private=True
    )


async def record(context: Context, row: int, stars: float, dated: bool = True) -> int:
    """Store a rating, durably, and return its serial."""
    member, via = context.member.id, context.request.via
    return await record_rating(
        context.store, member, context.profile, row, stars, via, context.local_now, dated
    )


def score_is_private(context: Context) -> bool:
    """A score typed in a channel is already public. One tapped or picked there is not."""
    return context.request.via in ("slash", "button") and not context.candid


async def _record_and_reply(context: Context, row: int, stars: float) -> Reply:
    old = context.profile.ratings.get(row)
    serial = await record(context, row, stars)
    private = score_is_private(context)
    context = await (context.in_private() if private else context).reload()
    place, saved = context.view.place(row), context.profile.ratings[row]
    notes = []
    if old is None and saved.predicted is not None:
        notes.append(tr("I expected {predicted}.", predicted=wording.tenths(saved.predicted)))
    elif old and old.stars != stars and context.candid:
        notes.append(tr("It was {stars}.", stars=wording.stars(old.stars)))
    buttons = [context.undo("undo", serial)]
    if saved.given == "message" and not context.services.settings.learn_from_messages:
        notes.append(
            tr(
                "Tap {stars} to let it improve everyone's predictions too.",
                stars=wording.stars(stars),
            )
        )
        if stars != int(stars):
            label = wording.stars(stars)
            buttons.append(context.action(label, "star", stars, reference(place), in_place=True))
    buttons.append(context.action(tr("More like it"), "like", reference(place)))
    return Reply(
        tr("Saved: {stars} for {place}", stars=wording.stars(stars), place=place.name),
        notes=(" ".join(notes),) if notes else (),
        places=(await lone_listing(context, row),),
        footer=wording.footer(context),
        controls=(star_buttons(context, row, stars), tuple(buttons)),
        recorded=Recorded(place.id, stars),
        said=as_stored(context, Said("rating", (reference(place),), stars), buttons[0]),
        private=private,
    )


async def star(context: Context, stars: float, place: str) -> Reply:
    return await _record_and_reply(context, context.row(place), stars)


async def undo(context: Context, serial: int) -> Reply:
    undone = next((r for r in context.profile.holdings.ratings if r.serial == serial), None)
    if undone is None:
        raise ForkcastError(tr("Nothing to undo: that rating is not yours, or has changed since."))
    row = context.profile.row_of(undone.place)
    await context.store.ratings.undo(context.member.id, serial)
    private = undone.given != "message" and not context.candid
    context = await (context.in_private() if private else context).reload()
    back = context.profile.ratings.get(row) if row is not None else None
    return Reply(
        tr("Undone: your rating of {place}", place=undone.place.name),
        notes=(tr("Back to {stars}.", stars=wording.stars(back.stars)),)
        if back and context.candid
        else (),
        controls=open_menu(context, [] if row is None else [row]),
        private=private,
    )


STARS = Option(
    "stars",
    mark("Your rating; leave out to see the place"),
    choices={f"{halves / 2:g}": halves / 2 for halves in range(10, 1, -1)},
    private=True,
)
COMMANDS = (
    Command(
        "rate",
        rate,
        mark("See your prediction for a place, or rate it"),
        usage=mark("NAME 4"),
        options=(
            Option("place", mark("Its name; leave out for the places you last looked at"), "place"),
            STARS,
        ),
        aliases=("r",),
    ),
)
STEPS = (Step("star", star), Step("undo", undo), Step("recent-page", recent, personal=True))
