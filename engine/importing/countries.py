"""A place's country, and what follows from it: its units and its addresses."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import cache
from importlib.resources import files

from babel import dates, languages, localedata
from msgspec.structs import replace

from engine.core.places import Place
from engine.core.text import is_latin

_MILES = frozenset({"US", "GB", "PR", "GU", "VI", "AS", "MP", "IM", "JE", "GG", "LR"})
"""Where road signs give miles."""
_ADDRESSES = {
    "{street} {number}": """
        AL AR AT AW AX BA BE BG BO CH CL CO CU CW CY CZ DE DK DO EC EE ES FI FO GE GL GR GT HN HR HU
        ID IL IS IT KR LI LT LV ME MK MX NL NO PA PE PL PT PY RO RS SE SI SJ SK SM SR SV TR UY VA VE
        XK
    """,
    "{street}, {number}": "AD AM AZ BR BY KG KZ MD RU TJ TM UA UZ",
    "{street}{number}号": "CN",
    "{street}{number}號": "HK MO TW",
    "{street}{number}": "JP",
}
"""The countries that write the house number last."""
_ADDRESS_IN = {code: form for form, codes in _ADDRESSES.items() for code in codes.split()}
_SEVERAL_NUMBERS = re.compile(r"^(\d\w*)(?:; ?(\d\w*))+")
_NUMBER_FIRST = re.compile(r"(?P<number>\d[\w/-]*?)[号號]? (?P<street>[^,]*[^\d,])")


def country_of(place: Place) -> str:
    """The ISO code of the country that its time zone belongs to; empty if it has none."""
    return _countries_by_zone().get(place.timezone, "")


def with_local_address(place: Place) -> Place:
    """The place with a house number that came apart from its street where the country writes it."""
    if ";" in place.address:
        place = replace(place, address=_SEVERAL_NUMBERS.sub(r"\1-\2", place.address))
    form = _ADDRESS_IN.get(country_of(place))
    if not form or not (found := _NUMBER_FIRST.fullmatch(place.address)):
        return place
    if " " not in form and is_latin(found["street"]):  # "8 Nathan Road"
        return place
    if _is_a_date(found["number"], found["street"], country_of(place)):
        return place
    return replace(place, address=form.format_map(found.groupdict()))


def usual_units(places: Sequence[Place]) -> str:
    """The units, "km" or "mi", of the country that has the most of these places."""
    countries = Counter(filter(None, map(country_of, places)))
    return "mi" if countries and countries.most_common(1)[0][0] in _MILES else "km"


def _is_a_date(number: str, street: str, country: str) -> bool:
    """Whether the number is part of the street's name, as in "9 de Julio" and "3 Maja"."""
    return len(number) < 3 and f"{street.lower()} ".startswith(_months(country))


@cache
def _months(country: str) -> tuple[str, ...]:
    """As they follow a day's number there, each with a space after it."""
    codes = filter(localedata.exists, languages.get_official_languages(country, de_facto=True))
    days = [date(2000, month, 1) for month in range(1, 13)]
    written = (dates.format_skeleton("MMMMd", day, locale=code) for code in codes for day in days)
    return tuple(f"{text[2:].lower()} " for text in written if text.startswith("1 "))


@cache
def _countries_by_zone() -> dict[str, str]:
    lines = files("tzdata").joinpath("zoneinfo", "zone.tab").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {row[2]: row[0] for row in rows}
