"""Cuisines, kinds of place and features in another language, in English words."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from babel import Locale

from engine.core.text import fold
from engine.sources.attributes import feature_for
from engine.sources.cuisines import NATIONAL_CUISINES, category_for, is_cuisine
from engine.sources.languages.words import Language

_SHORTEST_STEM = 3
_MOST_WORDS = 8


class _Vocabulary:
    """A language's categories, in any gender and number."""

    def __init__(self, language: Language) -> None:
        self._endings = [entry for key, entry in language.entries("words") if key == "endings"]
        english, own = Locale("en"), language.locale
        tongues = [
            (name, spelling)
            for code, name in english.languages.items()
            if code in own.languages and category_for(name)
            for spelling in language.spellings(own.languages[code].lower())
        ]
        listed = [*tongues, *language.entries("categories")]
        trades = [(name.title(), entry) for name, entry in language.entries("trades")]
        self.trades = {name for name, _ in trades}
        self._exact = {_folded(entry): name for name, entry in (*listed, *trades)}
        self._stems = {s: name for word, name in self._exact.items() for s in self._forms(word)}
        self.countries = {
            _folded(spelling): cuisine
            for code, cuisine in NATIONAL_CUISINES.items()
            for spelling in language.spellings(own.territories.get(code, code).lower())
        }

    def _forms(self, word: str) -> Iterator[str]:
        yield word
        for ending in self._endings:
            if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST_STEM:
                yield word.removesuffix(ending)

    def get(self, words: str) -> str | None:
        stems = map(self._stems.get, self._forms(words))
        return self._exact.get(words) or next(filter(None, stems), None)


_vocabulary = cache(_Vocabulary)


def _folded(text: str) -> str:
    return fold(re.sub("['’]", " ", text))


def knows_category(language: Language, item: str) -> bool:
    """Whether an item is wholly in this language. A country's name is too often English too."""
    known, words = _vocabulary(language), _folded(item)
    bare = language.words("filler").sub("", words).split()
    return bool(known.get(words) or (bare and all(map(known.get, bare[:_MOST_WORDS]))))


@lru_cache(maxsize=1 << 12)
def english_categories(language: Language, item: str) -> tuple[str, ...]:
    """The categories that an item names. One with a word that we do not know is kept as well."""
    known, words = _vocabulary(language), _folded(item)

    def look_up(text: str) -> str | None:
        return known.get(text) or known.countries.get(text) or category_for(text)

    if name := known.get(words):
        return (name,)
    is_option = language.words("options").search(words) and not language.words("filler").search(
        words
    )
    if is_option and (features := language.features(words)):
        return (f"{features[0]} options",)
    rest, names, is_whole = words.split()[:_MOST_WORDS], [], words.count(" ") < _MOST_WORDS
    while rest:
        size = next((n for n in range(len(rest), 1, -1) if look_up(" ".join(rest[:n]))), 1)
        word, rest = " ".join(rest[:size]), rest[size:]
        if word == "and" or any(language.words(key).fullmatch(word) for key in ("filler", "and")):
            continue
        if name := look_up(word):
            names.append(name)
        elif language.words("without").fullmatch(word):
            return (item,)
        else:  # Words may be joined, as in "Fischrestaurant".
            parts = (known.get(word[:at]) and known.get(word[at:]) and at for at in range(4, 20))
            if at := next(filter(None, parts), 0):
                rest = [word[:at], word[at:], *rest]
            else:
                is_whole = False
    if not known.trades.isdisjoint(names):  # A Chinese supermarket is no Chinese restaurant.
        names = [n for n in names if n in known.trades or not is_cuisine(category_for(n) or n)]
    return tuple(names) if names and is_whole else (item, *names)


def english_features(languages: Sequence[Language], item: str) -> list[str]:
    """The features that an item names, each after "no" if it is denied. Else the item itself."""
    words = _folded(item)
    for language in languages:
        if features := _features(language, words):
            return features
        parts = [_features(language, part.strip()) for part in language.words("and").split(words)]
        if all(parts):
            return [feature for part in parts for feature in part]
    return [item]


def _features(language: Language, words: str) -> list[str]:
    allowed = " ".join(language.words("without").sub("", words).split())
    names = language.features(allowed) or list(filter(None, [feature_for(allowed)]))
    return language.features(words) or [n if allowed == words else f"no {n}" for n in names]
