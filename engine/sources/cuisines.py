"""One vocabulary of categories, Yelp's, for words from maps and spreadsheets."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain

from msgspec.structs import replace

from engine.core.places import BROAD_CATEGORIES, Place
from engine.core.text import fold
from engine.sources.attributes import in_order

# Yelp's categories under the broad ones that they imply. "=" gives other words for the same thing.
_VOCABULARY = {
    ("Restaurants",): """
        Restaurants = eatery; Afghan = afghani; African = west african, nigerian, ghanaian;
        Senegalese;
        American (Traditional) = american, usa; American (New) = new american, californian;
        Arabic = arab, arabian; Argentine = argentinian, argentinean; Armenian;
        Asian Fusion = asian, pan asian, oriental; Australian;
        Austrian = viennese, heuriger, buschenschank, tyrolean; Balkan; Bangladeshi;
        Barbeque = bbq, barbecue; Basque; Belgian; Bistros; Brasseries; Brazilian;
        Breakfast & Brunch = breakfast, brunch; British = english; Buffets;
        Burgers = hamburger, hamburguesa; Burmese; Cafes; Cafeteria = canteen;
        Cajun/Creole = cajun, creole, cajun and creole;
        Cambodian = khmer; Canadian (New) = canadian; Cantonese;
        Caribbean = jamaican; Cheesesteaks; Chicken Shop = chicken, fried chicken, pollo;
        Chicken Wings = wings; Chinese = chinois; Colombian; Comfort Food;
        Creperies = crepe, creperie, galette, savory pancakes; Cuban; Czech; Danish;
        Delis = delicatessen;
        Dim Sum; Diners; Dominican; Dumplings = gyoza; Egyptian; Empanadas;
        Ethiopian = eritrean; European; Falafel;
        Fast Food; Filipino; Fish & Chips; Fondue; Food Court;
        French = francaise; Gastropubs; Georgian; German = bavarian; Gluten-Free; Greek = gyros;
        Halal; Hawaiian; Himalayan/Nepalese = nepalese, nepali, tibetan, himalayan; Hot Dogs;
        Hot Pot; Hungarian; Indian = curry; Indonesian; International; Irish;
        Italian = pasta, italiana, trattoria; Japanese = teppanyaki, izakaya;
        Kebab = doner, shawarma; Korean; Kosher; Laotian = lao; Latin American; Lebanese;
        Malaysian; Mediterranean; Mexican = mexicana, burrito; Middle Eastern = israeli;
        Modern European; Mongolian; Moroccan = couscous;
        Noodles = udon, soba; Pakistani; Pancakes;
        Persian/Iranian = persian, iranian; Peruvian; Pizza = pizzeria, italian pizza; Poke; Polish;
        Portuguese; Puerto Rican; Ramen; Russian; Salad; Salvadoran; Sandwiches = sub, hoagie;
        Scandinavian = swedish, norwegian, nordic; Seafood = fish, shellfish, mariscos;
        Singaporean; Soul Food; Soup; Southern; Spanish; Sri Lankan; Steakhouses = steak;
        Sushi Bars = sushi; Syrian; Szechuan = sichuan; Tacos = taqueria; Taiwanese;
        Tapas/Small Plates = tapas, small plates; Tapas Bars; Tex-Mex; Thai; Turkish; Ukrainian;
        Uzbek = uzbeki; Vegan; Vegetarian; Venezuelan = arepa; Vietnamese = pho; Waffles; Wraps;
        Albanian; Bosnian; Bulgarian; Chilean; Croatian; Dutch; Ecuadorian; Finnish; Haitian;
        Honduran; Macedonian; Nicaraguan; Romanian; Serbian; Slovakian = slovak;
        Slovenian = slovene; Swiss Food = swiss
    """,
    ("Food",): """
        Acai Bowls = acai; Bagels; Bakeries = boulangerie; Breweries; Brewpubs; Bubble Tea = boba;
        Cideries = cider bar, cider mill; Coffee & Tea = coffee, coffee shop, tea, espresso bar;
        Coffee Roasteries = coffee roaster, coffee roastery; Cupcakes;
        Desserts = cake, postres; Distilleries; Donuts = doughnut; Food Stands = snack bar;
        Food Trucks = food truck stand; Gelato;
        Ice Cream & Frozen Yogurt = ice cream, frozen yogurt;
        Juice Bars & Smoothies = juice, juice bar, smoothie, smoothie juice bar;
        Macarons;
        Patisserie/Cake Shop = pastry, patisserie; Pretzels; Shaved Ice; Street Vendors;
        Tea Rooms = teahouse; Wineries = vineyard
    """,
    ("Bars", "Nightlife"): """
        Bars; Beer Bar; Beer Gardens = biergarten; Cocktail Bars = cocktail; Dive Bars; Irish Pub;
        Lounges; Pubs; Sports Bars; Wine Bars = bar a vin
    """,
}
# What Yelp itself lists beside a category.
_ALSO = {
    "Cafes": "Coffee & Tea",
    "Cantonese": "Chinese",
    "Dim Sum": "Chinese",
    "Ramen": "Japanese",
    "Sushi Bars": "Japanese",
    "Szechuan": "Chinese",
    "Tacos": "Mexican",
}
_FEATURE_OF = {
    "Vegetarian": "vegetarian",
    "Vegan": "vegan",
    "Gluten-Free": "gluten free",
    "Halal": "halal",
    "Kosher": "kosher",
    "Bars": "alcohol",
    "Breweries": "alcohol",
    "Brewpubs": "alcohol",
    "Music Venues": "live music",
}
_NOT_FOR_EATING = """
    Active Life; Arts & Entertainment; Auto Repair; Automotive; Bank; Beauty & Spas; Beer;
    Beer, Wine & Spirits; Butcher; Convenience Stores; Dentists; Do-It-Yourself Food; Drugstores;
    Education; Farmers Market; Financial Services; Food Delivery Services; Gas Stations; Grocery;
    Gyms; Hair Salons; Hardware Stores; Health & Medical; Home Services; Hotels; Hotels & Travel;
    Local Services; Pets; Pharmacy; Professional Services; Real Estate; Shopping; Specialty Food;
    Supermarket
"""
_NOT_FOR_EATING_IN_A_LIST = """
    accountant, agency, airport, apartment, atm, attorney, attraction, bank, barber, beach, book,
    bookshop, bookstore, boutique, car park, car wash, chemist, church, cinema, cleaner, clinic,
    clothing, college, contractor, dealer, dealership, dentist, department, doctor, electrician,
    electronics, event planning & services, fashion, fitness, florist, furniture, gallery, gift,
    gym, hairdresser, hardware, hospital, hostel, hotel, insurance, jeweller, jewelry, laundromat,
    laundry, lawyer, library, liquor, local flavor, mall, mass media, motel, museum, office,
    optician, park, parking, pet, petrol station, pharmacy, plumber, plumbing, public services &
    government, religious organizations, rental, repair, salon, school, shoe, spa, stadium, station,
    supermarket, theater, theatre, toy, university, vet, veterinarian, zoo
"""
"""Each also counts as the last word of a category, or the one before "shop" or "store"."""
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
_KINDS_OF_PLACE = frozenset(
    {"Restaurants", "Fast Food", "Cafes", "Cafeteria", "Food Court", "Bistros", "Buffets"}
    | set(_FEATURE_OF)
)
_SAYS_NOTHING = frozenset({"pointofinterest", "establishment"})
_FILLER = frozenset({"food", "cuisine", "restaurant", "restaurants"})


def _key(word: str) -> str:
    """A word without case, spaces or a plural ending: "steak_house" and "Steakhouses" agree."""
    joined = fold(word).replace(" ", "")
    for ending, singular in (("ies", "y"), ("ie", "y"), ("ches", "ch"), ("s", "")):
        if joined.endswith(ending):
            return joined.removesuffix(ending) + singular
    return joined


def _read_vocabulary() -> tuple[dict[str, str], dict[str, tuple[str, ...]]]:
    categories: dict[str, str] = {}
    parents: dict[str, tuple[str, ...]] = {}
    for broad, text in _VOCABULARY.items():
        for item in text.split(";"):
            name, _, others = item.strip().partition(" = ")
            parents[name] = broad
            categories |= {_key(word): name for word in (name, *others.split(",")) if word}
    return categories, parents


_CATEGORY_OF, _PARENTS = _read_vocabulary()
KNOWN_CATEGORIES = tuple(_PARENTS)
_OTHER_TRADES = frozenset(map(_key, _NOT_FOR_EATING.split(";")))
_LISTED_TRADES = frozenset(map(_key, _NOT_FOR_EATING_IN_A_LIST.split(",")))


@lru_cache(maxsize=4096)
def category_for(word: str) -> str | None:
    """Yelp's category for a cuisine word such as "steak_house", "BBQ" or "Thai food"."""
    bare = " ".join(part for part in fold(word).split() if part not in _FILLER)
    spellings = (word, bare, word.lower().removesuffix("restaurant"))
    return next(filter(None, (_CATEGORY_OF.get(_key(spelling)) for spelling in spellings)), None)


def translate_categories(places: Sequence[Place], is_list: bool) -> list[Place]:
    """One file's places with their categories in Yelp's words, and the features that those imply.

    If it `is_list` that someone made, a row with no category or an unfamiliar one is taken for a
    restaurant too.
    """
    if any(place.categories for place in places):
        places = [replace(p, categories=_translate(p.categories, is_list)) for p in places]
    return list(with_implied_features(places))


def mostly_eateries(places: Sequence[Place]) -> bool:
    """Whether half of the places that have categories are known by them to serve food or drink."""
    known = [any(map(category_for, place.categories)) for place in places if place.categories]
    return 2 * sum(known) >= len(known)


def is_unfamiliar(words: Sequence[str]) -> bool:
    """Whether categories leave it open whether a place serves food or drink."""
    names = [name for word in words for name in _names(word)]
    is_placed = any(name in _PARENTS or name in BROAD_CATEGORIES for name in names)
    return not is_placed and not any(map(_is_listed_trade, words))


def with_categories(place: Place, words: Sequence[str]) -> Place:
    """The place with these words as its categories, and with the features that they imply."""
    return _with_implied(replace(place, categories=_translate(words, presume_restaurant=False)))


def is_cuisine(category: str) -> bool:
    """Whether a category says what food a place serves, and not only what kind of place it is."""
    if category in _PARENTS:
        return _PARENTS[category] == ("Restaurants",) and category not in _KINDS_OF_PLACE
    return category not in BROAD_CATEGORIES


def with_implied_features(places: Iterable[Place]) -> Iterator[Place]:
    """One file's places with the features that their categories imply, as "Bars" does alcohol.

    Every place of a file that has no categories at all is taken for a restaurant.
    """
    rest, held = iter(places), []
    for place in rest:
        held.append(place)
        if place.categories:
            break
    else:
        held = [replace(place, categories=("Restaurants",)) for place in held]
    yield from map(_with_implied, chain(held, rest))


def serves_food_or_drink(categories: Sequence[str]) -> bool:
    """Whether one can eat or drink there. Yelp's "Food" also covers chemists and grocers."""
    if not _PARENTS.keys().isdisjoint(categories):
        return True
    if "Food" in categories:
        return not any(map(_is_other_trade, categories))
    return tuple(categories) == ("Nightlife",)


@lru_cache(maxsize=4096)
def _is_other_trade(word: str) -> bool:
    return _key(word) in _OTHER_TRADES


@lru_cache(maxsize=4096)
def _is_listed_trade(word: str) -> bool:
    bare = re.sub(" (shop|store)s?$", "", fold(word))
    if re.search(r"\b(restaurant|bar|cafe|pub|food|tea)s?\b", bare):  # "Pub and hotel".
        return _is_other_trade(word)
    return _is_other_trade(word) or not _LISTED_TRADES.isdisjoint(
        map(_key, (bare, bare.rpartition(" ")[2]))
    )


def _translate(words: Sequence[str], presume_restaurant: bool) -> tuple[str, ...]:
    names = [name for word in words for name in _names(word)]
    names += [_ALSO[name] for name in names if name in _ALSO]
    broad = [parent for name in names for parent in _PARENTS.get(name, ())]
    if presume_restaurant and is_unfamiliar(words):
        broad = ["Restaurants"]
    # The broad ones go last, so that a place's first category says what it is.
    return tuple(dict.fromkeys([name for name in names if name and name not in broad] + broad))


@lru_cache(maxsize=4096)
def _names(word: str) -> tuple[str, ...]:
    """The category of a word, those of "Thai/Lao" or "BBQ & Burgers", or else the word itself."""
    if name := category_for(word):
        return (name,)
    parts = [category_for(part) or "" for part in re.split(r"/| & | and ", word)]
    return tuple(parts) if all(parts) else () if _key(word) in _SAYS_NOTHING else (_tidy(word),)


def _tidy(word: str) -> str:
    spaced = word.replace("_", " ").strip()
    return spaced.title() if spaced.islower() else spaced


def _with_implied(place: Place) -> Place:
    known = {*place.features, *(_FEATURE_OF[c] for c in place.categories if c in _FEATURE_OF)}
    if "vegan" in known:
        known.add("vegetarian")
    if len(known) == len(place.features):
        return place
    return replace(place, features=in_order(known), lacks=in_order(set(place.lacks) - known))
