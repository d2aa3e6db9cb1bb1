"""`!taste`: a member's own, or their match with another who shares."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from bot.core.context import Context
from bot.core.replies import Attachment, Reply, Section
from bot.core.requests import Person
from bot.core.spec import Command, Option
from bot.views import wording
from bot.views.listings import start_button
from engine.core.errors import ForkcastError
from engine.core.places import Place
from engine.recommender.taste import CuisineMean, Portrait, TrackRecord, compare, portrait

SHOWN = 3
CHARTED = 10


async def taste(context: Context) -> Reply:
    other = context.request.mentioned
    if other is not None and other.id != context.request.member.id:
        return await _match(context, other)
    return replace(await _own(context), private=True)


async def _own(context: Context) -> Reply:
    if not context.profile.ratings:
        return Reply(
            "I do not know your taste yet",
            notes=("Rate a few places first.",),
            controls=(tuple(start_button(context)),),
        )
    own = await asyncio.to_thread(portrait, context.profile)
    favourite = [c for c in own.cuisines if c.stars >= own.mean and c.stars >= 3][:SHOWN]
    least = [c for c in reversed(own.cuisines) if c.stars < own.mean or c.stars < 3][:SHOWN]
    differences = [
        f"{place.name}: you {wording.stars(stars)}, {wording.average(place)}"
        for place, stars in own.differences[:SHOWN]
    ]
    sections = (
        Section("Favourite cuisines", _cuisine_lines(favourite)),
        Section("Least favourite", _cuisine_lines(least)),
        Section("Where you differ from the crowd", tuple(differences)),
        Section("How my predictions did", _accuracy_lines(own.accuracy)),
    )
    summary = f"You give {own.mean:.1f} ★ on average"
    if own.lean is not None:
        summary += f", {abs(own.lean):.1f} {'above' if own.lean >= 0 else 'below'} the crowd"
    return Reply(
        f"Your taste, from {wording.count(len(context.profile.ratings), 'rating')}",
        notes=(summary + ".",),
        sections=tuple(section for section in sections if section.lines),
        attachments=(await asyncio.to_thread(_chart, own),) if own.cuisines else (),
    )


def _chart(own: Portrait) -> Attachment:
    from bot.views.chart import taste_chart

    cuisines = own.cuisines
    if len(cuisines) > CHARTED:
        cuisines = cuisines[: CHARTED // 2] + cuisines[-CHARTED // 2 :]
    ordered = sorted(cuisines, key=lambda cuisine: -cuisine.stars)
    return Attachment("taste.png", taste_chart(ordered, own.mean))


def _cuisine_lines(cuisines: Sequence[CuisineMean]) -> tuple[str, ...]:
    return tuple(
        f"{c.name}: {c.stars:.1f} ★ from {wording.count(c.count, 'place')}" for c in cuisines
    )


def _accuracy_lines(accuracy: TrackRecord | None) -> tuple[str, ...]:
    if accuracy is None:
        return ()
    rated = wording.count(accuracy.ratings, "rating")
    line = f"Before each of {rated}, I was off by {accuracy.ours:.2f} stars on average."
    if accuracy.average is None:
        return (line,)
    return (line, f"The published average was off by {accuracy.average:.2f}.")


async def _match(context: Context, other: Person) -> Reply:
    server = context.require_company()
    share = context.spell("share")
    if not context.server.sharing:
        raise ForkcastError(f"Comparing tastes is for members who share here. Start with {share}.")
    them, as_they_see_it = await context.store.meet(other.id, server)
    if not as_they_see_it.sharing or await context.departed([other.id]):
        raise ForkcastError(f"{other.name} has not chosen to {share} here.")
    mine, theirs = context.profile, await context.profile_of(them)
    if not (mine.ratings and theirs.ratings):
        raise ForkcastError("You each need at least one rating before I can compare you.")
    comparison = await asyncio.to_thread(compare, mine, theirs)

    def lines(pairs: Sequence[tuple[Place, float, float]]) -> tuple[str, ...]:
        return tuple(
            f"{place.name}: you {wording.stars(a)}, {other.name} {wording.stars(b)}"
            for place, a, b in pairs[:SHOWN]
        )

    note = "You have rated no place in common, so this rests on predictions."
    if comparison.both_rated:
        note = f"From {wording.count(comparison.both_rated, 'place')} that you have both rated."
    sections = (
        Section("You agree on", lines(comparison.agree)),
        Section("You differ on", lines(comparison.differ)),
    )
    return Reply(
        f"You and {other.name}: {comparison.match:.0%} match",
        notes=(note,),
        sections=tuple(section for section in sections if section.lines),
    )


COMMANDS = (
    Command(
        "taste",
        taste,
        "Your taste, or your match with another member",
        "@member",
        (Option("member", "Someone who shares here; leave out for your own", "member"),),
        cost=2,
    ),
)
