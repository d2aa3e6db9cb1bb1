"""Stars that answer "How many?", and corrections of what was just stored or offered."""

import re
from dataclasses import replace

from engine.language.frequency import is_everyday
from engine.language.lexicon import expanded, table
from engine.reading.names.in_argument import named_by
from engine.reading.references import Shown, pointed_at
from engine.reading.statements.endings import Ending
from engine.reading.statements.feelings import felt_stars
from engine.reading.statements.particulars import Statement, day_of, is_a_name, is_talk
from engine.reading.times import read_time
from engine.reading.tokens import Line, tokenise
from engine.search.index import Scope
from engine.search.names.lookup import look_up
from engine.search.results import Named

_UNSAID = Named("", (), False)
_LONGEST = 14
_AROUND_A_SCORE = re.compile(expanded(table("words")["around_a_score"]))
_FILLERS = ("wrong_place", "correcting", "correction_filler", "hedging", "roughly")


def read_answer(scope: Scope, line: Line, shown: Shown) -> Statement | None:
    """None unless the last reply invites one, and every word has a part in it."""
    asked = shown.subject is not None and shown.awaits_score
    if not (asked or shown.correctable) or len(line) > _LONGEST or line.questioned:
        return None
    if _AROUND_A_SCORE.search(line.typed):
        line = tokenise(_AROUND_A_SCORE.sub("", line.typed))
    at = line.next_pause(0) if line.match("rejected") else 0  # "Not 5, 4"
    corrects = at or line.says("correcting") or line.says("wrong_place")
    said, ending = Statement("correction" if corrects else "answer", _UNSAID), Ending()
    while at < len(line):
        end, score = line.scores.get(at, (at, None))
        past = read_time(line, at, scope.asker.now, expected=True, past=True)
        filled = max(line.past(filler, at) for filler in _FILLERS)
        dated = past and (
            past.when.day or line.match("day_word", at) if past.when else filled == at
        )
        timing = past if shown.correctable and dated else None
        if timing and not ending.timing and timing.end > end:
            ending, at = replace(ending, timing=timing, timing_at=at), timing.end
        elif score and not ending.score:
            ending, at = replace(ending, score=score), end
        elif line.match("rejected", at) and (ending.score or ending.timing or said.place.rows):
            break  # "4, not 5"
        elif filled > at:
            at = filled
        elif (
            shown.correctable and said.place == _UNSAID and (found := _name(scope, line, at, shown))
        ):
            said, at = replace(said, place=found[0]), found[1]
        else:
            return None
    return _settled(scope, line, shown, said, ending)


def _name(scope: Scope, line: Line, first: int, shown: Shown) -> tuple[Named, int] | None:
    """The longest name from a word on, and where it ends. One with slips must end its clause."""
    for end in range(len(line), first, -1):
        if named := pointed_at(line, shown, first, end):
            return named, end
        if is_a_name(scope, line.words[first:end]):
            break
    else:
        end = line.next_pause(first)
    name = line.as_typed(first, end)
    named = shown.first(named_by(scope, name, look_up(scope, name)))
    vague = named.ordinary and not (named.grade == "exact" and end - first > 1)
    words = line.words[first:end]
    if named.grade == "loose":  # One rare word is a name that the catalogue lacks.
        named, vague = replace(named, rows=()), vague or len(words) > 1 or is_everyday(words[0])
    return None if vague or is_talk(words) else (named, end)


def _settled(
    scope: Scope, line: Line, shown: Shown, said: Statement, ending: Ending
) -> Statement | None:
    score, corrects = ending.score, said.kind == "correction"
    names_the_right_one = (
        line.says("before_the_right_one") or line.says("wrong_place") or line.match("rejected")
    )
    if said.place != _UNSAID and not score:
        if said.place.rows and not corrects and line.says("another_place"):
            return replace(said, kind="addition")
        if not names_the_right_one:
            return None  # "No Zorro" turns it down.
        said = replace(said, kind="correction")
    elif not (score or ending.timing):
        return said if shown.correctable and line.says("wrong_place") else None
    elif not corrects and (said.place != _UNSAID or not (score or line.says("correction_filler"))):
        return None  # It is a statement of its own, or a search for that day.
    if score and said.place.rows and not names_the_right_one:
        said = replace(said, kind="answer")  # "But Zorro was a 5" is of a second place.
    if score and not corrects and line.says("before_an_hour_or_count"):
        return None
    if not shown.correctable and (line.says("roughly") or not score):
        return None
    if score and not shown.correctable and len(line) > 1 and not (score.marked or score.amount % 1):
        sure = score.valid and score.amount not in shown.numbered
        return replace(said, felt=int(score.amount)) if sure else None  # A card asks less.
    if score and not score.marked:
        if score.amount == 1 and score.text.isalpha() and len(line) > 1:
            return None  # "Nice one"
        listed = shown.subject is None or len(shown.page) == 1
        picks = listed and not said.place.rows and score.amount in shown.numbered
        if picks and not line.says("before_the_right_one") and not line.says("rescoring"):
            return None
        if score.amount > score.scale:
            tenths = shown.correctable and score.amount not in shown.numbered and score.amount <= 10
            return replace(said, felt=int(score.amount / 2 + 0.5)) if tenths else None
        if not score.valid:
            return None
    when = ending.timing and ending.timing.when
    if when and when.day and when.day > scope.asker.now.date():
        return None
    felt = felt_stars(line) if score else None
    day = day_of(line, ending, scope.asker.now.date())
    return replace(said, stars=score.stars() if score else None, day=day, felt=felt)
