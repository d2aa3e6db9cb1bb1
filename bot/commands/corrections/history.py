"""Storing corrections, listing them and taking them back."""

import msgspec

from bot.core.context import Context
from bot.core.replies import Action, Menu, Reply, Section
from bot.core.spec import Step
from bot.views import wording
from bot.views.listings import page_buttons
from engine.core.errors import ForkcastError
from engine.core.members import MOST_CORRECTIONS, Correction
from engine.language.translation import mark, number, term, tr, trn

USAGE = mark("NAME, CUISINE, ADDRESS, TOWN, $$")
EDIT_USAGE = mark("NAME, CUISINE, DIET, $$")
LISTED = 10
_COMMANDS = {
    "added": ("add", USAGE),
    "edited": ("edit", EDIT_USAGE),
    "closed": ("closed", mark("NAME")),
}
_SERVER_TITLES = {
    "added": mark("Places added for this server"),
    "edited": mark("Places edited for this server"),
    "closed": mark("Places reported closed for this server"),
}
_OWN_TITLES = {
    "added": mark("Places added for you"),
    "edited": mark("Places edited for you"),
    "closed": mark("Places reported closed for you"),
}
_UNDONE = {
    "added": mark("{place} is removed"),
    "edited": mark("{place} is as it was"),
    "closed": mark("{place} is open again"),
}


def _own(context: Context, kind: str) -> list[Correction]:
    """This server's corrections or, in a direct message, the member's own."""
    corrections = context.corrections
    return [c for c in corrections if c.kind == kind and c.server == context.request.server]


async def store_correction(context: Context, correction: Correction) -> Action:
    """Store it, and return the button that takes it back."""
    if len(_own(context, correction.kind)) >= MOST_CORRECTIONS:
        raise ForkcastError(
            tr(
                "That was not saved: the limit is {limit} such places.",
                limit=number(MOST_CORRECTIONS),
            )
        )
    correction = msgspec.structs.replace(correction, server=context.request.server)
    serial = await context.store.servers.correct(context.member.id, correction)
    return context.undo("retract", serial)


async def may_change(context: Context, correction: Correction) -> bool:
    managed = context.request.manager and correction.server == context.request.server
    return managed or await context.store.servers.is_author(context.member.id, correction)


def details_of(correction: Correction) -> str:
    """What an edit changed, or where an added or closed place is."""
    if correction.kind != "edited":
        return wording.where(correction.place)
    return ", ".join(
        filter(None, [*map(term, correction.categories), "$" * (correction.price or 0)])
    )


async def list_corrections(context: Context, page: int, kind: str) -> Reply:
    corrections = _own(context, kind)[::-1]
    shown = corrections[page * LISTED : (page + 1) * LISTED]
    name, words = _COMMANDS[kind]
    usage = f"{name} {tr(words)}"
    title = tr((_SERVER_TITLES if context.request.server else _OWN_TITLES)[kind])
    adding = [context.action(tr("Add a place…"), "add-form")] if kind == "added" else []
    if not shown:
        hint = tr("None yet. Use {command}.", command=context.spell(usage))
        return Reply(title, notes=(hint,), controls=(tuple(adding),) if adding else ())
    lines = (" · ".join(filter(None, [c.place.name, details_of(c)])) for c in shown)
    choices = (
        context.action(c.place.name, "retract", c.serial, detail=details_of(c)) for c in shown
    )
    more = len(corrections) > (page + 1) * LISTED
    buttons = (*page_buttons(context, "corrections-page", page, more, kind), *adding)
    return Reply(
        title,
        notes=(tr("Use {command} for another.", command=context.spell(usage)),),
        sections=(Section(trn("{count} place", "{count} places", len(corrections)), tuple(lines)),),
        controls=(Menu(tr("Undo one"), tuple(choices)), *filter(None, [buttons])),
    )


async def retract(context: Context, serial: int) -> Reply:
    correction = next((c for c in context.corrections if c.serial == serial), None)
    if correction is None:
        raise ForkcastError(tr("That has already been undone."))
    if not await may_change(context, correction):
        raise ForkcastError(tr("Only its author, or someone with Manage Server, can undo that."))
    await context.store.servers.retract(context.member.id, correction)
    return Reply(tr(_UNDONE[correction.kind], place=correction.place.name))


STEPS = (Step("retract", retract), Step("corrections-page", list_corrections))
