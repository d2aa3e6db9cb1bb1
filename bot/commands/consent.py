"""`!share` and `!top`: showing ratings to a server, by choice."""

from typing import Literal

from bot.core.context import Context
from bot.core.replies import Reply
from bot.core.spec import Command, Option, Step, Values, as_choices
from bot.views.filters import ONLY, filtered_page
from bot.views.listings import kind_and_place
from engine.core.errors import ForkcastError
from engine.language.translation import mark, number, tr, trn
from engine.recommender.crowd import favourites
from engine.recommender.entries import Entry

WHAT_IS_SHARED = mark(
    "Members of this server see your ratings on cards, in its favourites and "
    "recaps, after a meal and when comparing tastes, and they move its "
    "predictions. My replies in its channels may show your ratings and diet, and "
    "its tables use your budget and to-try list. Never your home or your notes."
)
_CHOICES = {"on": "on", "yes": "on", "off": "off", "no": "off", "stop": "off"}


def _read_choice(context: Context, text: str) -> Values:
    if text.lower() not in _CHOICES:
        raise ForkcastError(
            tr(
                "Say {share_on} or {share_off}.",
                share_on=context.spell("share on"),
                share_off=context.spell("share off"),
            )
        )
    return {"choice": _CHOICES[text.lower()]}


async def share(context: Context, choice: Literal["on", "off"] | None = None) -> Reply:
    server, member = context.request.server, context.member.id
    if choice == "off":
        await context.store.sharing.stop(server, member)
        return Reply(
            tr("You no longer share in this server")
            if server
            else tr("You no longer share in any server")
        )
    stop = context.action(tr("Stop sharing"), "share", "off", in_place=True, style="danger")
    if server is None:
        servers = len(await context.store.sharing.servers_of(member))
        return Reply(
            trn(
                "You share your ratings in {count} server",
                "You share your ratings in {count} servers",
                servers,
            ),
            notes=(
                tr(
                    "To start, send {share_on} in the server itself.",
                    share_on=context.spell("share on"),
                ),
            ),
            controls=((stop,),),
        )
    if choice:
        await context.store.sharing.start(server, member, context.request.member.name)
    if choice or context.server.sharing:
        return Reply(
            tr("You share your ratings here"), notes=(tr(WHAT_IS_SHARED),), controls=((stop,),)
        )
    return Reply(
        tr("Share your ratings with this server?"),
        notes=(tr("They are private now. If you share:"), tr(WHAT_IS_SHARED)),
        controls=(
            (context.action(tr("Share here"), "share", "on", in_place=True, style="primary"),),
        ),
    )


async def top(context: Context, page: int = 0, only: str = "") -> Reply:
    server = context.require_company()
    if context.server.has_sharers:
        await context.departed(member for member, _ in await context.store.sharing.sharers(server))
    liked = await favourites(context.store, server, context.profile, every=bool(only))
    notes = () if liked else (tr("None yet. They come from members who share their ratings here."),)
    invite = context.request.server and not context.server.sharing
    head = Reply(
        tr("This server's favourites"),
        notes=notes,
        controls=((context.action(tr("Add my ratings…"), "share"),),) if invite else (),
    )

    def describe(entry: Entry) -> list[str]:
        verdict = liked[entry.row]
        given = trn(
            "{stars} ★ from {count} member here",
            "{stars} ★ from {count} members here",
            verdict.count,
            stars=number(verdict.mean, ".1f"),
        )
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
        mark("Choose whether this server sees your ratings"),
        "on",
        (
            Option(
                "choice",
                mark("Leave out to read what is shared"),
                choices=as_choices(mark("on"), mark("off")),
            ),
        ),
        read=_read_choice,
    ),
    Command(
        "top",
        top,
        mark("This server's favourites"),
        # Translators: an example of a search, which the bot must be able to read.
        mark("thai"),
        (ONLY,),
        cost=2,
    ),
)
STEPS = (Step("top-page", top),)
