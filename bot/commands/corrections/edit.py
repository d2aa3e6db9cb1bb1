"""`!edit`: filling in a place of the data, or changing an added one."""

from dataclasses import replace

import msgspec

from bot.commands.corrections.add import DETAILS, added_card, locator
from bot.commands.corrections.history import (
    EDIT_USAGE,
    details_of,
    list_corrections,
    may_change,
    store_correction,
)
from bot.core.context import Context
from bot.core.replies import MOST_ROWS, Reply
from bot.core.spec import Command, Option, Step, Values
from bot.views.card import card
from bot.views.place_choice import ask_which, look_up
from engine.core.errors import ForkcastError
from engine.core.members import ADDED
from engine.core.text import fold
from engine.language.translation import mark, tr
from engine.recommender.new_places import (
    PlaceDetails,
    edited_place,
    filled_in,
    read_details,
)
from engine.recommender.worker import compute


class PlaceEdit(PlaceDetails, frozen=True):
    """`name` is a new name for it."""

    place: str = ""


def _read_edit(context: Context, text: str) -> Values:
    old, equals, new = text.partition("=")
    details = read_details(new if equals else text, context.finder)
    place, name = (old.strip().strip('"“”'), details.name) if equals else (details.name, "")
    return {**msgspec.structs.asdict(details), "place": place, "name": name}


async def edit(context: Context, change: PlaceEdit) -> Reply:
    if change == PlaceEdit():
        return await list_corrections(context, 0, "edited")
    if not change.place or change == PlaceEdit(place=change.place):
        raise ForkcastError(
            tr(
                "Name a place and what to change: {edit} {usage}. To rename an added one: "
                "{edit} NAME = NEW NAME.",
                edit=context.spell("edit"),
                usage=tr(EDIT_USAGE),
            )
        )
    named = await look_up(context, change.place)
    places = {row: context.view.place(row) for row in named.rows}
    added = [
        r for r, p in places.items() if p.source == ADDED and fold(p.name) == fold(change.place)
    ]
    if named.certain or len(added) == 1:
        return await _change(context, named.rows[0] if named.certain else added[0], change)
    details = PlaceDetails(change.name, change.cuisine, change.address, change.price)
    purpose = tr("Nothing changed yet. Pick the place.")
    return await ask_which(context, named, "edit-at", details, purpose=purpose)


async def edit_at(context: Context, details: PlaceDetails, place: str) -> Reply:
    return await _change(context, context.row(place), details)


async def _change(context: Context, row: int, details: PlaceDetails) -> Reply:
    place = context.view.place(row)
    if place.source != ADDED:
        filled = await compute(filled_in, place, details, context.finder)
        undo = await store_correction(context, filled)
        changes = details_of(filled)
        note = (
            # Translators: {changes} is what was set, such as "Thai, $$".
            tr("{changes}, for this server only.", changes=changes)
            if context.request.server
            else tr("{changes}, for you only.", changes=changes)
        )
        reply = await card(await context.reload(), row)
        controls = (*reply.controls[: MOST_ROWS - 1], (undo,))
        return replace(
            reply, title=tr("Changed {place}", place=place.name), notes=(note,), controls=controls
        )
    old = next(c for c in context.corrections if c.kind == "added" and c.place.id == place.id)
    if not await may_change(context, old):
        raise ForkcastError(tr("Only its author, or someone with Manage Server, can edit that."))
    edited = await compute(edited_place, old, details, context.finder, locator(context, old.server))
    await context.store.servers.edit(context.member.id, edited)
    return await added_card(
        context, edited, tr("Changed {place}", place=edited.place.name), tr("Its ratings are kept.")
    )


COMMANDS = (
    Command(
        "edit",
        edit,
        mark("Fill in a place's cuisine, diet or price, or change an added place"),
        EDIT_USAGE,
        (
            Option("place", mark("Its name; leave out to list the edits"), "place"),
            Option("name", mark("A new name for an added place; when typing: NAME = NEW NAME")),
            *DETAILS,
        ),
        read=_read_edit,
        cost=2,
    ),
)
STEPS = (Step("edit-at", edit_at, cost=2),)
