"""Finds the known phrase that starts at each word of a line, correcting misspellings."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from engine.core.text import fold
from engine.language.frequency import is_english
from engine.language.lexicon import meanings, word_set
from engine.language.translation import tr
from engine.reading.amounts import read_amount
from engine.reading.locations.spots import bare_spot, is_only_a_word
from engine.reading.times import read_time
from engine.reading.tokens import STARS, Line
from engine.search import query as q
from engine.search.hours import NOW
from engine.search.index import Scope
from engine.search.location.gazetteer import Gazetteer, Region
from engine.search.name_fit import Speller
from engine.search.query import Clause
from engine.search.vocabulary import Term

_CUES: dict[str, q.Meaning] = {
    "false_refusals": q.Filler(),
    "allergy_before": q.Negation(allergy=True, spoken=True),
    "allergy": q.Negation(backward=True, allergy=True, spoken=True),
    "allergy_after": q.Negation(forward=False, backward=True, allergy=True, spoken=True),
    "allergy_aware": q.Negation(
        forward=False, backward=True, allergy=True, spoken=True, needs_ingredient=True
    ),
    "dislike_before": q.Negation(spoken=True),
    "dislike_after": q.Negation(forward=False, backward=True, spoken=True),
}
"""By pattern, the phrases that refuse something, and those that only look as if they do."""
_SIGNS: dict[str, q.Meaning] = {"-": q.Negation(), "/": q.Filler(), STARS: q.Filler()}
_SPECIFIC = (q.Food, q.Chains)
"""No pattern starts with a word of these, so none is tried."""
_STRAY_PLACES = 2
_LONGEST_REGION = 7
_REAL_WORD_PLACES, _REAL_WORD_SHARE = 3, 0.1
"""A word in the tips of this many places, and this share of its correction's, is not a slip."""


class Phrases:
    """The words of one line, and the phrases that they could be."""

    def __init__(self, scope: Scope, line: Line, given: Sequence[Clause] = ()) -> None:
        """`given` are clauses that only the conversation so far can tell, such as "cheaper"."""
        self.scope, self.given = scope, {clause.start: clause for clause in given}
        self._known: dict[int, Clause | None] = dict(self.given)
        self._regions: dict[int, Clause | None] = {}
        words = [self._mend_keyword(word) for word in line.words]
        for at, _ in line.find("worn_out"):
            stems = (stem for stem in (words[at][:-1], words[at][:-2]) if self._term([stem]))
            if not is_english(words[at]) and (stem := next(stems, None)):
                words[at], self._known[at + 1] = (
                    stem,
                    Clause(_CUES["dislike_after"], at + 1, at + 2),
                )
        self.line = line.respelt(words)
        self.words, self.pauses = self.line.words, line.pauses
        self.term = cache(lambda at: scope.main.vocabulary.longest(words[at:]))
        """The longest phrase of the lexicon that starts at a word, and its length."""

    def known(self, at: int) -> Clause | None:
        """The longest pattern, phrase or name of a region that starts here."""
        if at not in self._known:
            limit = min((start for start in self.given if start > at), default=len(self.words))
            options = (option for option in self._options(at) if option.end <= limit)
            self._known[at] = max(options, key=_precedence, default=None)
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

    def named_region(self, at: int) -> Clause | None:
        """The region that starts here, with no "in" needed."""
        if at not in self._regions:
            region = self.region(at, Gazetteer.exactly)
            self._regions[at] = None if region and is_only_a_word(self, region) else region
        return self._regions[at]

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

    def _term(self, words: Sequence[str]) -> tuple[int, Term] | None:
        return self.scope.main.vocabulary.longest(words)

    def _mend_keyword(self, word: str) -> str:
        keyword = _keyword_for(word)
        if keyword and self._is_strange(word) and not self._term([word]):
            if self.scope.main.gazetteer.spots.could_start(word):
                return word
            return word if word.removesuffix("s") == keyword.removesuffix("s") else keyword
        return word

    def _options(self, at: int) -> list[Clause]:
        word, scope = self.words[at], self.scope
        if word in _SIGNS or word in word_set("either"):
            return [Clause(_SIGNS.get(word, q.Filler()), at, at + 1)]
        added = (part.vocabulary.longest(self.words[at:]) for part in scope.parts[1:])
        options = [
            Clause(term.meaning, at, at + length, term.implied)
            for length, term in filter(None, (self.term(at), *added))
        ]
        if not (options and isinstance(options[0].meaning, _SPECIFIC)):
            amount = read_amount(self.line, at, scope.asker.units)
            options += filter(None, (amount or self._time(at), self._cue(at)))
        if region := self.named_region(at):
            options.append(region)
        if side := self._side_of_town(at, region) or (None if region else self._side(at)):
            options = [side]
        return [*options, spot] if (spot := bare_spot(self, at)) else options

    def _cue(self, at: int) -> Clause | None:
        line = self.line
        stop = len(line) if line.match("denied_allergy", at) else line.next_pause(at)
        found = ((line.match(name, at, stop), meaning) for name, meaning in _CUES.items())
        cues = (Clause(meaning, at, line.end_of(cue)) for cue, meaning in found if cue)
        cue = max(cues, key=lambda cue: cue.end, default=None)
        return Clause(q.Filler(), at, cue.end) if cue and self._corrects_a_time(cue) else cue

    def _corrects_a_time(self, cue: Clause) -> bool:
        """In "pizza, not tonight, tomorrow", it is the evening that is refused."""
        line, now = self.line, self.scope.asker.now
        starts = cue.start + 1, line.past("but_rather", cue.end)
        return all(read_time(line, start, now) for start in starts)

    def _time(self, at: int) -> Clause | None:
        """Read "open", a day and a time. Unambiguous times need no "open"."""
        line, now = self.line, self.scope.asker.now
        if (end := line.past("not_shut", at)) > at:
            return Clause(NOW, at, end)
        start = line.past("opening", at)
        opening = start > at
        term = self.term(start) if opening and start < len(line) else None
        mood = term and isinstance(term[1].meaning, q.Mood) and line.match("vague_time", start)
        if opening and (mood or line.match("all_day", start)):
            return Clause(q.Filler(), at, start)
        if (timing := read_time(line, start, now, expected=opening)) is None:
            return Clause(NOW, at, start) if opening else None
        when, end = timing.when, timing.end
        if timing.bare and not (opening or end == line.next_pause(at) or self.term(end)):
            return None
        if when and when.day and when.day < now.date():
            if not opening:
                return None  # "I had Thai yesterday."
            when = None
        return Clause(when or unread_time(line, start, end), at, end, implied=not opening)

    def _side_of_town(self, at: int, literal: Clause | None) -> Clause | None:
        """A compass point and a town, unless together they name a town with places of its own."""
        if (side := meanings("sides").get(self.words[at])) is None or at + 1 == len(self.words):
            return None
        if any(r.kind != "town" or len(r.rows) > _STRAY_PLACES for r in regions_of(literal)):
            return None
        town = self.named_region(at + 1)
        regions = regions_of(town)
        if not town or regions[0].kind != "town" or regions[0].area.latitude is None:
            return None
        return Clause(q.Inside(regions, side=side), at, town.end)

    def _side(self, at: int) -> Clause | None:
        """A side of the town that is named next, or else of the metro area's main town."""
        if not (found := self.line.match("side", at)):
            return None
        end, gazetteer = self.line.end_of(found), self.scope.main.gazetteer
        after, side = self.line.past("of", end), meanings("sides")[found["side"]]
        if named := gazetteer.exactly([side]):
            return Clause(q.Inside(named), at, end)
        if after < len(self.words) and (town := self.named_region(after)):
            regions, end = regions_of(town), town.end
        else:
            metros = [self.scope.metro, *(region.area.metro for region in gazetteer.metros())]
            regions = gazetteer.exactly(fold(next(filter(None, metros), "")).split() or [""])
        placed = regions and regions[0].area.latitude is not None
        return Clause(q.Inside(regions, side=side), at, end) if placed else None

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

        It is not in the language, and no name has it, or it is long and only one name does.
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


_keyword_for = lru_cache(4096)(Speller(sorted(word_set("keywords"))).correct)


def unread_time(line: Line, first: int, end: int) -> q.Unreadable:
    return q.Unreadable(
        # Translators: The examples must be words that the bot reads.
        tr(
            "When is “{words}”? Try a day and a time, such as friday at 7pm.",
            words=line.as_typed(first, end),
        ),
        time=True,
    )


def regions_of(clause: Clause | None) -> tuple[Region, ...]:
    return clause.meaning.regions if clause and isinstance(clause.meaning, q.Inside) else ()


def is_unknown(clause: Clause | None) -> bool:
    """Whether a clause has no meaning, or one so weak ("hot", "new") that it may be a name."""
    return clause is None or isinstance(clause.meaning, q.Word | q.Unrated | q.Mood)


def _precedence(clause: Clause) -> tuple[int, bool]:
    """A sort key: the longer phrase wins, and a town called Surprise beats a filler word."""
    return clause.end, not isinstance(clause.meaning, q.Filler | q.Word | q.Mood)
