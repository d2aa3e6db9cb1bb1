"""The closed grammar of what may be stored without a tap: a rating, a visit, a note or a wish.

A statement is a place with known words before it and a known ending after it. Only the catalogue
can tell where the name stops, as it may hold a weekday, a number, a comma or a colon. `!went` and
`!note` are read here too, so that a command and its plain form store the same.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from engine.core.errors import ForkcastError
from engine.core.text import fold
from engine.language.frequency import is_everyday
from engine.language.lexicon import expanded, meanings, pattern, table, word_set
from engine.language.translation import tr
from engine.reading.names.in_argument import named_by, read_name
from engine.reading.references import Shown, pointed_at
from engine.reading.searches import read_category
from engine.reading.statements.answers import read_answer
from engine.reading.statements.endings import Ending, read_ending
from engine.reading.statements.feelings import felt_stars
from engine.reading.statements.particulars import Kind, day_of, is_a_name, is_talk
from engine.reading.statements.particulars import Statement as Statement
from engine.reading.statements.remarks import read_remarks
from engine.reading.times import read_time
from engine.reading.tokens import Line, tokenise
from engine.search.index import Scope
from engine.search.name_fit import core_words
from engine.search.names.lookup import look_up
from engine.search.results import Named

_LONGEST_NAME = 12
_LONGEST_BARE_NAME = 6
"""The most words that a name may have if no colon follows it."""
_NOT_PLAIN = re.compile(expanded(table("words")["unplain_mark"]))


def read_statements(scope: Scope, line: Line, shown: Shown) -> tuple[Statement, ...]:
    """All that plain words state. Only one that stands alone may be stored without a tap."""
    answer = read_answer(scope, line, shown)
    said = answer if answer and shown.correctable else read_statement(scope, line, shown) or answer
    if said is None or (not said.place.certain and line.says("every")):
        return read_remarks(scope, line, shown) or tuple(filter(None, [said]))
    others = read_remarks(scope, line, shown) if said.note and said.kind == "visit" else ()
    known = [other for other in others if other.place.grade != "loose"]
    return others if len(known) > 1 or (known and others[-1].request) else (said,)


def read_statement(scope: Scope, line: Line, shown: Shown) -> Statement | None:
    """What plain words state, if all of them fit. A day that cannot be, or be told, raises."""
    opened = dict.fromkeys([0, line.past("opener", 0)])
    kind: Kind
    for kind in ("visit", "note", "save", "rating"):
        if kind == "rating" and not line.scores:
            break
        starts = [start for at in opened for start in _starts(scope, line, at, kind)]
        if (read := _split(scope, line, shown, kind, starts)) is None:
            continue
        named, ending, end = read
        body = line.typed[: line.spans[ending.end - 1][1]] if ending.note else line.typed
        if _is_plain(body, named, ending) and named.rows and named.grade != "loose":
            sure = named.certain and not _may_be_no_name(named)
            return _statement(scope, line, kind, replace(named, certain=sure), ending, end)
    return None


def read_visit(scope: Scope, text: str, shown: Shown) -> Statement:
    """What follows `!went`. If it does not fit the grammar, the place is never certain."""
    line = tokenise(text)
    starts = [(at, Ending()) for at in dict.fromkeys([0, line.past("went_to", 0)])]
    read = _split(scope, line, shown, "visit", starts)
    if read and (read[0].grade != "loose" or read[1] != Ending(read[1].end)):
        named, ending, end = read
        named = read_name(scope, named.name) if named.grade == "loose" else named
        sure = named.certain and _is_plain(line.as_typed(end, ending.end), named, ending)
        return _statement(scope, line, "visit", replace(named, certain=sure), ending, end)
    named, now = read_name(scope, text, scored=True), scope.asker.now
    times = ((at, read_time(line, at, now, expected=True, past=True)) for at in range(1, len(line)))
    at, timing = next(((at, t) for at, t in times if t and at not in line.scores), (0, None))
    day = day_of(line, Ending(timing=timing, timing_at=at), now.date()) if named.rows else None
    return Statement(
        "visit", replace(named, certain=named.certain and not line.words), named.stars, day
    )


def read_note(scope: Scope, text: str, shown: Shown) -> Statement:
    """What follows `!note`: a name, and any note after a colon or after the whole name."""
    line = tokenise(text)
    if read := _split(scope, line, shown, "note", [(0, Ending())]):
        named, ending, _ = read
        whole = look_up(scope, text)
        if not (whole.exact and ending.note):  # The name may hold the colon.
            named = read_name(scope, named.name) if named.grade == "loose" else named
            return Statement("note", named, note=ending.note)
    named = pointed_at(line, shown) or read_name(scope, text.rstrip(": "))
    for end in (
        range(min(len(line) - 1, _LONGEST_BARE_NAME), 0, -1) if named.grade == "loose" else ()
    ):
        if (found := look_up(scope, name := line.as_typed(0, end))).exact:
            note = text[line.spans[end - 1][1] :].lstrip("-–—, ")
            return Statement("note", named_by(scope, name, found), note=note)
    return Statement("note", named)


def whole_form(said: Line, acts: Sequence[str]) -> str | None:
    """The one of these acts whose closed form is all of the line, courtesy aside."""
    for act in acts:
        for start in dict.fromkeys([0, said.past("opener", 0)]):
            found = pattern("closed", act).match(said.text, said.offsets[start])
            end = said.end_of(found) if found else 0
            while end < (after := said.past("closer", end)):
                end = after
            asks = act not in ("join", "more") and _NOT_PLAIN.search(said.typed)
            if found and end == len(said) and not asks:
                return act
    return None


def _starts(scope: Scope, line: Line, at: int, kind: Kind) -> Iterator[tuple[int, Ending]]:
    """Where a name may start after the words of a kind of statement, and what those have said."""
    lead = line.match(f"before_{kind}", at)
    groups = lead.groupdict() if lead else {}
    if lead and (not groups.get("food") or read_category(scope.main, groups["food"])):
        yield (
            line.end_of(lead),
            Ending(giving=bool(groups.get("giving")), listed=bool(groups.get("saving"))),
        )
    if kind != "rating":
        return
    yield at, Ending()
    lead = line.match("before_score", at)
    first = line.end_of(lead) if lead else at
    if first in line.scores:
        end, score = line.scores[first]
        if (start := line.past("score_for", end)) > end:
            yield start, Ending(score=score, giving=bool(lead and (lead["giving"] or lead["firm"])))


def _split(
    scope: Scope, line: Line, shown: Shown, kind: Kind, starts: Sequence[tuple[int, Ending]]
) -> tuple[Named, Ending, int] | None:
    """The place, the ending and where that begins: for the longest known name, or the shortest."""
    splits = [
        (first, end, ending)
        for first, begun in starts
        for end in range(first, min(len(line), first + _LONGEST_NAME) + 1)
        if (ending := read_ending(scope, line, end, kind, begun))
    ]
    splits.sort(key=lambda split: split[0] - split[1])
    for first, end, ending in splits:
        if first == end:
            of_the_subject = shown.it().rows and (ending.score or ending.timing or ending.note)
            if of_the_subject and not ending.verdict:
                return shown.it(), ending, end
        elif named := pointed_at(line, shown, first, end):
            return named, ending, end
        elif is_a_name(scope, line.words[first:end]):
            break
    else:
        splits = [split for split in splits if not is_talk(line.words[split[0] : split[1]])]
        if not splits:
            return None
        first, end, ending = splits[-1]
    name = line.as_typed(first, end)
    return shown.first(named_by(scope, name, look_up(scope, name))), ending, end


def _is_plain(body: str, named: Named, ending: Ending) -> bool:
    """Whether no mark outside the name, score and day makes it a question or a quotation."""
    for part in (named.name, ending.score.text if ending.score else ""):
        body = body.replace(part, "", 1)
    return not _NOT_PLAIN.search(re.sub(r"<t:\S+>|\d/\d", "", body))


def _may_be_no_name(named: Named) -> bool:
    """Whether words may be said with no place in mind, as in "pizza 5/5" and "went to work"."""
    words = core_words(fold(named.name).split())
    if len(words) == 1:
        return named.ordinary or is_everyday(words[0])
    return named.ordinary and (words[0] in word_set("filler") or words[0] in meanings("opinions"))


def _statement(
    scope: Scope, line: Line, kind: Kind, named: Named, ending: Ending, end: int
) -> Statement:
    if ending.ambiguous:
        raise ForkcastError(
            tr(
                "I cannot tell the day from the score, so nothing was saved. "
                "Put a comma between them."
            )
        )
    stars = ending.score.stars() if ending.score else None
    day = day_of(line, ending, scope.asker.now.date())
    kind = "visit" if kind == "rating" and (day or ending.note) else kind
    felt = felt_stars(line.respelt([""] * end + [*line.words[end:]])) if kind == "visit" else None
    named = replace(named, certain=named.certain and not ending.doubtful)
    return Statement(kind, named, stars, day, ending.note, felt)


def read_day(scope: Scope, text: str) -> date:
    """A past day that is all of the text."""
    line, now = tokenise(text), scope.asker.now
    timing = read_time(line, 0, now, expected=True, past=True)
    if timing is None or timing.end < len(line):
        raise ForkcastError(
            # Translators: The examples must be words that the bot reads.
            tr(
                "“{text}” is not a day that I know, so nothing was saved. "
                "Try yesterday, friday or 3 jan.",
                text=text[:40],
            )
        )
    return day_of(line, Ending(timing=timing), now.date()) or now.date()
