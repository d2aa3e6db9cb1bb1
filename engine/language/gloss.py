"""Puts a line of another language into the plain English that `reading` reads."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from rapidfuzz import fuzz

from engine.language.frequency import commonness, commonness_in
from engine.language.glossary import Glossary, Sense, english_foods, glossary, plain
from engine.language.lexicon import pattern, table
from engine.language.rewriting import FIRST_NAME, FIRST_UNKNOWN, rules

_TOKEN = re.compile(
    r"id:\S*[^\s,:;?]|https?://\S+|<[@#t:a]\S+>|@\w+|-?\d+\.\d{3,}"
    r"|(?:(?<!\S)[-+#$])?\w+(?:(?:(?<=\d)[.,:/-](?=\d)|['’`](?=\w))\w+)*(?:(?<=\d)[+*])?"
    r"|[,.;:!?()\n]|(?<!\w)-+|(?!(?<=\w)['’])[^\w\s,.;:!?()¿¡\ue000-\ue7ff-]+"
)
_LONGEST_NAME = 8
_LONGEST_LINK = 3
_MOST_TRIES = 16
_MOST_RUNS = 150
_MOST_SLIPS = 3
_SCORE = re.compile(r"\d([.,]\d)?(/\d+)?|[⭐★].*")
_FALSE_FRIEND = 1.0
"""An English word that is this much commoner in the language, by Zipf, is not taken as English."""


class Naming(Protocol):
    def __call__(self, words: Sequence[str], slips: bool = False) -> Literal["whole", "part", ""]:
        """How much of the name of a place or an area some words are, or may be with `slips`."""


def no_names(words: Sequence[str], slips: bool = False) -> Literal[""]:
    return ""


@dataclass(frozen=True, slots=True)
class Gloss:
    english: str
    names: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()
    """The words that the glossary lacks, or has only by mending a slip."""
    doubtful: bool = False
    """The English may say the opposite of the line."""


def tokens_of(text: str) -> list[re.Match[str]]:
    return list(_TOKEN.finditer(unicodedata.normalize("NFC", text)))


def gloss(text: str, code: str, naming: Naming = no_names, names_first: bool = False) -> Gloss:
    """With `names_first`, a name is expected, so that even an everyday word may be one."""
    known, tokens = glossary(code), tokens_of(text)
    typed = [token[0] for token in tokens]
    names: list[str] = []
    spans = with_misspelt_names(code, typed, naming, [*_names(known, typed, naming, names_first)])
    for first, end in sorted(spans, reverse=True):
        names.append(tokens[0].string[tokens[first].start() : tokens[end - 1].end()])
        typed[first:end] = [chr(FIRST_NAME + len(names) - 1)]
    spellings = {word.lower(): word for word in typed}
    own = rules(code).before(" ".join(part for word in typed for part in _elided(known, word)))
    unknown: list[str] = []
    english = " ".join(filter(None, _word_for_word(code, own, naming, unknown)))
    english = rules(code).after(english)
    unknown = [spellings.get(word, word) for word in unknown]
    kept = dict(enumerate(names, FIRST_NAME)) | dict(enumerate(unknown, FIRST_UNKNOWN))
    line = re.sub(r" (?=[,.;:!?)](?!\d))|(?<=\() ", "", english).translate(kept).lstrip(",. ")
    line += "?" * ("¿" in text and "?" not in line)
    return Gloss(line, tuple(names), tuple(unknown), rules(code).doubts(english))


def typed_ending(text: str, english: str, code: str, naming: Naming) -> str:
    """The end of a line that became this English, such as a note, as it was typed."""
    tokens = tokens_of(text)
    endings = [
        (not tokens[at - 1][0][-1].isalnum(), token.string[token.start() :])
        for at, token in enumerate(tokens)
        if at and token[0] not in ",.;:!?"
    ]
    after_a_mark = [ending for marked, ending in endings if marked]
    for candidates in (after_a_mark, [ending for _, ending in endings]):
        candidates.sort(key=lambda ending: abs(len(ending) - len(english)))
        del candidates[_MOST_TRIES:]
        fits = [
            (fuzz.ratio(gloss(c, code, naming).english, english), len(c), c) for c in candidates
        ]
        if fits and (max(fits)[0] >= 80 or candidates is not after_a_mark):
            return max(fits)[2].strip()
    return text


def typed_as(text: str, english: str, code: str) -> str:
    """The few words of a line that became this English, or else the English."""
    tokens, count = tokens_of(text), len(english.split())
    runs = dict.fromkeys(
        first.string[first.start() : last.end()]
        for more in range(count + 1)
        for first, last in zip(tokens, tokens[more:], strict=False)
    )
    tried = list(runs)[:_MOST_RUNS]
    return next((r for r in tried if gloss(r, code).english.lower() == english.lower()), english)


def _elided(known: Glossary, word: str) -> list[str]:
    """A word in lower case, in parts if it has an apostrophe after or before a known word."""
    if word.startswith(("id:", "http", "<")):
        return [word]
    parts = re.split("['’`]", word.lower())
    whole = known.word(word.lower()) or not known.longest(parts)
    return ["'".join(parts)] if whole else parts


def _word_for_word(code: str, text: str, naming: Naming, unknown: list[str]) -> Iterator[str]:
    """A rule's [English in brackets] is kept. Words that are not known are added to `unknown`."""
    known = glossary(code)
    words, at = re.findall(r"\[[^][]*\]|[^ ]+", text), 0
    while at < len(words):
        word = words[at]
        length, sense = (known.longest(words[at:]) if _is_a_word(word) else None) or (1, None)
        at += length
        if sense:
            yield sense.english
        elif month := re.fullmatch(r"\[month 0?([1-9]|1[0-2])\]", word):
            yield table("months")[month[1]][0]
        elif word.startswith("[") and re.fullmatch(r"\[.*\]", word):
            yield word[1:-1]
        elif not _is_a_word(word) or _is_english(word, code):
            yield word
        elif sense := known.compound(word):
            yield sense.english
        else:
            unknown.append(word)
            sense = None if commonness_in(code, word) or naming([word]) else known.misspelt(word)
            yield sense.english if sense else chr(FIRST_UNKNOWN + len(unknown) - 1)


def _is_a_word(token: str) -> bool:
    return token.replace("'", "").isalpha()


def _is_english(word: str, code: str) -> bool:
    word = plain(word)
    english = commonness(word)
    return word in english_foods() or 0 < english > commonness_in(code, word) - _FALSE_FRIEND


def _names(
    known: Glossary, typed: Sequence[str], naming: Naming, expected: bool
) -> Iterator[tuple[int, int]]:
    """Where each name starts and ends."""
    first = 0
    while first < len(typed):
        spans = []
        for end in range(first + 1, min(first + _LONGEST_NAME, len(typed)) + 1):
            if not typed[end - 1][0].isalnum() and end > first + 1:
                continue
            if not typed[first][0].isalnum():
                break
            if share := naming(typed[first:end]):
                spans.append((end, share == "whole"))
            elif _is_inflected_name(known, typed[first:end], naming):
                spans.append((end, True))
            elif end > first + 1 or not typed[first].istitle():
                break
        ends = (e for e, whole in spans[::-1] if _is_meant(known, typed, first, e, whole, expected))
        if end := next(ends, 0):
            yield first, end
        first = end or first + 1


def with_misspelt_names(
    code: str, typed: Sequence[str], naming: Naming, spans: list[tuple[int, int]]
) -> list[tuple[int, int]]:
    """The spans, with any name that lies around a word which neither language has."""
    known, words = glossary(code), [word.lower() for word in typed]
    strange = [
        at
        for at, word in enumerate(words)
        if _is_a_word(word)
        and not (known.word(word) or commonness_in(code, word) or _is_english(word, code))
        and not (known.compound(word) or any(first <= at < end for first, end in spans))
    ]
    for at in strange[:_MOST_SLIPS]:
        around = [
            (first, end)
            for first in range(max(at + 1 - _LONGEST_NAME, 0), at + 1)
            for end in range(at + 1, min(first + _LONGEST_NAME, len(words)) + 1)
            if all(word[0].isalnum() or word in "&-" for word in words[first:end])
            and (end > first + 1 or not known.misspelt(words[at]))
            and not any(_refuses(known.word(word)) for word in words[first:end])
            and naming(typed[first:end], slips=True)
        ]
        # A small word beside the name could pass for one more slip.
        around.sort(key=lambda s: (sum(len(words[i]) < 3 for i in (s[0], s[1] - 1)), s[0] - s[1]))
        for first, end in around[:1]:
            spans = [(first, end), *(s for s in spans if s[1] <= first or s[0] >= end)]
    return spans


def _refuses(sense: Sense | None) -> bool:
    return bool(sense and pattern("negations").match(sense.english))


def _is_inflected_name(known: Glossary, words: Sequence[str], naming: Naming) -> bool:
    """Whether capitalised words are a name with another ending, as "Deutschen Haus" is."""
    if len(words) != 2 or not all(word.istitle() for word in words) or not naming(words[1:]):
        return False
    return any(naming([form, words[1]]) == "whole" for form in known.inflections(words[0]))


def _is_meant(
    known: Glossary, typed: Sequence[str], first: int, end: int, whole: bool, expected: bool
) -> bool:
    """Whether words that are a name, or part of one, are not just those words."""
    words = [word.lower() for word in typed[first:end]]
    senses = [known.word(word) for word in words]
    phrase = known.longest([word.lower() for word in typed[first:]])
    if phrase and phrase[0] > len(words):
        return False
    refuses = any(map(_refuses, senses))
    if not whole:
        rare = any(not s and not commonness(plain(w)) for w, s in zip(words, senses, strict=True))
        loose = any(senses[at] and len(words[at]) <= _LONGEST_LINK for at in (0, -1))
        return len(words) > 1 and rare and not loose and not refuses
    if len(words) > 1:
        if typed[first].istitle() and typed[end - 1].istitle():
            return True
        if _ends_a_phrase(known, typed, first, end):
            return False
        if len(words) > 2 and not (phrase and phrase[0] > 1) and not _refuses(senses[0]):
            return True
    if not (refuses or (phrase and phrase[0] == len(words))):
        return not (len(words) == 1 and (plain(words[0]) in english_foods() or words[0].isdigit()))
    inside = first > 0 and typed[first - 1][0].isalnum()
    capital = inside and typed[first][0].isupper() and phrase and phrase[1].phrase[0].islower()
    scored = _SCORE.fullmatch("".join(typed[end : end + 1])) and not (inside and len(words) == 1)
    return bool((expected and not first) or capital or scored)


def _ends_a_phrase(known: Glossary, typed: Sequence[str], first: int, end: int) -> bool:
    """As "la mañana" ends "por la mañana", though a place may be called so."""
    before = [word.lower() for word in typed[max(first - 1, 0) : end]]
    phrase = known.longest(before) if first else None
    return bool(phrase and phrase[0] == len(before))
