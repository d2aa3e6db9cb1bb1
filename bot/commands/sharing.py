"""`!share` and `!top`: showing ratings to a server, by choice."""

from bot.core.codes import split_number
from bot.core.context import Context
from bot.core.replies import Reply
from bot.core.spec import Command, Option, Step
from bot.views import wording
from bot.views.listings import kind_and_place, paged
from engine.core.errors import ForkcastError
from engine.recommender.crowd import favourites
from engine.recommender.entries import Entry

WHAT_IS_SHARED = (
    "Members of this server see your ratings on cards, in its favourites and when comparing "
    "tastes, and my replies in its channels may show your ratings and diet. Never your home."
)


async def share(context: Context, text: str) -> Reply:
    choice, server, member = text.lower(), context.request.server, context.member.id
    if choice in ("off", "no", "stop"):
        await context.store.sharing.stop(server, member)
        return Reply("You no longer share " + ("in this server" if server else "in any server"))
    if choice not in ("", "on", "yes"):
        raise ForkcastError(f"Say {context.spell('share on')} or {context.spell('share off')}.")
    stop = context.action("Stop sharing", "share off", in_place=True, style="danger")
    if server is None:
        servers = wording.count(len(await context.store.sharing.servers_of(member)), "server")
        return Reply(
            f"You share your ratings in {servers}",
            notes=(f"To start, send {context.spell('share on')} in the server itself.",),
            controls=((stop,),),
        )
    if choice:
        await context.store.sharing.start(server, member, context.request.member.name)
    if choice or context.server.sharing:
        return Reply("You share your ratings here", notes=(WHAT_IS_SHARED,), controls=((stop,),))
    return Reply(
        "Share your ratings with this server?",
        notes=("They are private now. If you share:", WHAT_IS_SHARED),
        controls=((context.action("Share here", "share on", in_place=True, style="primary"),),),
    )


async def top(context: Context, text: str, page: int = 0) -> Reply:
    server = context.require_company()
    liked = await favourites(context.store, server, context.recommender.linker, context.view)
    notes = () if liked else ("None yet. They come from members who share their ratings here.",)
    invite = context.request.server and not context.server.sharing
    head = Reply(
        "This server's favourites",
        notes=notes,
        controls=((context.action("Add my ratings…", "share"),),) if invite else (),
    )

    def describe(entry: Entry) -> list[str]:
        verdict = liked[entry.row]
        given = f"{verdict.mean:.1f} ★ from {wording.count(verdict.count, 'member')} here"
        return [kind_and_place(entry), given]

    return await paged(context, head, list(liked), step="top-page", page=page, describe=describe)


async def turn_page(context: Context, text: str) -> Reply:
    return await top(context, "", split_number(text)[0])


COMMANDS = (
    Command(
        "share",
        "Choose whether this server sees your ratings",
        share,
        "on",
        (Option("choice", "Leave out to read what is shared", choices=("on", "off")),),
    ),
    Command("top", "This server's favourites", top, cost=2),
)
STEPS = (Step("top-page", turn_page),)
