"""How well each place fits a wish, going by what its reviewers say.

    lift(place, term) = log((C + 1) / (E + 1))

C is how many of the place's texts hold the term, and E how many would if all places were alike.
A fit adds four standardised parts: the lifts of the wish's own words and pairs; those of reviewers'
other words for its moods; the two smoothed between places with like reviews; and the reviews' tone.
"""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from cachetools import LRUCache, cachedmethod

from engine.core.arrays import Bools, Floats, Ints
from engine.reviews.mention import Mention
from engine.reviews.term_counts import changes
from engine.reviews.topics import size_levels
from engine.reviews.wish_terms import moods_of, positives, wish_tokens
from engine.reviews.word_kinds import PLAIN, kinds_of
from engine.store.catalogue_schema import POSTING
from engine.store.text_search import TextIndex, all_texts
from engine.store.text_terms import TextTerm, Token, pair_term, plain_word, stem, word_term

MOODS, SMOOTHING, TONE = 1.3, 0.7, 0.2
"""The weights of a fit's parts, beside 1 for the wish's own words."""
_PAIR_WEIGHT = 0.7
_AGAINST = 0.5
"""What a negated mention, or one in a review of one or two stars, takes from a count."""
_RARE_RATE, _RARE_RATIO = 0.01, 5
"""A word is rare if at most this share of texts hold it, or this many times the wish's rarest."""
_ENOUGH_TO_TELL, _CLUMPED = 30, 1.5
"""From this many mentions, a word tells places apart if two of its mentions are this many times
likelier than chance to be of one place."""
_MOST_EVIDENCE = 3
_CACHED_BYTES = 16_000_000


@dataclass(frozen=True, slots=True)
class _Said:
    """A word or phrase, and the places whose texts hold it."""

    words: str
    rows: Ints
    counts: Floats
    """How many of each one's texts hold it."""
    net: Floats
    """The same, less what speaks against it."""
    total: float
    weight: float
    """Higher for rarer words, and negative for what the wish refuses."""


@dataclass(frozen=True, slots=True)
class _Mood:
    """Reviewers' words for one mood."""

    said: Sequence[_Said]
    lifts: Floats
    mentioned: Bools

    @property
    def size(self) -> int:
        """In bytes."""
        return 5 * len(self.lifts) + sum(16 * len(each.rows) for each in self.said)


@dataclass(frozen=True, slots=True)
class WishFit:
    """One wish's answer. Arrays have an entry for each catalogue row, and must not be changed."""

    scores: Floats
    """Mean 0 and deviation 1 over places with text. The others have the lowest score."""
    mentioned: Bools
    """Whether a review has one of the wish's rarer words, or another word for its mood."""
    known: tuple[str, ...]
    """The wish's words that reviews have, as they are or in other words."""
    unknown: tuple[str, ...]
    telling: tuple[str, ...]
    """Those of the known words that tell places apart: "cosy", but not "husband"."""
    _own: Sequence[_Said]
    _others: Sequence[_Said]
    _texts: Ints
    _all_texts: int

    def evidence(self, row: int) -> tuple[Mention, ...]:
        """The words that fit a place to the wish, most telling first."""
        if row >= len(self._texts):
            return ()
        found = [*self._found(row, self._own, 2), *self._found(row, self._others, 1)]
        shown: list[Mention] = []
        for merit, mention in sorted(found, key=lambda pair: -pair[0]):
            said = {word for earlier in shown for word in earlier.words.split()}
            adds = merit > 0 and mention.count > 1 and said.isdisjoint(mention.words.split())
            if adds or not shown:
                shown.append(mention)
        return tuple(shown[:_MOST_EVIDENCE])

    def _found(
        self, row: int, said: Sequence[_Said], bonus: int
    ) -> Iterator[tuple[float, Mention]]:
        texts, everywhere = int(self._texts[row]), self._all_texts
        for each in said:
            at = each.rows.searchsorted(row)
            if each.weight > 0 and at < len(each.rows) and each.rows[at] == row and each.net[at]:
                count = min(int(each.counts[at]), texts)
                lift = np.log((count + 0.5) / (each.total * texts / everywhere + 0.5))
                merit = np.log1p(count) * lift * bonus * len(each.words.split()[:2])
                yield merit, Mention(each.words, count, texts)


class WishScorer:
    def __init__(self, index: TextIndex) -> None:
        self._index = index
        self._shares, self._level = size_levels(index.amounts)
        self._blank = np.flatnonzero(index.amounts == 0)
        self._total = int(index.texts.sum())
        self._topics = np.asfortranarray(index.topics())  # Both products are faster so.
        self._moods = LRUCache[object, _Mood](_CACHED_BYTES, lambda mood: mood.size)
        self._lock = threading.Lock()
        self._tone = self._standardised(index.tone())

    def fit(self, wish: str) -> WishFit | None:
        """How well each place fits a wish. None if no review has its words, or its moods'."""
        tokens = [self._positive(token) for token in wish_tokens(wish)]
        by_word = {token.word: list(self._word(token)) for token in tokens}
        words = [each for said in by_word.values() for each in said]
        pairs = dict.fromkeys(filter(None, (pair_term(*two) for two in pairwise(tokens))))
        own = words + [each for pair in pairs for each in self._pair(pair)]
        moods: list[_Mood] = []
        moody = set()
        for phrases, asking in moods_of(tokens).items():
            if (mood := self._mood(phrases)).said:
                moods.append(mood)
                moody |= {token.word for token in asking}
        others = [each for mood in moods for each in mood.said]
        if not own and not others:
            return None

        direct = lifts = self._standardised(self._lifts(own))
        if moods:
            widened = self._standardised(np.sum([mood.lifts for mood in moods], axis=0))
            direct = self._standardised(lifts + MOODS * widened)
        smooth = self._standardised(self._topics @ (direct @ self._topics))
        scores = self._standardised(direct + SMOOTHING * smooth) + TONE * self._tone
        scores = self._standardised(scores)
        scores[self._blank] = scores.min() - 1
        if others or any(not token.negated and by_word[token.word] for token in tokens):
            mentioned = self._mentioned([each for each in words if each.weight > 0], moods)
        else:
            mentioned = (self._index.amounts > 0) & (lifts >= 0)  # It only refuses.
        known = tuple(word for word, said in by_word.items() if said or word in moody)
        return WishFit(
            scores,
            mentioned,
            known,
            tuple(word for word in by_word if word not in known),
            tuple(word for word in known if word in moody or self._tells(word, by_word[word][0])),
            own,
            others,
            self._index.texts,
            self._total,
        )

    @cachedmethod(lambda self: self._moods, lock=lambda self: self._lock)
    def _mood(self, phrases: tuple[str, ...]) -> _Mood:
        said = [each for text in phrases for each in self._said(text, self._index.phrase(text), 1)]
        return _Mood(said, self._lifts(said), self._having(said))

    def _positive(self, token: Token) -> Token:
        """A superlative stands for its plain word, which reviews have far more often."""
        if not (words := list(positives(token.word.lower()))):
            return token
        best = max([token.word, *words], key=lambda word: len(self._index.phrase(word)))
        return token._replace(stem=stem(best.lower()))

    def _word(self, token: Token) -> Iterator[_Said]:
        plain, negated = (word_term(token._replace(negated=each)) for each in (False, True))
        said, denied = self._index.term(plain), self._index.term(negated)
        if not token.negated:
            yield from self._said(plain.words, said, 1, denied)
            return
        said = said.copy()  # What is refused counts most of all in a poor review.
        said["liked"], said["panned"] = all_texts(said), 0
        yield from self._said(plain.words, said, -1)
        yield from self._said(negated.words, denied, _AGAINST)

    def _pair(self, pair: TextTerm) -> Iterator[_Said]:
        """The two words in this order, with or without stop words between them."""
        other = pair._replace(marked=not pair.marked, words="")
        both = _added(self._index.term(pair), self._index.term(other))
        return self._said(pair.words, both, _PAIR_WEIGHT)

    def _said(
        self, words: str, postings: np.ndarray, weight: float, denied: np.ndarray | None = None
    ) -> Iterator[_Said]:
        """What the texts say of some words. Nothing if none holds them in a place's favour."""
        rows, counts = postings["place"].astype(np.intp), postings["liked"].astype(np.float32)
        if total := float(counts.sum()):
            against = postings["panned"].astype(np.float32)
            if denied is not None and len(denied):
                denials = np.zeros(len(self._level), dtype=np.float32)
                denials[denied["place"]] = all_texts(denied)
                against += denials[rows]
            net = np.maximum(counts - _AGAINST * against, 0)
            rarity = float(np.sqrt(np.log1p(self._total / total)))
            yield _Said(words, rows, counts, net, total, weight * rarity)

    def _tells(self, word: str, said: _Said) -> bool:
        if said.total < _ENOUGH_TO_TELL:
            return not kinds_of(plain_word(word)) & PLAIN
        expected = said.total * self._shares.take(self._level.take(said.rows))
        return bool((said.counts * (said.counts - 1) / expected).sum() / said.total >= _CLUMPED)

    def _lifts(self, said: Sequence[_Said]) -> Floats:
        """The weighted sum of lifts."""
        expected = np.zeros_like(self._shares)
        for each in said:
            expected += each.weight * np.log1p(each.net.sum() * self._shares)
        lifts: Floats = (-expected).take(self._level)
        for each in said:
            np.add.at(lifts, each.rows, each.weight * np.log1p(each.net))
        return lifts

    def _standardised(self, values: Floats) -> Floats:
        """Scale in place to mean 0 and deviation 1 over places with text. The others get 0."""
        places = len(values) - len(self._blank)
        values[self._blank] = 0
        values -= values.sum() / places
        values[self._blank] = 0
        values *= 1 / max(float(np.sqrt(values @ values / places)), 1e-4)
        return values

    def _mentioned(self, words: Sequence[_Said], moods: Sequence[_Mood]) -> Bools:
        rarest = min((each.total for each in words), default=0)
        most = max(_RARE_RATE * self._total, _RARE_RATIO * rarest)
        mentioned = self._having([each for each in words if each.total <= most])
        for mood in moods:
            mentioned |= mood.mentioned
        return mentioned

    def _having(self, said: Sequence[_Said]) -> Bools:
        having = np.zeros(len(self._level), dtype=np.bool_)
        for each in said:
            having[each.rows[each.net > 0]] = True
        return having


def _added(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The postings of either of two terms."""
    if not len(one) or not len(other):
        return one if len(one) else other
    # As plain numbers, which numpy moves ten times faster than records.
    both = np.concatenate([one.view("<i8"), other.view("<i8")])
    both = both[np.argsort(both.astype(np.int32), kind="stable")]
    opens = changes(both.astype(np.int32))
    again = np.flatnonzero(~opens)
    both[again - 1] += both[again] >> 32 << 32
    return both[opens].view(POSTING)
