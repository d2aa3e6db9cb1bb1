"""What a server's sharing members made of places."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from engine.core.members import SharedRating
from engine.recommender.profile import Profile
from engine.recommender.worker import compute
from engine.store.members import MemberStore
from engine.store.members.shares import TALLY_PRIOR_STARS, TALLY_PRIOR_WEIGHT

MOST_FAVOURITES = 300
MOST_FILTERED = 5000
"""How far down the favourites a filter looks."""


@dataclass(frozen=True, slots=True)
class Verdict:
    mean: float
    count: int
    given: tuple[tuple[str, float], ...] = ()
    """Nicknames and their stars, newest first."""


async def shared_ratings(
    store: MemberStore, server: str, profile: Profile, rows: Sequence[int]
) -> dict[int, list[SharedRating]]:
    """The ratings of those of `rows` that a sharing member rated, newest first."""
    linker, view = profile.linker, profile.view
    if (former := linker.former_ids) is None:
        former = await asyncio.to_thread(linker.read_former_ids, store.path)
    ids = {place_id for row in rows for place_id in (view.place(row).id, *former.get(row, ()))}
    given = defaultdict(list)
    for shared in await store.sharing.ratings_of(server, ids):
        given[profile.row_of(shared.place)].append(shared)
    return {row: given[row] for row in rows if row in given}


def verdict_of(ratings: Sequence[SharedRating]) -> Verdict:
    given = tuple((rating.nickname, rating.stars) for rating in ratings)
    return Verdict(sum(stars for _, stars in given) / len(given), len(given), given)


async def favourites(
    store: MemberStore, server: str, profile: Profile, every: bool = False
) -> dict[int, Verdict]:
    """Open places that sharing members liked, best first. One 5 counts for less than two 4.5s."""
    tallies = await store.sharing.favourites(server, MOST_FILTERED if every else MOST_FAVOURITES)
    rows = await compute(lambda: [profile.row_of(tally.place) for tally in tallies])
    sums: dict[int, tuple[float, int]] = {}
    for row, tally in zip(rows, tallies, strict=True):
        if row is not None and not profile.view.is_closed(row):
            total, count = sums.get(row, (0.0, 0))
            sums[row] = (total + tally.total, count + tally.count)
    score = {
        row: (total + TALLY_PRIOR_STARS * TALLY_PRIOR_WEIGHT) / (count + TALLY_PRIOR_WEIGHT)
        for row, (total, count) in sums.items()
    }
    return {
        row: Verdict(sums[row][0] / sums[row][1], sums[row][1])
        for row in sorted(score, key=lambda row: -score[row])
        if score[row] > TALLY_PRIOR_STARS
    }
