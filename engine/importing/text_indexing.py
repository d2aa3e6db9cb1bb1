"""Choosing which reviews and tips to index, which phrases to count ahead, and each place's tip."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

import msgspec
import numpy as np

from engine.core.arrays import Bools, Ints
from engine.core.places import Place
from engine.importing.listings import LEFT_OUT
from engine.sources.cells.values import one_line
from engine.sources.records import Review, Tip
from engine.store.catalogue_writer import CatalogueWriter
from engine.store.text_search import plain_words

REVIEW_BUDGET = 1_500_000
"""Past this many reviews, the most reviewed places have only their first ones indexed."""
_MIN_CAP = 10
_RECOUNT_EVERY = 20_000
_SAMPLE = 3000
_TERMS = 1000
_PHRASES = 400
_SLOW_FROM = 100_000
"""With fewer texts than this, any phrase is quick to count when it is asked for."""
_TIP_LENGTHS = range(25, 161)


class Texts:
    def __init__(self, writer: CatalogueWriter) -> None:
        self._writer = writer
        self._cap = REVIEW_BUDGET
        self._seen: Ints = np.zeros(0, dtype=np.int32)
        """For each place key, how many reviews with text have come."""
        self._since_recount = 0
        self._indexed: list[tuple[Ints, Ints]] = [(np.empty(0, np.int32), np.empty(0, np.int32))]
        """Each indexed text's place key, and how many of that place's reviews came before it."""
        self._count = 0
        self._sample: list[bytes] = []
        self._stride = 1
        self._best_tips: dict[int, tuple[tuple[bool, int, str], str]] = {}

    @property
    def cap(self) -> int | None:
        """The most reviews of one place that count, if any place has more."""
        return self._cap if (self._seen > self._cap).any() else None

    def expect(self, counts: Ints) -> None:
        """Lower the cap to suit each place's count of reviews.

        Calling this early with the published counts avoids indexing reviews that will not count.
        """
        self._cap = min(self._cap, fair_cap(counts, REVIEW_BUDGET))

    def add_reviews(self, reviews: Sequence[Review], keys: Ints) -> None:
        texts = [review.text for review in reviews]
        worded: Bools = np.fromiter(map(len, texts), np.int32, len(texts)) > len("null")
        if not worded.any():
            return
        keys = keys[worded]
        ranks = self._count_in(keys)
        wanted = ranks < self._cap
        chosen = compress(compress(texts, worded.tolist()), wanted.tolist())
        self._index(list(chosen), keys[wanted], ranks[wanted])

    def add_tips(self, tips: Sequence[Tip], keys: Ints) -> None:
        for tip, key in zip(tips, keys.tolist(), strict=True):
            readable = len(tip.text) in _TIP_LENGTHS and "http" not in tip.text
            merit = (readable, tip.likes or tip.compliment_count or 0, tip.date or "")
            self._best_tips[key] = max((merit, tip.text), self._best_tips.get(key, (merit, "")))
        self._index([msgspec.json.encode(tip.text) for tip in tips], keys, np.zeros_like(keys))

    def _tips(self, row_of_key: Ints) -> dict[int, str]:
        """By row: a tip of readable length, the best liked, and of those the newest."""
        ranked = sorted(self._best_tips.items(), key=lambda item: item[1])
        tips = {int(row_of_key[key]): one_line(text) for key, (_, text) in ranked}
        return {row: text for row, text in tips.items() if row != LEFT_OUT and text}

    def compact(self) -> None:
        """Use a spell in which no more text is expected."""
        self._writer.compact_texts()

    def finish(self, row_of_key: Ints, catalogued: Sequence[Place]) -> int:
        """Complete the index, and return how many texts count."""
        self._writer.write_tips(self._tips(row_of_key))
        keys, ranks = map(np.concatenate, zip(*self._indexed, strict=True))
        places = np.where(ranks < self._cap, row_of_key[keys], LEFT_OUT)
        counted = int((places != LEFT_OUT).sum())
        phrases = _common_phrases(self._sample, longer=counted >= _SLOW_FROM) if counted else []
        self._writer.finish_texts(places if counted else places[:0], phrases)
        return counted

    def _count_in(self, keys: Ints) -> Ints:
        """Count these reviews, and return for each how many of its place's came before it."""
        if keys.max() >= len(self._seen):
            self._seen = np.pad(self._seen, (0, int(keys.max()) + 1))
        order = np.argsort(keys, kind="stable")
        ranked = keys[order]
        ranks = np.empty_like(keys)
        ranks[order] = self._seen[ranked] + np.arange(len(keys)) - np.searchsorted(ranked, ranked)
        np.add.at(self._seen, keys, 1)
        self._since_recount += len(keys)
        if self._since_recount >= _RECOUNT_EVERY:
            self._since_recount = 0
            self.expect(self._seen)
        return ranks

    def _index(self, texts: Sequence[bytes | msgspec.Raw], keys: Ints, ranks: Ints) -> None:
        self._writer.add_texts(texts)
        self._indexed.append((keys, ranks))
        # Every stride-th text, the stride doubling as needed: an even sample of unknown many.
        self._sample += map(bytes, texts[-self._count % self._stride :: self._stride])
        self._count += len(texts)
        while len(self._sample) > 2 * _SAMPLE:
            self._sample, self._stride = self._sample[::2], 2 * self._stride


def fair_cap(counts: Ints, budget: int) -> int:
    """The largest cap for which sum(min(count, cap)) stays within the budget."""
    above = len(counts) - np.cumsum(np.bincount(counts.clip(max=budget), minlength=1))
    totals = np.cumsum(above)  # totals[k] = sum(min(count, k + 1))
    if totals[-1] <= budget:
        return budget
    return max(_MIN_CAP, int(np.searchsorted(totals, budget, side="right")))


def _common_phrases(sample: list[bytes], longer: bool) -> list[str]:
    """The commonest words and, if `longer`, runs of two and three. Words like "the" are no use."""
    texts = [plain_words(str(msgspec.json.decode(t.decode(errors="replace")))) for t in sample]
    words = Counter(word for text in texts for word in dict.fromkeys(text))
    stop = {w for w, n in words.items() if len(w) < 3 or n > max(0.2 * len(texts), 20)}
    phrases = [word for word, n in words.most_common() if n > 1 and word not in stop][:_TERMS]
    if longer:
        runs = Counter(
            " ".join(text[start : start + size])
            for text in texts
            for size in (2, 3)
            for start in range(len(text) - size + 1)
            if text[start] not in stop and text[start + size - 1] not in stop
        )
        phrases += [run for run, _ in runs.most_common(_PHRASES)]
    return phrases
