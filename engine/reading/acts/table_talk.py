"""What is said where there may be a table: its own forms, and the rest as any message is read."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime
from typing import TypeAlias

from engine.reading.acts.table_forms import (
    ONLY_ASKS,
    TableSeen,
    TableTalk,
    move_to,
    read_forms,
    table_wishes,
)
from engine.reading.acts.tags import plainly
from engine.reading.dialogue import Dialogue, Message
from engine.reading.needs import Needs, joined, stated, updated
from engine.reading.phrases import Phrases
from engine.reading.references import Shown
from engine.reading.searches import Search, read_query, read_search
from engine.reading.statements.feelings import denies
from engine.reading.tokens import Line
from engine.reading.wishes import pack, unpack
from engine.search import query as q
from engine.search.hours import When
from engine.search.index import Scope
from engine.search.query import Clause, Query, field_of

Reader: TypeAlias = Callable[[Scope, Line, Dialogue], Message]

_OF_A_LIST = {"reject": "veto", "choose": "choose", "more": "others"}
_SEARCHES = ("search", "taste", "diet")
_COURTESY = ("thanks", "chatter", "greeting", "bye", "yes")
_IDLE = (*_SEARCHES, "unclear", "shrug", "off_topic", "feeling", "no", "keep", "complaint")
"""Beside one of a table's forms, these get no answer of their own."""


def read_table_talk(scope: Scope, line: Line, dialogue: Dialogue, read: Reader) -> Message:
    """The message, with what it asks of the table, if anything. `read` reads any other message."""
    seen, plain = dialogue.table, plainly(scope, line)
    if seen is None and plain.says("inviting"):
        return read(scope, line, dialogue)
    talk, left = read_forms(plain, seen, scope.asker.now)
    talk = talk if _counts(talk, seen, plain) else TableTalk()
    if talk.move and _may_be_their_own(dialogue, plain):
        message = read(scope, line, dialogue)
        if message.act in ("statement", "hours"):
            return message
    if talk != TableTalk() and not left:
        return Message(talk.act or "join", dialogue.needs, closed=True, table_talk=talk)
    if seen is None or seen.state == "over":
        return read(scope, line, dialogue)
    if talk == TableTalk() and _proposes_another_meal(scope, line, plain):
        return read(scope, line, replace(dialogue, table=None, shown=Shown(), search=None))
    if talk != TableTalk():
        line, plain = line.only(left), plain.only(left)
        stands = talk.act in ("", "veto", *ONLY_ASKS) and not plain.says("second_thoughts")
        talk = replace(talk, closed=talk.closed and stands)
    for_it = _is_for(seen, plain, talk)
    if for_it and 0 < (wish := line.past("before_table_wish", 0)) < len(line):
        line, plain = line.only(range(wish, len(line))), plain.only(range(wish, len(line)))
    at_it = replace(dialogue, shown=seen.shown, search=seen.search)
    message, own = read(scope, line, at_it if for_it else dialogue), []
    added = tuple(n for n in message.needs if n.allergy and n not in dialogue.needs)
    for part in (replace(message, also=()), *message.also):
        before = talk
        if part.act in _OF_A_LIST and (for_it or seen.in_view):
            talk = _with_places(seen, part, talk, for_it)
        elif part.act in _SEARCHES and for_it and (part.affirms or part.act != "diet"):
            said = read_query(Phrases(scope, line))
            talk = _with_needs(said, seen, part.act, added, talk)
            talk = _with_time(said, plain, scope.asker.now, talk)
            talk = _with_search(scope, plain, seen, part, before, talk)
        elif part.act in _SEARCHES and part.affirms and _may_suggest(seen, plain, talk):
            told = [need for need in message.needs if need not in dialogue.needs]
            offered = _with_search(scope, plain, seen, part, before, talk)
            needs = joined(seen.needs, told) if told else None
            if offered.search or needs:
                talk = TableTalk(search=offered.search, needs=needs, suggests=True)
        elif part.act in ("no", "shrug") and for_it and talk == TableTalk():
            talk = replace(talk, act="keep")
        elif talk != TableTalk() and part.act in _IDLE:
            talk = replace(talk, unread="" if added else line.typed, late_needs=added)
        if talk.suggests or (talk == before and part.act not in _COURTESY):
            own.append(part)
    if added and talk.needs is None and seen.seated and seen.state == "open":
        talk = replace(talk, needs=joined(seen.needs, added)) if for_it else talk
    if talk == TableTalk():
        return message
    talk = replace(talk, closed=False) if talk.move and talk.unread else talk
    first = replace(own[0], also=tuple(own[1:])) if own else message
    return replace(first, needs=message.needs, table_talk=replace(talk, aside=bool(own)))


def _proposes_another_meal(scope: Scope, line: Line, plain: Line) -> bool:
    """An invitation with a food and a day of its own is not about the open table."""
    if not plain.says("inviting") or plain.says("swapping"):
        return False
    said = read_query(Phrases(scope, line))
    return bool(said.each(q.Food)) and any(when.day for _, when in said.each(When))


def _may_be_their_own(dialogue: Dialogue, plain: Line) -> bool:
    """Whether "make it 4" or "and Sunday?" may follow their own rating or question."""
    asked = dialogue.shown.has_subject and dialogue.topic and dialogue.topic[0] == "hours"
    return bool(asked or dialogue.shown.correctable) and not plain.says("of_the_table")


def _is_for(seen: TableSeen, plain: Line, talk: TableTalk) -> bool:
    """Whether wishes in these words are for the table, and not for the speaker alone."""
    if seen.state != "open" or plain.says("for_myself"):
        return False
    involved = seen.seated or seen.addressed or plain.says("for_everyone")
    return talk.joins or (seen.in_view and involved)


def _may_suggest(seen: TableSeen, plain: Line, talk: TableTalk) -> bool:
    """Whether someone who has not joined may be searching with the table in mind."""
    of_it = seen.in_view or (seen.state == "open" and plain.says("of_the_table"))
    return of_it and talk == TableTalk() and not plain.says("for_myself")


def _counts(talk: TableTalk, seen: TableSeen | None, plain: Line) -> bool:
    """Whether forms are said to the table. "Keep it" and "too early" may be of anything."""
    if talk.joins or talk.act in ("leave", "who", "vote", "end_vote", "veto", "choose", "favour"):
        return True
    if seen is None or (talk.act == "call_off" and plain.says("the_outing")):
        return seen is not None
    involved = (seen.seated or seen.addressed) and seen.state != "over"
    if talk.move:
        return _is_for(seen, plain, talk) or (involved and plain.says("of_the_table"))
    if talk.act == "options":
        return seen.in_view or (involved and seen.state == "open")
    if talk.act == "maybe":
        return seen.in_view and not seen.seated
    return (seen.state == "open" and plain.says("of_cancelling")) or (
        involved and (seen.in_view or seen.state == "decided")
    )


def _with_places(seen: TableSeen, message: Message, talk: TableTalk, for_it: bool) -> TableTalk:
    """The talk with a veto, a choice or a call for others, if that is of the table's list."""
    page, act = seen.shown.page, _OF_A_LIST[message.act]
    rows = [row for named in message.places for row in named.rows[: named.tied or 1]]
    listed = tuple(dict.fromkeys([*talk.rows, *(row for row in rows if row in page or for_it)]))
    if act == "veto" and (not rows or (len(page) > 1 and listed == page)):
        act = "others"
    if talk.act not in ("", act) or not (listed or act == "others"):
        return talk
    return replace(talk, act=act, rows=listed, closed=message.closed and talk.closed)


def _with_needs(said: Query, seen: TableSeen, act: str, added: Needs, talk: TableTalk) -> TableTalk:
    """An allergy joins the table's and is never lifted there. One's own diet is only offered."""
    told = [*stated(said), *added]
    diets = tuple(need for need in told if not need.allergy and (need.own or act == "diet"))
    kept = updated(seen.needs, said, []) if act == "search" else seen.needs
    needs = joined(kept, (need for need in told if need not in diets))
    return replace(talk, diets=diets, needs=None if needs == seen.needs else needs)


def _with_time(said: Query, plain: Line, now: datetime, talk: TableTalk) -> TableTalk:
    """A time among other words, which may be one that does not suit: "I have a meeting at 6"."""
    times, unclear = said.each(When), any(unread.time for _, unread in said.each(q.Unreadable))
    if talk.move or not (times or unclear):
        return talk
    doubtful = (denies(plain.words) or plain.says("of_oneself")) and not said.each(q.Food)
    if unclear or len(times) > 1 or times[0][0].negated or doubtful or plain.says("deadline"):
        return replace(talk, act=talk.act or "ask_time")
    when, chat = times[0][1], any(word == q.Word() for _, word in said.each(q.Word))
    sure = talk.closed and (when.minutes == 1 or when.day is not None) and not chat
    return replace(talk, move=move_to(when, plain, now), closed=sure)


def _with_search(
    scope: Scope, plain: Line, seen: TableSeen, message: Message, formed: TableTalk, talk: TableTalk
) -> TableTalk:
    """The talk with the table's new wishes. `formed` is what the table's own forms asked for."""
    old = unpack(scope, seen.search.wishes, Query()).clauses
    wishes = table_wishes(message.query or read_search(scope, message.search or seen.search))
    wishes = wishes if message.follows else _swapped(old, wishes)
    new = [clause for clause in wishes if _gist(clause) not in map(_gist, old)]
    known = any(c.meaning != q.Word() and not isinstance(c.meaning, q.Filler) for c in new)
    understood = known or (not new and len(wishes) < len(old))
    everyone = plain.says("for_everyone")
    asked = message.follows or seen.addressed or everyone
    if not understood and talk != TableTalk():
        return replace(talk, unread=plain.typed if new and talk == formed else "")
    if not understood and (not (asked and new) or plain.says("of_oneself")):
        return replace(talk, act="keep") if asked else formed
    refused = [place for c, place in Query(clauses=tuple(new)).each(q.Listed) if c.negated]
    if refused and len(refused) == len(new):
        rows = (scope.asker.view.row_of(place.place_id) for place in refused)
        return replace(talk, act="veto", rows=tuple(r for r in rows if r is not None), closed=False)
    moves = any(field_of(clause.meaning) == "where" for clause in new)
    search = Search(wishes=pack(wishes), metro="" if moves else seen.search.metro)
    afresh = not (message.follows or seen.addressed or (everyone and seen.seated))
    own = formed == TableTalk() and (afresh or (bool(plain.match("question")) and not everyone))
    sure = talk.closed and understood and (asked or bool(formed.move))
    return replace(talk, search=search, closed=sure, suggests=own)


def _gist(clause: Clause) -> object:
    return clause.meaning, clause.negated, clause.text * isinstance(clause.meaning, q.Word)


def _swapped(old: Iterable[Clause], new: list[Clause]) -> list[Clause]:
    """What would be a new search changes only what a table eats, and whatever else it names."""
    fields = {field_of(clause.meaning) for clause in new} - {""}
    eats = any(isinstance(c.meaning, q.Food | q.Word | q.Like | q.Listed) for c in new)
    replaced = (q.Food, q.Word, q.Like, q.Listed, q.Filler) if eats else (q.Mood,)
    kept = [
        replace(clause, end=clause.start)
        for clause in old
        if field_of(clause.meaning) not in fields
        and all(clause.meaning != other.meaning for other in new)
        and (clause.negated or not isinstance(clause.meaning, replaced))
    ]
    return [*new, *kept]
