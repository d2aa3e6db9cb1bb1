"""Looser statements, which are only ever offered: of several places, or of a whole chain.

A remark is a name with known words before it. What follows, up to the next, is said of it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from engine.language.frequency import is_everyday
from engine.language.lexicon import meanings, pattern, word_set
from engine.reading.names.in_argument import named_by
from engine.reading.references import Shown, pointed_at
from engine.reading.statements.feelings import denies, felt_stars
from engine.reading.statements.particulars import (
    Kind,
    NextMeal,
    Statement,
    chain_of,
    is_a_name,
    is_talk,
)
from engine.reading.times import read_time
from engine.reading.tokens import Line
from engine.search.index import Scope
from engine.search.names.lookup import look_up
from engine.search.results import Named

MOST_REMARKS = 10
_LONGEST_NAME = 8
_LONGEST_CHAIN_ENDING = 6
_LONGEST_LEAD = 7
_OTHER = "other"
"""The lead of a remark whose opening words fit no pattern."""
_VISITED = ("lead_visit", "lead_been")
_LEADS: dict[str, Kind] = {
    "lead_unhide": "unhide",
    "lead_hide": "hide",
    "lead_hide_if_again": "hide",
    "lead_unhide_if_again": "unhide",
    "lead_chain": "chain",
    "lead_rating": "rating",
    "lead_visit": "visit",
    "lead_been": "rating",
}


@dataclass(frozen=True, slots=True)
class _Remark:
    place: Named
    lead: str
    """The pattern that the words before the name fit, if any."""
    before: Sequence[int]
    after: range
    every: bool = False
    """It says "all" or "every"."""


def read_remarks(scope: Scope, line: Line, shown: Shown) -> tuple[Statement, ...]:
    """Empty if the message is better read another way, as one plain remark is."""
    if not (line.scores or felt_stars(line) or any(map(line.says, _LEADS))):
        return ()
    requests = (first for first, _ in line.find("request") if first > 1)
    stop = next(requests, len(line))
    opening = line.past("opener", 0)
    timing = read_time(line, opening, scope.asker.now, past=True)
    starts = dict.fromkeys([0, opening, timing.end if timing else 0])
    found = (_remark(scope, line, shown, at, stop, True) for at in starts)
    first = min(
        filter(None, found),
        key=lambda r: (r.place.grade == "loose", r.lead == _OTHER),
        default=None,
    )
    if first is None:
        return ()
    if first.lead == _OTHER and not line.match("of_the_writer", opening):
        return ()
    remarks, at = [first], first.after.start
    while at < stop and len(remarks) < MOST_REMARKS:
        start = line.past("between_remarks", at)
        parted = start > at or at in line.pauses
        may_start = parted or _may_part(line, at)
        remark = _remark(scope, line, shown, start, stop, parted) if may_start else None
        if remark and (remark.place.name or not line.match("pronoun", start + len(remark.before))):
            remarks[-1] = replace(remarks[-1], after=range(remarks[-1].after.start, at))
            remarks.append(remark)
            at = remark.after.start
        else:
            at += 1
    opened_on = _day(scope, line, range(timing.end if timing else 0))
    said = [_statement(scope, line, remark, opened_on) for remark in _shared(line, remarks)]
    statements = [
        replace(each, place=shown.first(each.place)) if each.kind in ("rating", "visit") else each
        for each in filter(None, said)
    ]
    known = any(statement.place.grade != "loose" for statement in statements)
    asked = "?" in line.typed[: line.spans[stop][0] if stop < len(line) else None]
    if len(statements) < len(said) or not known or (asked and not statements[-1].unused):
        return ()
    if stop < len(line):
        statements[-1] = replace(statements[-1], request=_request(line, stop))
    if any((each.stars or 0) > 5 for each in statements):  # Bare numbers are out of ten.
        bare = {score.amount for _, score in line.scores.values() if not score.marked}
        statements = [
            replace(each, stars=max(1, each.stars / 2))
            if each.stars and each.stars in bare
            else each
            for each in statements
        ]
    return (
        tuple(statements)
        if len(statements) > 1 or _stands_alone(line, first, statements[0])
        else ()
    )


def _may_part(line: Line, at: int) -> bool:
    """Whether a remark may start here with no mark or joining word: "zorro 5 kurage 3"."""
    scored = any(end == at for end, _ in line.scores.values())
    led = line.match("lead_rating", at) or line.match("lead_chain", at)
    return scored or bool(led) or line.words[at - 1] in meanings("opinions")


def _remark(
    scope: Scope, line: Line, shown: Shown, at: int, stop: int, parted: bool
) -> _Remark | None:
    """The remark that starts at a word. Unless it is `parted` from the last, its name is known."""
    starts = [(lead, end) for lead in _LEADS if (end := line.past(lead, at)) > at][:2]
    scored = line.past("before_score", at)
    if scored in line.scores and line.match("score_for", end := line.scores[scored][0]):
        starts.insert(0, ("lead_rating", end + 1))
    doubtful = None
    for lead, start in [*starts, ("", at)]:
        for first in dict.fromkeys([line.past("every", start), start]):
            if (found := _name(scope, line, shown, first, stop)) is None:
                continue
            named, end = found
            words = line.words[first:end]
            judged = lead or end in line.scores or not all(map(is_everyday, words))
            remark = _Remark(named, lead, range(at, first), range(end, stop), first > start)
            if _is_sure(line, named, first, end):
                return remark
            talk = words[0] in word_set("determiner") or _only(line, range(first, end)).says(
                "no_lead"
            )
            doubtful = doubtful or (remark if parted and judged and not talk else None)
    for first in range(at + 1, min(line.next_pause(at), stop, at + _LONGEST_LEAD) * parted):
        if line.match("no_lead", first - 1) or first - 1 in line.scores:
            break
        found = _name(scope, line, shown, first, stop, known=True)
        if found and found[0].name and _is_sure(line, found[0], first, found[1]):
            return _Remark(found[0], _OTHER, range(at, first), range(found[1], stop))
    return doubtful


def _is_sure(line: Line, named: Named, first: int, end: int) -> bool:
    rare = not all(map(is_everyday, line.words[first:end]))
    return named.grade == "exact" or (named.grade != "loose" and rare)


def _name(
    scope: Scope, line: Line, shown: Shown, first: int, stop: int, known: bool = False
) -> tuple[Named, int] | None:
    """The longest known name from a word on or, unless `known`, the shortest that may be one."""
    if first in line.scores and line.scores[first][1].marked:
        return None
    last = min(stop, first + _LONGEST_NAME)
    ends = [end for end in range(first + 1, last + 1) if end == stop or _ends_a_name(line, end)]
    for end in reversed(ends):
        pointed = pointed_at(line, shown, first, end)
        if pointed and pointed.certain:
            return pointed, end
        if is_a_name(scope, line.words[first:end]):
            break
    else:
        if known or not ends or line.words[first] in word_set("function") - word_set("determiner"):
            return None
        end = ends[0]
    words = line.words[first:end]
    if (
        is_talk(words)
        or line.past("no_place", first) == end
        or (first in line.scores and end == first + 1)
    ):
        return None
    name = line.as_typed(first, end)
    named = named_by(scope, name, look_up(scope, name))
    return (
        None if named.ordinary and not (named.grade == "exact" and len(words) > 1) else (named, end)
    )


def _ends_a_name(line: Line, at: int) -> bool:
    word = line.words[at]
    felt = word in meanings("opinions") or word in meanings("feelings")
    follows = ("after_name", "between_remarks", "vague_time", "lead_rating")
    return felt or at in line.pauses or at in line.scores or any(line.match(p, at) for p in follows)


def _shared(line: Line, remarks: Sequence[_Remark]) -> list[_Remark]:
    """Names in a row share the words before the first of them, and those after the last."""
    shared = list(remarks)
    for at in range(1, len(shared)):
        last, this = shared[at - 1], shared[at]
        clashes = _judges(line, last.before) and _judges(line, this.after)
        if not (this.lead or clashes) and (not last.after or _LEADS.get(last.lead) == "visit"):
            shared[at] = replace(this, lead=last.lead, before=last.before)
    for at in reversed(range(len(shared) - 1)):
        this, following = shared[at], shared[at + 1]
        of_both = _only(line, following.after).says("of_each")
        quotes = ":" in line.gap(this.after.start)  # "Dave: Zorro 5/5"
        if quotes or (_judges(line, this.before) and _judges(line, following.after)):
            continue
        if of_both and not _judges(line, this.after):
            shared[at] = replace(this, before=[*this.after, *this.before], after=following.after)
        elif not (this.after or remarks[at + 1].lead):
            shared[at] = replace(this, after=following.after)
    return shared


def _judges(line: Line, among: Sequence[int]) -> bool:
    return any(at in line.scores for at in among) or bool(felt_stars(_only(line, among)))


def _statement(scope: Scope, line: Line, remark: _Remark, day: date | None) -> Statement | None:
    """None if nothing is said of the place that could be stored."""
    kind, after = _LEADS.get(remark.lead, "rating"), remark.after
    ending, place = _only(line, after), replace(remark.place, certain=False)
    if kind in ("hide", "unhide"):
        fits = not after or line.past("after_hiding", after.start) >= after.stop
        lasts = not remark.lead.endswith("if_again") or ending.says("for_good")
        return Statement(kind, place) if fits and lasts else None
    pieces = _pieces(line, after)
    asking = next((p.start for p in pieces[1:] if _asks(line, p)), after.stop)
    told = [*remark.before, *range(after.start, asking)]
    words = _only(line, told)
    scores = [at for at in told if at in line.scores and _is_a_score(line, at, remark)]
    day = _day(scope, line, told) or day
    if words.says("hearsay") or (day and day > scope.asker.now.date()):
        return None
    score = line.scores[scores[0]][1] if len(scores) == 1 else None
    if score and denies(line.words[max(after.start, scores[0] - 3) : scores[0]]):
        return None
    felt = felt_stars(words)
    judged = remark.lead in _LEADS or ending.says("judged_past") or _opens_a_verdict(line, after)
    if not (scores or (felt and judged) or ending.says("judged_past") or remark.lead in _VISITED):
        return None
    every = remark.every or ending.says("branches")
    if every or (kind == "chain" and chain_of(scope.asker.view, place) is not None):
        kind = "chain"
    elif day or (kind == "visit" and not (scores or felt)):
        kind = "visit"
        if not day and words.says("vague_time"):
            return None
    else:
        kind = "rating"
    unused = (
        line.as_typed(piece.start, piece.stop)
        for piece in pieces
        if piece.start >= asking or _is_unused(scope, line, piece, kind, piece.start == after.start)
    )
    stars = None if score is None else score.stars() if score.marked else score.amount
    return Statement(kind, place, stars, day, felt=felt, unused=", ".join(unused))


def _only(line: Line, kept: Sequence[int]) -> Line:
    """The line with every other word blank, and no pictures."""
    words = [word if at in kept else "_" for at, word in enumerate(line.words)]
    return replace(line, words=words, pictures=())


def _pieces(line: Line, after: range) -> list[range]:
    cuts = [at for at in after[1:] if at in line.pauses or line.match("between_remarks", at)]
    return [range(*ends) for ends in pairwise([after.start, *cuts, after.stop]) if after]


def _asks(line: Line, piece: range) -> bool:
    questioned = "?" in line.gap(piece.stop)
    return questioned and line.match("question", piece.start) is not None


def _opens_a_verdict(line: Line, after: range) -> bool:
    at = line.past("copula", after.start) if after else after.start
    return at > after.start or bool(
        after and line.past("verdict", at) in (after.stop, *line.pauses)
    )


def _is_unused(scope: Scope, line: Line, piece: range, kind: Kind, first: bool) -> bool:
    if kind == "chain" and len(piece) > _LONGEST_CHAIN_ENDING:
        return True
    words = _only(line, piece)
    used = first or felt_stars(words) or any(at in line.scores for at in piece)
    talk = is_talk(line.words[piece.start : piece.stop]) or words.says("branches")
    return not (used or talk or _day(scope, line, piece))


def _is_a_score(line: Line, at: int, remark: _Remark) -> bool:
    """Whether a number stands as a score does, and is no hour or count."""
    end, score = line.scores[at]
    if score.marked or at in remark.before:
        return line.words[at - 1] not in word_set("before_a_day")
    opens = at in (remark.after.start, *line.pauses) or line.match("before_remark_score", at - 1)
    closes = end in (remark.after.stop, *line.pauses) or line.match("after_remark_score", end)
    return bool(opens and closes) and replace(score, scale=10).valid


def _day(scope: Scope, line: Line, among: Sequence[int]) -> date | None:
    timings = (read_time(line, at, scope.asker.now, past=True) for at in among)
    return next((t.when.day for t in timings if t and t.when and t.when.day), None)


def _request(line: Line, first: int) -> NextMeal:
    rest = _only(line, range(first, len(line)))
    spans = [(first, line.past("request", first)), *rest.find("alike")]
    kept = [at for at in range(first, len(line)) if not any(a <= at < b for a, b in spans)]
    text = " ".join(line.words[at] for at in kept)
    wishes = bool(pattern("no_wish").sub("", text).strip())
    return NextMeal(text if wishes else "", rest.says("alike") or not wishes)


def _stands_alone(line: Line, remark: _Remark, said: Statement) -> bool:
    if remark.lead == _OTHER:
        return False
    if said.request:
        return bool(said.place.name and (said.stars or (said.felt or 0) > 3))
    if said.kind == "visit":
        return bool(said.day and said.felt and not (said.stars or said.unused))
    named = said.place.name or (said.kind == "hide" and line.says("hiding_for_good"))
    return said.kind in ("chain", "hide", "unhide") and bool(named) and not said.unused
