"""Bringing an earlier release's catalogue up to date, without the files that it came from.

Format 1's texts are put together again from their stems, and indexed like any others. They have
lost their stars, punctuation and endings, so they give no quotation and no dish's name.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from engine.core.arrays import Ints
from engine.core.catalogue import Catalogue
from engine.core.places import Place
from engine.core.text import is_latin
from engine.importing.chains import without_soundalikes
from engine.importing.countries import country_of, with_local_address
from engine.importing.town_spellings import ENGLISH_SPEAKING, town_spellings, with_one_spelling
from engine.importing.town_table import load_town_table
from engine.reviews.indexer import BATCH_BYTES, TextBatch, index_texts
from engine.reviews.quotes import is_quotable
from engine.reviews.tallies import Tallies
from engine.reviews.word_kinds import listed_phrases
from engine.sources.registry import OSM
from engine.store import format_1
from engine.store.catalogue import read_dataset, read_info
from engine.store.catalogue_writer import CatalogueWriter
from engine.store.text_terms import NEGATORS, plain_word, stem


def up_to_date(catalogue: Catalogue) -> Catalogue:
    """A catalogue that lacks its towns' spellings, with today's towns, addresses and chains."""
    if catalogue.towns or not any(map(_is_abroad, catalogue.places)):
        return catalogue
    table = load_town_table.__wrapped__(15_000)  # Not cached, as a bot runs for months.
    places = with_one_spelling(without_soundalikes(catalogue.places), table)
    places = [with_local_address(p) if p.source == OSM.name else p for p in places]
    mended = Catalogue(places, catalogue.spots, town_spellings(places, table))
    # The model knows chains by these numbers.
    mended.chains, mended.chain = catalogue.chains, np.where(mended.chain < 0, -1, catalogue.chain)
    return mended


def _is_abroad(place: Place) -> bool:
    """Whether its town or its name may have another spelling that members use."""
    if place.chain and not is_latin(place.name):
        return True
    if place.timezone:
        return country_of(place) not in ENGLISH_SPEAKING
    return bool(place.city) and not (place.state and place.city.isascii())


def convert_catalogue(old: Path, target: Path, progress: Callable[[float], None]) -> None:
    """Write `old` to `target` in today's format. Nothing is left at `target` after an error."""
    data = read_dataset(old)
    with CatalogueWriter.create(target) as writer:
        writer.write_info(read_info(old))
        writer.write_places(places := data.catalogue.places)
        writer.write_ratings(data.reviewers, data.ratings, data.friends)
        del data
        rows = format_1.text_places(old)
        if (rows >= 0).any():
            _index(
                old, np.bincount(rows[rows >= 0], minlength=len(places)), places, writer, progress
            )


def _index(
    old: Path,
    texts: Ints,
    places: Sequence[Place],
    writer: CatalogueWriter,
    progress: Callable[[float], None],
) -> None:
    dishes = {dish: [dish] for dish in sorted(listed_phrases("common_dishes"))}
    held = set(format_1.vocabulary(old))
    words = [pair for pair in format_1.porter_stems([*_spellings(held)]) if pair[1] in held]
    commonest = {porter: word for word, porter in reversed(words)}
    # With no full stops, a "not" would negate the start of the next sentence.
    commonest |= {porter: "," for porter, word in commonest.items() if word in NEGATORS}
    index_texts(_batches(format_1.stemmed_texts(old), commonest), texts, places, writer, progress)
    # Format 1 could not tell "fries" from "fried", so each must still find the other's texts.
    writer.write_aliases(
        (stem(word), stem(plain_word(commonest[porter]))) for word, porter in words
    )

    writer.drop_tips_and_dishes()
    tallies, tips = Tallies(writer.text_index(), dishes, favourable=True), format_1.read_tips(old)
    writer.write_dishes((row, tallies.at(row)) for row in np.flatnonzero(texts).tolist())
    # Format 1 took any tip.
    writer.write_tips({row: t for row, t in tips.items() if is_quotable(t, places[row].average)})


def _spellings(stems: Iterable[str]) -> Iterator[str]:
    """The words that these stems may have come from, likeliest first."""
    from wordfreq import iter_wordlist  # Slow to import, and needed once.

    yield from (word for word in iter_wordlist("en") if word.isascii() and word.isalpha())
    for known in sorted(stems):
        yield from (known, f"{known}e", re.sub("i$", "y", known))


def _batches(
    stemmed: Iterable[tuple[int, list[str]]], words: Mapping[str, str]
) -> Iterator[TextBatch]:
    """The texts with a word in place of each stem, in batches of whole places."""
    texts: list[str] = []
    rows: list[int] = []
    size = 0
    for row, stems in stemmed:
        if size >= BATCH_BYTES and row != rows[-1]:
            yield TextBatch(texts, np.array(rows), np.full(len(rows), np.nan))
            texts, rows, size = [], [], 0
        texts.append(" ".join(map(words.get, stems, stems)))
        rows.append(row)
        size += len(texts[-1])
    if rows:
        yield TextBatch(texts, np.array(rows), np.full(len(rows), np.nan))
