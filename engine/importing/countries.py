"""A place's country, and what follows from it: its units, its addresses and its own cuisine."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from msgspec.structs import replace

from engine.core.places import Place
from engine.sources.registry import OSM

_MILES = frozenset({"US", "GB", "PR", "GU", "VI", "AS", "MP", "IM", "JE", "GG", "LR"})
"""Where road signs give miles."""
_NUMBER_LAST = frozenset(
    re.split(
        " ",
        "AT BA BE BG CH CZ DE DK EE ES FI GR HR HU IS IT LT LV ME MK NL NO PL PT RO RS SE SI SK",
    )
)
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
    """A map gives the house number apart from the street. Put it where the country writes it."""
    if place.source != OSM.name or country_of(place) not in _NUMBER_LAST:
        return place
    found = re.fullmatch(r"(\d[\w/-]*) ([^,]*[^\d,])", place.address)
    return replace(place, address=f"{found[2]} {found[1]}") if found else place


def usual_units(places: Sequence[Place]) -> str:
    """The units, "km" or "mi", of the country that has the most of these places."""
    countries = Counter(filter(None, map(country_of, places)))
    return "mi" if countries and countries.most_common(1)[0][0] in _MILES else "km"


@cache
def _countries_by_zone() -> dict[str, str]:
    lines = files("tzdata").joinpath("zoneinfo", "zone.tab").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {row[2]: row[0] for row in rows}
