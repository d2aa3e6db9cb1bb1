"""The shape of city.toml, which holds the words that the demo city is made from."""

from importlib.resources import files

import msgspec


class District(msgspec.Struct, frozen=True):
    name: str
    city: str
    postcode: str
    offset: tuple[float, float]
    share: int
    streets: list[str]


class Cuisine(msgspec.Struct, frozen=True):
    flavour: list[float]
    prices: list[int]
    hours: list[str]
    also: dict[str, float]
    diets: dict[str, float]
    dishes: list[str]
    forms: list[str]
    words: list[str]


class Landmark(msgspec.Struct, frozen=True):
    name: str
    cuisine: str
    district: str
    quality: float
    fame: float
    price: int
    closed: bool = False


class Chain(msgspec.Struct, frozen=True):
    name: str
    cuisine: str
    branches: int
    quality: float


class Plan(msgspec.Struct, frozen=True):
    state: str
    centre: tuple[float, float]
    districts: list[District]
    landmarks: list[Landmark]
    chains: list[Chain]
    schedules: dict[str, list[list[str]]]
    cuisines: dict[str, Cuisine]


def load_plan() -> Plan:
    return msgspec.toml.decode((files("engine.demo") / "city.toml").read_bytes(), type=Plan)
