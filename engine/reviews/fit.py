"""How well each place fits a wish, going by what its reviewers say.

    lift(place, term) = log((C + 1) / (E + 1))

C is how many of the place's texts hold the term, and E how many would if all places were alike.
A fit is a weighted sum of the lifts of a wish's terms, smoothed between places with like reviews.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.reviews.mention import Mention
from engine.reviews.topics import size_levels
from engine.reviews.word_kinds import PLAIN, kinds_of, listed_stems
from engine.store.text_search import TextIndex, all_texts
from engine.store.text_terms import TextTerm, Token, pair_term, plain_word, read_tokens, word_term

MOST_WORDS = 16
SMOOTHING = 0.8
_PAIR_WEIGHT = 0.7
_AGAINST = 0.5
"""What a negated mention, or one in a review of one or two stars, takes from a count."""
_TELLING_RATE, _TELLING_RATIO = 0.01, 5
"""A word tells if at most this share of texts hold it, or this many times the wish's rarest."""
_ENOUGH_TO_TELL, _CLUMPED = 30, 1.5
"""From this many mentions, a word tells places apart if two of its mentions are this many times
likelier than chance to be of one place."""
_MOST_EVIDENCE = 3


@dataclass(frozen=True, slots=True)
class _Wanted:
    """One word or pair of a wish, and the places whose texts hold it."""

    words: str
    rows: Ints
    counts: Floats
    """How many of each one's texts hold it."""
    net: Floats
    """The same, less what speaks against it."""
    weight: float
    """Negative for what the wish refuses."""
    is_pair: bool = False


class WishFit:
    """One wish's answer. Arrays have an entry for each catalogue row, and must not be changed."""

    def __init__(
        self,
        scores: Floats,
        mentioned: Bools,
        known: tuple[str, ...],
        unknown: tuple[str, ...],
        telling: tuple[str, ...],
        wanted: list[_Wanted],
        texts: Ints,
    ) -> None:
        self.scores = scores
        """Mean 0 and deviation 1 over places with text. The others have the lowest score."""
        self.mentioned = mentioned
        """Whether a review bears out one of the wish's telling words."""
        self.known, self.unknown = known, unknown
        """The wish's words that some review has, and that none has."""
        self.telling = telling
        """Those of the known words that tell places apart: "cosy", but not "husband"."""
        self._wanted, self._texts = [each for each in wanted if each.weight > 0], texts

    def evidence(self, row: int) -> tuple[Mention, ...]:
        """The wish's words that a place's reviewers use, most telling first."""
        if row >= len(self._texts):
            return ()
        texts, found = int(self._texts[row]), []
        for each in self._wanted:
            at = each.rows.searchsorted(row)
            if at < len(each.rows) and each.rows[at] == row and each.net[at] > 0:
                count = min(int(each.counts[at]), texts)
                ratio = count / texts / self._rates[each.words]
                merit = np.log1p(count) * np.log(ratio) * (2 if each.is_pair else 1)
                found.append((merit, Mention(each.words, count, texts)))
        found.sort(key=lambda pair: -pair[0])
        shown: list[Mention] = []
        for merit, mention in found:
            said = {word for earlier in shown for word in earlier.words.split()}
            if not shown or (merit > 0 and said.isdisjoint(mention.words.split())):
                shown.append(mention)
        return tuple(shown[:_MOST_EVIDENCE])

    @cached_property
    def _rates(self) -> dict[str, float]:
        total = self._texts.sum()
        return {each.words: float(each.counts.sum() / total) for each in self._wanted}


class WishScorer:
    def __init__(self, index: TextIndex) -> None:
        self._index = index
        self._shares, self._level = size_levels(index.amounts)
        self._worded = index.amounts > 0
        self._blank = np.flatnonzero(~self._worded)
        self._total = int(index.texts.sum())
        self._topics = index.topics()

    def fit(self, wish: str) -> WishFit | None:
        """None if no review has any of its words."""
        tokens = _telling_tokens(wish)
        by_word = {token.word: list(self._word(token)) for token in tokens if token}
        known = tuple(word for word, wanted in by_word.items() if wanted)
        if not known:
            return None
        words = [each for wanted in by_word.values() for each in wanted]
        pairs = {pair_term(a, b) for a, b in pairwise(tokens) if a and b}
        wanted = words + [each for pair in sorted(filter(None, pairs)) for each in self._pair(pair)]
        lifts = self._standardised(self._lifts(wanted))
        smooth = self._standardised(self._topics @ (lifts @ self._topics))
        scores = self._standardised(lifts + SMOOTHING * smooth)
        scores[self._blank] = scores.min() - 1
        unknown = tuple(word for word in by_word if word not in known)
        mentioned = self._mentioned(words, lifts)
        telling = tuple(word for word in known if self._tells(word, by_word[word][0]))
        return WishFit(scores, mentioned, known, unknown, telling, wanted, self._index.texts)

    def _word(self, token: Token) -> Iterator[_Wanted]:
        plain, negated = (word_term(token._replace(negated=each)) for each in (False, True))
        said, denied = self._index.term(plain), self._index.term(negated)
        if token.negated:
            if len(said):
                counts = all_texts(said)
                yield _Wanted(plain.words, said["place"], counts, counts, -self._rarity(counts))
            yield from self._wanted(negated.words, denied, _AGAINST)
        else:
            yield from self._wanted(plain.words, said, 1, denied)

    def _pair(self, pair: TextTerm) -> Iterator[_Wanted]:
        """The two words in this order, with or without stop words between them."""
        other = pair._replace(marked=not pair.marked, words="")
        both = _added(self._index.term(pair), self._index.term(other))
        return self._wanted(pair.words, both, _PAIR_WEIGHT, is_pair=True)

    def _wanted(
        self,
        words: str,
        said: np.ndarray,
        weight: float,
        denied: np.ndarray | None = None,
        is_pair: bool = False,
    ) -> Iterator[_Wanted]:
        rows, counts = said["place"].astype(np.intp), said["liked"].astype(np.float32)
        if counts.any():
            against = np.zeros(len(self._level), dtype=np.float32)
            if denied is not None:
                against[denied["place"]] = all_texts(denied)
            net = (counts - _AGAINST * (against[rows] + said["panned"])).clip(0)
            yield _Wanted(words, rows, counts, net, weight * self._rarity(counts), is_pair)

    def _tells(self, word: str, wanted: _Wanted) -> bool:
        counts, total = wanted.counts, wanted.counts.sum()
        if total < _ENOUGH_TO_TELL:
            return not kinds_of(plain_word(word)) & PLAIN
        expected = total * self._shares[self._level[wanted.rows]]
        return bool((counts * (counts - 1) / expected).sum() / total >= _CLUMPED)

    def _rarity(self, counts: Floats) -> float:
        return float(np.sqrt(np.log1p(self._total / counts.sum())))

    def _lifts(self, wanted: list[_Wanted]) -> Floats:
        expected = sum(each.weight * np.log1p(each.net.sum() * self._shares) for each in wanted)
        lifts: Floats = -np.asarray(expected, dtype=np.float32)[self._level]
        for each in wanted:
            lifts[each.rows] += each.weight * np.log1p(each.net)
        return lifts

    def _standardised(self, values: Floats) -> Floats:
        """With mean 0 and deviation 1 over the places with text, and 0 for the others."""
        places = len(values) - len(self._blank)
        values[self._blank] = 0
        values -= values.sum() / places
        values[self._blank] = 0
        return values / max(float(np.sqrt(values @ values / places)), 1e-6)

    def _mentioned(self, words: list[_Wanted], lifts: Floats) -> Bools:
        totals = [(each, float(each.counts.sum())) for each in words if each.weight > 0]
        if len(totals) <= sum(each.weight < 0 for each in words) and all(
            each.words.startswith("not ") for each, _ in totals
        ):
            return self._worded & (lifts >= 0)  # It only refuses.
        rarest = min(total for _, total in totals)
        most = max(_TELLING_RATE * self._total, _TELLING_RATIO * rarest)
        mentioned = np.zeros(len(lifts), dtype=np.bool_)
        for each, total in totals:
            if total <= most:
                mentioned[each.rows[each.net > 0]] = True
        return mentioned


def _telling_tokens(wish: str) -> list[Token | None]:
    """A wish's first tokens, with None for each word of asking."""
    asking = listed_stems("asking")
    return [None if t.stem in asking else t for t in read_tokens(wish)][:MOST_WORDS]


def _added(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The postings of either of two terms."""
    both = np.concatenate([one, other])
    both = both[np.argsort(both["place"], kind="stable")]
    twice = np.flatnonzero(both["place"][1:] == both["place"][:-1])
    for count in ("liked", "panned"):
        both[count][twice] += both[count][twice + 1]
    return np.delete(both, twice + 1)
