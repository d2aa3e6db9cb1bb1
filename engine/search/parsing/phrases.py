"""Finds the known phrase that starts at each word of a line, correcting misspellings."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from engine.core.text import fold
from engine.language.frequency import is_english
from engine.language.lexicon import WORDS
from engine.search import query as q
from engine.search.index import Scope
from engine.search.location.gazetteer import Gazetteer, Region
from engine.search.location.landmarks import landmark
from engine.search.parsing.cues import read_cue
from engine.search.parsing.patterns import read_pattern
from engine.search.parsing.tokens import split_line
from engine.search.query import Clause
from engine.search.spelling import Speller

OR = ("or", "/")
_correct_keyword = lru_cache(4096)(Speller(WORDS["keywords"]).correct)
_SPECIFIC = (q.Food, q.Chains)
"""No pattern starts with a word of these, so none is tried."""
_SIDES = ("north", "south", "east", "west")
_SIDE = re.compile(r"(north|south|east|west)(?: ?side| end| valley)(?: of (?:town|the city))? ")
_STRAY_PLACES = 2
_LONGEST_REGION = 7
_REAL_WORD_PLACES, _REAL_WORD_SHARE = 3, 0.1
"""A word in the tips of this many places, and this share of its correction's, is not a slip."""


class Phrases:
    """The words of one line, and the phrases that they could be."""

    def __init__(self, line: str, scope: Scope) -> None:
        words, self.pauses = split_line(line)
        self.scope = scope
        self.words = [self._mend_keyword(word) for word in words]
        self._surfeits = {at + 1 for at in range(len(words) - 1) if self._mend_surfeit(at)}
        self._known: dict[int, Clause | None] = {}

    def known(self, at: int) -> Clause | None:
        """The longest pattern, phrase or name of a region that starts here."""
        if at not in self._known:
            self._known[at] = max(self._options(at), key=_precedence, default=None)
        return self._known[at]

    def region(
        self, at: int, find: Callable[[Gazetteer, Sequence[str]], tuple[Region, ...]]
    ) -> Clause | None:
        for part in self.scope.parts:
            if part.gazetteer.could_start(self.words[at]):
                for end in range(min(len(self.words), at + _LONGEST_REGION), at, -1):
                    if regions := find(part.gazetteer, self.words[at:end]):
                        return Clause(q.Inside(regions), at, end)
        return None

    def guess(self, at: int) -> Clause | None:
        """A cuisine, filter or town with a slip in it."""
        return self._corrected(at, at + 1) if self._is_strange(self.words[at]) else None

    def guess_pair(self, at: int) -> Clause | None:
        """A phrase of two words with a slip in one: "ice craem"."""
        pair = self.words[at : at + 2]
        if len(pair) < 2 or min(map(len, pair)) < 3:
            return None
        if any(self._is_strange(self.words[i]) and not self.known(i) for i in (at, at + 1)):
            return self._corrected(at, at + 2)
        return None

    def _mend_keyword(self, word: str) -> str:
        keyword = _correct_keyword(word)
        if keyword and self._is_strange(word) and not self.scope.main.vocabulary.longest([word]):
            return word if word.removesuffix("s") == keyword.removesuffix("s") else keyword
        return word

    def _mend_surfeit(self, at: int) -> bool:
        """Take the ending off the food in "pizza'd out". Returns whether there was one."""
        word = self.words[at]
        if self.words[at + 1] == "out" and word.endswith("d") and not is_english(word):
            for stem in filter(None, (word[:-1], word[:-2])):
                if self.scope.main.vocabulary.longest([stem]):
                    self.words[at] = stem
                    return True
        return False

    def _options(self, at: int) -> list[Clause]:
        rest = self.words[at:]
        if at in self._surfeits:
            return [Clause(q.Negation(forward=False, backward=True, spoken=True), at, at + 1)]
        if rest[0] in (*OR, "-"):
            return [Clause(q.Negation() if rest[0] == "-" else q.Filler(), at, at + 1)]
        options = []
        for part in self.scope.parts:
            if phrase := part.vocabulary.longest(rest):
                length, term = phrase
                options.append(Clause(term.meaning, at, at + length, term.implied))
        if not (options and isinstance(options[0].meaning, _SPECIFIC)):
            options += self._patterns(at)
        if region := self.region(at, Gazetteer.exactly):
            options.append(region)
        if side := self._side_of_town(at, region) or (None if region else self._side(at)):
            options = [side]
        elif found := landmark(self.scope, rest):
            options.append(Clause(q.Near(found[1]), at, at + found[0]))
        return options

    def _patterns(self, at: int) -> list[Clause]:
        """The clause with numbers, and the cue of a refusal, that start here."""
        rest = sentence = " ".join(self.words[at:]) + " "
        if pauses := [pause for pause in self.pauses if pause > at]:
            sentence = " ".join(self.words[at : min(pauses)]) + " "
        found = filter(None, (read_pattern(rest, self.scope.asker.units), read_cue(sentence)))
        return [Clause(one.meaning, at, at + one.text.count(" "), one.implied) for one in found]

    def _side_of_town(self, at: int, literal: Clause | None) -> Clause | None:
        """A compass point and a town, unless together they name a town with places of its own."""
        if self.words[at] not in _SIDES or at + 1 == len(self.words):
            return None
        if any(r.kind != "town" or len(r.rows) > _STRAY_PLACES for r in regions_of(literal)):
            return None
        town = self.region(at + 1, Gazetteer.exactly)
        regions = regions_of(town)
        if not town or regions[0].kind != "town" or regions[0].area.latitude is None:
            return None
        return Clause(q.Inside(regions, side=self.words[at]), at, town.end)

    def _side(self, at: int) -> Clause | None:
        """A side of the town that is named next, or else of the metro area's main town."""
        if not self.words[at].startswith(_SIDES):
            return None
        if not (found := _SIDE.match(" ".join(self.words[at:]) + " ")):
            return None
        end, gazetteer = at + found[0].count(" "), self.scope.main.gazetteer
        after = end + (self.words[end : end + 1] == ["of"])
        if after < len(self.words) and (town := self.region(after, Gazetteer.exactly)):
            regions, end = regions_of(town), town.end
        else:
            metros = [self.scope.metro, *(region.area.metro for region in gazetteer.metros())]
            regions = gazetteer.exactly(fold(next(filter(None, metros), "")).split() or [""])
        placed = regions and regions[0].area.latitude is not None
        return Clause(q.Inside(regions, side=found[1]), at, end) if placed else None

    def _corrected(self, at: int, end: int) -> Clause | None:
        words = self.words[at:end]
        slip = self.scope.main.vocabulary.misspelt(words)
        if slip and not self._is_real(" ".join(words), slip[0]):
            return Clause(slip[1].meaning, at, end, slip[1].implied, guessed=True)
        if len("".join(words)) > 5 and (regions := self.scope.main.gazetteer.misspelt(words)):
            return Clause(q.Inside(regions), at, end, guessed=True)
        return None

    def _is_strange(self, word: str) -> bool:
        """Whether a word may be misspelt.

        It is not English, and no name has it, or it is long and only one name does.
        """
        return (
            word.isalpha()
            and not is_english(word)
            and not any(
                len(part.names.words[word]) > (len(word) > 6) or part.names.spelt([word])
                for part in self.scope.parts
            )
        )

    def _is_real(self, phrase: str, correction: str) -> bool:
        places = len(self.scope.mentions(phrase)[0])
        if places < _REAL_WORD_PLACES:
            return False
        return places > _REAL_WORD_SHARE * len(self.scope.mentions(correction)[0])


def regions_of(clause: Clause | None) -> tuple[Region, ...]:
    return clause.meaning.regions if clause and isinstance(clause.meaning, q.Inside) else ()


def is_unknown(clause: Clause | None) -> bool:
    """Whether a clause has no meaning, or one so weak ("hot", "new") that it may be a name."""
    return clause is None or isinstance(clause.meaning, q.Word | q.Unrated | q.Mood)


def _precedence(clause: Clause) -> tuple[int, bool]:
    """A sort key: the longer phrase wins, and a town called Surprise beats a filler word."""
    return clause.end, not isinstance(clause.meaning, q.Filler | q.Word | q.Mood)
