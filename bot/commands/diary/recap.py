"""`!recap`: a month or a year of meals as one picture."""

import asyncio
import re
from dataclasses import replace
from typing import Literal

from bot.commands.diary.pages import visits_to
from bot.core.context import Context
from bot.core.replies import Action, Attachment, Reply
from bot.core.spec import Command, Option, Values, as_choices
from bot.views import wording
from bot.views.diary import score
from engine.core.errors import ForkcastError
from engine.core.members import Period
from engine.language.translation import mark, tr, trn
from engine.reading.times import read_period
from engine.recommender.diary.recap import Recap, own_recap, server_recap

_SERVER = re.compile(r"(?i)\b(?:(?:for|of) )?(?:(?:the|this) )?(?:server|us|ours?|everyone|all)\b")
_OWN = re.compile(r"(?i)\b(?:for )?(?:me|my|mine)\b")


async def recap(context: Context, whose: Literal["me", "server"] = "me", period: str = "") -> Reply:
    """Sum up a period, or else the month of the latest visit."""
    asked = read_period(period, context.today)
    if period and asked is None:
        raise ForkcastError(
            # Translators: the bot must be able to read the examples. Keep "server".
            tr(
                "“{text}” is not a month or a year. Try {recap} and one of: march, last "
                "month, 2026, server.",
                text=wording.clip(period, 40),
                recap=context.spell("recap"),
            )
        )
    shared = whose == "server"
    summary = await (_of_server if shared else _own)(context, asked)
    chosen = summary.period
    title = (
        # Translators: titles a recap. {period} is "March 2026" or "2026".
        tr("This server's {period}", period=chosen)
        if shared
        else tr("Your {period}", period=chosen)
    )
    buttons = _buttons(context, whose, chosen)
    reply = Reply(title, controls=(buttons,), private=not shared and not context.candid)
    if not summary.visits:
        went = context.spell("went")
        hint = (
            tr(
                "No visits. It covers members who share their ratings here. Log one with "
                "{went} NAME 4.",
                went=went,
            )
            if shared
            else tr("No visits. Log one with {went} NAME 4.", went=went)
        )
        return replace(reply, notes=(hint,))
    heading = (
        trn("Where {count} member ate", "Where {count} members ate", summary.diners)
        if shared
        else tr("Where {member} ate", member=context.request.member.name)
    )
    picture = await asyncio.to_thread(_draw, summary, heading)
    return replace(reply, notes=_notes(summary), attachments=(Attachment("recap.png", picture),))


def _draw(summary: Recap, heading: str) -> bytes:
    from bot.views.poster import recap_poster

    return recap_poster(summary, heading)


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
    visits, new = visits_to(summary.visits, len(summary.places)), len(summary.new_places)
    # Translators: {visits} is "5 visits to 3 places", and {count} of the places are new.
    notes = [trn("{visits}, {count} new.", "{visits}, {count} new.", new, visits=visits)]
    if best := summary.best:
        notes.append(tr("Best meal: {place}, {stars}", place=best.name, stars=score(best)))
    if (odd := summary.surprise) and odd.predicted is not None:
        notes.append(
            tr(
                "Biggest surprise: {place}, {stars}, predicted {predicted}",
                place=odd.name,
                stars=score(odd),
                predicted=wording.tenths(odd.predicted),
            )
        )
    return tuple(notes)


def _buttons(context: Context, whose: str, shown: Period) -> tuple[Action, ...]:
    year, month = shown.year, shown.month
    before = Period(year - (month == 1), (month - 2) % 12 + 1) if month else Period(year - 1)
    others = [before, Period(year)] if month else [before]
    buttons = [context.action(str(p), "recap", whose, _code(p), in_place=True) for p in others]
    if whose == "me" and context.company and context.server.has_sharers:
        # Translators: a button that shows this server's recap.
        buttons.append(context.action(tr("This server's"), "recap", "server", _code(shown)))
    return tuple(buttons)


def _code(period: Period) -> str:
    """In digits, which read the same in every language."""
    return f"{period.year}-{period.month:02}" if period.month else str(period.year)


def _read(context: Context, text: str) -> Values:
    period, shared = _SERVER.subn("", text)
    return {"whose": "server" if shared else "me", "period": _OWN.sub("", period).strip()}


COMMANDS = (
    Command(
        "recap",
        recap,
        mark("A month or a year of meals as a picture"),
        # Translators: an example of a month, which the bot must be able to read.
        mark("march"),
        (
            Option(
                "period",
                # Translators: the bot must be able to read the example.
                mark("Such as march, last month or 2026; the latest month if left out"),
            ),
            Option(
                "whose",
                mark("Yours, or the sharing members'"),
                choices=as_choices(mark("me"), mark("server")),
            ),
        ),
        read=_read,
        cost=3,
    ),
)
