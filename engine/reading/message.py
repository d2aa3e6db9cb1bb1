"""Reads a free message: what it does, what it is about, and what the conversation comes to."""

from collections.abc import Sequence
from dataclasses import replace

from engine.core.geo import Area
from engine.reading.acts.answering import read_answer
from engine.reading.acts.guesses import best_guess
from engine.reading.acts.own_questions import read_own_question
from engine.reading.acts.questions import asking
from engine.reading.acts.rules import settled
from engine.reading.acts.table_talk import read_table_talk
from engine.reading.acts.tags import plainly, sentence_of
from engine.reading.asks import Ask, requests
from engine.reading.comparatives import changes, comparatives
from engine.reading.dialogue import Dialogue, Message, Reading
from engine.reading.needs import joined, stated
from engine.reading.parts import read_parts
from engine.reading.phrases import Phrases
from engine.reading.references import Shown, pointed, pointers
from engine.reading.searches import read_query
from engine.reading.statements.grammar import read_statements, whole_form
from engine.reading.tokens import Line, tokenise
from engine.reading.wishes import unpack
from engine.search import query as q
from engine.search.index import Scope
from engine.search.names.lookup import look_up
from engine.search.query import Clause, Query


def read_message(scope: Scope, line: Line, dialogue: Dialogue) -> Message:
    """A visit on a day that cannot be, or cannot be told, raises ForkcastError."""
    if dialogue.public.page and not (dialogue.shown.it().rows or dialogue.table):
        points = any(pointer.plain for pointer in pointers(line, dialogue.public))
        dialogue = replace(dialogue, shown=dialogue.public) if points else dialogue
    if dialogue.in_channel or dialogue.table:
        return read_table_talk(scope, line, dialogue, _read)
    return _read(scope, line, dialogue)


def _read(scope: Scope, line: Line, dialogue: Dialogue) -> Message:
    needs, shown = dialogue.needs, dialogue.shown
    if not (line.words or (line.pictures and look_up(scope, line.typed).exact)):
        return Message("chatter", needs)
    if said := read_statements(scope, line, shown):
        told = _allergies(scope, line)
        for unused in filter(None, (statement.unused for statement in said)):
            told += _read(scope, tokenise(unused), Dialogue(Shown())).needs
        places = tuple(statement.place for statement in said)
        return Message("statement", joined(needs, told), places, True, said)
    plain = plainly(scope, line)
    if act := whole_form(plain, ("undo", "yes")):
        return Message(act, needs, closed=True)
    if answer := read_answer(scope, plain, dialogue):
        return answer
    asked = range(line.next_pause(0) if line.says("illness") else len(line))
    if question := read_own_question(scope, line.only(asked), plain.only(asked), shown):
        told = _allergies(scope, line.only(range(len(asked), len(line))))
        return Message("own_question", joined(needs, told), own_question=question)

    if invites := dialogue.in_channel and plain.says("inviting"):
        dialogue = _for_the_channel(dialogue, plain)

    def read(positions: Sequence[int], state: Dialogue) -> Message:
        return _read_part(scope, line.only(positions), plain.only(positions), state)

    message = read_parts(read, plain, dialogue) or _read_part(scope, line, plain, dialogue)
    return replace(message, together=plain.says("together"), invites=invites)


def _for_the_channel(dialogue: Dialogue, plain: Line) -> Dialogue:
    """An invitation builds on a list that the channel saw, and on one place only if it says so."""
    shown = dialogue.shown
    shared = shown.page == dialogue.public.page and not shown.has_subject
    if dialogue.table or shared or plain.says("singular"):
        return dialogue
    return replace(dialogue, shown=Shown(), search=None, topic=None)


def _allergies(scope: Scope, line: Line) -> list[Clause]:
    told = stated(read_query(Phrases(scope, line))) if line.says("illness") else []
    return [need for need in told if need.allergy]


def _read_part(scope: Scope, line: Line, plain: Line, dialogue: Dialogue) -> Message:
    shown = dialogue.shown
    pointing = [*pointers(plain, shown)]
    for pointer in pointing:
        first, last = plain.past("opener", 0), plain.past("closer", pointer.last)
        again = plain.match("picking_again")
        alone = pointer.first in (0, first, again and plain.end_of(again)) and last == len(line)
        scores = (
            shown.awaits_score and not pointer.plain and pointer.last - pointer.first < len(line)
        )
        scores &= not (again and again["meant"])
        if len(pointer.rows) == 1 and alone and not scores:
            message = Message("pick", dialogue.needs, (pointed(pointer.rows),))
            if dialogue.topic and dialogue.topic[0] != "compare" and plain.match("and_that"):
                return asking(message, Ask(*dialogue.topic))
            return asking(message, Ask("about")) if line.questioned else message
    asked = [*requests(plain)]
    requested = {(first, end) for _, first, end in asked}
    requested |= {*plain.find("says_nothing")}
    requested |= {*plain.find("had_lately")} if plain.says("negative") else set()
    given = [Clause(q.Filler(), *span) for span in sorted(requested)]
    listed = {
        Clause(_listed(scope, pointer.rows[0]), pointer.first, pointer.last): pointer.rows[1:]
        for pointer in pointing
        if pointer.plain and pointer.rows
    }
    for span in plain.find("like_it") if shown.it().rows else ():
        listed[Clause(_listed(scope, shown.it().rows[0]), *span)] = ()
    compared = comparatives(plain)
    old = unpack(scope, dialogue.search.wishes, Query()) if dialogue.search else None
    given = [*listed, *given, *_next_door(scope, plain, shown)]
    seen = shown.page if shown.subject is None else (shown.subject,)
    if old is not None or seen:
        given += changes(scope, plain, compared, old or Query(), seen)
    given = _apart(given)
    phrases = Phrases(scope, line, given)
    query = read_query(phrases)
    for clause in given:
        clause.negated &= isinstance(clause.meaning, q.Listed)  # "No too expensive"
    refused = ((clause, row) for clause, rows in listed.items() if clause.negated for row in rows)
    query = query.plus(replace(clause, meaning=_listed(scope, row)) for clause, row in refused)
    sentence = replace(
        sentence_of(phrases, plain, query, pointing, bool(compared)),
        asks=tuple(dict.fromkeys(ask for ask, _, _ in asked)),
        requested=frozenset(at for span in requested for at in range(*span)),
    )
    return settled(
        Reading(scope, dialogue, sentence, best_guess(scope, sentence, shown), old, given)
    )


def _next_door(scope: Scope, plain: Line, shown: Shown) -> list[Clause]:
    if shown.subject is None or (place := scope.asker.view.place(shown.subject)).latitude is None:
        return []
    near = q.Near(Area(place.name, place.metro, place.latitude, place.longitude))
    return [Clause(near, *span) for span in plain.find("next_door")]


def _listed(scope: Scope, row: int) -> q.Listed:
    return q.Listed(scope.asker.view.place(row).id)


def _apart(clauses: Sequence[Clause]) -> list[Clause]:
    """Of clauses that share a word, the first."""
    kept: list[Clause] = []
    for clause in clauses:
        if all(clause.end <= other.start or other.end <= clause.start for other in kept):
            kept.append(clause)
    return kept
