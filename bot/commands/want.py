"""`!want`: a to-try list."""

from dataclasses import replace

from bot.core.codes import split_number
from bot.core.context import Context
from bot.core.replies import Menu, Reply
from bot.core.spec import Command, Option, Step
from bot.views import wording
from bot.views.listings import MENU, PAGE, paged
from bot.views.naming import one_place
from engine.core.errors import ForkcastError
from engine.core.members import Snapshot

MOST_WANTS = 1000


async def want(context: Context, text: str) -> Reply:
    if not text:
        return await show(context, "0")
    row = await one_place(context, "want", text, sure=True)
    if isinstance(row, Reply):
        return row
    place = context.view.place(row)
    if row not in context.profile.wants:
        if len(context.profile.holdings.wants) >= MOST_WANTS:
            raise ForkcastError(f"Your to-try list is full at {MOST_WANTS:,}. Take some off first.")
        await context.store.profiles.add_want(context.member.id, Snapshot.of(place))
    reply = await show(await context.reload(), "0")
    return replace(reply, title=f"{place.name} is on your to-try list")


async def show(context: Context, text: str) -> Reply:
    page, _ = split_number(text)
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
            f"want-remove {item.serial}",
            in_place=True,
            detail=wording.where(item.place),
        )
        for item in list(removable)[:MENU]
    )
    head = Reply(
        "Your to-try list",
        notes=(f"{context.spell('pick')} favours these.",),
        controls=(Menu("Take one off", tuple(choices)),),
    )
    return await paged(context, head, rows, step="want-page", page=page)


async def remove(context: Context, text: str) -> Reply:
    await context.store.profiles.remove_want(context.member.id, split_number(text)[0])
    return await show(await context.reload(), "0")


COMMANDS = (
    Command(
        "want",
        "Your to-try list",
        want,
        "NAME",
        (Option("place", "A place to add; leave out to see the list", "place"),),
        personal=True,
    ),
)
STEPS = (Step("want-page", show, personal=True), Step("want-remove", remove, personal=True))
