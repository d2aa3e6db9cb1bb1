"""`!want`: a to-try list."""

from dataclasses import replace

from bot.core.codes import reference
from bot.core.context import Context
from bot.core.replies import Menu, Reply
from bot.core.said import Said
from bot.core.spec import Command, Option, Step
from bot.views import wording
from bot.views.diary import as_stored
from bot.views.filters import ONLY, filtered, filtered_page
from bot.views.listings import MENU, PAGE, kind_and_place, place_choice
from bot.views.place_choice import ask_which, look_up
from engine.core.errors import ForkcastError
from engine.language.translation import mark, tr
from engine.recommender.recorder import record_want


async def want(context: Context, place: str = "", *, only: str = "") -> Reply:
    """Words that are no place's name, but a search, filter the list."""
    if not place:
        return await show(context, only=only)
    if only:
        raise ForkcastError(tr("Give a place to add, or filters for the list, but not both."))
    named = await look_up(context, place)
    if named.certain:
        return await _add(context, named.rows[0])
    _, found = await filtered(context, [], place)
    filters = named.ordinary or (len(found.rows) and not len(found.named))
    if not (filters and context.profile.wants):
        return await ask_which(context, named, "want")
    reply = await show(context, only=place)
    choices = tuple(place_choice(context, row, "want") for row in named.rows[:PAGE])
    namesakes = [Menu(tr("Or add a place of that name"), choices)] if choices else []
    return replace(reply, controls=(*reply.controls, *namesakes))


async def _add(context: Context, row: int) -> Reply:
    new = row not in context.profile.wants
    await record_want(context.store, context.member.id, context.profile, row)
    context = await context.reload()
    reply, serial = await show(context), context.profile.wants[row].serial
    undo, said = (
        context.undo("want-remove", serial),
        Said("want", (reference(context.view.place(row)),)),
    )
    return replace(
        reply,
        title=tr("{place} is on your to-try list", place=context.view.place(row).name),
        controls=(*reply.controls, *[(undo,)] * new),
        said=as_stored(context, said, undo) if new else (),
    )


async def show(context: Context, page: int = 0, only: str = "") -> Reply:
    profile = context.profile
    if not profile.holdings.wants:
        return Reply(
            tr("Your to-try list is empty"),
            notes=(tr("Add to it with {want} NAME.", want=context.spell("want")),),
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
            style="danger",
            detail=wording.where(item.place),
        )
        for item in list(removable)[:MENU]
    )
    head = Reply(
        tr("Your to-try list"),
        notes=(
            tr("{pick} favours these, in a server where you share.", pick=context.spell("pick")),
        ),
        # Translators: heads a menu that removes a place from the list.
        controls=(Menu(tr("Take one off"), tuple(choices)),),
    )
    return await filtered_page(
        context,
        head,
        rows,
        only,
        step="want-page",
        page=page,
        describe=lambda entry: [kind_and_place(entry)],
    )


async def remove(context: Context, serial: int) -> Reply:
    gone = next((want for want in context.profile.holdings.wants if want.serial == serial), None)
    await context.store.profiles.remove_want(context.member.id, serial)
    reply = await show(await context.reload())
    if gone is None:
        return reply
    row = context.profile.row_of(gone.place)
    undo = None if row is None else context.undo("want", reference(context.view.place(row)))
    left = reply.notes if reply.places else (f"{reply.title}.", *reply.notes)
    return replace(
        reply,
        title=tr("Took {place} off your to-try list", place=gone.place.name),
        notes=left,
        undo=undo,
    )


COMMANDS = (
    Command(
        "want",
        want,
        mark("Your to-try list"),
        mark("NAME"),
        (Option("place", mark("A place to add; leave out to see the list"), "place"), ONLY),
        personal=True,
    ),
)
STEPS = (Step("want-page", show, personal=True), Step("want-remove", remove, personal=True))
