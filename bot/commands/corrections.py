"""`!add` and `!closed`: correcting old data, for one server or one member."""

from dataclasses import replace

from bot.core.codes import reference, referenced, split_number
from bot.core.context import Context
from bot.core.replies import Action, Menu, Reply, Section
from bot.core.spec import Command, Option, Step
from bot.core.worker import compute
from bot.views import wording
from bot.views.card import card
from bot.views.listings import page_buttons
from bot.views.naming import one_place
from engine.core.errors import ForkcastError
from engine.core.members import Correction, Snapshot
from engine.recommender.new_places import describe_new_place

MOST_CORRECTIONS = 1000
LISTED = 10


def _scope(context: Context) -> str:
    return "this server" if context.request.server else "you"


def _own(context: Context, kind: str) -> list[Correction]:
    """This server's corrections or, in a direct message, the member's own."""
    corrections = context.profile.corrections
    return [c for c in corrections if c.kind == kind and c.server == context.request.server]


async def _store(context: Context, correction: Correction) -> Action:
    """Store it, and return the button that takes it back."""
    if len(_own(context, correction.kind)) >= MOST_CORRECTIONS:
        raise ForkcastError(f"That was not saved: the limit is {MOST_CORRECTIONS:,} such places.")
    serial = await context.store.servers.correct(
        context.member.id, context.request.server, correction
    )
    return context.action("Undo", f"retract {serial}", in_place=True, style="danger")


async def add(context: Context, text: str) -> Reply:
    if not text:
        return _list(context, "added", 0)
    finder = context.recommender.finder
    asker = context.without_home().asker if context.request.server else context.asker
    correction = await compute(describe_new_place, text, finder, asker)
    undo = await _store(context, correction)
    context = await context.reload()
    row = referenced(reference(correction.place), context.view)
    reply = await card(context, row)
    notes = [f"Added for {_scope(context)} only."]
    if not context.view.place(row).cuisines:
        notes.append("It has no cuisine. To give one, undo and add it as NAME, CUISINE, ADDRESS.")
    return replace(
        reply,
        title=f"Added {correction.place.name}",
        notes=tuple(notes),
        controls=(*reply.controls, (undo,)),
    )


async def closed(context: Context, text: str) -> Reply:
    if not text:
        return _list(context, "closed", 0)
    row = await one_place(context, "closed", text, sure=True)
    if isinstance(row, Reply):
        return row
    place = context.view.place(row)
    if context.view.is_closed(row):
        return Reply(f"{place.name} is already marked closed")
    undo = await _store(context, Correction("closed", Snapshot.of(place)))
    return Reply(
        f"{place.name} is marked closed",
        notes=(f"It is left out of lists for {_scope(context)} only.", wording.where(place)),
        controls=((undo,),),
    )


def _list(context: Context, kind: str, page: int) -> Reply:
    corrections = _own(context, kind)[::-1]
    shown = corrections[page * LISTED : (page + 1) * LISTED]
    usage = "add NAME, CUISINE, ADDRESS, TOWN, $$" if kind == "added" else "closed NAME"
    title = f"Places {'added' if kind == 'added' else 'reported closed'} for {_scope(context)}"
    if not shown:
        return Reply(title, notes=(f"None yet. Use {context.spell(usage)}.",))
    lines = (" · ".join(filter(None, [c.place.name, wording.where(c.place)])) for c in shown)
    choices = (
        context.action(c.place.name, f"retract {c.serial}", detail=wording.where(c.place))
        for c in shown
    )
    more = len(corrections) > (page + 1) * LISTED
    buttons = tuple(page_buttons(context, "corrections-page", page, kind, more))
    return Reply(
        title,
        notes=(f"Use {context.spell(usage)} for another.",),
        sections=(Section(wording.count(len(corrections), "place"), tuple(lines)),),
        controls=(Menu("Undo one", tuple(choices)), *filter(None, [buttons])),
    )


async def turn_page(context: Context, text: str) -> Reply:
    page, kind = split_number(text)
    return _list(context, kind, page)


async def retract(context: Context, text: str) -> Reply:
    serial, _ = split_number(text)
    seen = context.profile.corrections
    correction = next((c for c in seen if c.serial == serial), None)
    if correction is None:
        raise ForkcastError("That has already been undone.")
    managed = context.request.manager and correction.server == context.request.server
    if not managed and correction not in await context.store.servers.authored(context.member.id):
        raise ForkcastError("Only its author, or someone with Manage Server, can undo that.")
    await context.store.servers.retract(context.member.id, correction)
    outcome = "is removed" if correction.kind == "added" else "is open again"
    return Reply(f"{correction.place.name} {outcome}")


COMMANDS = (
    Command(
        "add",
        "Add a place that is missing",
        add,
        "NAME, CUISINE, ADDRESS, TOWN, $$",
        (
            Option("name", "Its name; leave out to list the added places"),
            Option("cuisine", "Such as thai", template=", {}"),
            Option("address", "Street and town", template=", {}"),
            Option("price", "Its price", choices=("$", "$$", "$$$", "$$$$"), template=", {}"),
        ),
        cost=2,
    ),
    Command(
        "closed",
        "Report that a place has closed for good",
        closed,
        "NAME",
        (Option("place", "Its name; leave out to list those reported", "place"),),
        cost=2,
    ),
)
STEPS = (Step("retract", retract), Step("corrections-page", turn_page))
