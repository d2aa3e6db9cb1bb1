"""Reads "in", "on" or "near" and the location that follows."""

from collections.abc import Sequence
from dataclasses import replace
from types import UnionType

import numpy as np

from engine.core.addresses import STREET_TYPES
from engine.core.geo import Area
from engine.core.places import Place
from engine.core.text import fold
from engine.core.town_map import AREA_KINDS
from engine.language.frequency import is_chat, is_english, is_everyday
from engine.language.lexicon import pattern, word_set
from engine.reading.locations.spots import is_only_a_word, joins_a_name, spot_after
from engine.reading.locations.streets import read_address, read_corner
from engine.reading.phrases import Phrases, is_unknown, regions_of
from engine.search import query as q
from engine.search.hours import When
from engine.search.location.gazetteer import Gazetteer, centre
from engine.search.location.spots import Closeness
from engine.search.names.lookup import look_up
from engine.search.query import Clause

_LONGEST_NAME = 8
_FEWEST_NAMESAKES = 3
_DISTRICT_KM, _DISTRICT_SHARE = 2.5, 0.55
_NO_SPOT = (q.Downtown, q.NearMe, q.Within, When)


def read_location(phrases: Phrases, at: int) -> Clause | None:
    line = phrases.line
    start = line.past("preposition", at)
    if not at < start < len(line):
        return None
    said = " ".join(line.words[at:start])
    near, inside = said in word_set("near"), said in word_set("inside")
    # "within a mile of" leads to a place; "a list of" does not.
    measured = at and said in word_set("measured_from") and line.match("distance_word", at - 1)
    start = start if start in phrases.given else min(line.past("article", start), len(line) - 1)
    found = _location(phrases, start, bool(near or measured), near, inside)
    if (near or measured or inside or said in word_set("beside")) and start not in phrases.given:
        found = _spot(phrases, start, inside, found) or found or _unknown_spot(phrases, start)
    if found and isinstance(found.meaning, q.Inside | q.Downtown):
        # "in Camelback" is a district that shares a street's name, but "in Camelback Rd" is not.
        bare = line.words[found.end - 1] not in STREET_TYPES
        district = inside and bare and any(r.kind == "street" for r in regions_of(found))
        around = district or not (inside or said in word_set("upon"))
        found = replace(found, meaning=replace(found.meaning, near=around))
    return found and replace(found, start=at, text="")


def _spot(phrases: Phrases, start: int, inside: bool, rival: Clause | None) -> Clause | None:
    """The neighbourhood or landmark that starts here, unless the words are more surely `rival`."""
    spot, closeness = spot_after(phrases, start, inside) or (None, Closeness.SLIPPED)
    following = phrases.known(start)
    if spot is None or (following and following.end > spot.end):
        return None
    if following and following.end == spot.end and isinstance(following.meaning, _NO_SPOT):
        return None
    if rival is None or rival.end < spot.end or rival.guessed:
        return spot
    if regions := regions_of(rival):
        sure = closeness <= Closeness.KIND and not _is_firm(rival)
        a_street = regions[0].kind == "street" and phrases.words[spot.end - 1] in STREET_TYPES
        sure &= closeness is Closeness.WHOLE or not a_street
        return spot if rival.end == spot.end and sure else None
    if isinstance(rival.meaning, q.Near) and not rival.meaning.inferred:
        # A restaurant is meant only by its whole name, and a corner or an address by its own words.
        exact, longer = _is_spelt(phrases, start, rival.end), rival.end > spot.end
        if (exact and (longer or closeness > Closeness.KIND)) or (
            longer and _point(phrases, start)
        ):
            return None
    return spot if isinstance(rival.meaning, q.Near | q.Elsewhere) else None


def _point(phrases: Phrases, start: int) -> Clause | None:
    return read_address(phrases, start) or read_corner(phrases, start)


def _location(
    phrases: Phrases, start: int, to_a_place: bool, near: bool, inside: bool
) -> Clause | None:
    """After "near" or "in" there is always a location, even one that the catalogue lacks."""
    following, view, sure = phrases.known(start), phrases.scope.asker.view, near or inside
    if following and isinstance(following.meaning, q.Downtown | q.NearMe | q.Near):
        upon = phrases.words[start - 1] in word_set("on_a_street")
        street = phrases.region(start, Gazetteer.loosely) if upon else None
        # "On Burrard" is the street, and not its station.
        return (
            street
            if street and street.end >= following.end and isinstance(following.meaning, q.Near)
            else following
        )
    if following and isinstance(following.meaning, q.Listed):
        row = view.row_of(following.meaning.place_id) if to_a_place else None
        around = None if row is None else _around(view.place(row))
        return Clause(around, start, following.end) if around else None
    if address := _point(phrases, start):
        return address
    region = _region(phrases, start)
    if region and not sure and _is_firm(region) and is_only_a_word(phrases, region):
        return None
    firm = region if region and _is_firm(region) else None
    if to_a_place or inside:
        longest = _end_of_name(phrases, start, loosely=True)
        for end in range(longest, firm.end if firm else start, -1):
            if following and following.end >= end and not _may_be(following, q.Food):
                break
            if joins_a_name(phrases, end - 1) or joins_a_name(phrases, end):
                continue
            if phrases.words[end - 1] in word_set("links") and not _is_spelt(phrases, start, end):
                continue  # "in Chandler and"
            if not _is_a_name(phrases, start, end):
                continue
            if point := _landmark(phrases, start, end, to_a_place, fuzzy=not region):
                return Clause(point, start, end)
    end = _end_of_name(phrases, start, loosely=False)
    in_a_name = "".join(phrases.words[end : end + 1]) in word_set("after_a_state")
    if region and near and in_a_name and regions_of(region)[0].kind == "state":
        return Clause(q.Elsewhere(phrases.line.as_typed(start, end + 1)), start, end + 1)
    if region and (firm or region.end >= end or not sure):
        kind = "".join(phrases.words[region.end : region.end + 1])
        return replace(region, end=region.end + (not firm and kind in STREET_TYPES))
    if street := _unknown_street(phrases, start):
        return street
    if not sure or not _may_be(following, q.Word):
        return None
    if (
        len(phrases.words[start]) == 1 and phrases.words[start].isascii()
    ):  # No town: a name, such as "in n out".
        end = _end_of_name(phrases, start, loosely=True)
    words = phrases.words[start:end]
    if regions := phrases.scope.main.gazetteer.misspelt(words):
        return Clause(q.Inside(regions), start, end, guessed=True)
    if " ".join(words) in word_set("centre"):
        return Clause(q.Downtown(), start, end)
    in_town = not inside or phrases.words[start - 1] in word_set("article")
    own = (at for at in range(start, end) if not joins_a_name(phrases, at - 1))
    if any(_is_a_mood(phrases.known(at)) for at in own):
        return None
    if inside and _is_prose(phrases, start - 1 - in_town, words):
        return None
    return Clause(q.Elsewhere(_as_a_name(phrases, start, end), in_town), start, end)


def _as_a_name(phrases: Phrases, start: int, end: int) -> str:
    typed = phrases.line.as_typed(start, end)
    return (" ".join(phrases.words[start:end]) if typed.isascii() else typed).title()


def _is_prose(phrases: Phrases, at: int, words: Sequence[str]) -> bool:
    """Whether the "in" here leads to no location: "rooted in tradition", "in general"."""
    after_a_verb = at > 0 and pattern("participle").fullmatch(phrases.words[at - 1])
    if after_a_verb and phrases.known(at - 1) is None:
        return all(map(is_english, words))
    return len(words) == 1 and words[0].isalpha() and is_chat(words[0])


def _is_a_mood(clause: Clause | None) -> bool:
    return clause is not None and isinstance(clause.meaning, q.Mood)


def _is_a_name(phrases: Phrases, start: int, end: int) -> bool:
    """Whether words can be a place to be near. "Nearby Italian restaurant" has no such place."""
    at = start
    while at < end and (known := phrases.known(at)) and not is_unknown(known):
        at = known.end
    if at < end:
        return True
    whole = _is_spelt(phrases, start, end)
    return whole and end - start > 1 and phrases.words[start - 1] not in word_set("nearby")


def _is_spelt(phrases: Phrases, start: int, end: int) -> bool:
    """Whether the words are a place's whole name, to the last word."""
    words, index = phrases.words[start:end], phrases.scope.main
    names = (index.catalogue.places[row].name for row in index.names.spelt(words))
    return any(words[-1] not in word_set("links") or fold(n).endswith(words[-1]) for n in names)


def _unknown_spot(phrases: Phrases, start: int) -> Clause | None:
    """A name that ends as a location's does: "by Stanley Park", "in the French Quarter"."""
    words, spots = phrases.words, phrases.scope.main.gazetteer.spots
    for last in range(start + 1, min(start + 3, phrases.line.next_pause(start))):
        before = phrases.known(last - 1)
        if is_chat(words[last - 1]) or not _may_be(before, q.Food) or _is_a_mood(before):
            break
        an_area = words[last] in word_set("after_an_area") or words[last] in AREA_KINDS
        with_article = words[start - 1] in word_set("article")
        if (an_area and with_article) or (before is None and spots.is_a_kind([words[last]])):
            return Clause(q.Elsewhere(_as_a_name(phrases, start, last + 1), True), start, last + 1)
    return None


def _unknown_street(phrases: Phrases, start: int) -> Clause | None:
    """A street that the catalogue lacks, as in "on Nelson Avenue"."""
    for last in range(start + 1, min(start + 3, len(phrases.words))):
        words = phrases.words[start : last + 1]
        if words[-1] in word_set("streets") and is_unknown(phrases.known(last - 1)):
            return Clause(q.Elsewhere(_as_a_name(phrases, start, last + 1)), start, last + 1)
    return None


def _region(phrases: Phrases, start: int) -> Clause | None:
    region, following = phrases.region(start, Gazetteer.loosely), phrases.known(start)
    if region and following and following.end > region.end and _is_a_mood(following):
        return None  # "go on surprise me"
    if region and following and following.end >= region.end and not _may_be(following, q.Inside):
        return None  # "in the morning", though there is a street of that name.
    if region and not following and _is_a_thing(phrases, region):
        return None
    if following and regions_of(following) and not (region and region.end > following.end):
        return following
    return region


def _is_a_thing(phrases: Phrases, region: Clause) -> bool:
    """Whether a word after "the" only starts a street's name: "the beach" is not Beach Avenue."""
    first, word = regions_of(region)[0], phrases.words[region.start]
    if first.key != f"{word} *" or phrases.words[region.start - 1] not in word_set("article"):
        return False
    return is_everyday(word) and not phrases.scope.main.gazetteer.regions("street", word)


def _is_firm(region: Clause) -> bool:
    """Whether a region is surely meant. A street or state may start a longer name: Ohio City."""
    return regions_of(region)[0].kind not in ("street", "state")


def _end_of_name(phrases: Phrases, start: int, loosely: bool) -> int:
    """Where the next clause that cannot be part of a name begins."""
    words, end = phrases.words, start + 1
    last = min(len(words), start + _LONGEST_NAME)
    while end < last and words[end] not in word_set("ends_a_location"):
        clause = phrases.known(end)
        after = phrases.known(end + 1) if end + 1 < len(words) else None
        if after and isinstance(after.meaning, q.Negation) and after.meaning.backward:
            break  # "in Atlantis nut allergy"
        kinds = q.Food | q.Filler | q.Inside if loosely else q.Word
        if not (_may_be(clause, kinds) or joins_a_name(phrases, end - 1)):
            break
        end = clause.end if clause else end + 1
    return end


def _may_be(clause: Clause | None, kinds: type | UnionType) -> bool:
    return clause is None or is_unknown(clause) or isinstance(clause.meaning, kinds)


def _landmark(phrases: Phrases, start: int, end: int, place: bool, fuzzy: bool) -> q.Near | None:
    """Locate the words as a place's exact name, else as a district, else as a likely name."""
    words = phrases.words[start:end]
    if phrases.scope.main.gazetteer.spots.is_a_kind(words):
        return None  # "The park" is not Seasons in the Park.
    found = look_up(phrases.scope, " ".join(words)) if place else None
    if not (found and found.exact) and (district := _district(phrases, start, end)):
        return q.Near(district, inferred=True)
    if not found or not (found.exact or (fuzzy and found.likely)):
        return None
    return _around(phrases.scope.asker.view.place(found.rows[0]))


def _around(place: Place) -> q.Near | None:
    area = Area(place.name, place.metro, place.latitude, place.longitude)
    return None if place.latitude is None else q.Near(area)


def _district(phrases: Phrases, start: int, end: int) -> Area | None:
    """The centre of the places whose names or tips have these words, if they are clustered."""
    scope, words = phrases.scope, phrases.words[start:end]
    index, phrase = scope.main, " ".join(words)
    named = index.names.with_words(words)
    places = index.catalogue.places
    if all(map(is_chat, words)) or len({places[r].name for r in np.flatnonzero(named)[:20]}) < 2:
        return None
    named[scope.mentions(phrase)[0]] = True
    rows = np.flatnonzero(named & index.in_metro(scope.metro) if scope.metro else named)
    if len(rows) < _FEWEST_NAMESAKES:
        return None
    area = centre(index.catalogue, phrase.title(), "", rows)
    close = rows[scope.distances(rows, area) < _DISTRICT_KM]
    if len(close) <= _DISTRICT_SHARE * len(rows):
        return None
    return replace(area, metro=places[close[0]].metro)
