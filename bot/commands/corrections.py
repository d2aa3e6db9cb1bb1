"""`!add`, `!edit` and `!closed`: correcting old data, for one server or one member."""

from dataclasses import replace

import msgspec

from bot.core.codes import reference
from bot.core.context import Context
from bot.core.replies import MOST_ROWS, Action, Blank, Form, Menu, Reply, Section
from bot.core.spec import Command, Option, Step, Values
from bot.views import wording
from bot.views.card import card
from bot.views.listings import page_buttons
from bot.views.naming import ask_which, look_up, one_place
from engine.core.errors import ForkcastError
from engine.core.members import ADDED, MOST_CORRECTIONS, Correction, Snapshot
from engine.core.text import fold
from engine.recommender.new_places import (
    LONGEST_NAME,
    PlaceDetails,
    edited_place,
    filled_in,
    new_place,
    read_details,
)
from engine.recommender.worker import compute
from engine.search.results import Asker

USAGE = "NAME, CUISINE, ADDRESS, TOWN, $$"
EDIT_USAGE = "NAME, CUISINE, DIET, $$"
LISTED = 10
_KINDS = {
    "added": ("added", f"add {USAGE}", "is removed"),
    "edited": ("edited", f"edit {EDIT_USAGE}", "is as it was"),
    "closed": ("reported closed", "closed NAME", "is open again"),
}
"""What was done, the command that does it, and what undoing it means."""


def _scope(context: Context) -> str:
    return "this server" if context.request.server else "you"


def _own(context: Context, kind: str) -> list[Correction]:
    """This server's corrections or, in a direct message, the member's own."""
    corrections = context.corrections
    return [c for c in corrections if c.kind == kind and c.server == context.request.server]


async def _store(context: Context, correction: Correction) -> Action:
    """Store it, and return the button that takes it back."""
    if len(_own(context, correction.kind)) >= MOST_CORRECTIONS:
        raise ForkcastError(f"That was not saved: the limit is {MOST_CORRECTIONS:,} such places.")
    correction = msgspec.structs.replace(correction, server=context.request.server)
    serial = await context.store.servers.correct(context.member.id, correction)
    return context.action("Undo", "retract", serial, in_place=True, style="danger")


def _asker(context: Context, server: str | None) -> Asker:
    """For locating a place. One that a server will see must not depend on a private home."""
    return context.without_home().asker if server else context.asker


async def _require_rights(context: Context, correction: Correction, verb: str) -> None:
    managed = context.request.manager and correction.server == context.request.server
    if not managed and not await context.store.servers.is_author(context.member.id, correction):
        raise ForkcastError(f"Only its author, or someone with Manage Server, can {verb} that.")


async def _card(context: Context, added: Correction, done: str, note: str) -> Reply:
    context = await context.reload()
    row = context.row(reference(added.place))
    notes = [note]
    if (
        added.place.address
        and added.place.latitude is None
        and not any(map(str.isdigit, added.place.address))
    ):
        notes.append(
            f"I took “{wording.clip(added.place.address, 60)}” for its address. If that is part of "
            "its name, undo, and add it with the whole name in double quotes."
        )
    if not context.view.place(row).cuisines:
        notes.append(f"It has no cuisine. Give one with {context.spell('edit')} NAME, CUISINE.")
    return replace(await card(context, row), title=f"{done} {added.place.name}", notes=tuple(notes))


async def add(context: Context, details: PlaceDetails) -> Reply:
    if details == PlaceDetails():
        return await list_corrections(context, 0, "added")
    owner = context.request.server or context.member.id
    asker = _asker(context, context.request.server)
    added = await compute(new_place, details, owner, context.finder, asker)
    undo = await _store(context, added)
    reply = await _card(context, added, "Added", f"Added for {_scope(context)} only.")
    return replace(reply, controls=(*reply.controls[: MOST_ROWS - 1], (undo,)))


class PlaceEdit(PlaceDetails, frozen=True):
    """`name` is a new name for it."""

    place: str = ""


def _read_add(context: Context, text: str) -> Values:
    details = read_details(text, context.finder)
    if not details.name.strip():
        raise ForkcastError(f"Start with the place's name: {context.spell('add')} {USAGE}")
    return msgspec.structs.asdict(details)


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
            f"Name a place and what to change: {context.spell('edit')} {EDIT_USAGE}. "
            f"To rename an added one: {context.spell('edit')} NAME = NEW NAME."
        )
    named = await look_up(context, change.place)
    places = {row: context.view.place(row) for row in named.rows}
    added = [
        r for r, p in places.items() if p.source == ADDED and fold(p.name) == fold(change.place)
    ]
    if named.certain or len(added) == 1:
        return await _change(context, named.rows[0] if named.certain else added[0], change)
    details = PlaceDetails(change.name, change.cuisine, change.address, change.price)
    purpose = "Nothing changed yet. Pick the place."
    return await ask_which(context, named, "edit-at", details, purpose=purpose)


async def edit_at(context: Context, details: PlaceDetails, place: str) -> Reply:
    return await _change(context, context.row(place), details)


async def _change(context: Context, row: int, details: PlaceDetails) -> Reply:
    place = context.view.place(row)
    if place.source != ADDED:
        filled = await compute(filled_in, place, details, context.finder)
        undo = await _store(context, filled)
        note = f"{_details(filled)}, for {_scope(context)} only."
        reply = await card(await context.reload(), row)
        controls = (*reply.controls[: MOST_ROWS - 1], (undo,))
        return replace(reply, title=f"Changed {place.name}", notes=(note,), controls=controls)
    old = next(c for c in context.corrections if c.kind == "added" and c.place.id == place.id)
    await _require_rights(context, old, "edit")
    edited = await compute(edited_place, old, details, context.finder, _asker(context, old.server))
    await context.store.servers.edit(context.member.id, edited)
    return await _card(context, edited, "Changed", "Its ratings are kept.")


def _details(correction: Correction) -> str:
    """What an edit changed, or where an added or closed place is."""
    if correction.kind != "edited":
        return wording.where(correction.place)
    return ", ".join(filter(None, [*correction.categories, "$" * (correction.price or 0)]))


async def ask_for_place(context: Context) -> Reply:
    blanks = (
        Blank("Name", longest=LONGEST_NAME, required=True),
        Blank("Cuisine", "thai, vegan"),
        Blank("Address", "12 Mill Ave, Springfield"),
        Blank("Price", "$ to $$$$", longest=4),
    )
    return Reply(
        "Add a place",
        notes=(f"Send {context.spell('add')} {USAGE}",),
        form=Form("Add a place", context.action("", "add-save").code, blanks),
    )


async def add_from_form(context: Context, *, picks: tuple[str, ...]) -> Reply:
    name, cuisine, address, price = (text.strip() for text in picks)
    if price not in "$$$$":
        raise ForkcastError(f"That was not saved: “{price}” is not a price from $ to $$$$.")
    return await add(context, PlaceDetails(name, cuisine, address, len(price) or None))


async def closed(context: Context, place: str = "") -> Reply:
    if not place:
        return await list_corrections(context, 0, "closed")
    row = await one_place(context, "closed", place, sure=True)
    if isinstance(row, Reply):
        return row
    shut = context.view.place(row)
    if context.view.is_closed(row):
        return Reply(f"{shut.name} is already marked closed")
    undo = await _store(context, Correction("closed", Snapshot.of(shut)))
    return Reply(
        f"{shut.name} is marked closed",
        notes=(f"It is left out of lists for {_scope(context)} only.", wording.where(shut)),
        controls=((undo,),),
    )


async def list_corrections(context: Context, page: int, kind: str) -> Reply:
    corrections = _own(context, kind)[::-1]
    shown = corrections[page * LISTED : (page + 1) * LISTED]
    done, usage, _ = _KINDS[kind]
    title = f"Places {done} for {_scope(context)}"
    adding = [context.action("Add a place…", "add-form")] if kind == "added" else []
    if not shown:
        hint = f"None yet. Use {context.spell(usage)}."
        return Reply(title, notes=(hint,), controls=(tuple(adding),) if adding else ())
    lines = (" · ".join(filter(None, [c.place.name, _details(c)])) for c in shown)
    choices = (context.action(c.place.name, "retract", c.serial, detail=_details(c)) for c in shown)
    more = len(corrections) > (page + 1) * LISTED
    buttons = (*page_buttons(context, "corrections-page", page, more, kind), *adding)
    return Reply(
        title,
        notes=(f"Use {context.spell(usage)} for another.",),
        sections=(Section(wording.count(len(corrections), "place"), tuple(lines)),),
        controls=(Menu("Undo one", tuple(choices)), *filter(None, [buttons])),
    )


async def retract(context: Context, serial: int) -> Reply:
    correction = next((c for c in context.corrections if c.serial == serial), None)
    if correction is None:
        raise ForkcastError("That has already been undone.")
    await _require_rights(context, correction, "undo")
    await context.store.servers.retract(context.member.id, correction)
    *_, outcome = _KINDS[correction.kind]
    return Reply(f"{correction.place.name} {outcome}")


_DETAILS = (
    Option("cuisine", "Cuisines and diets, such as thai, vegan"),
    Option("address", "Street and town"),
    Option("price", "Its price", choices={"$" * level: level for level in range(1, 5)}),
)
COMMANDS = (
    Command(
        "add",
        add,
        "Add a place that is missing",
        USAGE,
        (Option("name", "Its name; leave out to list the added places"), *_DETAILS),
        read=_read_add,
        cost=2,
    ),
    Command(
        "edit",
        edit,
        "Fill in a place's cuisine, diet or price, or change an added place",
        EDIT_USAGE,
        (
            Option("place", "Its name; leave out to list the edits", "place"),
            Option("name", "A new name for an added place; when typing: NAME = NEW NAME"),
            *_DETAILS,
        ),
        read=_read_edit,
        cost=2,
    ),
    Command(
        "closed",
        closed,
        "Report that a place has closed for good",
        "NAME",
        (Option("place", "Its name; leave out to list those reported", "place"),),
        cost=2,
    ),
)
STEPS = (
    Step("retract", retract),
    Step("corrections-page", list_corrections),
    Step("edit-at", edit_at, cost=2),
    Step("add-form", ask_for_place, personal=True),
    Step("add-save", add_from_form, cost=2),
)
