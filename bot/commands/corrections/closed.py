"""`!closed`: a place that has closed for good."""

from bot.commands.corrections.history import list_corrections, store_correction
from bot.core.context import Context
from bot.core.replies import Reply
from bot.core.spec import Command, Option
from bot.views import wording
from bot.views.place_choice import one_place
from engine.core.members import Correction, Snapshot
from engine.language.translation import mark, tr


async def closed(context: Context, place: str = "") -> Reply:
    if not place:
        return await list_corrections(context, 0, "closed")
    row = await one_place(context, "closed", place, sure=True)
    if isinstance(row, Reply):
        return row
    shut = context.view.place(row)
    if context.view.is_closed(row):
        return Reply(tr("{place} is already marked closed", place=shut.name))
    undo = await store_correction(context, Correction("closed", Snapshot.of(shut)))
    return Reply(
        tr("{place} is marked closed", place=shut.name),
        notes=(
            tr("It is left out of lists for this server only.")
            if context.request.server
            else tr("It is left out of lists for you only."),
            wording.where(shut),
        ),
        controls=((undo,),),
    )


COMMANDS = (
    Command(
        "closed",
        closed,
        mark("Report that a place has closed for good"),
        # Translators: stands for a restaurant's name, in a command's usage.
        mark("NAME"),
        (Option("place", mark("Its name; leave out to list those reported"), "place"),),
        cost=2,
    ),
)
