"""The particulars of a message whose intent is known: which day, feature, diet, cuisine or town."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.conversation.examples import FUNCTION_WORDS, OPINIONS, word_list
from engine.conversation.words import TypedWord, joined, split
from engine.language.frequency import commonness
from engine.search import query as q
from engine.search.hours import When
from engine.search.parsing.patterns import read_pattern
from engine.search.vocabulary import Vocabulary

_FEATURE_WORDS = {
    word: feature
    for feature, words in {
        "dogs allowed": "dog dogs pup puppy pet pets doggo",
        "reservations": "book booking bookings reserve rezzo reso res",
        "parking": "park",
        "outdoor seating": "outdoors",
        "quiet": "loud noisy noise",
        "alcohol": "bar booze drink drinks liquor beer beers wine cocktail cocktails",
        "romantic": "date dates",
        "good for kids": "kid baby toddlers family families",
        "gluten free": "gluten celiac celiacs coeliac",
        "takeout": "togo takeaways",
        "tv": "game screens telly",
    }.items()
    for word in words.split()
}
_EVERYDAY = 3.3
"""On the Zipf scale."""
_BEFORE_HOME = frozenset(
    {"in", "near", "at", "around", "on", "by", "from", "to", "as", "is", "im", "of"}
)
_LONGEST_AFTER_HOME = 3
_AFTER_HOME = re.compile(
    r"(?i)(?:\W+(?:now|btw|by the way|fyi|lol|tho|though|pls|please|is (?:my )?home|for me))*\W*$"
)


def _terms(
    vocabulary: Vocabulary, words: Sequence[TypedWord]
) -> Iterator[tuple[str, q.Meaning | None]]:
    texts, at = joined(words).split(), 0
    while at < len(texts):
        length, term = vocabulary.longest(texts[at:]) or (1, None)
        yield " ".join(texts[at : at + length]), term and term.meaning
        at += length


def features(vocabulary: Vocabulary, words: Sequence[TypedWord]) -> list[str]:
    """Those of FEATURES that the words are about."""
    found = ["takeout"] * bool(re.search(r"\b(?:order|food|it) to go\b", joined(words)))
    for text, meaning in _terms(vocabulary, words):
        if isinstance(meaning, q.Feature):
            found.append(meaning.name)
        else:
            found += [_FEATURE_WORDS[word] for word in text.split()[:1] if word in _FEATURE_WORDS]
    return list(dict.fromkeys(found))


def cuisines(vocabulary: Vocabulary, words: Sequence[TypedWord]) -> list[str]:
    return [text for text, meaning in _terms(vocabulary, words) if isinstance(meaning, q.Food)]


def has_unknown(words: Sequence[TypedWord]) -> bool:
    """Whether a word may be a name or a town."""
    return any(word.text.isalpha() and commonness(word.text) < _EVERYDAY for word in words)


def asked_for(words: Sequence[TypedWord]) -> str:
    """What "do they have ..." asks for, when that is no feature."""
    empty = FUNCTION_WORDS | word_list("asking_for") | OPINIONS.keys()
    content = [
        at for at, word in enumerate(words) if word.text not in empty and word.text.isascii()
    ]
    return joined(words[content[0] : content[-1] + 1]) if content else ""


def time_words(words: Sequence[TypedWord]) -> str:
    """The words that say when, as `when_of` reads them; empty if none do."""
    texts = [word.text for word in words if word.text != "next"]
    parts, at = [], 0
    while at < len(texts):
        found = read_pattern(f"open {' '.join(texts[at:])} ", "km")
        length = found.text.count(" ") - 1 if found and texts[at] != "open" else 0
        parts += texts[at : at + length]
        at += length or 1
    return " ".join(parts)


def when_of(text: str) -> When | None:
    found = read_pattern(f"open {text} ", "km") if text else None
    return found.meaning if found and isinstance(found.meaning, When) else None


def note_in(remark: str) -> str:
    """A closing remark such as "get the eel", unless it is only chat or a day."""
    words = [word.text for word in split(remark)]
    asides = FUNCTION_WORDS | word_list("asides")
    return "" if len(words) < 2 or asides.issuperset(words) else remark.strip(" .")


def locations(line: str) -> list[str]:
    """What may be the location in "I live over in Tempe now", the longest first."""
    line = _AFTER_HOME.sub("", line)
    words = split(line)
    starts = [word.start for before, word in pairwise(words) if before.text in _BEFORE_HOME]
    ends = [len(line), *(word.end for word in words[-2 : -2 - _LONGEST_AFTER_HOME : -1])]
    return [line[start:end] for start in starts for end in ends if start < end] or [line]
