"""The language of a row of headings, and what each of them means in English."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from engine.sources.languages.words import Language, all_languages

_SHORT_DAYS = 4
"""It takes this many headings such as "Do" to show a language."""


def languages_of(headings: Sequence[str]) -> tuple[Language, ...]:
    """The languages that know the most of these folded headings. None for an English table."""
    known: defaultdict[Language, list[str]] = defaultdict(list)
    for words in set(headings):
        for language in _meanings(words):
            known[language].append(words)
    merits = {}
    for language, its in known.items():
        sure = sum(_is_sure(language, words) for words in its)
        if sure or sum(_is_short_day(language, words) for words in its) >= _SHORT_DAYS:
            merits[language] = sure, len(its)
    best = max(merits.values(), default=())
    return tuple(language for language in all_languages() if merits.get(language) == best)


def in_english(words: str, languages: Sequence[Language]) -> list[tuple[str, bool]]:
    """What a heading can mean in a table in these languages, and whether it surely means that.

    One that they do not know may be in another language, as some tables mix them.
    """
    known = _meanings(words)
    own = [language for language in languages if language in known]
    return [
        (english, bool(own) and not language.is_shared(words))
        for language in own or (each for each in known if _is_sure(each, words))
        for english in known[language]
    ]


def _is_sure(language: Language, words: str) -> bool:
    return not _is_short_day(language, words) and not language.is_shared(words)


def _is_short_day(language: Language, words: str) -> bool:
    return len(words) <= 3 and bool(language.phrases("days").meanings(words))


@lru_cache(maxsize=1 << 12)
def _meanings(words: str) -> dict[Language, list[str]]:
    return {language: found for language in all_languages() if (found := language.heading(words))}
