"""A cuisine for places whose source gives none, from their name, brand and country."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from engine.core.places import Place
from engine.core.text import fold, romanised
from engine.importing.countries import country_of
from engine.matching.names import is_trade_word
from engine.sources.cells.script_foods import false_foods, foods_named, in_english
from engine.sources.cuisines import NATIONAL_CUISINES, category_for, is_cuisine, with_categories
from engine.sources.registry import DEMO, YELP

_LOCAL = frozenset({"Regional", "Local", "Traditional", "National"})
# Folded words, so "döner" is "doner".
_DISHES = """
    Pizza = pizzas?, pizzeri[ae]s?, pizzaria;
    Italian = trattoria, osteria, ristorante, pasta, cucina; Sushi Bars = sushi; Ramen = ramen;
    Japanese = izakaya, teriyaki, hibachi, teppanyaki, yakitori, udon;
    Kebab = doe?ner, keba[bp]s?, kebabhaus, kebaphaus, kabobs?, durum, sha[wuv]+[ae]?rma;
    Mexican = taquerias?, burritos?; Tacos = (?<!o )(?<!french )tacos?;
    Vietnamese = pho, banh mi; Indian = tandoori?, masala, biryani, dosa, tikka;
    Burgers = (ham)?burgers?, hamburgueseria, hamburguesas;
    Barbeque = bbq, barbe[cq]ue, bar b q(ue)?;
    Steakhouses = steak ?house, steakhaus, chop ?house; Cheesesteaks = cheese ?steaks?;
    Seafood = seafood, oysters?, mariscos, marisqueria, lobster, crab, fish house;
    Fish & Chips = fish (and|n) chips, chippy; Creperies = creperie, crepes?; Falafel = falafel;
    Dim Sum = dim sum; Noodles = noodles?; Hot Pot = hot ?pot; Poke = poke;
    Tapas/Small Plates = tapas; Empanadas = empanadas?; Venezuelan = arepas?, arepera;
    Salvadoran = pupusas?, pupuseria; Brazilian = churrascaria; Greek = souvlaki, gyros?;
    Sandwiches = sandwich(es)?, hoagies?, subs; Delis = deli, delicatessen;
    Diners = diner; Hot Dogs = hot ?dogs?; Chicken Wings = wings; Chicken Shop = fried chicken;
    Soul Food = soul food; Balkan = [ck]evap[a-z]*, cevabdzinica
"""
_COUNTRIES = """
    Chinese = china, chinese, chinois, chinarestaurant, peking, beijing, shanghai, hunan, wok;
    Szechuan = s[iz]e?chuan; Japanese = japan(ese)?, japonais, tokyo, osaka, kyoto, sakura;
    Thai = thai, bangkok, siam; Vietnamese = viet(nam(ese)?)?, saigon, hanoi;
    Korean = korean?, seoul; Indian = india, bombay, mumbai, delhi, punjabi?, taj mahal, maharaja;
    Indian = indian (restaurant|cuisine|kitchen|grill|food|bistro), indisches;
    Mexican = mexican[ao]?, mexico; Italian = italian[ao]?(?! ice), italia, italien;
    Greek = greek, griechisches, akropolis, mykonos; Turkish = turkish, istanbul;
    Lebanese = lebanese, libanais, beirut; Ethiopian = ethiopian?; Peruvian = peruvian, peruan[ao];
    Hawaiian = hawaiian;
    Cuban = cuban[ao]?; Caribbean = caribbean, jamaican?; Mediterranean = mediterranean;
    Himalayan/Nepalese = nepal(i|ese)?, himalayan?, tibet(an)?; Asian Fusion = asian?
"""
_BRANDS = """
    Burgers = mcdonalds, burger king, wendys, five guys, shake shack, in n out, whataburger;
    Chicken Shop = kfc, popeyes, chick fil a, raising canes, nandos;
    Sandwiches = subway, jimmy johns, jersey mikes, quiznos, arbys, potbelly;
    Pizza = dominos, papa johns, little caesars, telepizza; Mexican = chipotle, qdoba;
    Chinese = panda express; Italian = olive garden, vapiano; Seafood = nordsee
"""
_INNS = {
    "AT DE CH": "[a-z]*(gast(hof|haus|stube)|wirtshaus|wirt)|brauhaus|ratskeller",
    "AT": "heuriger?|buschenschank|[a-z]*beisl|[a-z]*stub(e|en|erl)|wurstelstand",
    "HR ME": "konoba",
    "SI": "gostilna|gostisce",
    "RS MK BA": "kafe?ana|meana",
    "BG": "mek?hana",
    "GR CY": "taverna|psistaria",
    "HU": "csarda|vendeglo",
    "PL": "karczma|gospoda|pierogarnia",
    "CZ SK": "hostinec|koliba",
    "PT": "tasca|tasquinha",
    "TR": "lokanta(si)?|ocakbasi",
    "FR": "bouchon",
}
"""What an inn is called, in the countries where one serves the country's own food."""


def _patterns(text: str, template: str = r"\b(?:{})\b") -> list[tuple[str, re.Pattern[str]]]:
    items = (item.strip().partition(" = ") for item in text.split(";"))
    return [
        (name, re.compile(template.format(words.replace(", ", "|")))) for name, _, words in items
    ]


_BY_DISH, _BY_COUNTRY = _patterns(_DISHES), _patterns(_COUNTRIES)
_BY_BRAND = _patterns(_BRANDS, "^(?:{})( restaurant| drive thru)?$")
_BY_INN = [(codes, re.compile(rf"\b(?:{words})\b")) for codes, words in _INNS.items()]


def fill_cuisines(places: Sequence[Place]) -> tuple[list[Place], int]:
    """The places with the cuisines that can be worked out, and how many had theirs guessed."""
    places = list(places)
    blank = [row for row, place in enumerate(places) if _lacks_cuisine(place)]
    of_brand = _cuisines_of_brands(places) if blank else {}
    guessed = 0
    for row in blank:
        place = places[row]
        if words := of_brand.get(place.chain) or guess_cuisines(place):
            places[row] = with_categories(place, [*words, *place.categories])
            guessed += 1
    return [_with_national_cuisine(place) for place in places], guessed


def with_english_categories(place: Place) -> Place:
    """The place with Sushi Bars for 寿司."""
    if all(map(str.isascii, place.categories)):
        return place
    words = tuple(map(in_english, place.categories))
    return place if words == place.categories else with_categories(place, words)


def stated_cuisines(place: Place) -> list[str]:
    return [name for name in place.categories if is_cuisine(name) and name not in _LOCAL]


def _lacks_cuisine(place: Place) -> bool:
    """Whether it serves meals, and its source, which is not one that always says, names none."""
    return (
        place.source not in (YELP.name, DEMO.name)
        and "Restaurants" in place.categories
        and not stated_cuisines(place)
    )


def guess_cuisines(place: Place) -> list[str]:
    """What the names of a place say that it serves."""
    names = (place.name, *place.other_names[:1])
    name = " / ".join(map(_own_words, names))
    if brands := _matching(_BY_BRAND, place.chain or fold(place.name)):
        return brands
    found = _matching(_BY_DISH, name)
    said = (category_for(food) or "" for name in names for food in foods_named(name))
    found += [
        cuisine for cuisine in said if cuisine and is_cuisine(cuisine) and cuisine not in found
    ]
    if "Cafes" not in place.categories:  # "Café Mexico" sells coffee.
        countries = _matching(_BY_COUNTRY, name)
        if countries and "Barbeque" in found:  # Korean barbecue is not brisket.
            found.remove("Barbeque")
        found += countries if not found or (len(countries) == 1 and "Pizza" not in found) else []
    country, sound = country_of(place), romanised(" / ".join(names))
    if (
        not found
        and country
        and any(country in codes and inn.search(sound) for codes, inn in _BY_INN)
    ):
        return [NATIONAL_CUISINES[country]]
    return found


def _own_words(name: str) -> str:
    false = false_foods(name)
    return " ".join(word for word in fold(name).split() if word not in false)


def _matching(patterns: Iterable[tuple[str, re.Pattern[str]]], name: str) -> list[str]:
    return list(dict.fromkeys(cuisine for cuisine, pattern in patterns if pattern.search(name)))


def _with_national_cuisine(place: Place) -> Place:
    """A map's `cuisine=regional` is the country's own."""
    if _LOCAL.isdisjoint(place.categories) or not (own := NATIONAL_CUISINES.get(country_of(place))):
        return place
    words = [own if word in _LOCAL else word for word in place.categories]
    return with_categories(place, words if category_for(own) else [*words, "Restaurants"])


def _cuisines_of_brands(places: Sequence[Place]) -> dict[str, list[str]]:
    """The cuisines that most of a brand's described branches have."""
    branches = defaultdict(list)
    for place in places:
        if place.chain and stated_cuisines(place):
            branches[place.chain].append(place)
    found = {}
    for brand, its in branches.items():
        if not all(map(is_trade_word, brand.split())):
            counts = Counter(name for place in its for name in stated_cuisines(place))
            found[brand] = [name for name, count in counts.items() if 2 * count > len(its)]
    return found
