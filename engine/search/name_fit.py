"""How well typed words fit a name.

The cost of a fit is roughly how unlikely someone who meant the name was to type those words:
leaving out "grill" is cheap, a slip of the finger dearer, and a word that the name lacks rules it
out, unless it is one that people add, such as "restaurant".
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA, DamerauLevenshtein

from engine.core.text import fold, is_unspaced, romanised, without_umlauts
from engine.language.lexicon import GENERIC_WORDS

JOINING_WORDS = frozenset({"the", "and", "n"})

SAME_SPELLING = 0.1
"""The cost of adding or omitting "the" or "and"."""
_REORDERED = 0.2
_DROPPED_GENERIC = 0.45
_DROPPED = 0.6
_DROPPED_FIRST = 0.1
_STRAY = 0.9
_SLIP = 1.3
_UNFINISHED = 1.5
_ADDED = 2.2
CLOSE = 1.4
"""A fit that costs no more than this ends the search for rougher ones."""

_SYLLABLE = re.compile("([\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af])")
_ABBREVIATED = re.compile(r"\b(s)(?:ain|ank|in)(t)\b|(st)(r)asse\b")
_WITH_A_PREFIX = re.compile("[\u05d0-\u06ff]{3}")
"""Hebrew and Arabic join "the" and "and" to the next word."""
_NUMBER_GAP = re.compile(r"(?<=\d) (?=\d)")
_NUMBER = re.compile(r"\d+")
_SHORT_FORMS = {
    "bbq": ("barbecue", "barbeque", "barbq", "barbque"),
    "st": ("saint", "sankt", "sint", "street", "strasse", "str"),
    "mr": ("mister",),
    "co": ("company",),
    "bros": ("brothers",),
    "jr": ("junior",),
    "ave": ("avenue",),
    "n": ("and",),
    **{
        str(number): (word,)
        for number, word in enumerate(
            ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1
        )
    },
    "11": ("eleven",),
}
_SAME_WORD = {long: short for short, longs in _SHORT_FORMS.items() for long in longs}


class Fit(NamedTuple):
    cost: float
    slips: int = 0
    """Letters mistyped, and words cut short or written another way."""
    dropped: int = 0
    """Words of the name that were not typed."""
    added: int = 0
    """Typed words that the name lacks."""

    @property
    def whole(self) -> bool:
        return not self.dropped and not self.added

    @property
    def exact(self) -> bool:
        return self.whole and not self.slips


def respellings(name: str, folded: str) -> list[str]:
    """The other ways to write a name in its own script: "ue" for "ü", and "St." for "Sankt"."""
    spellings = [folded] if name.isascii() else [folded, fold(without_umlauts(name))]
    spellings += [_ABBREVIATED.sub(r"\1\2\3\4", spelling) for spelling in spellings]
    return [*dict.fromkeys(spellings)][1:]


def transliteration(name: str) -> str:
    """A name in Latin letters, with a word for each syllable of a script that has no spaces."""
    return romanised(_SYLLABLE.sub(r" \1 ", name))


def may_be_a_part(word: str) -> bool:
    """Whether a word is of a script in which it may stand inside a longer one."""
    return not word.isascii() and (is_unspaced(word) or _WITH_A_PREFIX.match(word) is not None)


def core_words(words: Sequence[str]) -> Sequence[str]:
    """The words without "the" and "and", which people add and omit freely."""
    if JOINING_WORDS.isdisjoint(words):
        return words
    return [word for word in words if word not in JOINING_WORDS] or words


def squeeze(words: Sequence[str]) -> str:
    """Words run together. Numbers stay apart: "pho 9 5" is not "pho 95"."""
    joined = "".join(words)
    if joined.isalpha():
        return joined
    return _NUMBER_GAP.sub("_", " ".join(words)).replace(" ", "")


def slips_allowed(letters: int) -> int:
    return 0 if letters < 4 else 1 if letters < 9 else 2


class Speller:
    """Corrects a word to one of a few thousand spellings."""

    def __init__(self, spellings: Iterable[str]) -> None:
        self._by_length: dict[int, list[str]] = {}
        for spelling in spellings:
            slips = slips_allowed(len(spelling))
            for length in range(len(spelling) - slips, len(spelling) + slips + 1):
                self._by_length.setdefault(length, []).append(spelling)

    def correct(self, word: str) -> str | None:
        """The spelling that a word is a slip for. The first letter is rarely the wrong one."""
        choices = self._by_length.get(len(word), ())
        most = slips_allowed(len(word) + 1)
        near = process.extract(word, choices, scorer=OSA.distance, score_cutoff=most)
        for spelling, slips, _ in near:
            jumbled = sorted(spelling) == sorted(word)
            if slips > slips_allowed(len(spelling)) or (len(word) < 4 and not jumbled):
                continue
            if len(spelling) == 4 and set(spelling) != set(word):
                continue  # "beet" is no slip for "beer".
            if spelling[0] == word[0] or jumbled or (len(word) > 6 and slips == 1):
                return spelling
        return None


def fit(typed: Sequence[str], name: Sequence[str]) -> Fit | None:
    """How well the words fit the name, or None if they cannot mean it."""
    typed_whole, name_whole = squeeze(typed), squeeze(name)
    if typed_whole == name_whole:
        return Fit(0)
    if not typed_whole.isascii():
        name = _cut_around(typed, name)
    typed_words, name_words = core_words(typed), core_words(name)
    typed_core, name_core = squeeze(typed_words), squeeze(name_words)
    # "the" and "and" matter only between fits that are otherwise equal, or left dangling.
    dangling = typed[-1] in JOINING_WORDS and typed[-1] not in name
    same = typed_core in (name_core, name_whole) or typed_whole == name_core
    if same:
        return Fit(_STRAY, added=1) if dangling else Fit(SAME_SPELLING)
    best = _fit_words(typed_words, name_words)
    if best and not best.exact:
        stray = len(JOINING_WORDS.intersection(typed)) - len(JOINING_WORDS.intersection(name))
        strays = ("the" in typed and "the" not in name) or stray > 0
        best = best._replace(cost=best.cost + (_STRAY if strays else SAME_SPELLING * (stray < 0)))
    if best and best.cost <= _SLIP:
        return best
    # Slips that cross the gap between words, or fall in a short one.
    slips = min(OSA.distance(typed_whole, name_whole), OSA.distance(typed_core, name_core))
    if (
        slips <= slips_allowed(max(len(name_whole), len(typed_whole)))
        and (slips == 1 or best)
        and (best is None or slips * _SLIP < best.cost)
        and _NUMBER.findall(typed_whole) == _NUMBER.findall(name_whole)
    ):
        return Fit(slips * _SLIP, slips)
    return best


def fit_through_two_slips(typed: Sequence[str], name: Sequence[str]) -> Fit | None:
    """The fit of a whole name with two slips. If one word has both, the others must be telling."""
    typed_whole, name_whole = squeeze(typed), squeeze(name)
    if (
        len(name_whole) < 8
        or DamerauLevenshtein.distance(typed_whole, name_whole, score_cutoff=2) != 2
    ):
        return None
    if len(typed) == len(name) and len(set(typed).difference(name)) == 1:
        shared = set(typed).intersection(name) - GENERIC_WORDS - JOINING_WORDS
        if sum(map(len, shared)) < 3:
            return None  # "Rocky's Pizza" is not "Lucky's Pizza".
    same_numbers = _NUMBER.findall(typed_whole) == _NUMBER.findall(name_whole)
    return Fit(2 * _SLIP, 2) if same_numbers else None


def with_slips(found: Fit, slips: int) -> Fit:
    """The fit of words that had this many slips mended first."""
    return found._replace(cost=found.cost + slips * _SLIP, slips=found.slips + slips)


def with_added(found: Fit) -> Fit:
    """The fit of words that had a generic word taken off first."""
    return found._replace(cost=found.cost + _ADDED, added=found.added + 1)


def _cut_around(typed: Sequence[str], name: Sequence[str]) -> list[str]:
    """The name's words, cut so that each typed word within them is a word of its own."""
    words = sorted(filter(may_be_a_part, typed), key=len, reverse=True)
    parts = "|".join((" ?" if is_unspaced(word) else "").join(word) for word in words)
    text = " ".join(name)
    return (
        re.sub(parts, lambda at: f" {at[0].replace(' ', '')} ", text) if parts else text
    ).split()


def _fit_words(typed: Sequence[str], name: Sequence[str]) -> Fit | None:
    """Pair typed words with the name's: the same ones first, then the nearest."""
    left: list[str] = list(name)  # A word that has been paired is blanked.
    waiting: list[str] = list(typed)
    positions = []
    for at, word in enumerate(typed):
        if word in left:
            positions.append(left.index(word))
            left[positions[-1]] = waiting[at] = ""
    cost, slips, added = 0.0, 0, 0
    for at, word in enumerate(waiting):
        if not word:
            continue
        pairing = min(_pairings(waiting, at, left, len(typed) > 1), default=None)
        if pairing:
            price, mistakes, count, first, last = pairing
            waiting[at : at + count] = [""] * count
            left[first:last] = [""] * (last - first)
            cost, slips = cost + price, slips + mistakes
        elif word in GENERIC_WORDS:
            cost, added = cost + _ADDED, added + 1
        else:
            return None
    dropped = [word for word in left if word]
    if slips > 1 + len("".join(typed)) // 8:
        return None
    if added and GENERIC_WORDS.issuperset(set(name).difference(dropped)):
        return None  # Only words such as "cafe" are shared.
    generic = sum(word in GENERIC_WORDS for word in dropped)
    if added and generic < len(dropped):
        return None  # "whole foods" is not "Whole Grain Bread".
    # Whoever leaves out "grill" leaves out "bar" too.
    cost += _DROPPED * (len(dropped) - generic) + _DROPPED_GENERIC * (generic + 1) / 2 * (
        generic > 0
    )
    if positions != sorted(positions):
        cost += _REORDERED * (3 if dropped else 1)  # Two mistakes at once are rare.
    return Fit(cost + (_DROPPED_FIRST if left[0] else 0), slips, len(dropped), added)


def _pairings(
    typed: Sequence[str], at: int, name: Sequence[str], supported: bool
) -> Iterator[tuple[float, int, int, int, int]]:
    """Ways to read the typed words from `at` as `name[first:last]`.

    Each is (cost, slips, typed words used, first, last). A short word may have a slip only when
    it is `supported` by others.
    """
    word, typed_runs = typed[at], [*_runs(typed, at)][1:]
    for first, target in enumerate(name):
        if not target:
            continue
        if _SAME_WORD.get(word, word) == _SAME_WORD.get(target, target):
            yield _SLIP / 2, 1, 1, first, first + 1
        if len(word) >= 4 - supported and target.startswith(word) and word.isalpha():
            yield (_SLIP / 2 if target == word + "s" else _UNFINISHED), 1, 1, first, first + 1
        elif word == target + "s":
            yield _SLIP / 2, 1, 1, first, first + 1
        for last, joined in _runs(name, first):
            if len(joined) > len(word) + 2:
                break
            if len(joined) < len(word) - 2:
                continue
            allowed = slips_allowed(min(len(word) + 1, len(joined)) + supported - 1) or (
                supported and max(len(word), len(joined)) > 3 and len(word) > 2
            )
            slips = OSA.distance(word, joined)
            if not slips or (slips <= allowed and joined.isalpha()):
                yield slips * _SLIP, slips, 1, first, last
        for last, joined in typed_runs:
            if (slips := OSA.distance(joined, target)) <= (len(target) > 7):
                yield slips * _SLIP, slips, last - at, first, first + 1


def _runs(words: Sequence[str], first: int) -> Iterator[tuple[int, str]]:
    """Yield each `last` with `words[first:last]` joined, until a blank or two adjacent numbers."""
    joined = ""
    for last in range(first, len(words)):
        if not words[last] or (joined[-1:].isdigit() and words[last][0].isdigit()):
            return
        joined += words[last]
        yield last + 1, joined
