"""Storing corrections, listing them and taking them back."""

import msgspec

from bot.core.context import Context
from bot.core.replies import Action, Menu, Reply, Section
from bot.core.spec import Step
from bot.views import wording
from bot.views.listings import page_buttons
from engine.core.errors import ForkcastError
from engine.core.members import MOST_CORRECTIONS, Correction

USAGE = "NAME, CUISINE, ADDRESS, TOWN, $$"
EDIT_USAGE = "NAME, CUISINE, DIET, $$"
LISTED = 10
_KINDS = {
    "added": ("added", f"add {USAGE}", "is removed"),
    "edited": ("edited", f"edit {EDIT_USAGE}", "is as it was"),
    "closed": ("reported closed", "closed NAME", "is open again"),
}
"""What was done, the command that does it, and what undoing it means."""


def scope(context: Context) -> str:
    return "this server" if context.request.server else "you"


def _own(context: Context, kind: str) -> list[Correction]:
    """This server's corrections or, in a direct message, the member's own."""
    corrections = context.corrections
    return [c for c in corrections if c.kind == kind and c.server == context.request.server]


async def store_correction(context: Context, correction: Correction) -> Action:
    """Store it, and return the button that takes it back."""
    if len(_own(context, correction.kind)) >= MOST_CORRECTIONS:
        raise ForkcastError(f"That was not saved: the limit is {MOST_CORRECTIONS:,} such places.")
    correction = msgspec.structs.replace(correction, server=context.request.server)
    serial = await context.store.servers.correct(context.member.id, correction)
    return context.undo("retract", serial)


async def require_rights(context: Context, correction: Correction, verb: str) -> None:
    managed = context.request.manager and correction.server == context.request.server
    if not managed and not await context.store.servers.is_author(context.member.id, correction):
        raise ForkcastError(f"Only its author, or someone with Manage Server, can {verb} that.")


def details_of(correction: Correction) -> str:
    """What an edit changed, or where an added or closed place is."""
    if correction.kind != "edited":
        return wording.where(correction.place)
    return ", ".join(filter(None, [*correction.categories, "$" * (correction.price or 0)]))


async def list_corrections(context: Context, page: int, kind: str) -> Reply:
    corrections = _own(context, kind)[::-1]
    shown = corrections[page * LISTED : (page + 1) * LISTED]
    done, usage, _ = _KINDS[kind]
    title = f"Places {done} for {scope(context)}"
    adding = [context.action("Add a place…", "add-form")] if kind == "added" else []
    if not shown:
        hint = f"None yet. Use {context.spell(usage)}."
        return Reply(title, notes=(hint,), controls=(tuple(adding),) if adding else ())
    lines = (" · ".join(filter(None, [c.place.name, details_of(c)])) for c in shown)
    choices = (
        context.action(c.place.name, "retract", c.serial, detail=details_of(c)) for c in shown
    )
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
    await require_rights(context, correction, "undo")
    await context.store.servers.retract(context.member.id, correction)
    *_, outcome = _KINDS[correction.kind]
    return Reply(f"{correction.place.name} {outcome}")


STEPS = (Step("retract", retract), Step("corrections-page", list_corrections))
