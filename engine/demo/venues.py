"""The demo city's places: what a business file says of them, and what only their guests learn."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from engine.core.text import romanised
from engine.demo.dice import Dice
from engine.demo.plan import Chain, Cuisine, District, Landmark, Plan

_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_KM_PER_DEGREE = (111.2, 79.2)
"""North and east, at the city's latitude."""
_CHAIN_STREET = "Mill Ave"

_AMENITIES = {
    # The chance of each at a $ place and at a $$$$ place.
    "OutdoorSeating": (0.3, 0.45),
    "GoodForKids": (0.85, 0.1),
    "RestaurantsGoodForGroups": (0.5, 0.8),
    "RestaurantsDelivery": (0.6, 0.05),
    "RestaurantsTakeOut": (0.95, 0.3),
    "RestaurantsReservations": (0.05, 1.0),
    "WheelchairAccessible": (0.7, 0.9),
    "DogsAllowed": (0.15, 0.05),
    "HappyHour": (0.15, 0.5),
    "HasTV": (0.4, 0.05),
}


@dataclass(slots=True)
class Venue:
    id: str
    cuisine: str
    district: District
    quality: float
    fame: float
    flavour: list[float]
    dishes: list[str]
    details: dict[str, object]
    stars: list[int] = field(default_factory=list)
    """What reviewers have given."""

    def business(self) -> dict[str, object]:
        """Its line in the business file. Yelp publishes averages to the half star."""
        average = round(2 * sum(self.stars) / len(self.stars)) / 2 if self.stars else None
        published = {"stars": average, "review_count": len(self.stars)}
        return {"business_id": self.id, **self.details, **published}


def build_venues(plan: Plan, dice: Dice) -> list[Venue]:
    venues = [_venue(plan, dice, spec) for spec in (*plan.landmarks, *_independents(plan, dice))]
    for chain in plan.chains:
        venues += _branches(plan, dice, chain)
    return venues


def _independents(plan: Plan, dice: Dice) -> Iterator[Landmark]:
    districts = [district.name for district in plan.districts for _ in range(district.share)]
    for category, cuisine in plan.cuisines.items():
        for word in cuisine.words:
            quality = dice.bell(0.42)
            yield Landmark(
                name=dice.pick(cuisine.forms).format(word),
                cuisine=category,
                district=dice.pick(districts),
                quality=quality,
                fame=dice.long_tail(6) * max(0.3, 0.7 + quality / 2),
                price=dice.pick(cuisine.prices),
                closed=dice.chance(0.04),
            )


def _branches(plan: Plan, dice: Dice, chain: Chain) -> Iterator[Venue]:
    for district in plan.districts[: chain.branches]:
        quality = chain.quality + dice.bell(0.15)
        spec = Landmark(chain.name, chain.cuisine, district.name, quality, fame=1, price=1)
        yield _venue(plan, dice, spec, branch=True)


def _venue(plan: Plan, dice: Dice, spec: Landmark, branch: bool = False) -> Venue:
    cuisine = plan.cuisines[spec.cuisine]
    district = next(district for district in plan.districts if district.name == spec.district)
    on_chain_street = branch and _CHAIN_STREET in district.streets
    street = _CHAIN_STREET if on_chain_street else dice.pick(district.streets)
    latitude, longitude = (
        round(centre + (offset + dice.bell(0.4)) / km, 5)
        for centre, offset, km in zip(plan.centre, district.offset, _KM_PER_DEGREE, strict=True)
    )
    further = [name for name, chance in cuisine.also.items() if dice.chance(chance)]
    if branch:
        further = ["Coffee & Tea" if "Coffee & Tea" in cuisine.also else "Fast Food"]
    week = dice.pick(plan.schedules[dice.pick(cuisine.hours)])
    hours = {day: span for day, span in zip(_DAYS, week, strict=True) if span}
    unknown_hours = spec not in plan.landmarks and dice.chance(0.04)
    return Venue(
        id=romanised(f"{spec.name} {district.name if branch else ''}").replace(" ", "-"),
        cuisine=spec.cuisine,
        district=district,
        quality=spec.quality,
        fame=spec.fame,
        flavour=[amount + dice.bell(0.25) for amount in cuisine.flavour],
        dishes=[cuisine.dishes[0], *(dice.pick(cuisine.dishes) for _ in range(3))],
        details={
            "name": spec.name,
            "address": f"{10 + dice.below(1900)} {street}",
            "neighborhood": district.name,
            "city": district.city,
            "state": plan.state,
            "postal_code": district.postcode,
            "latitude": latitude,
            "longitude": longitude,
            "is_open": int(not spec.closed),
            "categories": ", ".join([spec.cuisine, *further, "Restaurants"]),
            "attributes": _attributes(dice, cuisine, spec.price, branch),
            "hours": None if unknown_hours else hours,
        },
    )


def _attributes(dice: Dice, cuisine: Cuisine, price: int, branch: bool) -> dict[str, str]:
    """A place's attributes as Yelp writes them: each value is the text of a Python literal."""
    dearness = (price - 1) / 3
    attributes: dict[str, object] = {
        name: dice.chance(cheap + (dear - cheap) * dearness)
        for name, (cheap, dear) in _AMENITIES.items()
    }
    attributes |= {
        "RestaurantsPriceRange2": price,
        "DriveThru": branch and dice.chance(0.6),
        "WiFi": dice.pick(["free", "no"]),
        "Alcohol": "full_bar" if "Bars" in cuisine.also or dice.chance(0.1 + dearness) else "none",
        "NoiseLevel": dice.pick(["quiet", "average", "average", "loud"]),
        "BusinessParking": {"lot": dice.chance(0.5), "street": dice.chance(0.4)},
        "Music": {"live": dice.chance(0.4 if "Bars" in cuisine.also else 0.04)},
        "Ambience": {
            "casual": price <= 2,
            "upscale": price == 4,
            "romantic": dice.chance(dearness * dearness),
        },
        "DietaryRestrictions": {diet: dice.chance(odds) for diet, odds in cuisine.diets.items()},
    }
    return {name: repr(value) for name, value in attributes.items()}
