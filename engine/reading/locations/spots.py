"""Decides whether words that fit a neighbourhood or a landmark are meant as one.

After "near" a part of a name will do. With no such word, a spot called Sunset or Pizza Park must
not take over a dish, a restaurant's name or a sentence.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from engine.core.text import fold
from engine.core.town_map import AREA_KINDS
from engine.language.frequency import commonness, is_chat, is_english, is_everyday
from engine.language.lexicon import word_set
from engine.search import query as q
from engine.search.location.spots import Closeness, Sighting
from engine.search.query import Clause

if TYPE_CHECKING:
    from engine.reading.phrases import Phrases

_LONGEST_NAME = 14
_AROUND_A_NAME = 3
_COMMON = 3.7
"""A word this frequent, on the Zipf scale, is more often a word than a name: "sunset"."""
_TALK = 5.0
_BUSINESSES = ("hotel", "theatre", "cinema")
"""They are named as restaurants are, and often hold one."""


def spot_after(phrases: "Phrases", start: int, inside: bool) -> tuple[Clause, Closeness] | None:
    """The spot that the words after "near", or after "in", name."""
    words = phrases.words
    with_article = words[start - 1] in word_set("article")
    for end, seen in _sightings(phrases, start, Closeness.SLIPPED, areas_first=inside):
        core, kinds = seen.said
        typed, whole = words[start:end], seen.closeness is Closeness.WHOLE
        term = phrases.term(start)
        meaning = term[1].meaning if term and term[0] >= end - start else None
        weak = isinstance(meaning, q.Word | q.Mood | q.Filler)
        if meaning and not (whole and weak) and not (with_article and (whole or not core)):
            continue  # "nearby pizza", "around here"
        if not whole and (_goes_on(phrases, end, core) or _is_vague(phrases, seen)):
            continue
        # "In Victoria" is a city, and not Victoria Park or the Victoria Hotel.
        foreign = not all(map(is_english, typed))
        a_name = whole and (len(typed) > 1 or seen.spot.kind not in _BUSINESSES)
        if not inside or a_name or kinds or foreign or seen.spot.kind in AREA_KINDS:
            return _clause(phrases, start, end, seen), seen.closeness
    return None


def bare_spot(phrases: "Phrases", at: int) -> Clause | None:
    """The spot that starts here with no "near" before it, as in "coffee UBC"."""
    if not phrases.scope.main.gazetteer.spots.could_start(phrases.words[at]):
        return None
    for end, seen in _sightings(phrases, at, Closeness.KIND):
        if _stands_alone(phrases, at, end, seen) and not _is_a_place(phrases, at, end, seen):
            return _clause(phrases, at, end, seen)
    return None


def is_only_a_word(phrases: "Phrases", clause: Clause) -> bool:
    """Whether a map's neighbourhood is a common word that is not used as a name: "at sunset"."""
    words, spots = phrases.words[clause.start : clause.end], phrases.scope.main.gazetteer.spots
    if len(words) > 1 or commonness(words[0]) < _COMMON or not spots.could_start(words[0]):
        return False
    seen = spots.find(words, phrases.scope.metro, Closeness.WHOLE)
    mapped = seen is not None and seen.spot.kind in AREA_KINDS
    ends_a_search = len(phrases.words) == 1 or _is_food(phrases, clause.start - 1)
    return mapped and not (ends_a_search and phrases.term(clause.start) is None)


def joins_a_name(phrases: "Phrases", at: int) -> bool:
    """Whether a word ties the next one into a foreign name, as in "Casa da Música"."""
    if phrases.line.next_pause(at) <= at + 1:
        return False
    word = phrases.words[at]
    return word in word_set("spot_links") and word not in word_set("function")


def _sightings(
    phrases: "Phrases", start: int, loosest: Closeness, areas_first: bool = False
) -> Iterator[tuple[int, Sighting]]:
    """Each run of words from `start` that fits a spot, the longest first, by where it ends."""
    scope, words = phrases.scope, phrases.words
    spots, last = scope.main.gazetteer.spots, min(len(words), start + _LONGEST_NAME)
    strange = [at for at in range(start, last) if not spots.could_start(words[at])]
    last = next(iter(strange[2 * (loosest is Closeness.SLIPPED) :]), last)
    for end in range(last if spots.spots else start, start, -1):
        seen = spots.find(words[start:end], scope.metro, loosest)
        if seen and areas_first and seen.closeness is not Closeness.WHOLE and not seen.said.kinds:
            seen = spots.find(words[start:end], scope.metro, Closeness.PART, True) or seen
        if seen:
            linked = words[start] in word_set("spot_links") - {*fold(seen.spot.name).split()[:1]}
            if seen.closeness is Closeness.WHOLE or not linked:
                yield end, seen


def _clause(phrases: "Phrases", start: int, end: int, seen: Sighting) -> Clause:
    """A neighbourhood or town that has places is a region, and anything else a point."""
    meaning: q.Meaning = q.Near(seen.area)
    spots, partly = phrases.scope.main.gazetteer.spots, seen.closeness is not Closeness.WHOLE
    if partly and seen.spot.kind in _BUSINESSES and spots.is_shared(seen.said):
        # The Granville Island Hotel only shows where Granville Island is.
        meaning = q.Near(replace(seen.area, label=phrases.line.as_typed(start, end).title()))
    if seen.spot.kind in (*AREA_KINDS, "town"):
        regions = phrases.scope.main.gazetteer.exactly(fold(seen.spot.name).split())
        if local := tuple(region for region in regions if region.area.metro == seen.area.metro):
            meaning = q.Inside(local)
    return Clause(meaning, start, end, guessed=seen.closeness is Closeness.SLIPPED)


def _goes_on(phrases: "Phrases", end: int, core: Sequence[str]) -> bool:
    """Whether the name continues, as "Victoria Falls" does, and so is another's."""
    if end == len(phrases.words) or end in phrases.pauses:
        return False
    word = phrases.words[end]
    unknown = phrases.known(end) is None and not is_chat(word)
    if joins_a_name(phrases, end):
        return True
    return word in word_set("streets") or (unknown and bool(core) and all(map(is_english, core)))


def _is_vague(phrases: "Phrases", seen: Sighting) -> bool:
    """Whether a part of a name is too ordinary to stand for it, or a slip is a real word."""
    core, kinds = seen.said
    if seen.closeness is Closeness.SLIPPED:
        names = phrases.scope.main.names.words
        return all(is_english(word) or word in names for word in core)
    if seen.closeness is Closeness.PART and not kinds:
        return all(map(is_chat if len(core) > 1 else is_everyday, core))
    return bool(core) and not kinds and all(map(is_chat, core))


def _stands_alone(phrases: "Phrases", at: int, end: int, seen: Sighting) -> bool:
    """Whether the words are a spot wherever they stand, or else stand where a location would."""
    words, (core, kinds) = phrases.words[at:end], seen.said
    before = at - (at > 0 and phrases.words[at - 1] in word_set("article"))
    led_to = before > 0 and phrases.words[before - 1] in word_set("before_a_spot")
    in_a_search = _is_food(phrases, before - 1) or _is_food(phrases, end)
    alone = before == 0 and end == len(phrases.words)
    foreign = any(word.isalpha() and len(word) > 2 and not is_english(word) for word in words)
    whole = seen.closeness is Closeness.WHOLE
    if _are_terms(phrases, at, end) and not (whole and led_to and len(words) > 1):
        return False
    if seen.closeness is Closeness.KIND:
        far = seen.spot.kind in word_set("destinations") or foreign
        return (led_to and before < at) or (in_a_search and far) or (alone and (far or before < at))
    if seen.spot.kind in _BUSINESSES and len(words) == 1:
        rare = commonness(words[0]) < _COMMON
        return whole and ((led_to and rare) or (in_a_search and foreign))
    if (foreign and (whole or kinds)) or (kinds and not all(map(is_everyday, core))):
        return True
    telling = (whole or foreign or len(words) > 1) and min(map(commonness, words)) < _TALK
    common = len(words) == 1 and commonness(words[0]) >= _COMMON
    ends_a_search = _is_food(phrases, before - 1) or alone or (led_to and before < at)
    in_a_search |= whole and _asks_for_food(phrases, at, end)
    return telling and (ends_a_search or (not common and (in_a_search or led_to)))


def _asks_for_food(phrases: "Phrases", at: int, end: int) -> bool:
    """Whether any word outside these is a food."""
    others = (*range(at), *range(end, len(phrases.words)))
    return any(_is_food(phrases, other) for other in others)


def _are_terms(phrases: "Phrases", at: int, end: int) -> bool:
    """Whether the words are all foods and filters, as in "fish market"."""
    while at < end and (term := phrases.term(at)):
        if isinstance(term[1].meaning, q.Filler | q.Word):
            break
        at += term[0]
    return at >= end


def _is_food(phrases: "Phrases", at: int) -> bool:
    """Whether the word here ends or starts something to eat, or a word such as "restaurants"."""
    for start in range(max(0, at - 2), min(at + 1, len(phrases.words))):
        length, term = phrases.term(start) or (0, None)
        if term and start + length > at:
            return isinstance(term.meaning, q.Food | q.Mood) or term.meaning == q.Filler(venue=True)
    slip = phrases.guess(at) if 0 <= at < len(phrases.words) else None
    return slip is not None and isinstance(slip.meaning, q.Food)


def _is_a_place(phrases: "Phrases", at: int, end: int, seen: Sighting) -> bool:
    """Whether the words are better read as a restaurant's name, or as part of one."""
    words = phrases.words
    spans: Sequence[tuple[int, int]] = [
        (first, last)
        for first in range(max(0, at - _AROUND_A_NAME), at + 1)
        for last in range(end, min(len(words), end + _AROUND_A_NAME) + 1)
    ]
    for names in (part.names for part in phrases.scope.parts):
        if not names.with_words(words[at:end]).any():
            continue
        in_a_search = _is_food(phrases, at - 1) or _is_food(phrases, end)
        spelt = [span for span in spans if names.spelt(words[slice(*span)])]
        if any(span != (at, end) for span in spelt) or (spelt and not in_a_search):
            return True
        full = end - at == len(words) or (end - at > 1 and seen.closeness is Closeness.WHOLE)
        public = seen.spot.kind not in _BUSINESSES
        if not (
            in_a_search
            or seen.said.kinds
            or (public and (full or _asks_for_food(phrases, at, end)))
        ):
            return True
    return False
