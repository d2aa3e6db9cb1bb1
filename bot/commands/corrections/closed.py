"""`!closed`: a place that has closed for good."""

from bot.commands.corrections.history import list_corrections, scope, store_correction
from bot.core.context import Context
from bot.core.replies import Reply
from bot.core.spec import Command, Option
from bot.views import wording
from bot.views.place_choice import one_place
from engine.core.members import Correction, Snapshot


async def closed(context: Context, place: str = "") -> Reply:
    if not place:
        return await list_corrections(context, 0, "closed")
    row = await one_place(context, "closed", place, sure=True)
    if isinstance(row, Reply):
        return row
    shut = context.view.place(row)
    if context.view.is_closed(row):
        return Reply(f"{shut.name} is already marked closed")
    undo = await store_correction(context, Correction("closed", Snapshot.of(shut)))
    return Reply(
        f"{shut.name} is marked closed",
        notes=(f"It is left out of lists for {scope(context)} only.", wording.where(shut)),
        controls=((undo,),),
    )


COMMANDS = (
    Command(
        "closed",
        closed,
        "Report that a place has closed for good",
        "NAME",
        (Option("place", "Its name; leave out to list those reported", "place"),),
        cost=2,
    ),
)
