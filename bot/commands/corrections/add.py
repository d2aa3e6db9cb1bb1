"""`!add`: a place that is missing."""

from dataclasses import replace

import msgspec

from bot.commands.corrections.history import USAGE, list_corrections, store_correction
from bot.core.codes import reference
from bot.core.context import Context
from bot.core.replies import MOST_ROWS, Blank, Form, Reply
from bot.core.spec import Command, Option, Step, Values
from bot.core.wording import cuisines_in_english
from bot.views import wording
from bot.views.card import card
from engine.core.errors import ForkcastError
from engine.core.members import Correction
from engine.language.translation import mark, tr
from engine.recommender.new_places import (
    LONGEST_NAME,
    PlaceDetails,
    new_place,
    read_details,
)
from engine.recommender.worker import compute
from engine.search.results import Asker


def locator(context: Context, server: str | None) -> Asker:
    """The asker who locates a place. A place that a server will see ignores a private home."""
    return context.without_home().asker if server else context.asker


async def added_card(context: Context, added: Correction, title: str, note: str) -> Reply:
    context = await context.reload()
    row = context.row(reference(added.place))
    notes = [note]
    if (
        added.place.address
        and added.place.latitude is None
        and not any(map(str.isdigit, added.place.address))
    ):
        notes.append(
            tr(
                "I took “{address}” for its address. If that is part of its name, undo, and "
                "add it with the whole name in double quotes.",
                address=wording.clip(added.place.address, 60),
            )
        )
    if not context.view.place(row).cuisines:
        notes.append(
            tr("It has no cuisine. Give one with {edit} NAME, CUISINE.", edit=context.spell("edit"))
        )
    return replace(await card(context, row), title=title, notes=tuple(notes))


async def add(context: Context, details: PlaceDetails) -> Reply:
    if details == PlaceDetails():
        return await list_corrections(context, 0, "added")
    owner = context.request.server or context.member.id
    asker = locator(context, context.request.server)
    added = await compute(new_place, details, owner, context.finder, asker)
    undo = await store_correction(context, added)
    note = (
        tr("Added for this server only.") if context.request.server else tr("Added for you only.")
    )
    reply = await added_card(context, added, tr("Added {place}", place=added.place.name), note)
    return replace(reply, controls=(*reply.controls[: MOST_ROWS - 1], (undo,)))


def _read_add(context: Context, text: str) -> Values:
    details = read_details(text, context.finder)
    if not details.name.strip():
        raise ForkcastError(
            tr(
                "Start with the place's name: {add} {usage}",
                add=context.spell("add"),
                usage=tr(USAGE),
            )
        )
    return msgspec.structs.asdict(details)


async def ask_for_place(context: Context) -> Reply:
    blanks = (
        Blank(tr("Name"), longest=LONGEST_NAME, required=True),
        Blank(tr("Cuisine"), tr("thai, vegan")),
        Blank(tr("Address"), tr("12 Mill Ave, Springfield")),
        Blank(tr("Price"), tr("$ to $$$$"), longest=4),
    )
    return Reply(
        tr("Add a place"),
        notes=(tr("Send {add} {usage}", add=context.spell("add"), usage=tr(USAGE)),),
        form=Form(tr("Add a place"), context.action("", "add-save").code, blanks),
    )


async def add_from_form(context: Context, *, picks: tuple[str, ...]) -> Reply:
    name, cuisine, address, price = (text.strip() for text in picks)
    if price not in "$$$$":
        raise ForkcastError(
            tr("That was not saved: “{price}” is not a price from $ to $$$$.", price=price)
        )
    cuisine = await compute(cuisines_in_english, context, cuisine)
    return await add(context, PlaceDetails(name, cuisine, address, len(price) or None))


DETAILS = (
    # Translators: the bot must be able to read the example.
    Option("cuisine", mark("Cuisines and diets, such as thai, vegan")),
    Option("address", mark("Street and town")),
    Option("price", mark("Its price"), choices={"$" * level: level for level in range(1, 5)}),
)
COMMANDS = (
    Command(
        "add",
        add,
        mark("Add a place that is missing"),
        USAGE,
        (Option("name", mark("Its name; leave out to list the added places")), *DETAILS),
        read=_read_add,
        cost=2,
    ),
)
STEPS = (Step("add-form", ask_for_place, personal=True), Step("add-save", add_from_form, cost=2))
