"""`!want`: a to-try list."""

from dataclasses import replace

from bot.core.context import Context
from bot.core.replies import Menu, Reply
from bot.core.spec import Command, Option, Step
from bot.views import wording
from bot.views.listings import MENU, PAGE, paged
from bot.views.naming import one_place
from engine.recommender.recording import record_want


async def want(context: Context, place: str = "") -> Reply:
    if not place:
        return await show(context)
    row = await one_place(context, "want", place, sure=True)
    if isinstance(row, Reply):
        return row
    await record_want(context.store, context.member.id, context.profile, row)
    reply = await show(await context.reload())
    return replace(reply, title=f"{context.view.place(row).name} is on your to-try list")


async def show(context: Context, page: int = 0) -> Reply:
    profile = context.profile
    if not profile.holdings.wants:
        return Reply(
            "Your to-try list is empty", notes=(f"Add to it with {context.spell('want')} NAME.",)
        )
    rows = list(reversed(profile.wants))
    # The page's own places come first, so that each can be taken off however long the list is.
    from_page = [profile.wants[row] for row in rows[page * PAGE :]]
    removable = dict.fromkeys([*from_page, *reversed(profile.holdings.wants)])
    choices = (
        context.action(
            item.place.name,
            "want-remove",
            item.serial,
            in_place=True,
            detail=wording.where(item.place),
        )
        for item in list(removable)[:MENU]
    )
    head = Reply(
        "Your to-try list",
        notes=(f"{context.spell('pick')} favours these, in a server where you share.",),
        controls=(Menu("Take one off", tuple(choices)),),
    )
    return await paged(context, head, rows, step="want-page", page=page)


async def remove(context: Context, serial: int) -> Reply:
    await context.store.profiles.remove_want(context.member.id, serial)
    return await show(await context.reload())


COMMANDS = (
    Command(
        "want",
        want,
        "Your to-try list",
        "NAME",
        (Option("place", "A place to add; leave out to see the list", "place"),),
        personal=True,
    ),
)
STEPS = (Step("want-page", show, personal=True), Step("want-remove", remove, personal=True))
