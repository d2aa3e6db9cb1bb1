"""The runs of words in a message that may name a place, and the places that they name."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from engine.core.arrays import Bools
from engine.core.text import fold, is_unspaced
from engine.language.frequency import commonness
from engine.language.lexicon import GENERIC_WORDS, meanings, word_set
from engine.reading.acts.examples import plain_words
from engine.reading.acts.tags import Sentence
from engine.reading.names.in_argument import named_by, read_name
from engine.reading.references import Shown, pointed
from engine.search import query as q
from engine.search.index import Scope
from engine.search.names.lookup import ID, look_up
from engine.search.results import Named

# What each kind of evidence adds to the classifier's score for reading the words as a name.
_POINTER = 0.8
_WHOLE = 0.7
_ON_THE_PAGE = 0.6
_WHOLE_OF_ORDINARY_WORDS = 0.4
_PART = 0.35
_UNKNOWN = 0.15
_PART_OF_ORDINARY_WORDS = -0.05
_UNLIKELY = -0.15
_PER_WORD = 0.06

_LONGEST = 8
_LONGEST_UNKNOWN = 3
"""More words add nothing for a name that matches none, lest it hide the names within it."""
_SHORTEST_PART = 3
_MOST = 5
_MOST_NAMED = 4
_ORDINARY = 4.0
"""A word this common in English, on the Zipf scale, is often said with no name in mind."""
_RARE = 3.5
"""Words that match no name are taken for one only if one is rarer than this."""
_FUNCTION = word_set("function")
_NEVER_IN_A_PART = ("DAY", "SCORE", "GOOD", "BAD", "NUMBER", "FEATURE", "DIET")


@dataclass(frozen=True, slots=True)
class NameCandidate:
    first: int
    last: int
    """It is words `first` up to `last`."""
    weight: float
    pointed: Named | None = None
    """The place, if the words point at the last list."""
    members: tuple["NameCandidate", ...] = ()
    """The places, if it is several: "Zorro, Yayoi and Cibo", or "the first two"."""

    @property
    def span(self) -> range:
        return range(self.first, self.last)

    def covers(self, other: "NameCandidate") -> bool:
        return self.first <= other.first and other.last <= self.last


def name_candidates(scope: Scope, sentence: Sentence, shown: Shown) -> list[NameCandidate]:
    """The likeliest first. None lies within a likelier one, or is only an allergen."""
    found = [*_pointed(sentence), *_whole_names(scope, sentence)]
    for run in _runs(sentence):
        found += _parts(scope, sentence, run, shown)
    words, allergens = sentence.line.words, _allergens(sentence) | sentence.requested
    kept: list[NameCandidate] = []
    for candidate in sorted(found, key=lambda candidate: -candidate.weight):
        own = (at for at in candidate.span if words[at] not in word_set("joining"))
        sure = (other for other in kept if other.weight >= _PART or candidate.weight < 0)
        if not allergens.issuperset(own) and not any(other.covers(candidate) for other in sure):
            kept.append(candidate)
    it = shown.it() if shown.subject is not None else None
    pronouns = [NameCandidate(*span, _PART, it) for span in sentence.plain.find("singular") if it]
    return [*kept[:_MOST], *_lists(sentence, [*kept, *pronouns])]


def _lists(sentence: Sentence, found: Sequence[NameCandidate]) -> Iterator[NameCandidate]:
    """The longest list of names, and that list without its last, which may be compared with it."""
    line, runs = sentence.line, list[list[NameCandidate]]()
    apart: list[NameCandidate] = []
    for name in sorted(found, key=lambda name: -name.weight):
        if name.weight > 0 and all(set(name.span).isdisjoint(other.span) for other in apart):
            apart.append(name)
    for name in sorted(apart, key=lambda name: name.first):
        last = runs[-1][-1] if runs else None
        beside = last and last.last == name.first
        listed = beside and (name.first in line.pauses or (last and last.pointed and name.pointed))
        if last and (
            listed or (not beside and line.past("between_names", last.last) >= name.first)
        ):
            runs[-1].append(name)
        else:
            runs.append([name])
    longest = max(runs, key=len, default=[])
    for names in (longest, longest[:-1]):
        sure = [name for name in names if name.weight > _PART]
        if len(names) > 1 and (sure or all(name.pointed for name in names)):
            members = tuple(one for name in names for one in name.members or (name,))
            weight = sum(max(name.weight, _PART * bool(name.pointed)) for name in names)
            yield NameCandidate(names[0].first, names[-1].last, weight, members=members)


def _allergens(sentence: Sentence) -> set[int]:
    """The positions of what someone cannot eat. "Zorro made me sick" still names a place."""
    clauses = sentence.query.clauses
    cue = next((c for c, cue in sentence.query.each(q.Negation) if cue.allergy), None)
    return {
        at
        for c in clauses
        if c.is_dietary and (not isinstance(c.meaning, q.Word) or (cue and cue.start < c.start))
        for at in range(c.start, c.end)
    }


def _pointed(sentence: Sentence) -> Iterator[NameCandidate]:
    sorts = [range(clause.start + 1, clause.end) for clause, _ in sentence.query.each(q.Sort)]
    for pointer in (p for p in sentence.pointers if not any(p.first in sort for sort in sorts)):
        rows, span = pointer.rows, (pointer.first, pointer.last)
        if len(rows) > 1:
            each = tuple(NameCandidate(*span, _POINTER, pointed((row,))) for row in rows)
            yield NameCandidate(*span, _POINTER, members=each)
        elif "SCORE" not in sentence.tags[pointer.first : pointer.last] and (rows or pointer.plain):
            weight = (_POINTER if rows else _PART) if pointer.plain else _UNKNOWN
            yield NameCandidate(*span, weight, pointed(rows))


def _whole_names(scope: Scope, sentence: Sentence) -> Iterator[NameCandidate]:
    words = sentence.line.words
    folded = [[word] if word.isalnum() else fold(word).split() for word in words]
    for first, word in enumerate(words):
        if word.startswith(ID):
            yield NameCandidate(first, first + 1, _POINTER)
        if word in word_set("both") or not folded[first]:
            continue
        texts: list[str] = []
        for last in range(first + 1, min(len(words), first + _LONGEST) + 1):
            texts += folded[last - 1]
            if not folded[last - 1] or texts[-1] in word_set("joining"):
                continue
            if not any(part.names.spelt(texts) for part in scope.parts):
                continue
            if _is_within_a_location(sentence, first, last):
                continue
            tags = [
                tag for tag in sentence.tags[first:last] if tag and tag not in word_set("article")
            ]
            if (_FUNCTION.issuperset(texts) and len(texts) < 3) or tags == ["SCORE"]:
                continue
            if any(_is_particular(sentence, at) for at in range(first, last)):
                weight = _WHOLE if len(texts) > 1 or _is_rare(texts) else _UNKNOWN
            elif len(tags) == 1 or GENERIC_WORDS.issuperset(set(texts) - _FUNCTION):
                weight = _UNLIKELY
            else:
                weight = _WHOLE_OF_ORDINARY_WORDS
            yield NameCandidate(first, last, weight + _PER_WORD * len(texts))


def _is_within_a_location(sentence: Sentence, first: int, last: int) -> bool:
    """Whether the words are only part of a location's name, as in "near Victoria Park"."""
    line = sentence.line
    for clause in sentence.query.clauses:
        located = isinstance(clause.meaning, q.Near | q.Inside) and not clause.guessed
        if located and clause.start <= first and last <= clause.end:
            start = line.past("article", line.past("preposition", clause.start))
            return last - max(first, start) < clause.end - start
    return False


def _is_particular(sentence: Sentence, at: int) -> bool:
    """Whether a word is no part of conversation, as it was typed."""
    tag, word = sentence.tags[at], sentence.line.words[at]
    plain = word in plain_words() or word in meanings("short_forms")
    return (tag == "WORD" or (tag.islower() and not plain)) and word not in GENERIC_WORDS


def _may_be_in_a_name(sentence: Sentence, at: int) -> bool:
    """Whether a word says nothing else in the sentence. A whole name may hold any word."""
    word = sentence.plain.words[at]
    if at in sentence.requested:
        return False
    return word[0].isalnum() and word not in _FUNCTION and sentence.tags[at] not in _NEVER_IN_A_PART


def _is_location(sentence: Sentence, first: int, last: int) -> bool:
    line = sentence.line
    before = (
        first and first not in line.pauses and line.words[first - 1] in word_set("before_an_area")
    )
    after = not word_set("after_an_area").isdisjoint(line.words[last : last + 1])
    located = (
        c for c in sentence.query.clauses if isinstance(c.meaning, q.Inside | q.Downtown | q.Near)
    )
    before = before or any(c.start < first and last <= c.end for c in located)
    return bool(before) or after or [*filter(None, sentence.tags[first:last])] == ["AREA"]


def _runs(sentence: Sentence) -> Iterator[range]:
    """The stretches of words, within a clause, that could all belong to a name."""
    line = sentence.line
    keys = [(_may_be_in_a_name(sentence, at), line.next_pause(at)) for at in range(len(line))]
    last = range(0)
    for (inside, _), group in groupby(range(len(keys)), keys.__getitem__):
        positions = list(group)
        if inside:
            run = range(positions[0], min(positions[-1] + 1, positions[0] + _LONGEST))
            yield run
            if last and " ".join(line.words[last.stop : run.start]) in word_set("name_joiners"):
                yield range(last.start, min(run.stop, last.start + _LONGEST))
            last = run


def _parts(scope: Scope, sentence: Sentence, run: range, shown: Shown) -> Iterator[NameCandidate]:
    """Parts of names within a run, and the run itself as a name with slips, or an unknown one."""
    words = sentence.line.words
    particulars = [at for at in run if _is_particular(sentence, at)]
    for first in run:
        for last in range(first + 1, run.stop + 1):
            texts = words[first:last]
            if texts[-1].isascii() and not any(texts[-1] in p.names.words for p in scope.parts):
                break
            particular = any(first <= at < last for at in particulars)
            short = len("".join(texts)) < _SHORTEST_PART and not is_unspaced(texts[0])
            if short or not _FUNCTION.isdisjoint((texts[0], texts[-1])):
                continue
            if not particular and (len(texts) == 1 or GENERIC_WORDS.issuperset(texts)):
                continue
            having = scope.column(lambda part: part.names.with_words(texts))  # noqa: B023
            if not having.any():
                break
            telling = _is_rare(texts) or (particular and last - first > 1)
            weight = _PART if telling else _PART_OF_ORDINARY_WORDS
            on_the_page = particular and having[list(shown.page)].any()
            if not (on_the_page or _may_stand_for_a_name(scope, sentence, first, last)):
                continue
            if _is_a_theme(scope, having) or _is_location(sentence, first, last):
                weight = _UNLIKELY
            elif on_the_page:
                weight = _ON_THE_PAGE
            yield NameCandidate(first, last, weight + _PER_WORD * len(texts))
    if particulars:
        rare = any(commonness(words[at]) < _RARE for at in particulars)
        likely = rare and not _is_location(sentence, run.start, run.stop)
        weight = _UNKNOWN + _PER_WORD * min(len(run), _LONGEST_UNKNOWN) if likely else _UNLIKELY
        yield NameCandidate(run.start, run.stop, weight)


def _may_stand_for_a_name(scope: Scope, sentence: Sentence, first: int, last: int) -> bool:
    """Everyday words do only if a name starts with them, and nothing says that they are a thing."""
    line, words = sentence.line, sentence.line.words[first:last]
    if _is_rare(words):
        return True
    if first and line.words[first - 1] in word_set("determiners") and len(words) == 1:
        return False
    return any(part.names.completing(words)[1].any() for part in scope.parts)


def _is_a_theme(scope: Scope, having: Bools) -> bool:
    """Whether so many unrelated places have these words that they name none, as "garden" does."""
    chains = scope.column(lambda part: part.catalogue.chain)[having]
    return int((chains < 0).sum()) > _MOST_NAMED


def _is_rare(words: Sequence[str]) -> bool:
    return any(commonness(word) < _ORDINARY for word in words)


def resolve(scope: Scope, sentence: Sentence, candidate: NameCandidate, shown: Shown) -> Named:
    """Look a candidate up, with every word beside it that may belong to it if that finds it."""
    if candidate.pointed:
        return candidate.pointed
    first, last = _widened(sentence, candidate.first, candidate.last)
    own = candidate.first, candidate.last
    for attempt, span in enumerate(
        dict.fromkeys([(first, _with_address(sentence, last)), (first, last), own])
    ):
        text = sentence.line.as_typed(*span)
        named = (
            read_name(scope, text) if span == own else named_by(scope, text, look_up(scope, text))
        )
        if named.rows and (named.grade != "loose" or span == own):
            return shown.first(replace(named, certain=named.certain and not attempt))
    return named


def _widened(sentence: Sentence, first: int, last: int) -> tuple[int, int]:
    line = sentence.line

    def joins(at: int, between: int) -> bool:
        if not 0 <= at < len(line) or between in line.pauses:
            return False
        chatter = sentence.tags[at] in plain_words() and line.words[at] not in GENERIC_WORDS
        return not chatter and _may_be_in_a_name(sentence, at)

    while joins(first - 1, first):
        first -= 1
    while joins(last, last):
        last += 1
    return first, last


def _with_address(sentence: Sentence, last: int) -> int:
    """The end of "on Main Street" or "in Tempe", if that follows."""
    line, end = sentence.line, last + 1
    if end >= len(line) or line.words[last] not in word_set("address"):
        return last
    while end < line.next_pause(last) and (
        line.match("ordinal", end) or _may_be_in_a_name(sentence, end)
    ):
        end += 1
    located = {"AREA", "WORD", "NUMBER"} | word_set("downtown")
    return last if located.isdisjoint(sentence.tags[last:end]) else end
