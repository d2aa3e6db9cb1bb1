"""A place's country, and what follows from it: its units, its addresses and its own cuisine."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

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
_CUISINES = """
    AF Afghan; AL Albanian; AM Armenian; AR Argentine; AT Austrian; AU Australian; BA Bosnian;
    BD Bangladeshi; BE Belgian; BG Bulgarian; BO Bolivian; BR Brazilian; BY Belarusian;
    CA Canadian; CH Swiss; CL Chilean; CN Chinese; CO Colombian; CR Costa Rican; CU Cuban;
    CY Cypriot; CZ Czech; DE German; DK Danish; DO Dominican; DZ Algerian; EC Ecuadorian;
    EE Estonian; EG Egyptian; ES Spanish; ET Ethiopian; FI Finnish; FR French; GB British;
    GE Georgian; GH African; GR Greek; GT Guatemalan; HK Cantonese; HN Honduran; HR Croatian;
    HT Haitian; HU Hungarian; ID Indonesian; IE Irish; IL Israeli; IN Indian; IR Persian;
    IS Icelandic; IT Italian; JM Jamaican; JO Arabic; JP Japanese; KE African; KH Cambodian;
    KR Korean; LA Laotian; LB Lebanese; LK Sri Lankan; LT Lithuanian; LU Luxembourgish; LV Latvian;
    MA Moroccan; MD Moldovan; ME Montenegrin; MK Macedonian; MM Burmese; MN Mongolian; MT Maltese;
    MX Mexican; MY Malaysian; NG African; NI Nicaraguan; NL Dutch; NO Norwegian; NP Nepalese;
    NZ New Zealand; PA Panamanian; PE Peruvian; PH Filipino; PK Pakistani; PL Polish;
    PR Puerto Rican; PT Portuguese; PY Paraguayan; RO Romanian; RS Serbian; RU Russian; SA Arabic;
    SE Swedish; SG Singaporean; SI Slovenian; SK Slovak; SN Senegalese; SV Salvadoran; SY Syrian;
    TH Thai; TN Tunisian; TR Turkish; TW Taiwanese; UA Ukrainian; US American; UY Uruguayan;
    UZ Uzbek; VE Venezuelan; VN Vietnamese; ZA South African
"""
NATIONAL_CUISINES = dict(item.strip().split(" ", 1) for item in _CUISINES.split(";"))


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
    return replace(place, address=form.format_map(found.groupdict()))


def usual_units(places: Sequence[Place]) -> str:
    """The units, "km" or "mi", of the country that has the most of these places."""
    countries = Counter(filter(None, map(country_of, places)))
    return "mi" if countries and countries.most_common(1)[0][0] in _MILES else "km"


@cache
def _countries_by_zone() -> dict[str, str]:
    lines = files("tzdata").joinpath("zoneinfo", "zone.tab").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {row[2]: row[0] for row in rows}
