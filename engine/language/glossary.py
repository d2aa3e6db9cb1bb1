"""A language's `glossary.toml`: its words and phrases, and the English for each.

docs/languages.md describes the file.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from itertools import product
from typing import Any, Literal, NamedTuple, TypeAlias

from anyascii import anyascii
from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.language.frequency import is_everyday
from engine.language.lexicon import split_list, table
from engine.language.translation import ENGLISH, languages

_SHORTEST_STEM = 3
_SHORTEST_SLIP = 6
_SHORTEST_CUISINE = 5
_Section: TypeAlias = Literal["words", "foods", "links"]
_SECTIONS: tuple[_Section, ...] = ("words", "foods", "links")


class Sense(NamedTuple):
    phrase: str
    """As the glossary writes it."""
    english: str
    section: _Section = "words"
    """Only "words" show which language a line is in: English borrows the others in dishes."""


@lru_cache(4096)
def plain(word: str) -> str:
    """A word with no capital, accent or apostrophe."""
    return re.sub("['`]", "", anyascii(word).lower())


@cache
def readable() -> tuple[str, ...]:
    """The codes of the languages that have a glossary."""
    folder = files("engine.language")
    return tuple(code for code in languages() if (folder / code / "glossary.toml").is_file())


def read_file(code: str, name: str) -> dict[str, Any]:
    return tomllib.loads((files("engine.language") / code / f"{name}.toml").read_text("utf-8"))


@cache
def english_foods() -> frozenset[str]:
    """The cuisines, dishes and ingredients that the English lexicon has."""
    tables = map(table, ("cuisines", "families", "dishes", "ingredients", "made_with"))
    entries = [entry for each in tables for entries in each.values() for entry in entries]
    names = (name for entry in [*entries, *table("cuisines")] for name in entry.lower().split("/"))
    foods = {name for name in names if re.fullmatch("[a-z ]+", name)}
    return frozenset(foods | {name.removesuffix("s") for name in foods})


@cache
def glossary(code: str) -> "Glossary":
    return Glossary(code)


class Glossary:
    def __init__(self, code: str) -> None:
        data = read_file(code, "glossary")
        grammar = data["grammar"]
        self.spellings: dict[str, str] = grammar.get("spellings", {})
        self._endings = [plain(e).partition(">")[::2] for e in split_list(grammar["endings"])]
        self._joints: list[str] | None = grammar.get("joints")
        self._particles = frozenset(map(plain, split_list(grammar.get("particles", ""))))
        self.listed = [
            Sense(phrase, english, section)
            for section in _SECTIONS
            for topic in data.get(section, {}).values()
            for english, entries in topic.items()
            for entry in split_list(entries)
            for phrase in _written_out(entry)
        ]
        self._senses: dict[tuple[str, ...], list[Sense]] = {}
        self._suffixes: dict[str, Sense] = {}
        respelt = str.maketrans(self.spellings)
        for sense in [*self.listed, *_from_babel(code)]:
            for spelling in {sense.phrase.lower(), sense.phrase.lower().translate(respelt)}:
                if spelling.startswith("-"):
                    self._suffixes[plain(spelling[1:])] = sense
                else:
                    self._senses.setdefault(tuple(map(plain, _split(spelling))), []).append(sense)
        self._openings = {key[:end] for key in self._senses for end in range(1, len(key) + 1)}

    def longest(self, words: Sequence[str]) -> tuple[int, Sense] | None:
        """The longest phrase that these lower-case words start with, and its length."""
        keys: list[tuple[str, ...]] = [()]
        found = None
        for length, word in enumerate(words, 1):
            longer = ((*key, form) for key in keys for form in self._forms(word))
            opened = [key for key in longer if key in self._openings]
            passed_over = keys if length > 1 and plain(word) in self._particles else []
            if not (keys := opened + passed_over):
                break
            if senses := next((self._senses[key] for key in opened if key in self._senses), None):
                # Accents tell "schön" from "schon", where the glossary has both.
                typed = (s for s in senses if _split(s.phrase.lower()) == list(words[:length]))
                found = length, next(typed, min(senses, key=lambda s: not s.phrase.isascii()))
        return found

    def word(self, word: str) -> Sense | None:
        found = self.longest([word])
        return found[1] if found else None

    def compound(self, word: str, parts: int = 3) -> Sense | None:
        """A word that is made of others, or of one and a suffix."""
        word = plain(word)
        for cut in range(_SHORTEST_STEM, len(word) - 1):
            first, rest = word[:cut], word[cut:]
            last = next(filter(None, map(self._suffixes.get, self._forms(rest))), None)
            if not last and self._joints is not None and len(rest) >= _SHORTEST_STEM:
                last = self._part(rest)
            stems = (first.removesuffix(joint) for joint in ("", *(self._joints or ())))
            if last and (start := next(filter(None, map(self._part, stems)), None)):
                return Sense(word, f"{start.english} {last.english}", last.section)
            if last and parts > 2 and (start := self.compound(first, parts - 1)):
                return Sense(word, f"{start.english} {last.english}", last.section)
        return None

    def inflections(self, word: str) -> set[str]:
        """What a word may be with any other ending."""
        return {stem + end for stem in self._forms(word) for end, base in self._endings if not base}

    def misspelt(self, word: str) -> Sense | None:
        """The one meaning that a word is a slip away from."""
        for form in self._forms(word) if len(word) >= _SHORTEST_SLIP else ():
            near = process.extract(form, self._long_words, scorer=OSA.distance, score_cutoff=1)
            senses = [self._senses[(spelling,)][0] for spelling, _, _ in near]
            if len(form) >= _SHORTEST_SLIP and len({sense.english for sense in senses}) == 1:
                return senses[0]
        return None

    @cached_property
    def _long_words(self) -> list[str]:
        return [key[0] for key in self._senses if len(key) == 1 and len(key[0]) >= _SHORTEST_SLIP]

    def _part(self, word: str) -> Sense | None:
        if len(word) < _SHORTEST_STEM:
            return None
        sense = self.word(word) or (Sense(word, word, "foods") if word in english_foods() else None)
        return sense if sense and sense.english and sense.section != "links" else None

    def _forms(self, word: str) -> list[str]:
        """A word, then what it may be an inflection of. An English word is taken as it is."""
        if not word[:1].isalnum():
            return [word]
        word = plain(word)
        if word in english_foods() or is_everyday(word):
            return [word]
        stems = (word.removesuffix(end) + base for end, base in self._endings if word.endswith(end))
        return [word, *(stem for stem in stems if len(stem) >= _SHORTEST_STEM)]


def _split(phrase: str) -> list[str]:
    return re.findall("[^ '’-]+", unicodedata.normalize("NFC", phrase))


def _written_out(entry: str) -> Iterator[str]:
    """Each phrase that an entry such as "(ich|wir) will(st|)" stands for."""
    pieces = re.split(r"\((.*?)\)", entry)
    for choice in product(*(piece.split("|") for piece in pieces)):
        yield " ".join("".join(choice).split())


def _from_babel(code: str) -> Iterator[Sense]:
    """Weekdays, months, and the names of languages, which are those of cuisines too."""
    from babel import Locale

    own, english = Locale.parse(code), Locale.parse(ENGLISH)
    for kind in ("days", "months"):
        names, meanings = (getattr(locale, kind)["format"]["wide"] for locale in (own, english))
        yield from (Sense(names[key], meanings[key].lower()) for key in names)
    for key, name in own.languages.items():
        meaning = english.languages.get(key, "").lower()
        if len(key) == 2 and meaning.isalpha() and len(name) >= _SHORTEST_CUISINE:
            yield Sense(name, meaning)
