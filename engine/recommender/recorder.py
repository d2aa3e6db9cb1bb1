"""Storing and removing a member's ratings and to-try entries."""

import math
from datetime import datetime

from engine.core.dataset import SECONDS_PER_DAY
from engine.core.errors import ForkcastError
from engine.core.members import MOST_RATINGS, MOST_WANTS, Rating, Snapshot
from engine.language.translation import number, tr
from engine.recommender.diary.timeline import entries_at, first_visit
from engine.recommender.profile import Profile
from engine.recommender.worker import compute
from engine.store.members import MemberStore
from engine.store.members.diary import entries_statement, scoring_statements
from engine.store.members.ratings import confirming_statement

REPEAT_SECONDS = 600
"""The same stars for the same place within this time are one rating, sent twice."""


def check_room(profile: Profile, ratings: int = 0, wants: int = 0) -> None:
    """Refuse if this many more would pass a member's limits."""
    if ratings > 0 and len(profile.holdings.ratings) + ratings > MOST_RATINGS:
        raise ForkcastError(
            tr("That was not saved: one member can keep {most} ratings.", most=number(MOST_RATINGS))
        )
    if wants > 0 and len(profile.holdings.wants) + wants > MOST_WANTS:
        raise ForkcastError(
            tr("Your to-try list is full at {most}. Take some off first.", most=number(MOST_WANTS))
        )


async def new_rating(
    profile: Profile, row: int, stars: float, given: str, now: int, dated: bool = True
) -> Rating:
    """The rating to store in place of the member's present one, if any, whose `dated` it keeps."""
    place, old = profile.view.place(row), profile.ratings.get(row)
    check_room(profile, ratings=old is None)
    if old and old.serial and old.stars == stars and given == "message":
        given = old.given  # Typing again what was once tapped must not take it out of training.
    # After a first rating the prediction has seen the answer, so only the first one is a fair test.
    predicted = old.predicted if old else await compute(profile.predict, row)
    average = old.average if old else place.average
    rated_at = max(now, old.rated_at if old else 0)
    dated = old.dated if old else dated
    return Rating(Snapshot.of(place), stars, given, rated_at, predicted, average, dated=dated)


async def record_rating(
    store: MemberStore,
    member: str,
    profile: Profile,
    row: int,
    stars: float,
    given: str,
    now: datetime,
    dated: bool = True,
) -> int:
    """Store a rating, durably, and return its serial. `now` is on the member's own clock.

    It also scores their latest visit there, if that has no stars or was scored in the last day.
    """
    visits = [entry for entry in await entries_at(store, member, profile, row) if entry.went]
    at = int(now.timestamp())
    rating = await new_rating(profile, row, stars, given, at, dated or bool(visits))
    old = profile.ratings.get(row)
    age = rating.rated_at - old.rated_at if old and old.serial else math.inf
    repeated = old and old.stars == stars and old.given != "import" and age < REPEAT_SECONDS
    statements = []
    recent = age < SECONDS_PER_DAY
    if visits:
        latest = visits[-1]
        corrected = old is not None and recent and latest.stars == old.stars != stars
        if latest.stars is None or corrected:
            statements += scoring_statements(member, latest.serial, stars, not repeated)
    elif old and old.serial and old.dated and (old.given == "import" or not recent):
        # The old rating stood for their first visit, whose day must not move.
        statements.append(entries_statement(member, [first_visit(old, now.tzinfo)]))
    if not (old and repeated):
        return await store.ratings.record(member, rating, profile.serials(row), *statements)
    if rating.given != old.given:
        statements.append(confirming_statement(member, old.serial, rating.given))
    if statements:
        await store.change(member, statements)
    return old.serial


async def remove_rating(store: MemberStore, member: str, profile: Profile, rating: Rating) -> None:
    """Remove it, and any other of theirs that is now of the same place."""
    if not rating.serial:
        raise ForkcastError(
            tr("That rating belongs to the data set, so it cannot be removed here.")
        )
    row = profile.row_of(rating.place)
    await store.ratings.remove(member, [rating.serial] if row is None else profile.serials(row))


async def record_want(store: MemberStore, member: str, profile: Profile, row: int) -> None:
    if row not in profile.wants:
        check_room(profile, wants=1)
        await store.profiles.add_want(member, Snapshot.of(profile.view.place(row)))
