"""`!recap`: a month or a year of meals as one picture."""

import asyncio
import re
from dataclasses import replace
from typing import Literal

from bot.core.context import Context
from bot.core.replies import Action, Attachment, Reply
from bot.core.spec import Command, Option, Values, as_choices
from bot.views import wording
from bot.views.poster import recap_poster, score
from engine.core.errors import ForkcastError
from engine.core.members import Period
from engine.reading.times import read_period
from engine.recommender.diary.recap import Recap, own_recap, server_recap

_SERVER = re.compile(r"(?i)\b(?:(?:for|of) )?(?:(?:the|this) )?(?:server|us|ours?|everyone|all)\b")
_OWN = re.compile(r"(?i)\b(?:for )?(?:me|my|mine)\b")


async def recap(context: Context, whose: Literal["me", "server"] = "me", period: str = "") -> Reply:
    """Sum up a period, or else the month of the latest visit."""
    asked = read_period(period, context.today)
    if period and asked is None:
        raise ForkcastError(
            f"“{wording.clip(period, 40)}” is not a month or a year. Try {context.spell('recap')} "
            "and one of: march, last month, 2026, server."
        )
    shared = whose == "server"
    summary = await (_of_server if shared else _own)(context, asked)
    chosen = summary.period
    title = f"This server's {chosen}" if shared else f"Your {chosen}"
    buttons = _buttons(context, whose, chosen)
    reply = Reply(title, controls=(buttons,), private=not shared and not context.candid)
    if not summary.visits:
        source = "It covers members who share their ratings here. " * shared
        hint = f"No visits. {source}Log one with {context.spell('went')} NAME 4."
        return replace(reply, notes=(hint,))
    who = wording.count(summary.diners, "member") if shared else context.request.member.name
    picture = await asyncio.to_thread(recap_poster, summary, f"Where {who} ate")
    return replace(reply, notes=_notes(summary), attachments=(Attachment("recap.png", picture),))


async def _own(context: Context, period: Period | None) -> Recap:
    member, public = context.member.id, context.candid and not context.request.private
    return await own_recap(
        context.store, member, context.profile, period, context.local_now, public
    )


async def _of_server(context: Context, period: Period | None) -> Recap:
    server, store = context.require_company(), context.store
    await context.departed(member for member, _ in await store.sharing.sharers(server))
    return await server_recap(store, server, context.profile, period, context.local_now)


def _notes(summary: Recap) -> tuple[str, ...]:
    """The picture's main facts, for a screen reader or a channel that allows no files."""
    places = wording.count(len(summary.places), "place")
    notes = [
        f"{wording.count(summary.visits, 'visit')} to {places}, {len(summary.new_places):,} new."
    ]
    if best := summary.best:
        notes.append(f"Best meal: {best.name}, {score(best)}")
    if odd := summary.surprise:
        notes.append(f"Biggest surprise: {odd.name}, {score(odd)}, predicted {odd.predicted:.1f}")
    return tuple(notes)


def _buttons(context: Context, whose: str, shown: Period) -> tuple[Action, ...]:
    year, month = shown.year, shown.month
    before = Period(year - (month == 1), (month - 2) % 12 + 1) if month else Period(year - 1)
    others = [before, Period(year)] if month else [before]
    buttons = [context.action(str(p), "recap", whose, str(p), in_place=True) for p in others]
    if whose == "me" and context.company and context.server.has_sharers:
        buttons.append(context.action("This server's", "recap", "server", str(shown)))
    return tuple(buttons)


def _read(context: Context, text: str) -> Values:
    period, shared = _SERVER.subn("", text)
    return {"whose": "server" if shared else "me", "period": _OWN.sub("", period).strip()}


COMMANDS = (
    Command(
        "recap",
        recap,
        "A month or a year of meals as a picture",
        "march",
        (
            Option("period", "Such as march, last month or 2026; the latest month if left out"),
            Option("whose", "Yours, or the sharing members'", choices=as_choices("me", "server")),
        ),
        read=_read,
        cost=3,
    ),
)
