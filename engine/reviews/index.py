"""What a catalogue's reviews and tips say: of a dish, of a wish, and of one place."""

import threading
from functools import cached_property

from cachetools import LRUCache, cachedmethod

from engine.core.arrays import Ints
from engine.core.catalogue import Catalogue
from engine.language.translation import term
from engine.reviews.dishes import known_dishes
from engine.reviews.fit import WishFit, WishScorer
from engine.reviews.mention import Mention
from engine.reviews.tallies import Tallies
from engine.reviews.themes import Hearsay, hearsay, theme_of
from engine.reviews.word_kinds import phrases, word_lists
from engine.store.catalogue import CatalogueReader
from engine.store.text_search import Counted

_LEAST_TEXTS, _LEAST_SHARE, _ENOUGH_TEXTS = 3, 0.03, 4
"""A place is known for a dish that three texts mention if they are this share of all, or four."""
_TELLING_SHARE = 0.1
"""Fewer than three complaints are repeated only if they are this share of a place's texts."""


class ReviewIndex:
    """Safe to call from any thread. A row beyond the catalogue is a place with no text."""

    def __init__(self, reader: CatalogueReader, catalogue: Catalogue) -> None:
        self._reader, self._index, self._catalogue = reader, reader.text, catalogue
        self.has_text = reader.has_text
        self.texts = reader.text.texts
        """For each row, how many reviews and tips were indexed."""
        self._lock = threading.Lock()
        self._fits = LRUCache[object, WishFit | None](4)
        self._dishes = LRUCache[object, tuple[Mention, ...]](2048)

    def mentions(self, phrase: str) -> tuple[Ints, Ints]:
        """Rows, ascending, and how many of each one's reviews and tips contain `phrase`."""
        return self._reader.mentions(phrase)

    @cachedmethod(lambda self: self._fits, lock=lambda self: self._lock)
    def fit(self, wish: str) -> WishFit | None:
        """How well each place fits a wish. None if no review has any of its words."""
        return self._scorer.fit(wish) if self.has_text else None

    def known_for(self, row: int) -> tuple[Mention, ...]:
        """The dishes that mark a place out, most of all first."""
        least = max(_LEAST_TEXTS, min(_LEAST_SHARE * self._texts_of(row), _ENOUGH_TEXTS))
        return tuple(dish for dish in self.dishes(row) if dish.count >= least)

    @cachedmethod(lambda self: self._dishes, lock=lambda self: self._lock)
    def dishes(self, row: int) -> tuple[Mention, ...]:
        """The dishes that stand out in a place's texts, even if only one or two name them."""
        if not self._texts_of(row):
            return ()
        return self._mentions(
            row, known_dishes(self._index.dishes(row), self._catalogue.places[row])
        )

    def praise(self, row: int) -> tuple[Mention, ...]:
        """What a place is praised for more than others are, most of all first."""
        return self._remarks(row, self._praise.at(row)) if self._texts_of(row) else ()

    def complaints(self, row: int) -> tuple[Mention, ...]:
        """What is held against a place more than against others, most of all first."""
        found = self._complaints.at(row) if self._texts_of(row) else []
        least = min(_LEAST_TEXTS, _TELLING_SHARE * self._texts_of(row))
        return self._remarks(row, [each for each in found if each.texts >= least])

    def quote(self, row: int) -> str | None:
        """A line from a review or tip that agrees with the place's rating."""
        return self._reader.tip(row) if self._texts_of(row) else None

    def said_of(self, row: int, thing: str) -> Hearsay:
        """What a place's texts say of a feature, a dish or a topic such as the wait."""
        return hearsay(self._index, row, theme_of(thing))

    def sentences(self, row: int) -> list[str]:
        """The sentences of a place's texts that may be quoted."""
        return list(dict.fromkeys([*self._index.sentences(row), *filter(None, [self.quote(row)])]))

    def _texts_of(self, row: int) -> int:
        return int(self.texts[row]) if row < len(self.texts) else 0

    def _remarks(self, row: int, counted: list[Counted]) -> tuple[Mention, ...]:
        """Their names are ours and not a reviewer's, so they are in the reply's language."""
        return tuple(Mention(term(each.name), each.texts, self._texts_of(row)) for each in counted)

    def _mentions(self, row: int, counted: list[Counted]) -> tuple[Mention, ...]:
        return tuple(Mention(each.name, each.texts, self._texts_of(row)) for each in counted)

    @cached_property
    def _scorer(self) -> WishScorer:
        return WishScorer(self._index)

    @cached_property
    def _praise(self) -> Tallies:
        return Tallies(self._index, _wordings("praise"), favourable=True)

    @cached_property
    def _complaints(self) -> Tallies:
        return Tallies(self._index, _wordings("complaints"), favourable=False)


def _wordings(table: str) -> dict[str, list[str]]:
    return {name: phrases(text) for name, text in word_lists()[table].items()}
