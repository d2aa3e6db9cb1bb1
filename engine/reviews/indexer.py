"""Building the text index from each place's texts, on two cores and in bounded memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.environment import one_blas_thread, return_free_memory
from engine.core.places import Place
from engine.reviews.dish_finder import FoundDishes, find_dishes, weigh_dishes
from engine.reviews.inverter import Inverter, by_term
from engine.reviews.quotes import choose_quotes
from engine.reviews.term_counts import TermCounts, count_terms
from engine.reviews.theme_sentences import choose_sentences
from engine.reviews.tokeniser import Tokeniser, Tokens
from engine.reviews.topics import TOPIC_TERMS, learn_topics
from engine.reviews.word_kinds import COMPLAINT, PRAISE
from engine.store.catalogue_writer import CatalogueWriter
from engine.store.text_terms import is_pair

MOST_TEXTS = 1500
"""Of one place's reviews, and again of its tips. With `BATCH_BYTES` and the longest text, this
keeps a batch's tokens within `term_counts.POSITION_BITS`."""
BATCH_BYTES = 700_000
PANNED_BELOW = 2.5
_COMMON_WORDS = 1000
_TEXTS_PER_PAIR = 200_000
"""For every this many texts, a pair needs one more mention to be kept, up to three."""
_USUAL_OPINIONS = 40

_Given = TypeVar("_Given")
_Made = TypeVar("_Made")


@dataclass(frozen=True, slots=True)
class TextBatch:
    """All the texts of some places, by ascending row."""

    texts: list[str]
    places: Ints
    stars: Floats
    """NaN for a tip."""


@dataclass(frozen=True, slots=True)
class _Reading:
    counts: TermCounts
    dishes: FoundDishes
    quotes: dict[int, str]
    sentences: dict[int, list[str]]
    opinions: tuple[Ints, Ints]
    """The place of each word of praise, and of each word of complaint."""


def index_texts(
    batches: Iterable[TextBatch],
    texts: Ints,
    places: Sequence[Place],
    writer: CatalogueWriter,
    progress: Callable[[float], None],
) -> None:
    """Write the index. Batches come by ascending row, and `texts` counts each place's texts."""
    inverter = Inverter(writer.scratch())
    done = np.cumsum(texts) / texts.sum()
    amounts, tone = _read_places(
        batches, places, inverter, writer, lambda row: progress(0.7 * done[row])
    )
    if not amounts.any():
        return
    return_free_memory()
    least_pair = min(1 + int(texts.sum()) // _TEXTS_PER_PAIR, 3)
    common, widespread = _Best(_COMMON_WORDS), _Best(TOPIC_TERMS)
    sort = partial(by_term, least_pair=least_pair)
    for at, terms in enumerate(_pipelined(sort, inverter.parts())):
        progress(0.7 + 0.2 * at / len(inverter))
        writer.write_terms(terms.blocks)
        repeated = terms.texts > 1
        common.add(
            terms.keys, terms.texts * (repeated & ~is_pair(terms.keys) & (terms.keys % 2 == 0))
        )
        widespread.add(terms.keys, terms.places - 1.0)
    with one_blas_thread():
        topics = learn_topics(widespread.keys, writer.postings, amounts)
    writer.write_text_totals(texts, amounts, tone, common.keys, topics)


def _read_places(
    batches: Iterable[TextBatch],
    places: Sequence[Place],
    inverter: Inverter,
    writer: CatalogueWriter,
    reached: Callable[[int], None],
) -> tuple[Ints, Floats]:
    """Fill the inverter, and write the stems, dishes and quotes.

    Returns each place's amount of text and its tone.
    """
    tokeniser, dishes = Tokeniser(), []
    averages = np.array([place.average for place in places], dtype=np.float64)
    amounts = np.zeros(len(places), dtype=np.int64)
    opinions = np.zeros((2, len(places)))

    def tokenised() -> Iterator[tuple[TextBatch, Tokens]]:
        for batch in batches:
            reached(batch.places[0])
            yield batch, tokeniser.read(batch.texts)

    for reading in _pipelined(partial(_read, averages, tokeniser.stems), tokenised()):
        keys, postings = reading.counts.keys, reading.counts.postings
        inverter.add(keys, postings)
        words = postings[~is_pair(keys)]
        np.add.at(amounts, words["place"], words["liked"].astype(np.int64) + words["panned"])
        for counts, rows in zip(opinions, reading.opinions, strict=True):
            np.add.at(counts, rows, 1.0)
        dishes.append(reading.dishes)
        writer.write_tips(reading.quotes)
        writer.write_sentences(reading.sentences)
    writer.write_stems(tokeniser.stems)
    writer.write_dishes(weigh_dishes(dishes, amounts))
    # A place with few words is drawn towards the usual balance.
    usual = (opinions.sum(axis=1, keepdims=True) + 1) / (opinions.sum() + 2)
    praise, complaints = opinions + _USUAL_OPINIONS * usual
    return amounts, np.log(praise / complaints)


def _read(averages: Floats, stems: Mapping[str, int], given: tuple[TextBatch, Tokens]) -> _Reading:
    batch, tokens = given
    panned = batch.stars < PANNED_BELOW
    counts = count_terms(tokens, batch.places, panned)
    dishes, merit = find_dishes(tokens, counts, batch.places, panned)
    average = _averages(batch, averages[batch.places])
    quotes = choose_quotes(tokens, counts, merit, batch.places, batch.stars, average)
    sentences = choose_sentences(tokens, counts, merit, batch.places, stems)
    praising, complaining = tokens.kinds & PRAISE > 0, tokens.kinds & COMPLAINT > 0
    praise = tokens.text[praising & ~tokens.negated]
    complaints = tokens.text[np.where(tokens.negated, praising, complaining)]
    opinions = batch.places[praise], batch.places[complaints]
    return _Reading(counts, dishes, quotes, sentences, opinions)


def _averages(batch: TextBatch, published: Floats) -> Floats:
    """For each text, its place's published average, or else that of the place's reviews."""
    place, rated = batch.places - batch.places[0], ~np.isnan(batch.stars)
    with np.errstate(invalid="ignore"):
        means = np.bincount(place, np.nan_to_num(batch.stars)) / np.bincount(place, rated)
    return np.where(np.isnan(published), means[place], published)


def _pipelined(work: Callable[[_Given], _Made], given: Iterable[_Given]) -> Iterator[_Made]:
    """Like `map`, but the work is done on another core while the next item is being made."""
    with ThreadPoolExecutor(1) as pool:
        waiting: deque[Future[_Made]] = deque()
        for each in given:
            waiting.append(pool.submit(work, each))
            if len(waiting) > 1:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


class _Best:
    """The keys with the highest positive merit so far, highest first."""

    def __init__(self, most: int) -> None:
        self._most = most
        self.keys: Ints = np.empty(0, dtype=np.int64)
        self._merits: Floats = np.empty(0)

    def add(self, keys: Ints, merits: Floats) -> None:
        worthy = merits > (self._merits[-1] if len(self.keys) == self._most else 0)
        keys, merits = np.append(self.keys, keys[worthy]), np.append(self._merits, merits[worthy])
        best = np.argsort(-merits, kind="stable")[: self._most]
        self.keys, self._merits = keys[best], merits[best]
