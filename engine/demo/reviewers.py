"""The demo city's reviewers: their tastes, and where those take them."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import accumulate
from math import fsum
from operator import mul

from engine.demo.dice import Dice
from engine.demo.plan import District, Plan
from engine.demo.review_text import Writer
from engine.demo.venues import Venue

_REVIEWERS = 900
_LAST_DAY = date(2025, 6, 30)
_DAYS_OF_HISTORY = 4 * 365
_ORDINARY_STARS = 3.45


@dataclass(slots=True)
class _Reviewer:
    id: str
    home: District
    generosity: float
    profile: list[float]
    """Their taste for each dimension of a cuisine's flavour."""
    favourite: str
    friends: set[str] = field(default_factory=set)
    visits: int = 0

    def liking(self, cuisine: str, flavour: list[float]) -> float:
        """The stars that their own taste adds."""
        return fsum(map(mul, self.profile, flavour)) + 0.5 * (cuisine == self.favourite)


class Crowd:
    """Sends every reviewer out to eat, and adds their stars to the venues."""

    def __init__(self, plan: Plan, venues: list[Venue], dice: Dice, writer: Writer) -> None:
        self._plan, self._venues, self._dice, self._writer = plan, venues, dice, writer
        self.reviews: list[dict[str, object]] = []
        self.tips: list[dict[str, object]] = []
        self._reviewers = [self._reviewer(number) for number in range(1, _REVIEWERS + 1)]
        for reviewer in self._reviewers:
            self._befriend(reviewer)
            for venue in self._haunts(reviewer):
                self._visit(reviewer, venue)

    def users(self) -> list[dict[str, object]]:
        return [
            {
                "user_id": reviewer.id,
                "name": reviewer.id,
                "review_count": reviewer.visits,
                "yelping_since": f"{_LAST_DAY - timedelta(_DAYS_OF_HISTORY)} 12:00:00",
                "friends": ", ".join(sorted(reviewer.friends)) or "None",
            }
            for reviewer in self._reviewers
        ]

    def _reviewer(self, number: int) -> _Reviewer:
        dice = self._dice
        venue = dice.pick(self._venues)
        return _Reviewer(
            id=f"reviewer-{number}",
            home=dice.pick(self._venues).district,
            generosity=dice.bell(0.35),
            profile=[0.2 * amount + dice.bell(0.33) for amount in venue.flavour],
            favourite=venue.cuisine,
        )

    def _befriend(self, reviewer: _Reviewer) -> None:
        """Of the people they meet, reviewers keep those with a like profile."""
        for _ in range(8):
            other = self._dice.pick(self._reviewers)
            if other is not reviewer and fsum(map(mul, reviewer.profile, other.profile)) > 0.25:
                reviewer.friends.add(other.id)
                other.friends.add(reviewer.id)

    def _haunts(self, reviewer: _Reviewer) -> list[Venue]:
        """People go to places that are well known, near home and to their taste."""
        pull = {}
        for name, cuisine in self._plan.cuisines.items():
            appetite = max(0.3, 1 + reviewer.liking(name, cuisine.flavour))
            pull[name] = appetite * appetite * (2 if name == reviewer.favourite else 1)
        totals = list(
            accumulate(
                venue.fame * pull[venue.cuisine] * (3 if venue.district is reviewer.home else 1)
                for venue in self._venues
            )
        )
        outings = int(7 * self._dice.long_tail(14)) - 3
        chosen = (self._dice.pick_weighted(self._venues, totals) for _ in range(outings))
        return list({venue.id: venue for venue in chosen}.values())

    def _visit(self, reviewer: _Reviewer, venue: Venue) -> None:
        dice = self._dice
        expected = (
            _ORDINARY_STARS
            + venue.quality
            + reviewer.generosity
            + reviewer.liking(venue.cuisine, venue.flavour)
        )
        stars = min(5, max(1, round(expected + dice.bell(0.65))))
        venue.stars.append(stars)
        reviewer.visits += 1
        day = _LAST_DAY - timedelta(dice.below(_DAYS_OF_HISTORY))
        visit = {"user_id": reviewer.id, "business_id": venue.id, "date": f"{day} 19:00:00"}
        self.reviews.append(
            {
                "review_id": f"review-{len(self.reviews) + 1}",
                **visit,
                "stars": stars,
                "text": self._writer.review(venue, stars, dice),
            }
        )
        if stars >= 4 and dice.chance(0.2):
            tip = self._writer.tip(venue, dice)
            self.tips.append({**visit, "text": tip, "compliment_count": dice.below(3)})
