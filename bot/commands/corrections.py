"""`!add`, `!edit` and `!closed`: correcting old data, for one server or one member."""

from dataclasses import replace

import msgspec

from bot.core.codes import reference
from bot.core.context import Context
from bot.core.replies import Action, Menu, Reply, Section
from bot.core.spec import PLACE, Command, Option, Step, Values
from bot.views import wording
from bot.views.card import card
from bot.views.listings import page_buttons
from bot.views.naming import look_up, one_place
from engine.core.errors import ForkcastError
from engine.core.members import MOST_CORRECTIONS, Correction, Snapshot
from engine.core.text import fold
from engine.recommender.new_places import PlaceDetails, edited_place, new_place, read_details
from engine.recommender.worker import compute
from engine.search.results import Asker

USAGE = "NAME, CUISINE, ADDRESS, TOWN, $$"
LISTED = 10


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
    return replace(reply, controls=(*reply.controls, (undo,)))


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
    if not change.place or change == PlaceEdit(place=change.place):
        raise ForkcastError(
            f"Name an added place and what to change: {context.spell('edit')} {USAGE}. "
            f"To rename it: {context.spell('edit')} NAME = NEW NAME."
        )
    named = await look_up(context, change.place)
    ids = {context.view.place(row).id for row in named.rows[: 1 if named.certain else None]}
    candidates = [c for c in context.corrections if c.kind == "added" and c.place.id in ids]
    exact = [c for c in candidates if named.certain or fold(c.place.name) == fold(change.place)]
    if len(exact) != 1:
        known = wording.some([f"{c.place.name} (id:{c.place.id})" for c in candidates], 3)
        raise ForkcastError(
            f"Nothing changed. Which do you mean: {known}?"
            if candidates
            else f"Only added places can be edited. {context.spell('add')} lists them."
        )
    await _require_rights(context, exact[0], "edit")
    asker = _asker(context, exact[0].server)
    edited = await compute(edited_place, exact[0], change, context.finder, asker)
    await context.store.servers.edit(context.member.id, edited)
    return await _card(context, edited, "Changed", "Its ratings are kept.")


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
    usage = f"add {USAGE}" if kind == "added" else "closed NAME"
    title = f"Places {'added' if kind == 'added' else 'reported closed'} for {_scope(context)}"
    if not shown:
        return Reply(title, notes=(f"None yet. Use {context.spell(usage)}.",))
    lines = (" · ".join(filter(None, [c.place.name, wording.where(c.place)])) for c in shown)
    choices = (
        context.action(c.place.name, "retract", c.serial, detail=wording.where(c.place))
        for c in shown
    )
    more = len(corrections) > (page + 1) * LISTED
    buttons = tuple(page_buttons(context, "corrections-page", page, more, kind))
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
    outcome = "is removed" if correction.kind == "added" else "is open again"
    return Reply(f"{correction.place.name} {outcome}")


_DETAILS = (
    Option("cuisine", "Such as thai"),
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
        "Change a place that a member added",
        USAGE,
        (PLACE, Option("name", "A new name; when typing: NAME = NEW NAME"), *_DETAILS),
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
STEPS = (Step("retract", retract), Step("corrections-page", list_corrections))
