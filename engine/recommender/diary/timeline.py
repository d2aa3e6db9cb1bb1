"""A member's diary as they see it: what is stored, and the first visits that ratings stand for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, tzinfo
from typing import TypeAlias

from engine.core.dataset import SECONDS_PER_DAY
from engine.core.members import DiaryEntry, Rating, Snapshot
from engine.recommender.profile import Profile
from engine.recommender.worker import compute
from engine.store.members import MemberStore

PlaceKey: TypeAlias = int | Snapshot
"""A place's row, or its snapshot if the view lacks it."""


@dataclass(frozen=True, slots=True)
class Logged:
    key: PlaceKey
    entry: DiaryEntry


def key_of(place: Snapshot, profile: Profile) -> PlaceKey:
    row = profile.row_of(place)
    return place if row is None else row


def day_of(rated_at: int, given: str, zone: tzinfo | None) -> date:
    """An imported midnight in UTC is a day that had no time, and is the same in every zone."""
    is_day = given == "import" and not rated_at % SECONDS_PER_DAY
    return datetime.fromtimestamp(rated_at, UTC if is_day else zone).date()


def first_visit(rating: Rating, zone: tzinfo | None) -> DiaryEntry:
    """The visit that a `dated` rating stands for, if none to its place is stored."""
    return DiaryEntry(rating.place, day_of(rating.rated_at, rating.given, zone), stars=rating.stars)


def timeline(
    stored: Iterable[DiaryEntry], ratings: Sequence[Rating], profile: Profile, zone: tzinfo | None
) -> list[Logged]:
    """Oldest first. `profile` only links the places, so the diary may be another member's."""
    logged = [Logged(key_of(entry.place, profile), entry) for entry in stored]
    visited = {each.key for each in logged if each.entry.went}
    rated = {key_of(rating.place, profile): rating for rating in ratings}
    firsts = [
        Logged(key, first_visit(rating, zone))
        for key, rating in rated.items()
        if rating.dated and key not in visited
    ]
    return sorted(firsts + logged, key=lambda each: each.entry.day)


async def whole_diary(
    store: MemberStore, member: str, profile: Profile, zone: tzinfo | None
) -> list[Logged]:
    stored = await store.diary.entries(member)
    return await compute(timeline, stored, profile.holdings.ratings, profile, zone)


async def entries_at(
    store: MemberStore, member: str, profile: Profile, row: int
) -> list[DiaryEntry]:
    """What is stored about one place, oldest first."""
    if not (stored := await store.diary.entries(member)):
        return []
    return await compute(lambda: [e for e in stored if profile.row_of(e.place) == row])
