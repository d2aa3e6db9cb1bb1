"""Finds the neighbourhood or landmark that some words name, in full or for short."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cache, cached_property, lru_cache
from typing import NamedTuple, cast, get_args

import numpy as np

from engine.core.catalogue import Catalogue
from engine.core.geo import Area, distance_km
from engine.core.text import fold, is_latin
from engine.core.town_map import AREA_KINDS, Spot, SpotKind
from engine.language.lexicon import meanings, table, word_set
from engine.search.name_fit import Speller, transliteration

_RANK = {kind: rank for rank, kind in enumerate(get_args(SpotKind))}
_LISTED_WITHIN_KM, _MAPPED_WITHIN_KM = 3.0, 25.0
_KM_A_DEGREE = 111.0
_SHORTEST_CLIPPED = 4
_MOST_NAMESAKES = 5
_NAME_PARTS = re.compile(r" / |[|:(),]")


class Closeness(IntEnum):
    """How words fit a spot's name, the best first."""

    WHOLE = 0
    CORE = 1
    """Apart from words for its kind or its town: "Renfrew" for Renfrew Station."""
    KIND = 2
    """They give only its kind: "the station"."""
    PART = 3
    SLIPPED = 4


class Wording(NamedTuple):
    """A name, taken apart."""

    core: tuple[str, ...]
    kinds: tuple[frozenset[str], ...]
    """For each of its other phrases, such as "campus", the kinds of spot that it stands for."""

    def calls(self, kind: str) -> bool:
        return any(kind in kinds for kinds in self.kinds)


class Sighting(NamedTuple):
    spot: Spot
    area: Area
    closeness: Closeness
    said: Wording


class SpotIndex:
    """The spots of a catalogue's map, and the landmarks of landmarks.toml that are in its area."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        towns = {*catalogue.metros, *(s.name for s in catalogue.spots if s.kind == "town")}
        names = sorted(filter(None, {" ".join(_words(town)) for town in towns}), key=len)[::-1]
        self._towns = re.compile(rf"\b(?:{'|'.join(names) or '$^'})(?:er)?\b")
        self._metros: dict[Spot, str | None] = {}
        self._whole: defaultdict[str, list[Spot]] = defaultdict(list)
        self._names: list[tuple[Wording, Spot]] = []
        self._by_word: defaultdict[str, list[tuple[Wording, Spot]]] = defaultdict(list)
        """Each name under each word of its core, or under "" if it has none."""
        self.words = {word for name in names for word in name.split()}
        mapped = {fold(spot.name) for spot in catalogue.spots}
        listed = (spot for spot in _listed() if fold(spot.name) not in mapped)
        self.spots = [*catalogue.spots, *(s for s in listed if self._metro(s, _LISTED_WITHIN_KM))]
        for spot in self.spots:
            for words in map(_words, _names(spot)):
                self._whole[_spelling(words)].append(spot)
                self.words.update(words)
                wording = self._wording(words)
                self._names.append((wording, spot))
                for word in () if spot.kind == "town" else set(wording.core) or ("",):
                    self._by_word[word].append((wording, spot))

    def could_start(self, word: str) -> bool:
        """Whether a spot's name could start with this word. It is quicker than a look-up."""
        return _plain(word) in self.words or _plain(word) in _kind_words()

    def find(
        self, typed: Sequence[str], metro: str, loosest: Closeness, areas_only: bool = False
    ) -> Sighting | None:
        """The spot that all of these words most likely mean to someone in a metro area."""
        words = _words(" ".join(typed))
        said = self._wording(words)
        for closeness, spots in self._fits(words, said, loosest):
            if closeness > loosest:
                break
            wanted = [spot for spot in spots if spot.kind in AREA_KINDS or not areas_only]
            placed = [(spot, area) for spot in wanted if (area := self.area(spot))]
            local = [pair for pair in placed if pair[1].metro == metro]
            common = closeness is Closeness.KIND or len({a.metro for _, a in placed}) > 1
            if local or (placed and not (common and metro) and _in_one_metro(placed)):
                return Sighting(*(local or placed)[0], closeness, said)
        return None

    def is_a_kind(self, typed: Sequence[str]) -> bool:
        """Whether the words say only what kind of spot it is: "park"."""
        said = self._wording(_words(" ".join(typed)))
        return bool(said.kinds) and not said.core

    def is_shared(self, said: Wording) -> bool:
        """Whether spots of several kinds are named after these words, which say no kind."""
        return not said.kinds and len({spot.kind for _, spot in self._with_core(said)}) > 1

    def completing(self, text: str) -> list[Spot]:
        """The spots with a name that has these words, the last unfinished, the likeliest first."""
        typed = f" {' '.join(_words(text))}"
        found = [(names.find(f"\n{typed}") < 0, s) for names, s in self._lines if typed in names]
        return [spot for _, spot in sorted(found, key=lambda pair: (pair[0], _standing(pair[1])))]

    def area(self, spot: Spot) -> Area | None:
        """A spot with its metro area, if the catalogue has places around it."""
        if spot not in self._metros:
            self._metros[spot] = self._metro(spot, _MAPPED_WITHIN_KM)
        metro = self._metros[spot]
        return None if metro is None else Area(spot.name, metro, spot.latitude, spot.longitude)

    def _metro(self, spot: Spot, within_km: float) -> str | None:
        latitude, longitude = self._catalogue.latitude, self._catalogue.longitude
        rows = np.flatnonzero(np.abs(latitude - spot.latitude) * _KM_A_DEGREE <= within_km)
        km = distance_km(latitude[rows], longitude[rows], spot.latitude, spot.longitude)
        near = (km <= within_km).any()
        return self._catalogue.places[rows[np.nanargmin(km)]].metro if near else None

    def _fits(
        self, words: list[str], said: Wording, loosest: Closeness
    ) -> Iterator[tuple[Closeness, list[Spot]]]:
        """The spots of each closeness, the likeliest first."""
        whole = self._whole.get(_spelling(words), ())
        yield Closeness.WHOLE, sorted(whole, key=lambda s: (_words(s.name) != words, _standing(s)))
        if not (said.core or said.kinds) or words[-1] in word_set("spot_links"):
            return
        fitting = self._with_core(said)
        yield Closeness.CORE, _likeliest((s for n, s in fitting if n.core == said.core), said)
        if not said.core and len(said.kinds) == 1:
            yield Closeness.KIND, self._of_kind(said.kinds[0], words)
        if loosest < Closeness.PART:
            return
        yield Closeness.PART, _likeliest((spot for _, spot in fitting), said) or self._clipped(said)
        mended = (w if w in self._by_word else self._speller.correct(w) or w for w in said.core)
        fitting = self._with_core(said._replace(core=tuple(mended)))
        slipped = (spot for name, spot in fitting if len(name.core) == len(said.core))
        yield Closeness.SLIPPED, _likeliest(slipped, said)

    def _with_core(self, said: Wording) -> list[tuple[Wording, Spot]]:
        """The names that have every word of a core, and are of a kind that was said."""
        by_kinds = self._names if len(said.kinds) > 1 else []  # "Stadium station"
        return [
            (name, spot)
            for name, spot in (self._by_word.get(said.core[0], []) if said.core else by_kinds)
            if set(name.core).issuperset(said.core)
            and all(spot.kind in kinds or kinds in name.kinds for kinds in said.kinds)
        ]

    def _of_kind(self, kinds: frozenset[str], words: list[str]) -> list[Spot]:
        """The town's own, as "Hauptbahnhof" is, or else the best known, if a town has few."""
        own = [
            s
            for name, s in self._by_word.get("", ())
            if len(name.kinds) == 1 and name.calls(s.kind)
        ]
        spots = [spot for spot in self.spots if spot.kind in kinds]
        if len(spots) > 1:
            spots = [spot for spot in spots if spot.kind in word_set("few_in_a_town")]
        telling = word_set("telling") & {*words} or word_set("central")
        spots.sort(
            key=lambda s: (
                telling.isdisjoint(_words(s.name)),
                _RANK[s.kind],
                -self._renown.get(s, 0),
            )
        )
        most = max((spot.fame for spot in spots), default=0)
        famous = [spot for spot in own if spot.kind in kinds and spot.fame >= most]
        return [*sorted(famous, key=_standing), *spots]

    def _clipped(self, said: Wording) -> list[Spot]:
        """The neighbourhoods that one word is the start of, as "Kits" is."""
        if len(said.core) != 1 or said.kinds or len(said.core[0]) < _SHORTEST_CLIPPED:
            return []
        areas = (spot for spot in self.spots if spot.kind in AREA_KINDS and fold(spot.name))
        return _likeliest((s for s in areas if _words(s.name)[0].startswith(said.core[0])), said)

    def _wording(self, words: Sequence[str]) -> Wording:
        text = self._towns.sub("", " ".join(words))
        kinds = [_kinds()[phrase] for phrase in _kind_phrases().findall(text)]
        core = _kind_phrases().sub("", text).split()
        links = word_set("spot_links")
        return Wording(tuple(w for w in core if w not in links), tuple(kinds))

    @cached_property
    def _renown(self) -> dict[Spot, int]:
        """Each spot's fame, and more for the others that are named after it, as institutes are."""
        renown: dict[Spot, int] = {}
        for name, spot in self._names:
            counts = (len({s.name for _, s in self._by_word.get(word, ())}) for word in name.core)
            namesakes = min(min(counts, default=1), _MOST_NAMESAKES)
            renown[spot] = max(renown.get(spot, 0), spot.fame + namesakes)
        return renown

    @cached_property
    def _speller(self) -> Speller:
        return Speller(filter(str.isalpha, self._by_word))

    @cached_property
    def _lines(self) -> list[tuple[str, Spot]]:
        """Each spot's names, one a line, with a space before every word."""
        return [("".join(f"\n {' '.join(_words(n))}" for n in _names(s)), s) for s in self.spots]


def _in_one_metro(placed: Sequence[tuple[Spot, Area]]) -> bool:
    return len({area.metro for _, area in placed}) == 1


def _standing(spot: Spot) -> tuple[int, int]:
    return _RANK[spot.kind], -spot.fame


def _likeliest(spots: Iterable[Spot], said: Wording) -> list[Spot]:
    return sorted(spots, key=lambda s: (not said.calls(s.kind), not s.fame, _standing(s)))


def _names(spot: Spot) -> list[str]:
    """Its names, each side of "Malkin Bowl / Theatre", and a campus's or a hospital's initials."""
    names = [spot.name, *spot.other_names]
    names += [part for name in names if _NAME_PARTS.search(name) for part in _parts(name)]
    words = [word for word in fold(spot.name).split() if word not in word_set("spot_links")]
    if spot.kind in ("university", "college", "hospital") and len(words) > 2:
        names.append("".join(word[0] for word in words))
    names += [transliteration(name) for name in names[:1] if not is_latin(name)]
    return [name for name in dict.fromkeys(names) if fold(name)]


def _parts(name: str) -> list[str]:
    """The part before a mark, and any after it that is a name too and not a remark."""
    first, *others = _NAME_PARTS.split(name)
    others = [part for part in others if " / " in name or (part.isupper() and "(" in name)]
    return others if "|" in name or ":" in name else [first, *others]


def _words(name: str) -> list[str]:
    return list(map(_plain, fold(name).split()))


@lru_cache(1 << 14)
def _plain(word: str) -> str:
    """One spelling for "saint" and "st", and for "Süd", "Sud" and "Sued"."""
    word = word if word.isascii() else fold(word)
    return re.sub("(?<=[aou])e", "", meanings("spot_spellings").get(word, word))


def _spelling(words: Sequence[str]) -> str:
    return "".join(words[len(words) > 1 and words[0] in word_set("article") :])


@cache
def _kinds() -> dict[str, frozenset[str]]:
    """For each phrase such as "campus", the kinds that it stands for."""
    kinds: dict[str, set[str]] = {}
    for kind, phrases in table("spot_kinds").items():
        for phrase in (kind, *phrases):
            kinds.setdefault(" ".join(_words(phrase)), set()).add(kind)
    return {phrase: frozenset(each) for phrase, each in kinds.items()}


@cache
def _kind_phrases() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(sorted(_kinds(), key=len)[::-1])})\b")


@cache
def _kind_words() -> frozenset[str]:
    return frozenset(" ".join(_kinds()).split())


@cache
def _listed() -> list[Spot]:
    return [
        Spot(name, cast(SpotKind, kind), float(latitude), float(longitude), tuple(others))
        for name, (kind, latitude, longitude, *others) in table("landmarks").items()
    ]
