"""Storing and removing a member's ratings and to-try entries."""

from engine.core.errors import ForkcastError
from engine.core.members import MOST_RATINGS, MOST_WANTS, Rating, Snapshot
from engine.recommender.profile import Profile
from engine.recommender.worker import compute
from engine.store.members import MemberStore

REPEAT_SECONDS = 600
"""The same stars for the same place within this time are one rating, sent twice."""


def check_room(profile: Profile, ratings: int = 0, wants: int = 0) -> None:
    """Refuse if this many more would pass a member's limits."""
    if ratings > 0 and len(profile.holdings.ratings) + ratings > MOST_RATINGS:
        raise ForkcastError(f"That was not saved: one member can keep {MOST_RATINGS:,} ratings.")
    if wants > 0 and len(profile.holdings.wants) + wants > MOST_WANTS:
        raise ForkcastError(f"Your to-try list is full at {MOST_WANTS:,}. Take some off first.")


async def record_rating(
    store: MemberStore, member: str, profile: Profile, row: int, stars: float, given: str, now: int
) -> int:
    """Store a rating, durably, and return its serial."""
    place, old = profile.view.place(row), profile.ratings.get(row)
    check_room(profile, ratings=old is None)
    if old and old.serial and old.stars == stars:
        # Typing again what was once tapped must not take it out of training.
        given = old.given if given == "message" else given
        if now - old.rated_at < REPEAT_SECONDS and old.given != "import":
            if given != old.given:
                await store.ratings.confirm(member, old.serial, given)
            return old.serial
    # After a first rating the prediction has seen the answer, so only the first one is a fair test.
    predicted = old.predicted if old else await compute(profile.predict, row)
    average = old.average if old else place.average
    rated_at = max(now, old.rated_at if old else 0)
    rating = Rating(Snapshot.of(place), stars, given, rated_at, predicted, average)
    return await store.ratings.record(member, rating, profile.serials(row))


async def remove_rating(store: MemberStore, member: str, profile: Profile, rating: Rating) -> None:
    """Remove it, and any other of theirs that is now of the same place."""
    if not rating.serial:
        raise ForkcastError("That rating belongs to the data set, so it cannot be removed here.")
    row = profile.row_of(rating.place)
    await store.ratings.remove(member, [rating.serial] if row is None else profile.serials(row))


async def record_want(store: MemberStore, member: str, profile: Profile, row: int) -> None:
    if row not in profile.wants:
        check_room(profile, wants=1)
        await store.profiles.add_want(member, Snapshot.of(profile.view.place(row)))
