"""The entry point for searching one catalogue."""

from copy import copy
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from engine.core.arrays import Bools, mask_of
from engine.core.catalogue import Catalogue
from engine.core.geo import Area
from engine.core.text import fold
from engine.reviews.index import ReviewIndex
from engine.search.fallback import loosened, nearer, offers
from engine.search.filters.diets import support
from engine.search.hours import NOW
from engine.search.index import Index, Scope
from engine.search.interpretation import interpret
from engine.search.outing_time import with_opening
from engine.search.query import Query
from engine.search.results import Asker, Found, Support
from engine.search.vocabulary import Vocabulary, category_terms, lexicon_terms


class Finder:
    """Searches one catalogue. Nothing in it changes but caches, so any thread may call it."""

    def __init__(self, catalogue: Catalogue, text: ReviewIndex) -> None:
        self.index = Index(
            catalogue, Vocabulary(lexicon_terms() | category_terms(catalogue.categories))
        )
        self._text = text
        self._added: WeakKeyDictionary[Catalogue, Index] = WeakKeyDictionary()

    def find(self, query: Query, asker: Asker, loosen: bool = True) -> Found:
        """The places that pass a query.

        If none does and it may `loosen`, wishes are set aside, with a note, until some do.
        """
        if query.refused:
            heading, reason = query.refused
            rows = np.empty(0, dtype=np.int32)
            return Found(heading, rows, rows, notes=(reason,))
        scope = replace(self.scope(asker, query.metro), loosen=loosen, leaves_town=not loosen)
        attempt = interpret(scope, query)
        if attempt.passed:
            return with_opening(scope, query, nearer(scope, attempt) if loosen else attempt.found)
        found = (loosened(scope, query, attempt) if loosen else None) or attempt.found
        found = with_opening(scope, query, found)
        if attempt.blocked_by_standing or not len(found.rows):
            return replace(found, alternatives=offers(scope, query, attempt))
        return found

    def shut(self, asker: Asker) -> Bools:
        """For each row of the view, whether its hours say that it is shut at `asker.now`."""
        return self.scope(asker).column(
            lambda part: part.timetable.known & ~part.timetable.open(NOW, asker.now)
        )

    def feature(self, row: int, name: str, asker: Asker) -> Support:
        """Whether a place has one of FEATURES, a diet or any other, or is likely to."""
        return support(self.scope(asker), row, name)

    def complete(self, text: str, asker: Asker, limit: int) -> list[int]:
        """Rows for a name that is still being typed, the likeliest first."""
        words = fold(text).split()
        return _completions(self.scope(asker), words, limit) if words else []

    def areas(self, metro: str | None = None, limit: int = 24) -> list[Area]:
        """The metro areas, or the towns and neighbourhoods of one, the largest first."""
        gazetteer = self.index.gazetteer
        regions = gazetteer.metros() if metro is None else gazetteer.parts(metro, limit)
        distinct: dict[str, Area] = {}  # A town can be a neighbourhood too.
        for region in regions[:limit]:
            distinct.setdefault(region.area.label, region.area)
        return list(distinct.values())

    def scope(self, asker: Asker, metro: str = "") -> Scope:
        """The places that this asker searches, and that their words are read against."""
        view = asker.view
        parts = (self.index, self._index_of(view.added)) if view.added else (self.index,)
        edited = self._index_of(view.edited) if view.edited else None
        return Scope(asker, parts, self._text, metro, edited=edited)

    def _index_of(self, places: Catalogue) -> Index:
        """The index of the places that members added or edited."""
        if (index := self._added.get(places)) is None:
            # The index holds a shallow copy: holding its own key would keep both alive for ever.
            index = Index(copy(places), Vocabulary(category_terms(places.categories)))
            self._added[places] = index
        return index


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
