"""Gathering ratings in compact columns, before it is known which places the catalogue will have."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.dataset import SECONDS_PER_DAY, Ratings
from engine.core.environment import return_free_memory
from engine.core.places import Place
from engine.importing.listings import LEFT_OUT, Listings
from engine.sources.cells.dates import parse_date
from engine.sources.records import Review, TimedReview, Tip
from engine.sources.registry import SOURCES, Source

_YEAR_2200 = 230 * 365 * SECONDS_PER_DAY


class ReviewerNumbers:
    """A number for each source's user ids, in order of first appearance."""

    def __init__(self) -> None:
        self._numbers: dict[Source, dict[str, int]] = {}

    def __len__(self) -> int:
        return sum(map(len, self._numbers.values()))

    def add(self, source: Source, ids: Iterable[str]) -> Ints:
        """The number of each id, new or known."""
        known = self._numbers.setdefault(source, {})
        others = len(self) - len(known)
        return np.array([known.setdefault(user, others + len(known)) for user in ids], np.int32)

    def meant_by(self, source: Source) -> dict[str, int]:
        """The reviewers whom a friends file of `source` names.

        Those of its own source or, if that has no ratings, of the most trusted one that has.
        """
        return self._numbers.get(source) or next(filter(None, self._by_trust().values()), {})

    def finish(self, active: Bools) -> tuple[list[str], Ints]:
        """The stored ids of the `active` numbers, sorted, and each number's row among them or -1.

        An id stays as it is unless a more trusted source has it too. Then it is "source:id".
        """
        is_active = active.tolist()
        stored: dict[str, int] = {}
        for source, known in self._by_trust().items():
            for user, number in known.items():
                if is_active[number]:
                    name = user
                    while name in stored or (name != user and name in known):
                        name = f"{source.name}:{name}"
                    stored[name] = number
        ids = sorted(stored)
        rows = np.full(len(self), -1, dtype=np.int32)
        rows[[stored[name] for name in ids]] = np.arange(len(ids))
        return ids, rows

    def _by_trust(self) -> dict[Source, dict[str, int]]:
        return dict(sorted(self._numbers.items(), key=lambda item: -item[0].trust))


class PlaceKeys:
    """A number for each wanted business id, which stands in for its row until rows are known."""

    def __init__(self, listings: Listings) -> None:
        self._listings = listings
        self._known: dict[str, dict[str, int]] = {}
        self._meanings: list[tuple[str, str]] = []

    def of(self, ids: list[str], folder: str, more_to_come: bool) -> Ints:
        """The key of each id, or LEFT_OUT."""
        known = self._known.setdefault(folder, {})
        for source_id in sorted(set(ids).difference(known)):
            wanted = self._listings.wants(folder, source_id, more_to_come)
            known[source_id] = len(self._meanings) if wanted else LEFT_OUT
            if wanted:
                self._meanings.append((folder, source_id))
        return np.fromiter(map(known.__getitem__, ids), np.int32, len(ids))

    def rows(self) -> Ints:
        """The catalogue row of each key, or LEFT_OUT."""
        return np.array([self._listings.row(*meaning) for meaning in self._meanings], np.int32)


class RatingColumns:
    def __init__(self) -> None:
        self.reviewers = ReviewerNumbers()
        self.repeats = 0
        self.other_scale = 0
        """Ratings left out because their place shows an average on another scale."""
        self._sources: list[tuple[Source, int]] = []
        """The source and length of each part."""
        self._file_start = 1
        self._parts: list[tuple[np.ndarray, ...]] = [
            tuple(np.empty(0, kind) for kind in (np.int32, np.int32, np.float32, np.int64))
        ]

    def add(self, source: Source, reviews: Sequence[Review], keys: Ints, seconds: Ints) -> None:
        numbers = self.reviewers.add(source, [review.user_id for review in reviews])
        stars = np.fromiter(map(attrgetter("stars"), reviews), np.float32, len(reviews))
        self._parts.append((numbers, keys, stars, seconds))
        self._sources.append((source, len(reviews)))

    def end_file(self, to_stars: Callable[[Floats], Floats]) -> None:
        """Convert the scores added since the last file ended, now that their scale is known."""
        for _, _, scores, _ in self._parts[self._file_start :]:
            scores[:] = to_stars(scores)
        self._file_start = len(self._parts)

    def finish(
        self, row_of_key: Ints, places: Sequence[Place], overlapping: bool
    ) -> tuple[list[str], Ratings, Ints]:
        """The reviewers in the order of their ids, the ratings, and each reviewer number's row.

        Ratings are sorted by place and time, so the order of the files does not show. If files may
        be `overlapping`, as a download and its unpacked copy are, an exact repeat counts once.
        """
        number, key, stars, seconds = map(np.concatenate, zip(*self._parts, strict=True))
        self._parts.clear()
        return_free_memory()
        place = row_of_key[key]
        del key
        wanted = (place != LEFT_OUT) & ~np.isnan(stars)
        foreign = wanted & self._on_other_scale(place, places)
        self.other_scale = int(foreign.sum())
        kept = np.flatnonzero(wanted & ~foreign).astype(np.int32)
        del wanted, foreign
        if overlapping:
            first = _first_copies([column[kept] for column in (number, place, seconds, stars)])
            self.repeats, kept = len(kept) - len(first), kept[first]
        active = np.bincount(number[kept], minlength=len(self.reviewers)) > 0
        ids, row_of_number = self.reviewers.finish(active)
        return_free_memory()
        order = kept[np.argsort(place[kept].astype(np.int64) << 33 | seconds[kept], kind="stable")]
        days = (seconds[order] // SECONDS_PER_DAY).astype(np.int32)
        ratings = Ratings(row_of_number[number[order]], place[order], stars[order], days)
        return ids, ratings, row_of_number

    def _on_other_scale(self, rows: Ints, places: Sequence[Place]) -> Bools:
        """Which ratings are Google's at a place with Yelp's average, or the like.

        A table's raters belong to no site, and count anywhere, as members do.
        """
        shown = np.array([SOURCES[place.source].generosity for place in places])
        foreign, start = np.zeros(len(rows), dtype=np.bool_), 0
        for source, size in self._sources:
            if source.scale is not None:
                foreign[start : start + size] = (
                    shown[rows[start : start + size]] != source.generosity
                )
            start += size
        return foreign


def times_of(remarks: Sequence[Review | Tip]) -> tuple[Ints, int]:
    """`to_seconds` for a batch from one file."""
    if remarks and isinstance(remarks[0], TimedReview):
        times = np.fromiter(map(attrgetter("time"), remarks), np.float64).astype(np.int64)
        return np.where(times < _YEAR_2200, times, times // 1000), 0
    return to_seconds([remark.date for remark in remarks])


def _first_copies(columns: list[np.ndarray]) -> Ints:
    """The ascending positions of rows that repeat no earlier row."""
    order = np.lexsort(columns)
    differs = np.any([np.diff(column[order], prepend=-1) != 0 for column in columns], axis=0)
    return np.sort(order[differs])


def to_seconds(dates: list[str | None]) -> tuple[Ints, int]:
    """Seconds since 1970, 0 where unknown, and how many dates were there but unreadable."""
    try:
        with warnings.catch_warnings(action="ignore"):  # numpy converts offsets, but warns.
            moments = np.array(dates, dtype="datetime64[s]")
        seconds = np.where(np.isnat(moments), 0, moments.astype(np.int64))
        if ((seconds >= 0) & (seconds < _YEAR_2200)).all():
            return seconds, 0
    except (ValueError, OverflowError):
        pass
    seconds, unreadable = np.zeros(len(dates), dtype=np.int64), 0
    for index, text in enumerate(dates):
        try:
            moment = parse_date(text or "")
            seconds[index] = max(moment.timestamp(), 0) if moment else 0
        except ValueError:
            unreadable += 1
    return seconds, unreadable
