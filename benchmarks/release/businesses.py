"""Invented businesses: eleven metro areas, chains and independents, a few of them very popular."""

import random
import tempfile
from base64 import urlsafe_b64encode
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

import msgspec

from benchmarks.release import vocabulary as words
from benchmarks.release.vocabulary import METROS, TRADES, Metro, Trade
from engine.core.places import Place
from engine.importing.build import build_catalogue
from engine.sources.cells.hours import DAYS
from engine.store.catalogue import read_catalogue

_TOWNS = 80
_CHAINS_PER_TRADE = 30
_CHAIN_SHARE = 0.22
_FLAGS = (
    "RestaurantsTakeOut",
    "RestaurantsDelivery",
    "OutdoorSeating",
    "GoodForKids",
    "RestaurantsGoodForGroups",
    "RestaurantsReservations",
    "HasTV",
    "BikeParking",
    "BusinessAcceptsCreditCards",
    "Caters",
)
_PARKING = ("garage", "street", "validated", "lot", "valet")
_AMBIENCE = ("romantic", "intimate", "classy", "hipster", "divey", "trendy", "upscale", "casual")


@dataclass(frozen=True, slots=True)
class Invented:
    """A business as Yelp would list it, and the truth behind its ratings."""

    record: dict[str, Any]
    metro: int
    trade: int
    quality: float
    popularity: float


def generate_places(count: int = 65_000, seed: int = 0) -> list[Place]:
    """Places to eat and drink with no reviews, as the real importer makes them."""
    businesses = invent_businesses(count, seed, only_food=True)
    with tempfile.TemporaryDirectory() as scratch:
        file, catalogue = Path(scratch, "business.json"), Path(scratch, "catalogue.db")
        file.write_bytes(msgspec.json.Encoder().encode_lines([b.record for b in businesses]))
        build_catalogue([file], catalogue)
        return list(read_catalogue(catalogue).places)


def invent_businesses(count: int, seed: int, only_food: bool = False) -> list[Invented]:
    dice = random.Random(seed)
    shares = [trade.share * (serves_food(trade) or not only_food) for trade in TRADES]
    trades = dice.choices(range(len(TRADES)), shares, k=count)
    metros = dice.choices(range(len(METROS)), [metro.share for metro in METROS], k=count)
    towns = [_towns(dice, metro) for metro in METROS]
    chains = [
        [(_name(dice, trade), dice.gauss(-0.6, 0.4)) for _ in range(_CHAINS_PER_TRADE)]
        for trade in TRADES
    ]
    streets = [f"{_surname(dice)} {dice.choice(words.STREET_ENDS)}" for _ in range(3000)]
    zipf = list(accumulate(rank**-1.2 for rank in range(1, _TOWNS + 1)))
    businesses = []
    for metro, trade in zip(metros, trades, strict=True):
        eatery = serves_food(TRADES[trade])
        popularity = dice.lognormvariate(3.5 if eatery else 1.8, 1.35)
        if dice.random() < _CHAIN_SHARE:
            name, quality = dice.choices(chains[trade], cum_weights=zipf[:_CHAINS_PER_TRADE])[0]
            quality, popularity = quality + dice.gauss(0, 0.25), popularity / 2
        else:
            name, quality = _name(dice, TRADES[trade]), dice.gauss(0.1, 0.55)
        city, postal_code, latitude, longitude = dice.choices(towns[metro], cum_weights=zipf)[0]
        spread = 0.04 if city == METROS[metro].city else 0.012
        record = {
            "business_id": urlsafe_b64encode(dice.randbytes(16)).decode()[:22],
            "name": name,
            "address": f"{dice.randrange(1, 9900)} {dice.choice(streets)}",
            "city": dice.choice((city.upper(), city + " ")) if dice.random() < 0.004 else city,
            "state": METROS[metro].state,
            "postal_code": str(postal_code + dice.randrange(4)),
            "latitude": round(dice.gauss(latitude, spread), 7),
            "longitude": round(dice.gauss(longitude, spread), 7),
            "stars": min(5.0, max(1.0, round(2 * (3.7 + quality)) / 2)),
            "review_count": 5 + int(min(popularity, 7500)),
            "is_open": int(dice.random() < (0.68 if eatery else 0.87)),
            "attributes": _attributes(dice) if eatery else {"ByAppointmentOnly": "False"},
            "categories": ", ".join(_categories(dice, TRADES[trade])),
            "hours": _hours(dice) if dice.random() < 0.85 else None,
        }
        businesses.append(Invented(record, metro, trade, quality, min(popularity, 7500)))
    return businesses


def serves_food(trade: Trade) -> bool:
    return any(trade.dishes)


def _surname(dice: random.Random) -> str:
    start = "".join(dice.choices(words.SYLLABLES, k=dice.choice((1, 2, 2))))
    return (start + dice.choice(words.NAME_ENDS)).title()


def _name(dice: random.Random, trade: Trade) -> str:
    ending, noun = dice.choice(trade.endings), dice.choice(words.NOUNS)
    adjective, surname = dice.choice(words.ADJECTIVES), _surname(dice)
    shapes = {
        f"{surname}'s {ending}": 22,
        f"{surname} {ending}": 20,
        f"{adjective} {noun} {ending}": 20,
        f"{surname} {noun} {ending}": 9,
        surname: 8,
        f"The {adjective} {noun}": 5,
        f"{noun} & {dice.choice(words.NOUNS)}": 4,
        f"{noun} {ending}": 4,
        f"{ending} {surname}": 6,
        f"{noun} {ending} {dice.randrange(1, 100)}": 2,
    }
    return dice.choices(list(shapes), list(shapes.values()))[0]


def _towns(dice: random.Random, metro: Metro) -> list[tuple[str, int, float, float]]:
    """Name, first postal code and centre, the metro area's own city first."""
    first_code = dice.randrange(10_000, 99_000)
    towns = [(metro.city, first_code, metro.latitude, metro.longitude)]
    for number in range(1, _TOWNS):
        name = _surname(dice) + dice.choice(words.TOWN_ENDS)
        centre = dice.gauss(metro.latitude, 0.13), dice.gauss(metro.longitude, 0.15)
        towns.append((name, first_code + 4 * number, *centre))
    return towns


def _categories(dice: random.Random, trade: Trade) -> list[str]:
    categories = dict.fromkeys(trade.categories)
    other = dice.choice(TRADES)
    if dice.random() < 0.5 and serves_food(other) == serves_food(trade):
        categories[other.categories[0]] = None
    return dice.sample(list(categories), len(categories))


def _attributes(dice: random.Random) -> dict[str, str]:
    attributes = {flag: str(dice.random() < 0.6) for flag in _FLAGS if dice.random() < 0.8}
    return attributes | {
        "RestaurantsPriceRange2": dice.choices("1234", (44, 52, 3.5, 0.5))[0],
        "WiFi": dice.choice(("u'free'", "'no'", "u'no'")),
        "NoiseLevel": dice.choice(("u'average'", "u'average'", "u'quiet'", "'loud'")),
        "Alcohol": dice.choice(("u'none'", "u'full_bar'", "'beer_and_wine'")),
        "BusinessParking": str({kind: dice.random() < 0.2 for kind in _PARKING}),
        "Ambience": str({kind: dice.random() < 0.1 for kind in _AMBIENCE}),
    }


def _hours(dice: random.Random) -> dict[str, str]:
    opens = f"{dice.choice((6, 7, 8, 10, 11, 11, 11, 12, 16))}:{dice.choice((0, 0, 30))}"
    closes = dice.choice((17, 20, 21, 21, 22, 22, 23, 24))
    weekend = closes + dice.choice((0, 1, 2))
    return {
        day.title(): f"{opens}-{(weekend if day in ('friday', 'saturday') else closes) % 24}:0"
        for day in DAYS
        if dice.random() < (0.8 if day in ("monday", "sunday") else 1)
    }
