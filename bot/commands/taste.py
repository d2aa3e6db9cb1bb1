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
from engine.language.translation import mark, number, term, tr, trn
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
            tr("I do not know your taste yet"),
            notes=(tr("Rate a few places first."),),
            controls=(tuple(start_button(context)),),
        )
    own = await asyncio.to_thread(portrait, context.profile)
    favourite = [c for c in own.cuisines if c.stars >= own.mean and c.stars >= 3][:SHOWN]
    least = [c for c in reversed(own.cuisines) if c.stars < own.mean or c.stars < 3][:SHOWN]
    differences = [
        # Translators: {average} is such as "Yelp 4.5 (120)".
        tr(
            "{place}: you {stars}, {average}",
            place=place.name,
            stars=wording.stars(stars),
            average=wording.average(place),
        )
        for place, stars in own.differences[:SHOWN]
    ]
    sections = (
        Section(tr("Favourite cuisines"), _cuisine_lines(favourite)),
        Section(tr("Least favourite"), _cuisine_lines(least)),
        Section(tr("Where you differ from the crowd"), tuple(differences)),
        Section(tr("How my predictions did"), _accuracy_lines(own.accuracy)),
    )
    mean, gap = wording.tenths(own.mean), number(abs(own.lean or 0), ".1f")
    if own.lean is None:
        summary = tr("You give {stars} ★ on average.", stars=mean)
    elif own.lean >= 0:
        summary = tr("You give {stars} ★ on average, {gap} above the crowd.", stars=mean, gap=gap)
    else:
        summary = tr("You give {stars} ★ on average, {gap} below the crowd.", stars=mean, gap=gap)
    return Reply(
        trn(
            "Your taste, from {count} rating",
            "Your taste, from {count} ratings",
            len(context.profile.ratings),
        ),
        notes=(summary,),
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
        trn(
            "{cuisine}: {stars} ★ from {count} place",
            "{cuisine}: {stars} ★ from {count} places",
            c.count,
            cuisine=term(c.name),
            stars=wording.tenths(c.stars),
        )
        for c in cuisines
    )


def _accuracy_lines(accuracy: TrackRecord | None) -> tuple[str, ...]:
    if accuracy is None:
        return ()
    error = number(accuracy.ours, ".2f")
    # Translators: how far the predictions were from the ratings that followed.
    line = trn(
        "Before each of {count} rating, I was off by {error} stars on average.",
        "Before each of {count} ratings, I was off by {error} stars on average.",
        accuracy.ratings,
        error=error,
    )
    if accuracy.average is None:
        return (line,)
    return (
        line,
        tr("The published average was off by {error}.", error=number(accuracy.average, ".2f")),
    )


async def _match(context: Context, other: Person) -> Reply:
    server = context.require_company()
    share = context.spell("share")
    if not context.server.sharing:
        raise ForkcastError(
            tr("Comparing tastes is for members who share here. Start with {share}.", share=share)
        )
    them, as_they_see_it = await context.store.meet(other.id, server)
    if not as_they_see_it.sharing or await context.departed([other.id]):
        raise ForkcastError(
            # Translators: {share} is the command with which a member shares their ratings.
            tr("{member} has not chosen to {share} here.", member=other.name, share=share)
        )
    mine, theirs = context.profile, await context.profile_of(them)
    if not (mine.ratings and theirs.ratings):
        raise ForkcastError(tr("You each need at least one rating before I can compare you."))
    comparison = await asyncio.to_thread(compare, mine, theirs)

    def lines(pairs: Sequence[tuple[Place, float, float]]) -> tuple[str, ...]:
        return tuple(
            tr(
                "{place}: you {yours}, {member} {theirs}",
                place=place.name,
                yours=wording.stars(a),
                member=other.name,
                theirs=wording.stars(b),
            )
            for place, a, b in pairs[:SHOWN]
        )

    note = tr("You have rated no place in common, so this rests on predictions.")
    if comparison.both_rated:
        note = trn(
            "From {count} place that you have both rated.",
            "From {count} places that you have both rated.",
            comparison.both_rated,
        )
    sections = (
        Section(tr("You agree on"), lines(comparison.agree)),
        Section(tr("You differ on"), lines(comparison.differ)),
    )
    return Reply(
        tr(
            "You and {member}: {match} match",
            member=other.name,
            match=number(comparison.match, ".0%"),
        ),
        notes=(note,),
        sections=tuple(section for section in sections if section.lines),
    )


COMMANDS = (
    Command(
        "taste",
        taste,
        mark("Your taste, or your match with another member"),
        mark("@member"),
        (Option("member", mark("Someone who shares here; leave out for your own"), "member"),),
        cost=2,
    ),
)
