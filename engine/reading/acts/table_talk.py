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
from engine.reading.needs import joined, stated, updated
from engine.reading.phrases import Phrases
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
    talk, left = read_forms(plain, seen, scope.asker.now)
    if seen and talk.move and not (_is_for(seen, plain, talk) or _names(seen, plain)):
        talk = TableTalk()
    if talk != TableTalk() and not left:
        return Message(talk.act or "join", dialogue.needs, closed=True, table_talk=talk)
    if seen is None or seen.state == "over":
        return read(scope, line, dialogue)
    if talk != TableTalk():
        line, plain = line.only(left), plain.only(left)
        stands = talk.act in ("", "veto", *ONLY_ASKS) and not plain.says("second_thoughts")
        talk = replace(talk, closed=talk.closed and stands)
    for_it = _is_for(seen, plain, talk)
    at_it = replace(dialogue, shown=seen.shown, search=seen.search)
    message, own = read(scope, line, at_it if for_it else dialogue), []
    for part in (replace(message, also=()), *message.also):
        before = talk
        if part.act in _OF_A_LIST and (for_it or seen.in_view):
            talk = _with_places(seen, part, talk)
        elif part.act in _SEARCHES and for_it and (part.affirms or part.act != "diet"):
            talk = _with_wishes(scope, line, plain, seen, part, talk)
        elif part.act in ("no", "shrug") and for_it and talk == TableTalk():
            talk = replace(talk, act="keep")
        elif talk != TableTalk() and part.act in _IDLE:
            talk = replace(talk, unread=line.typed)
        if talk.suggests or (talk is before and part.act not in _COURTESY):
            own.append(part)
    if talk == TableTalk():
        return message
    first = replace(own[0], also=tuple(own[1:])) if own else message
    return replace(first, needs=message.needs, table_talk=replace(talk, aside=bool(own)))


def _is_for(seen: TableSeen, plain: Line, talk: TableTalk) -> bool:
    """Whether wishes in these words are for the table, and not for the speaker alone."""
    if seen.state != "open" or plain.says("for_myself"):
        return False
    involved = seen.seated or seen.addressed or plain.says("for_everyone")
    return talk.joins or (seen.in_view and involved)


def _names(seen: TableSeen, plain: Line) -> bool:
    """Whether a new time is the table's, though it has chosen or another list came since."""
    return (seen.seated or seen.addressed) and plain.says("of_the_table")


def _with_places(seen: TableSeen, message: Message, talk: TableTalk) -> TableTalk:
    """The talk with a veto, a choice or a call for others, if that is of the table's list."""
    page, act = seen.shown.page, _OF_A_LIST[message.act]
    rows = [row for named in message.places for row in named.rows[: named.tied or 1]]
    listed = tuple(dict.fromkeys([*talk.rows, *(row for row in rows if row in page)]))
    if act == "veto" and (not rows or len(listed) == len(page) > 1):
        act = "others"
    if talk.act not in ("", act) or not (listed or act == "others"):
        return talk
    return replace(talk, act=act, rows=listed, closed=message.closed and talk.closed)


def _with_wishes(
    scope: Scope, line: Line, plain: Line, seen: TableSeen, message: Message, talk: TableTalk
) -> TableTalk:
    """The talk with the needs, the time and the search that these words leave the table."""
    said, before = read_query(Phrases(scope, line)), talk
    told = stated(said)
    diets = tuple(n for n in told if not n.allergy and (n.own or message.act == "diet"))
    kept = updated(seen.needs, said, []) if message.act == "search" else seen.needs
    needs = joined(kept, (need for need in told if need not in diets))
    talk = replace(talk, diets=diets, needs=None if needs == seen.needs else needs)
    talk = talk if talk.move else _with_time(said, plain, scope.asker.now, talk)
    old = unpack(scope, seen.search.wishes, Query()).clauses
    wishes = table_wishes(message.query or read_search(scope, message.search or seen.search))
    wishes = wishes if message.follows else _swapped(old, wishes)
    new = [clause for clause in wishes if _gist(clause) not in map(_gist, old)]
    known = any(
        clause.meaning != q.Word() and not isinstance(clause.meaning, q.Filler) for clause in new
    )
    dropped = not new and len(wishes) < len(old)
    asked = message.follows or seen.addressed or plain.says("for_everyone")
    if not (known or dropped):
        if talk != TableTalk():
            return replace(talk, unread=line.typed * (talk == before and bool(new)))
        if not (asked and new) or plain.says("of_oneself"):
            return replace(talk, act="keep") if asked or told else before
    moves = any(field_of(clause.meaning) == "where" for clause in new)
    search = Search(wishes=pack(wishes), metro="" if moves else seen.search.metro)
    sure = (known or dropped) and (asked or bool(before.move))
    alone = before == TableTalk() and not (
        message.follows or (asked and seen.seated) or seen.addressed
    )
    return replace(talk, search=search, closed=talk.closed and sure, suggests=alone)


def _with_time(said: Query, plain: Line, now: datetime, talk: TableTalk) -> TableTalk:
    """A time among other words. It may be one that does not suit, or have nothing to do with us."""
    times, unclear = said.each(When), any(unread.time for _, unread in said.each(q.Unreadable))
    foods = any(not isinstance(wish.meaning, q.Word) for wish in said.wishes)
    if (
        unclear
        or len(times) > 1
        or (times and (times[0][0].negated or denies(plain.words) > foods))
    ):
        return replace(talk, act=talk.act or "ask_time")
    if not times:
        return talk
    when = times[0][1]
    chat = any(word == q.Word() for _, word in said.each(q.Word))
    if chat and plain.says("of_oneself"):
        return replace(talk, act=talk.act or "ask_time")
    sure = (when.minutes == 1 or when.day) and not (chat or plain.says("of_oneself"))
    return replace(talk, move=move_to(when, plain, now), closed=talk.closed and bool(sure))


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
