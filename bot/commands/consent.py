"""`!share` and `!top`: showing ratings to a server, by choice."""

from typing import Literal

from bot.core.context import Context
from bot.core.replies import Reply
from bot.core.spec import Command, Option, Step, Values, as_choices
from bot.views import wording
from bot.views.filters import ONLY, filtered_page
from bot.views.listings import kind_and_place
from engine.core.errors import ForkcastError
from engine.recommender.crowd import favourites
from engine.recommender.entries import Entry

WHAT_IS_SHARED = (
    "Members of this server see your ratings on cards, in its favourites and recaps, after a meal "
    "and when comparing tastes, and they move its predictions. My replies in its channels may show "
    "your ratings and diet, and its tables use your budget and to-try list. Never your home or "
    "your notes."
)
_CHOICES = {"on": "on", "yes": "on", "off": "off", "no": "off", "stop": "off"}


def _read_choice(context: Context, text: str) -> Values:
    if text.lower() not in _CHOICES:
        raise ForkcastError(f"Say {context.spell('share on')} or {context.spell('share off')}.")
    return {"choice": _CHOICES[text.lower()]}


async def share(context: Context, choice: Literal["on", "off"] | None = None) -> Reply:
    server, member = context.request.server, context.member.id
    if choice == "off":
        await context.store.sharing.stop(server, member)
        return Reply("You no longer share " + ("in this server" if server else "in any server"))
    stop = context.action("Stop sharing", "share", "off", in_place=True, style="danger")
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
        controls=((context.action("Share here", "share", "on", in_place=True, style="primary"),),),
    )


async def top(context: Context, page: int = 0, only: str = "") -> Reply:
    server = context.require_company()
    if context.server.has_sharers:
        await context.departed(member for member, _ in await context.store.sharing.sharers(server))
    liked = await favourites(context.store, server, context.profile, every=bool(only))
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

    return await filtered_page(
        context,
        head,
        list(liked),
        only if liked else "",
        step="top-page",
        page=page,
        describe=describe,
    )


COMMANDS = (
    Command(
        "share",
        share,
        "Choose whether this server sees your ratings",
        "on",
        (Option("choice", "Leave out to read what is shared", choices=as_choices("on", "off")),),
        read=_read_choice,
    ),
    Command("top", top, "This server's favourites", "thai", (ONLY,), cost=2),
)
STEPS = (Step("top-page", top),)
