"""Choosing, for each place of a page, what best tells it from the others."""

from collections import Counter
from collections.abc import Sequence

from engine.models.base import Explanation
from engine.recommender.profile import Profile
from engine.recommender.reasons.general import GeneralReasons
from engine.recommender.reasons.kinds import Reason
from engine.recommender.reasons.personal import PersonalReasons
from engine.reviews.index import ReviewIndex
from engine.reviews.mention import Mention

MOST_REPEATS = 2
"""Rows of one page that may cite the same rating, or name the same dish."""
_REPEATED = 0.75
"""A reason's merit is multiplied by this for each row above that gives one of its kind."""
_DISHES = 2


def choose_reasons(
    profile: Profile, rows: Sequence[int], explanations: Sequence[Explanation]
) -> list[Reason | None]:
    personal, general = PersonalReasons(profile), GeneralReasons(profile.facts, profile.view, rows)
    offered = [
        [*personal.of(row, parts), *general.of(row)]
        for row, parts in zip(rows, explanations, strict=True)
    ]
    # On a page of Thai places, a liking for Thai food tells none from another.
    if len(rows) > 1 and all(any(r.kind == "stated" for r in reasons) for reasons in offered):
        offered = [[r for r in reasons if r.kind != "stated"] for reasons in offered]
    chosen: list[Reason | None] = []
    kinds, cited = Counter[str](), Counter[str]()
    for reasons in offered:
        fresh = (r for r in reasons if r.place is None or cited[r.place.id] < MOST_REPEATS)
        if kinds["average"]:  # Neighbours in a list have much the same one.
            fresh = (r for r in fresh if r.kind != "average")
        best = max(fresh, key=lambda r: r.merit * _REPEATED ** kinds[r.kind], default=None)
        chosen.append(best)
        if best:
            kinds[best.kind] += 1
        if best and best.place:
            cited[best.place.id] += 1
    return chosen


def choose_dishes(reviews: ReviewIndex, rows: Sequence[int]) -> list[tuple[str, ...]]:
    """For each row, dishes that it is known for and that most rows of the page are not."""
    known = [[dish.words for dish in reviews.known_for(row) if _is_often(dish)] for row in rows]
    shared = Counter(dish.removesuffix("s") for dishes in known for dish in dishes)
    return [
        tuple(dish for dish in dishes if shared[dish.removesuffix("s")] <= MOST_REPEATS)[:_DISHES]
        for dishes in known
    ]


def _is_often(dish: Mention) -> bool:
    """A row gives no counts, so it names only what comes up often."""
    return dish.count >= 0.05 * dish.texts
