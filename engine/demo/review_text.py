"""What the demo city's reviewers write: a verdict on a dish, and what they noticed of the place."""

from ast import literal_eval
from importlib.resources import files
from typing import Any

import msgspec

from engine.demo.dice import Dice
from engine.demo.venues import Venue


class _Sentences(msgspec.Struct, frozen=True):
    tips: list[str]
    asides: list[str]
    verdicts: dict[str, list[str]]
    amenities: dict[str, list[str]]
    strengths: dict[str, list[str]]
    faults: dict[str, list[str]]


class Writer:
    """Each place has traits, which its reviews keep coming back to."""

    def __init__(self, venues: list[Venue], dice: Dice) -> None:
        """`dice` are the writer's own, so that a new trait changes nobody's stars."""
        text = (files("engine.demo") / "reviews.toml").read_bytes()
        self._sentences = words = msgspec.toml.decode(text, type=_Sentences)
        self._dice = dice
        strengths, faults = list(words.strengths.values()), list(words.faults.values())
        self._strengths = {venue.id: [dice.pick(strengths) for _ in range(2)] for venue in venues}
        self._fault = {venue.id: dice.pick(faults) for venue in venues}
        self._amenities = {
            venue.id: [words.amenities[name] for name in _amenities(venue)] for venue in venues
        }

    def review(self, venue: Venue, stars: int, visit: Dice) -> str:
        """`visit` decides the verdict's wording, the dish and the aside."""
        words, dice = self._sentences, self._dice
        mood = "good" if stars >= 4 else "fair" if stars == 3 else "poor"
        verdict = visit.pick(words.verdicts[mood]).format(visit.pick(venue.dishes))
        aside = visit.pick(words.asides)
        noticed = [
            *(each for each in self._strengths[venue.id] if dice.chance(0.09 * (stars - 1))),
            *(each for each in self._amenities[venue.id] if dice.chance(0.15)),
            *([self._fault[venue.id]] if dice.chance(0.75 - 0.14 * stars) else []),
        ]
        return " ".join([verdict, *(map(dice.pick, noticed) if noticed else [aside])])

    def tip(self, venue: Venue, visit: Dice) -> str:
        return visit.pick(self._sentences.tips).format(visit.pick(venue.dishes))


def _amenities(venue: Venue) -> list[str]:
    """The amenities that the place's attributes show."""
    written: Any = venue.details["attributes"]
    has = {name: literal_eval(value) for name, value in written.items()}
    shown = {
        "outdoors": has["OutdoorSeating"],
        "indoors": not has["OutdoorSeating"] and has["HasTV"],
        "romantic": has["Ambience"]["romantic"],
        "quiet": has["NoiseLevel"] == "quiet",
        "loud": has["NoiseLevel"] == "loud",
        "music": has["Music"]["live"],
        "kids": has["GoodForKids"] and has["RestaurantsGoodForGroups"],
        "dear": has["RestaurantsPriceRange2"] == 4,
        "cheap": has["RestaurantsPriceRange2"] == 1,
    }
    return [name for name, true in shown.items() if true]
