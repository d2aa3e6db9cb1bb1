"""The entry point for searching, looking up names and locating areas."""

from contextlib import suppress
from copy import copy
from dataclasses import replace
from threading import Lock
from weakref import WeakKeyDictionary, ref

import numpy as np
from cachetools import LRUCache

from engine.core.arrays import Bools, Floats, Ints, mask_of
from engine.core.catalogue import Catalogue
from engine.core.geo import Area
from engine.search import query as q
from engine.search.filters.diets import support
from engine.search.hours import When
from engine.search.index import FEATURE_CATEGORIES, Index, Scope, TextSearch
from engine.search.interpretation import interpret
from engine.search.location.search_area import SearchArea
from engine.search.loosening import loosened, offers
from engine.search.names.lookup import look_up, name_place
from engine.search.parsing.fields import parse_fields, with_fields
from engine.search.parsing.parser import parse
from engine.search.parsing.tokens import ID, LONGEST_LINE, MOST_WORDS, is_too_long, split_words
from engine.search.results import Asker, Found, Named, Search, Support
from engine.search.spelling import fold_name
from engine.search.vocabulary import Vocabulary, category_terms, lexicon_terms

_BARE = Search()
_CACHE_BYTES = 8 << 20
_ENTRY_BYTES = 16 << 10
"""An allowance for a cached result's key and small fields, which also bounds their number."""
_LOCATING = (q.Inside, q.Near, q.Downtown, q.Filler)


class Finder:
    """Searches one catalogue. Nothing in it changes but caches, so any thread may call it."""

    def __init__(self, catalogue: Catalogue, text: TextSearch) -> None:
        self._index = Index(
            catalogue, Vocabulary(category_terms(catalogue.categories) | lexicon_terms())
        )
        self._text = text
        self._added: WeakKeyDictionary[Catalogue, Index] = WeakKeyDictionary()
        self._everything: LRUCache[object, Found] = LRUCache(_CACHE_BYTES, _size)
        self._lock = Lock()

    def find(self, wanted: Search, asker: Asker, loosen: bool = True) -> Found:
        """The places that pass a search.

        If none does and it may `loosen`, wishes are set aside, with a note, until some do.
        """
        scope = replace(self.scope(asker, wanted.metro), loosen=loosen, without=wanted.without)
        return self._find_everything(scope) if wanted == _BARE else _find(scope, wanted)

    def when(self, wanted: Search, asker: Asker) -> When | None:
        """The time at which a search asks for places to be open, if it names one."""
        if is_too_long(wanted.text):
            return None
        scope = self.scope(asker, wanted.metro)
        query = with_fields(replace(parse(wanted.text, scope), fields=parse_fields(wanted, scope)))
        return next((when for clause, when in query.each(When) if not clause.negated), None)

    def shut(self, asker: Asker) -> Bools:
        """For each row of the view, whether its hours say that it is shut at `asker.now`."""
        return self.scope(asker).column(
            lambda part: part.timetable.known & ~part.timetable.open(When("now"), asker.now)
        )

    def feature(self, row: int, name: str, asker: Asker) -> Support:
        """Whether a place has one of FEATURES, a diet or any other, or is likely to."""
        return support(self.scope(asker), row, name)

    def name(self, line: str, asker: Asker, scored: bool = False) -> Named:
        """The places that a name may mean. With `scored`, a score may follow the name."""
        if is_too_long(line):
            return Named(f"{line[:40]}…", (), False)
        return name_place(self.scope(asker), line, scored)

    def suggest(self, text: str, asker: Asker, limit: int = 25) -> list[int]:
        """Rows for a name that is still being typed, the likeliest first."""
        words = [] if is_too_long(text) else fold_name(text).split()
        if not words:
            return []
        scope = self.scope(asker)
        return _completions(scope, words, limit) or list(
            name_place(scope, text, False).rows[:limit]
        )

    def locate(self, text: str, asker: Asker) -> Area | None:
        """A town, neighbourhood, postcode, street, place, metro area or pair of coordinates."""
        if is_too_long(text):
            return None
        scope = self.scope(replace(asker, private=False))
        query = parse(f"near {text}", scope)
        if not all(isinstance(clause.meaning, _LOCATING) for clause in query.clauses):
            # An address on a street with no places: its town or postcode will do.
            _, comma, rest = text.partition(",")
            return self.locate(rest, asker) if comma and text[:1].isdigit() else None
        radius = SearchArea(scope, query).radius
        if radius is None:
            return next((inside.regions[0].area for _, inside in query.each(q.Inside)), None)
        area = radius.centre
        return area if area.metro or not self._index.catalogue.metros else self._with_metro(area)

    def areas(self, metro: str | None = None, limit: int = 24) -> list[Area]:
        """The metro areas, or the towns and neighbourhoods of one, the largest first."""
        gazetteer = self._index.gazetteer
        regions = gazetteer.metros() if metro is None else gazetteer.parts(metro, limit)
        distinct: dict[str, Area] = {}  # A town can be a neighbourhood too.
        for region in regions[:limit]:
            distinct.setdefault(region.area.label, region.area)
        return list(distinct.values())

    def category(self, text: str) -> str | None:
        """The category that a cuisine word, a dish or an emoji stands for."""
        vocabulary = self._index.vocabulary
        words = [] if is_too_long(text) else split_words(text)
        if not words:
            return None
        length, term = vocabulary.longest(words) or (0, None)
        rest = [vocabulary.longest([word]) for word in words[length:]]
        if not all(other and isinstance(other[1].meaning, q.Filler) for other in rest):
            _, term = vocabulary.misspelt(words) or ("", None)
        match term.meaning if term else None:
            case q.Food(categories=names):
                known = self._index.catalogue.category_of
                return next((name for name in names if name in known), names[0])
            case q.Feature(name):
                return next(iter(FEATURE_CATEGORIES.get(name, ())), None)
        return None

    def _find_everything(self, scope: Scope) -> Found:
        """A bare search. It is the commonest, and does not depend on the hour."""
        asker, view = scope.asker, scope.asker.view
        where = (asker.home, asker.area, asker.units, asker.private)
        corrections = (ref(view.added), ref(view.edited), view.closed)
        key = (*corrections, scope.expects_a_meal, asker.standing, scope.loosen, *where)
        with self._lock:
            found = self._everything.get(key)
        if found is None:
            found = _find(scope, _BARE)
            for array in _arrays(found):
                array.setflags(write=False)
            with self._lock, suppress(ValueError):  # A result larger than the cache is not kept.
                self._everything[key] = found
        return found

    def scope(self, asker: Asker, metro: str = "") -> Scope:
        """The places that this asker searches, for parsing a line."""
        view = asker.view
        parts = (self._index, self._index_of(view.added)) if view.added else (self._index,)
        edited = self._index_of(view.edited) if view.edited else None
        return Scope(asker, parts, self._text, metro, edited=edited)

    def _index_of(self, places: Catalogue) -> Index:
        """The index of the places that members added or edited."""
        if (index := self._added.get(places)) is None:
            # The index holds a shallow copy: holding its own key would keep both alive for ever.
            index = Index(copy(places), Vocabulary(category_terms(places.categories)))
            self._added[places] = index
        return index

    def _with_metro(self, area: Area) -> Area | None:
        metro = self._index.catalogue.nearest_metro(area.latitude or 0.0, area.longitude or 0.0)
        return None if metro is None else replace(area, metro=metro)


def _find(scope: Scope, wanted: Search) -> Found:
    text = " ".join(wanted.text.split())
    if is_too_long(text):
        return _nothing(
            "Too long", f"A search can be {LONGEST_LINE} characters and {MOST_WORDS} words."
        )
    if ID.match(text):
        return _listed(scope, text) or _nothing("No such place", "No place has that id.")
    query = replace(parse(text, scope), fields=parse_fields(wanted, scope))
    if text and not query.clauses:
        return _listed(scope, text) or _nothing(
            "Nothing to search for", "Try a cuisine, a dish or a name, such as tacos or 🍕."
        )
    attempt = interpret(scope, query)
    if attempt.passed:
        return attempt.found
    found = (loosened(scope, query, attempt) if scope.loosen else None) or attempt.found
    if attempt.blocked_by_standing or not len(found.rows):
        return replace(found, alternatives=offers(scope, wanted, query, attempt))
    return found


def _listed(scope: Scope, line: str) -> Found | None:
    """The place with this id, or with a name that has no words."""
    found = look_up(scope, line)
    if not found.exact:
        return None
    rows = np.array(found.rows[:1])
    return Found(scope.asker.view.place(found.rows[0]).name, rows, np.zeros_like(rows), named=rows)


def _nothing(heading: str, note: str) -> Found:
    rows = np.empty(0, dtype=np.int32)
    return Found(heading, rows, rows, notes=(note,))


def _arrays(found: Found) -> list[Ints | Floats]:
    return [array for array in (found.rows, found.tier, found.distance_km) if array is not None]


def _size(found: Found) -> int:
    return _ENTRY_BYTES + sum(array.nbytes for array in _arrays(found))


def _completions(scope: Scope, words: list[str], limit: int) -> list[int]:
    """Rows whose name completes the words: exact, local, open and much reviewed ones first."""
    closed = scope.closed()
    rows, scores, offset = [], [], 0
    for part in scope.parts:
        found, starts = part.names.completing(words)
        rows.append(found + offset)
        exact = mask_of(np.array(part.names.spelt(words), np.intp), len(part.catalogue))
        scores.append(
            100.0 * exact.take(found)
            + 40.0 * part.in_metro(scope.metro).take(found)
            - 10.0 * closed.take(rows[-1])
            + 3.0 * starts
            + np.log1p(part.catalogue.review_count[found], dtype=np.float32)
            + 5.0 * (part is not scope.main)  # An added place has no reviews to its name.
        )
        offset += len(part.catalogue)
    candidates, cost = np.concatenate(rows), -np.concatenate(scores)
    top = np.argpartition(cost, limit)[:limit] if len(cost) > limit else np.arange(len(cost))
    return list(map(int, candidates[top[np.argsort(cost[top], kind="stable")]]))
