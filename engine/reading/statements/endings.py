"""What may follow a name in a statement: a day, a score and a note, among a few known words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import partial

from engine.core.scores import Score
from engine.language.lexicon import pattern, word_set
from engine.reading.times import Timing, read_time
from engine.reading.tokens import Line
from engine.search import query as q
from engine.search.index import Scope

_HIGHEST_SCORE = 10
_HALF_A_DAY = 12 * 60


@dataclass(frozen=True, slots=True)
class Ending:
    end: int = 0
    """The position after its last word, the note aside."""
    score: Score | None = None
    giving: bool = False
    """Words such as "give it" or "a solid" lead up to the score."""
    timing: Timing | None = None
    timing_at: int = 0
    verdict: bool = False
    """It has praise or blame before any score."""
    listed: bool = False
    """It says that the place is for the to-try list."""
    note: str = ""
    doubtful: bool = False
    """It may not mean what it seems to, so it needs a tap."""
    ambiguous: bool = False
    """In "3 jan 4", either number may be the score."""


def read_ending(scope: Scope, line: Line, at: int, kind: str, begun: Ending) -> Ending | None:
    """The fullest reading of everything from a word on, if it all fits a kind of statement."""
    waiting, seen, endings = [replace(begun, end=at)], set(), []
    while waiting:
        said = waiting.pop()
        if said in seen:
            continue
        seen.add(said)
        if note := _with_note(scope, line, kind, said):
            endings.append(note)
        if note and ":" in line.gap(said.end):
            continue
        if said.end == len(line):
            endings.append(said)
        else:
            waiting += _steps(scope, line, kind, said)
    today = scope.asker.now.date()
    rank = partial(_rank, today)
    endings = sorted((e for e in endings if _is_complete(kind, e, today)), key=rank)
    if not endings:
        return None
    best = endings[0]
    rivals = (other for other in endings if rank(other) == rank(best))
    # With no day or score, "went to Zorro and loved it" may be of any time.
    undated = kind == "visit" and best.verdict and not (best.timing or best.score)
    ambiguous = any(other.score != best.score for other in rivals)
    return None if undated else replace(best, ambiguous=ambiguous)


def _steps(scope: Scope, line: Line, kind: str, said: Ending) -> Iterator[Ending]:
    """Each way to read on from where `said` ends."""
    at = said.end
    if kind == "note":
        return
    if found := line.match("closer", at):
        yield replace(said, end=line.end_of(found))
    if kind == "save":
        if found := line.match("after_save", at):
            yield replace(said, end=line.end_of(found), listed=said.listed or bool(found["list"]))
        return
    end, score = line.scores.get(at, (at, None))
    bare = score and score.amount <= _HIGHEST_SCORE and (said.giving or not score.text[0].isalpha())
    if score and not said.score and (score.marked or bare):
        yield replace(said, end=end, score=score)
    if not said.timing and (timing := _past(scope, line, at)):
        yield replace(said, end=timing.end, timing=timing, timing_at=at)
    if kind == "visit" and (found := line.match("company", at)):
        yield replace(said, end=line.end_of(found))
    if found := line.match("verdict", at):
        yield replace(said, end=line.end_of(found), verdict=said.verdict or not said.score)
    if said.score:
        length, term = scope.main.vocabulary.longest(line.words[at:]) or (0, None)
        food = at + length * bool(term and isinstance(term.meaning, q.Food))
        yield from (
            replace(said, end=end) for end in (line.past("afterword", at), food) if end > at
        )
    elif found := line.match("towards_score", at):
        yield replace(said, end=line.end_of(found), giving=said.giving or bool(found["giving"]))


def _past(scope: Scope, line: Line, at: int) -> Timing | None:
    return read_time(line, at, scope.asker.now, expected=True, past=True)


def _with_note(scope: Scope, line: Line, kind: str, said: Ending) -> Ending | None:
    """A note follows a colon, or a comma after the day or the score. Advice needs no comma."""
    at = said.end
    if not at or kind == "save":
        return None
    rest = line.typed[line.spans[at - 1][1] :]
    if ":" in line.gap(at) and (kind != "rating" or said.score):
        note = rest.partition(":")[2].strip()
        return replace(said, note=note) if note else None
    if at == len(line) or not (said.score or said.timing):
        return None
    if not (line.match("advice", at) or (kind == "visit" and at in line.pauses)):
        return None
    if not said.timing and (timing := _past(scope, line, at)) and timing.end == line.next_pause(at):
        return None  # It is the day.
    if word_set("function").issuperset(line.words[at:]):
        return None
    text = line.text[line.offsets[at] :]
    scores = [score for first, (_, score) in line.scores.items() if first >= at]
    if said.score and any(score.marked for score in scores):
        return None  # "2/5, no wait, 4/5"
    doubtful = (
        line.questioned
        or pattern("retracting").search(text)
        or (scores and not said.score)
        or (not said.timing and pattern("vague_time").search(text))
    )
    return replace(said, note=rest.lstrip(",;.!-–— ").rstrip(". "), doubtful=bool(doubtful))


def _is_complete(kind: str, ending: Ending, today: date) -> bool:
    score, timing = ending.score, ending.timing
    match kind:
        case "rating" if score:
            given = score.marked or ending.giving or score.amount % 1
            when = timing and timing.when
            gone = when and (when.day < today if when.day else when.minutes > _HALF_A_DAY)
            return bool(score.valid and given and (gone or not timing))
        case "note":
            return bool(ending.note)
        case "save":
            return ending.listed
    return kind == "visit" and not (ending.giving and not score)


def _rank(today: date, ending: Ending) -> tuple[bool, bool, int, int]:
    """A sort key: what can be read comes first, then what says most, then the longest note."""
    when = ending.timing and ending.timing.when
    unread = ending.timing is not None and (not when or (when.day or today) > today)
    invalid = ending.score is not None and not ending.score.valid
    return unread, invalid, -bool(ending.score) - bool(ending.timing), -len(ending.note)
