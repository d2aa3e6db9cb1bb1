"""The fields of each kind of table, with the headings and values that show their columns."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from engine.sources.attributes import ATTRIBUTE_KEYS, feature_for
from engine.sources.cells.contacts import parse_phone, parse_website
from engine.sources.cells.dates import parse_date
from engine.sources.cells.hours import DAYS, days_named
from engine.sources.cells.lists import split_list
from engine.sources.cells.map_hours import parse_hours
from engine.sources.cells.prices import PriceColumn, parse_level
from engine.sources.cells.scales import read_score
from engine.sources.cells.values import (
    parse_closed,
    parse_count,
    parse_degrees,
    parse_flag,
    parse_position,
)
from engine.sources.cuisines import category_for
from engine.sources.tables.header import Column


def _most(test: Callable[[str], object], share: float = 0.5) -> Callable[[list[str]], bool]:
    """A check that at least `share` of the values pass `test`, with neither False nor an error."""

    def check(values: list[str]) -> bool:
        passed = 0
        for value in values:
            with suppress(ValueError):
                passed += test(value) is not False
        return passed >= share * len(values)

    return check


def _matches(pattern: str, share: float = 0.5) -> Callable[[list[str]], bool]:
    return _most(lambda cell: bool(re.search(pattern, cell[:200])), share)


def _are_prices(values: list[str]) -> bool:
    return _most(PriceColumn("", values).level)(values)


def _are_distinct(values: list[str]) -> bool:
    return 2 * len(set(values)) > len(values)


def _are_own_sites(values: list[str]) -> bool:
    """Links that all lead to one host are a directory's pages, and not the places' own."""
    hosts = [value.split("//")[-1].partition("/")[0] for value in values]
    is_directory = _matches(r"yelp\.|google\.|goo\.gl|tripadvisor\.|zomato\.|michelin\.")
    return _most(parse_website)(values) and _are_distinct(hosts) and not is_directory(hosts)


def _names_cuisine(cell: str) -> bool:
    return any(category_for(item) or " > " in item for item in split_list(cell))


def _are_cuisines(values: list[str]) -> bool:
    """Whether values are cuisines, and not tags or dishes of which one happens to be a cuisine."""
    if not _most(lambda cell: any(map(category_for, split_list(cell))), 0.9)(values):
        return False
    items = [item for cell in values if "{" not in cell for item in split_list(cell)]
    return bool(items) and _most(lambda item: bool(category_for(item)), 0.7)(items)


_WORDS = _matches(r"^(?!https?:|[\[{]|(?i:open|closed)$).*[^\W\d_]")
_SCORES = _most(lambda cell: (read_score(cell) or (0,))[0] <= 100)
_DAY = re.compile(r"\b(mo|tu|we|th|fr|sa|su|daily)", re.IGNORECASE)
_PLACE = "(restaurant|business|place|venue|store|shop|facility|establishment|location|cafe|item)s?"
_PERSON = "(user|reviewer|consumer|customer|member|author|diner|visitor|rater|critic)"
_ASPECT = (
    "(food|service|value|atmosphere|ambi[ae]nce|decor|hygiene|inspection|health|price|michelin"
)
_OF_SOMETHING_ELSE = rf"(?!.*\b{_ASPECT}|count|number|num|no|n|votes|id|date|text|rank)\b)"
_SCORE_PATTERNS = (
    r"(.+ )?(overall|aggregate|average|avg|mean|total) (\w+ )?(rating|score|stars)( .+)?",
    rf"{_OF_SOMETHING_ELSE}(.+ )?(rating|stars|score)( .+)?",
    "(my |our )?(rate|overall|grade|verdict|marks?|review)",
    "note|nota|avaliacao",
)
_NOT_A_VERDICT = (
    "cosine|similarity|sentiment|polarity|relevance|confidence|match|popularity|predicted|risk"
    "|hygiene|inspection|safety|sanitation|cleanliness|noise|walk|accessibility|delivery|hotel"
    "|spice|spiciness|heat|priority"
)
# A program can score anything, so a place's "score" must be known to come from diners.
_AVERAGE_PATTERNS = (
    _SCORE_PATTERNS[0].replace("|score", ""),
    rf"((overall|aggregate|average|avg|mean|total|final|my|our|your|\w+[^s ]s|google|yelp|zomato"
    rf"|trip ?advisor|foursquare|guide|critic|reviews?|star|rating|{_PERSON}s?|{_PLACE}) )+score"
    "( avg| average)?",
    _SCORE_PATTERNS[1].replace("|score", ""),
    *_SCORE_PATTERNS[2:],
)
_THE_CROWDS = "(?<!my )(google|yelp|trip ?advisor|zomato|foursquare|opentable)"
_NOT_ITS_KIND = (
    "image|img|photo|picture|menu|dish|dishe|item|review|keyword|search|query|similar|related"
    "|nearby|popular|order|payment"
)
_NAMES = (
    "business name, restaurant name, place name, venue name, restaurant, place, business, venue,"
    "title"
)
_PLACE_IDS = "place id, restaurant id, venue id, item id"
_STARS = "rating, my rating, your rating, star rating, score, my score, star"
_USERS = (
    "user, reviewer id, reviewer, member id, member, customer id, customer, uid, user name, author,"
    "rater, person"
)

_NAME_PATTERNS = (
    rf"(.+ )?{_PLACE} (name|title)|name of (the )?{_PLACE}|display name( text)?|names primary",
    r"(dba|trade|trading|rest|res|company)( name)?|establishment|eatery|spot|restaurants|names"
    r"|naam|nome do .+",
    "(name|title) (?!en|id|no)[a-z]{2}( [a-z]{2})?",
    "(name|title) (en( [a-z]{2})?|no|english|local|default|text|value)",
)
_USER = Column("user_id", _USERS, (rf"{_PERSON} (id|name|no|number|key)",))
_SCORE = Column("stars", _STARS, _SCORE_PATTERNS, _SCORES, unless=_NOT_A_VERDICT)
_TEXT = Column("text", "review text, review, comment, comments, tip", ("review (body|content)",))
_DATE = Column(
    "date",
    "review date, date rated, rated at, rated on, timestamp, created at, when, date visited",
    (r"(.+ )?(date|time|visited|published|created)( .+)?",),
    _most(partial(parse_date, day_first=False)),
)
_SITE = (
    Column(
        "latitude",
        "lat",
        (r"(.+ )?lat(itude|itud)?( .+)?|y",),
        _most(partial(parse_degrees, limit=90)),
    ),
    Column(
        "longitude",
        "lon, lng, long",
        (r"(.+ )?(lon|lng|long|longitude?)( .+)?|x",),
        _most(parse_degrees),
    ),
    Column(
        "position",
        patterns=(r"(.+ )?(location|coordinates|coords|geometry|gps|point|lat ?(lon|lng|long))",),
        fits=_most(parse_position),
        proves=_most(parse_position, 0.9),
    ),
    Column(
        "address",
        "street address, address 1, address line 1, street, addr",
        (r"(?!.*\b(e ?mail|web|ip)\b)(.+ )?address( line| full)?( 1)?|vicinity|endereco|adres",),
        _matches(r"^(?!https?:|\{)[^@]*$"),
    ),
    Column("address", patterns=("location|where",), fits=_matches(r"^[^{]*\d.* \w")),
    Column(
        "neighbourhood",
        "neighborhoods, neighborhood, neighbourhoods, district",
        ("(.+ )?(neighbou?rhood|locality|suburb)|area|quarter",),
        _WORDS,
    ),
)
_TOWN = (
    Column(
        "city",
        "town, locality, municipality, commune, cidade, plaats",
        (r"(.+ )?(city|town)( name| or town| town| state| country)?", "location|where|boro(ugh)?"),
        _WORDS,
    ),
    Column(
        "state",
        "province, region",
        (r"state (code|name|province)",),
        _matches(r"^(?!(?i:.*(open|close)))"),
    ),
    Column("neighbourhood", patterns=("location|boro(ugh)?",), fits=_WORDS),
)

RATING_COLUMNS = (
    _USER,
    Column(
        "business_id",
        f"{_PLACE_IDS}, {_NAMES}, item, name",
        (rf"(.+ )?({_PLACE}|gmap|res|rest) (id|key|no|number)", *_NAME_PATTERNS),
    ),
    _SCORE,
    _DATE,
    _TEXT,
)
TIP_COLUMNS = (_USER, Column("business_id", _PLACE_IDS), _TEXT, _DATE)
FRIEND_COLUMNS = (
    Column("user_id", f"{_USERS}, user 1, user a, user id 1, source, from"),
    Column("friend_id", "friend, user 2, user b, user id 2, target, to"),
    Column("friends", "friend ids"),
)
PERSONAL_COLUMNS = (
    Column("name", f"{_NAMES}, location", (*_NAME_PATTERNS, "where")),
    replace(
        _SCORE,
        proves=_most(lambda cell: bool((read_score(cell) or (0, None))[1]), 0.9),
        unless=f"{_NOT_A_VERDICT}|{_THE_CROWDS}",
    ),
    _DATE,
    Column("notes", "my notes", ("(my )?(note|comments?|remarks?|thoughts|memo)",), _WORDS),
    *_SITE,
    *_TOWN,
    Column("country", "country code, pays, land, pais"),
    Column("id", "business id, place id"),
)
MORE_CATEGORIES = ("categories 2", "categories 3", "categories 4")
PLACE_COLUMNS = (
    Column("business_id", f"{_PLACE_IDS}, id"),
    Column(
        "business_id",
        patterns=(
            rf"(.+ )?({_PLACE}|gmap|res|rest|osm|fsq|yelp) (id|key|no|number|code)|uuid|camis",
            r"(?!.*\b(city|country|state|region|area|zone|chain|brand|category|cuisine|type|owner"
            rf"|photo|image|menu|order|visit|review|inspection|row|{_PERSON})\b)(id .+|.+ id)",
        ),
        fits=_are_distinct,
    ),
    Column("name", _NAMES, _NAME_PATTERNS),
    *_SITE,
    # A "location" may be a town or a district. Where there are positions, they tell which.
    Column(
        "neighbourhood",
        patterns=("location|where",),
        fits=lambda values: _WORDS(values) and _matches("^[^,]*$")(values),
        beside=("latitude", "position"),
    ),
    Column("neighbourhood", patterns=("location|where",), fits=_matches(r"^[^,]*\w ?\|", 0.01)),
    *_TOWN,
    Column("address", patterns=("location|address",), fits=_matches(r"^\{.*(address|street)")),
    Column(
        "house_number",
        "building, building number, street number",
        fits=_matches(r"^\d"),
    ),
    Column("full_address"),
    Column("postal_code", "postcode, zip, zip code", ("(.+ )?(zip|postal|post) ?code",)),
    Column(
        "categories",
        "category, tags, type",
        (r"(.+ )?(categor(y|ies)|types?|amenity)( (name|title|label|primary)s?)?",),
        _most(_names_cuisine, 0.2),
        unless=_NOT_ITS_KIND,
    ),
    Column(
        "cuisine",
        "cuisines, cuisine type, type of food, food",
        (
            r"(.+ )?cuisines?( .+)?|(kind|style) of food|food (type|style|category)",
            "cozinha|keuken",
        ),
        _WORDS,
        proves=_are_cuisines,
        unless=_NOT_ITS_KIND,
    ),
    *(
        Column(field, patterns=(r"(categor(y|ies)|cuisines?) \d+( title| name)?",), fits=_WORDS)
        for field in MORE_CATEGORIES
    ),
    Column(
        "stars",
        f"average, average rating, avg rating, average stars, {_STARS}",
        _AVERAGE_PATTERNS,
        _SCORES,
        unless=_NOT_A_VERDICT,
        not_among=("score|grade", "inspection|violation"),
    ),
    Column(
        "review_count",
        "number of reviews, num reviews, reviews, ratings, votes",
        (
            r"(.+ )?(number|num|no|n|nb|count|total) (of )?(user )?(reviews?|ratings|votes)( .+)?",
            r"(.+ )?((reviews?|ratings?|votes?) (count|total|number|num)|votes|reviews)",
        ),
        _most(parse_count),
    ),
    Column(
        "price",
        "price level, price range, cost, RestaurantsPriceRange2, attributes.RestaurantsPriceRange2,"
        "attributes.Price Range",
        (
            r"(.+ )?price (level|range|tier|category|band|point)",
            r"(?!.*\b(delivery|shipping|id|min|max)\b)(.+ )?(prices?|pricing|cost|budget)( .+)?",
            "preco|prijs",
        ),
        _are_prices,
        proves=_most(lambda cell: not any(map(str.isalnum, cell)) and bool(parse_level(cell)), 0.9),
    ),
    Column(
        "features",
        "diet, diets, amenities",
        (r"(.+ )?(features|amenities|facilities|services|transactions|dietary|highlights)( .+)?",),
        _most(lambda cell: any(map(feature_for, split_list(cell))), 0.1),
    ),
    Column(
        "phone",
        "display phone, phone number, telephone, tel",
        (r"(.+ )?(phones?|telephone|tel|telefoo?n[eo]?|mobile)( number| no)?|contact( number)?",),
        _most(parse_phone),
    ),
    Column(
        "website",
        "web site, homepage, home page",
        (r"(.+ )?(web ?sites?)( url| uri| link)?|web|www|site( web)?",),
        _most(parse_website),
    ),
    Column("website", patterns=("url|link",), fits=_are_own_sites),
    Column(
        "other_names",
        "other name, also known as, aka",
        (r"(alt|alternate|alternative|short|former|english|nick) ?names?|name (en|english)",),
    ),
    Column("related", "related places, similar places, relative results"),
    Column("attributes"),
    Column(
        "hours",
        "opening hours, opening times",
        (
            r"(?!.*\b(happy|delivery|\d+)\b)(.+ )?(hours|timings?|schedule)( .+)?",
            "open|openingstijden",
        ),
        _most(lambda cell: bool(parse_hours(cell)), 0.3),
        proves=_most(lambda cell: bool(_DAY.search(cell) and parse_hours(cell)), 0.9),
        unless="happy|delivery|popular|busy|brunch|lunch",
    ),
    Column(
        "opens",
        patterns=("open(s|ing)?( time| at| hour)?",),
        fits=_matches(r"^([2-9]|\d[\d:.]| ?\d ?[apAP])"),
    ),
    Column("closes", patterns=("clos(e|es|ing)( time| at| hour)?",), fits=_matches(r"^\d|idnight")),
    Column("days_off", fits=_most(days_named)),
    Column(
        "is_open",
        "open",
        ("(is )?(active|operating|still open|in business|open closed)",),
        _most(parse_closed),
    ),
    Column(
        "status",
        patterns=("(.+ )?status|state",),
        fits=_most(lambda cell: parse_flag(cell) is None and parse_closed(cell) is not None),
    ),
    Column(
        "closed",
        "is closed, permanently closed",
        ("(is )?(closed (permanently|for good|down)|permanently closed|out of business)",),
        _most(parse_closed),
    ),
    Column(
        "date_closed",
        "closed date, closing date, closure date, closed since, year closed",
        ("closed (on|in|at)|date (of )?(closure|closing)|out of business date",),
        _matches(r"\d{4}|\d/\d+/\d"),
    ),
    *(
        Column(
            day,
            f"hours.{day}, {day[:3]}",
            (rf"((opening )?hours )?({day}|{day[:3]}|{day[:4]}|{day[:5]})( hours)?",),
        )
        for day in DAYS
    ),
    *(
        Column(f"hours.{day}.{end}", f"{day} {end}, {day[:3]} {end}")
        for day in DAYS
        for end in ("open", "close")
    ),
    *(
        Column(
            f"attributes.{key}",
            ",".join(
                (
                    key,
                    *(f"{verb} {key}" for verb in ("has", "is", "serves", "offers", "diet")),
                    f"{key} options",
                    f"{key} friendly",
                    f"{key} available",
                )
            ),
        )
        for key in ATTRIBUTE_KEYS
    ),
)
