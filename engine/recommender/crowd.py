"""What a server's sharing members made of places."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from engine.core.catalogue import View
from engine.recommender.linking import Linker
from engine.store.members import MemberStore
from engine.store.members.sharing import TALLY_PRIOR_STARS, TALLY_PRIOR_WEIGHT

MOST_FAVOURITES = 300


@dataclass(frozen=True, slots=True)
class Verdict:
    mean: float
    count: int
    given: tuple[tuple[str, float], ...] = ()
    """Nicknames and their stars, newest first."""


async def verdicts(
    store: MemberStore, server: str, linker: Linker, view: View, rows: Sequence[int]
) -> dict[int, Verdict]:
    """For those of `rows` that a sharing member rated."""
    if (former := linker.former_ids) is None:
        former = await asyncio.to_thread(linker.read_former_ids, store.path)
    ids = {place_id for row in rows for place_id in (view.place(row).id, *former.get(row, ()))}
    given = defaultdict(list)
    for shared in await store.sharing.ratings_of(server, ids):
        given[linker.row(shared.place, view)].append((shared.nickname, shared.stars))
    return {
        row: Verdict(sum(stars for _, stars in all_) / len(all_), len(all_), tuple(all_))
        for row in rows
        if (all_ := given.get(row))
    }


async def favourites(
    store: MemberStore, server: str, linker: Linker, view: View
) -> dict[int, Verdict]:
    """Open places that sharing members liked, best first. One rave counts for less than three."""
    tallies = await store.sharing.favourites(server, MOST_FAVOURITES)
    rows = await asyncio.to_thread(lambda: [linker.row(tally.place, view) for tally in tallies])
    sums: dict[int, tuple[float, int]] = {}
    for row, tally in zip(rows, tallies, strict=True):
        if row is not None and not view.is_closed(row):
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
