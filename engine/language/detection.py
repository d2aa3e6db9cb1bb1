"""Which language a line is in. Plain English is told without loading any other language."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from engine.language.frequency import commonness, commonness_in, is_latin, listed_languages
from engine.language.gloss import Naming, no_names, tokens_of, with_misspelt_names
from engine.language.glossary import Sense, english_foods, glossary, plain, readable
from engine.language.lexicon import read_tables, split_list, table
from engine.language.translation import ENGLISH, language

UNSUPPORTED = "unsupported"
# Zipf frequencies. A word that a language's list lacks counts as _RARE.
_RARE, _FAMILIAR, _COMMON, _GRAMMATICAL, _BASIC = 2.0, 4.0, 4.6, 5.0, 5.3
_MARGIN = 1.5
"""How much commoner a word, or all of a line, must be in one language to speak for it."""
_LONG_WORD = 11
_LONGEST_NAME = 6
_LONGEST_DISH = 4
_SYLLABIC = ("vi",)
"""Every syllable of a dish is a common word there."""
_LISTS = {name: split_list(entries) for name, entries in read_tables("foreign")["words"].items()}
_SHARED, _REFUSING = frozenset(_LISTS["shared"]), frozenset(_LISTS["refusing"])
_IN_NAMES = frozenset(_LISTS["in_names"])
_UNREAD = re.compile(rf"\b(?:{'|'.join(_LISTS['unread'])})\b")
_BEFORE_A_NAME = frozenset(_LISTS["before_a_name"])
_MARKS = {
    code: re.compile(rf"\b(?:{'|'.join(split_list(phrases))})\b")
    for code, phrases in read_tables("foreign")["marks"].items()
}
_ELISION = re.compile(r"['’`](?:(?=\w{3})|(?:(?<=^[cdjlmnst].)|(?<=^qu.))(?=[aeéèhiouy]))")


class Detected(NamedTuple):
    code: str | None
    """A language that we read, UNSUPPORTED, or None if the words cannot tell."""
    read_as: str
    """The language to read it in."""


def language_of(text: str, naming: Naming = no_names) -> str | None:
    return detect(text, naming).code


def detect(text: str, naming: Naming = no_names) -> Detected:
    """The first line that is not English is slow, so this belongs off the event loop."""
    current = language() if language() in readable() else ENGLISH
    typed = [token[0] for token in tokens_of(text)]
    words = _words(typed)
    if current != ENGLISH or _BEFORE_A_NAME.intersection(words) or not _is_plain_english(words):
        words = _words(_without_names(typed, naming, current))
    found = _by_words(words, current)
    if current == ENGLISH and found.read_as != ENGLISH:
        # Only now is a glossary at hand, to tell a slip in a name from a foreign word.
        rest = _words(_without_names(typed, naming, found.read_as))
        return found if rest == words else _by_words(rest, current)
    return found


def read_word_lists() -> None:
    """Load every list of frequencies that `detect` may need."""
    commonness("food")
    for code in (*readable(), *_unread(latin=True)):
        commonness_in(code, "food")
    for code in (*_unread(latin=True), *_unread(latin=False)):
        commonness_in(code, "food", _COMMON)


def _by_words(words: Sequence[str], current: str) -> Detected:
    if _is_in_another_script([word for word in words if not is_latin(word)], len(words)):
        return Detected(UNSUPPORTED, current)
    words = [word for word in words if is_latin(word)]
    if current == ENGLISH and len(words) > 1:
        folded = " ".join(map(plain, words))
        if code := next((code for code, mark in _MARKS.items() if mark.search(folded)), None):
            return Detected(code, code)
    if not _is_plain_english(words):
        return _among_the_others(words, current)
    own = words if current == ENGLISH else _lacking(current, words)
    if current != ENGLISH and (
        not own or _likelihood(ENGLISH, words) - _likelihood(current, words) < _MARGIN
    ):
        return Detected(None, current)
    told = len(words) > 1 and _signs(own) > 0
    return Detected(ENGLISH if told or _turns_to_english(words, current) else None, ENGLISH)


def _turns_to_english(words: Sequence[str], current: str) -> bool:
    """Whether likely English is a sentence with grammar that the current language lacks."""
    own = _lacking(current, words) if current != ENGLISH and len(words) > 2 else ()
    return any(commonness(plain(word)) >= _GRAMMATICAL for word in own)


def _among_the_others(words: Sequence[str], current: str) -> Detected:
    scores = {code: _likelihood(code, words) for code in (ENGLISH, *readable())}
    scores[current] += _MARGIN * (current != ENGLISH)
    best = max(scores, key=scores.__getitem__)
    telling = best != ENGLISH and _tells(best, words)
    if _is_marked_unread(words, best) or (
        _is_a_neighbours(words, best, scores[best])
        if telling
        else _is_unsupported(words, scores[best])
    ):
        return Detected(UNSUPPORTED, current)
    signs = _signs(words)
    if not telling and not signs:
        refuses = not _REFUSING.isdisjoint(map(plain, words))
        likely = (c for c in readable() if refuses or any(_may_be_compound(c, w) for w in words))
        whole = (code for code in likely if not _lacking(code, words) and _tells(code, words))
        best, telling = next(((code, True) for code in whole), (best, False))
    if telling:
        known = len(words) - sum(not commonness_in(best, word) for word in _lacking(best, words))
        return Detected(best if known > 1 else None, best)
    if best == ENGLISH and (signs > 1 or _turns_to_english(words, current)):
        return Detected(ENGLISH, ENGLISH)
    if best == ENGLISH and signs:
        return Detected(None, ENGLISH)
    return Detected(None, current)


def _words(typed: Sequence[str]) -> list[str]:
    """An English contraction is one word, and "l'addition" and "j'ai" are two."""
    words = (word.lower() for word in typed)
    parts = (p for w in words for p in _ELISION.split(w))
    return [word for part in parts if (word := re.sub("['’`]", "", part)).isalpha()]


def _without_names(typed: Sequence[str], naming: Naming, current: str) -> list[str]:
    """A misspelt name goes too, or its English words would outvote the current language."""
    spans, first = [], 0
    while first < len(typed):
        name_end = 0
        for end in range(first + 1, min(first + _LONGEST_NAME, len(typed)) + 1):
            if not (typed[first][0].isalnum() and (share := naming(typed[first:end]))):
                break
            if share == "whole" or end - first == len(typed) > 1 or end - first > 2:
                name_end = end
        spans += [(first, name_end)] if name_end else []
        first = name_end or first + 1
    if current != ENGLISH:
        spans = with_misspelt_names(current, typed, naming, spans)
    named = {at for first, end in spans for at in range(first, end)}
    return [word for at, word in enumerate(typed) if at not in named]


@cache
def _lexicon() -> frozenset[str]:
    """The words that the English reader has a use for, however rare they are."""
    names = ("prices", "opinions", "short_forms", "weekdays", "relative_days")
    kinds = ("filler", "venues", "descriptions", "reactions", "keywords")
    lists = [entries for name in names for entries in (*table(name).values(), table(name))]
    lists += [table("words")[name] for name in kinds]
    phrases = [*english_foods(), *(phrase for entries in lists for phrase in entries)]
    features = " ".join(phrase for each in table("features").values() for phrase in each).split()
    english = filter(commonness, features)  # They include "glutenfrei".
    return frozenset([*english, *(word for phrase in phrases for word in phrase.split())])


def _signs(words: Sequence[str]) -> int:
    """How many of the words speak for English."""
    own = (word for word in words if word not in _SHARED and word not in english_foods())
    return sum(commonness(word) >= (_FAMILIAR if len(word) > 2 else _GRAMMATICAL) for word in own)


def _is_odd(word: str) -> bool:
    """Whether a word is surprising in English. A short one that is shared must be common."""
    least = _COMMON if word in _SHARED and len(word) < 4 else _FAMILIAR
    return commonness(word) < least and plain(word) not in _lexicon()


def _may_be_compound(code: str, word: str) -> bool:
    """No list has "Erdnussallergie", but one has a word that it starts or ends with."""
    if len(word) < _LONG_WORD or commonness(word):
        return False
    parts = (part for cut in range(4, len(word) - 1) for part in (word[:cut], word[cut:]))
    return any(
        len(part) > 3 and commonness_in(code, part) - (commonness(part) or _RARE) >= _MARGIN
        for part in parts
    )


def _is_plain_english(words: Sequence[str]) -> bool:
    folded = [plain(word) for word in words]
    odd = sum(map(_is_odd, words))
    latin = all(map(is_latin, words))
    foreign = not _REFUSING.isdisjoint(folded) or _unread_phrases(words)
    return latin and not foreign and (not odd or _signs(words) > odd)


def _unread_phrases(words: Sequence[str]) -> list[str]:
    """Those that mark a language which we do not read, unless English is most of the line."""
    folded = [plain(word) for word in words]
    few = 2 * _signs(words) <= len(words)
    return _UNREAD.findall(" ".join(folded)) if few and len(words) > 1 else []


def _is_marked_unread(words: Sequence[str], best: str) -> bool:
    """A phrase that the likeliest language has too marks nothing."""
    return any(best == ENGLISH or _lacking(best, each.split()) for each in _unread_phrases(words))


def _likelihood(code: str, words: Sequence[str]) -> float:
    """Foods are left out, as every language borrows them."""
    others = (word for word in words if plain(word) not in english_foods())
    if code == ENGLISH:
        return sum(commonness(plain(word)) or _RARE for word in others)
    # But Spanish "soy" is no food.
    foods = (w for w in words if plain(w) in english_foods() and code in readable())
    basic = any(commonness_in(code, word) >= _BASIC for word in foods)
    return sum(commonness_in(code, word) or _RARE for word in others) + basic * _MARGIN


def _senses(code: str, words: Sequence[str]) -> list[Sense | None]:
    """For each word, that of the phrase which it is in."""
    known = glossary(code)
    senses: list[Sense | None] = []
    while (at := len(senses)) < len(words):
        length, sense = known.longest(words[at:]) or (1, known.compound(words[at]))
        senses += [sense] * length
    return senses


def _lacking(code: str, words: Sequence[str]) -> list[str]:
    senses = zip(words, _senses(code, words), strict=True)
    return [word for word, sense in senses if not sense and plain(word) not in english_foods()]


def _tells(code: str, words: Sequence[str]) -> bool:
    """Whether a word belongs to the language, and not to a dish that English has from it."""
    own = {word for word in words if _is_unlike_english(code, word)}
    english = all(map(commonness, words)) and _REFUSING.isdisjoint(words)
    listed = any(commonness_in(code, word) or _may_be_compound(code, word) for word in own)
    if not own or (_signs(words) and not listed) or (len(words) == 1 and words[0] in _SHARED):
        return False  # The glossary need not be loaded.
    lacking = _lacking(code, words)
    if english and _signs(lacking):
        return False
    if 2 * sum(not commonness_in(code, word) for word in lacking) >= len(words):
        own = {word for word in own if len(word) > 3}  # "su böreği" is not Spanish.
    senses = zip(words, _senses(code, words), strict=True)
    return any(word in own and sense and sense.section == "words" for word, sense in senses)


def _is_unlike_english(code: str, word: str) -> bool:
    english = commonness(plain(word))
    borrowed = plain(word) in _lexicon() and plain(word) not in _REFUSING
    return not borrowed and (not english or commonness_in(code, word) - english >= _MARGIN)


def _is_a_neighbours(words: Sequence[str], best: str, to_beat: float) -> bool:
    """Whether a line that has words of one language is likelier in one that we do not read."""
    lacking = _lacking(best, words)
    return any(
        any(commonness_in(code, w) - (commonness_in(best, w) or _RARE) >= _MARGIN for w in lacking)
        and _likelihood(code, words) >= to_beat + _MARGIN
        for code in (_unread(latin=True) if lacking else ())
    )


def _is_unsupported(words: Sequence[str], to_beat: float) -> bool:
    """Whether the words are a sentence of a language that we do not read, and not a dish of it."""
    refuses = not _REFUSING.isdisjoint(map(plain, words))
    odd = [word for word in words if _is_odd(word) or plain(word) in _REFUSING]
    if len(words) < 2 or not odd or (len(odd) == 1 and _signs(words) and not refuses):
        return False  # The last is English with a slip.
    own = {word for word in odd if len(word) > 2 and plain(word) not in _IN_NAMES}
    if len(words) == 2 and not refuses and all(commonness(w) or w in _lexicon() for w in words):
        return False  # As "burrito barn" is not Swedish.
    others = [word for word in words if plain(word) not in english_foods()]
    long = len(words) > _LONGEST_DISH
    for code in _unread(latin=True):
        common = {word: zipf for word in own if (zipf := commonness_in(code, word, _COMMON))}
        if not common or (code in _SYLLABIC and not long):
            continue
        grammatical = [word for word, zipf in common.items() if zipf >= _GRAMMATICAL]
        basic = [word for word, zipf in common.items() if zipf >= _BASIC]
        # A food that we know is the likeliest to be misread, so less is needed beside one.
        telling = grammatical if len(others) < len(words) or len(words) > 2 else basic
        likely = any(len(word) > 3 or len(words) > 2 for word in telling) or len(common) > 2
        sure = refuses or long or len(grammatical) > 1
        listed = sure or (likely and all(commonness_in(code, word) for word in others))
        if listed and _likelihood(code, words) >= to_beat + _MARGIN:
            return refuses or not any(_is_only_english(code, word) for word in words)
    return False


def _is_only_english(code: str, word: str) -> bool:
    """Such a word, as "near", shows that the rest is a name."""
    english = commonness(word) if len(word) > 3 else 0
    return english >= _GRAMMATICAL and english - commonness_in(code, word) >= _MARGIN


def _unread(latin: bool) -> list[str]:
    others = (code for code in listed_languages() if code not in (ENGLISH, *readable()))
    return [code for code in others if (code not in _LISTS["not_latin"]) == latin]


def _is_in_another_script(words: Sequence[str], among: int) -> bool:
    """Whether words that are not in Latin letters make a sentence."""
    if not words or 2 * len(words) < among:
        return False
    if re.search("|".join(_LISTS["other_script"]), " ".join(words)):
        return True
    if not 1 < len(words) <= _LONGEST_DISH:
        return len(words) > 1
    return any(
        sum(commonness_in(code, word, _COMMON) >= _GRAMMATICAL for word in words) > 1
        for code in _unread(latin=False)
    )
