"""Reads a free message: what it does, what it is about, and what the conversation comes to."""

from dataclasses import replace

from engine.reading.acts.guesses import best_guess
from engine.reading.acts.own_questions import read_own_question
from engine.reading.acts.rules import settled
from engine.reading.acts.table_talk import read_table_talk
from engine.reading.acts.tags import plainly, sentence_of
from engine.reading.comparatives import changes, comparatives
from engine.reading.dialogue import Dialogue, Message, Reading
from engine.reading.needs import joined, stated
from engine.reading.phrases import Phrases
from engine.reading.references import pointers
from engine.reading.searches import read_query
from engine.reading.statements.grammar import read_statements, whole_form
from engine.reading.tokens import Line
from engine.reading.wishes import unpack
from engine.search import query as q
from engine.search.index import Scope
from engine.search.query import Clause, Query
from engine.search.results import Named


def read_message(scope: Scope, line: Line, dialogue: Dialogue) -> Message:
    """A visit on a day that cannot be, or cannot be told, raises ForkcastError."""
    needs, shown = dialogue.needs, dialogue.shown
    if not (line.words or line.pictures):
        return Message("chatter", needs)
    if said := read_statements(scope, line, shown):
        told = stated(read_query(Phrases(scope, line))) if line.says("illness") else []
        allergies = (need for need in told if need.allergy)
        places = tuple(statement.place for statement in said)
        return Message("statement", joined(needs, allergies), places, True, said)
    plain = plainly(scope, line)
    if dialogue.in_channel and (talk := read_table_talk(scope, line, plain, dialogue)):
        return talk
    if act := whole_form(plain, ("undo", "yes")):
        return Message(act, needs, closed=True)
    if question := read_own_question(scope, line, plain, shown):
        return Message("own_question", needs, own_question=question)
    pointing = [*pointers(plain, shown)]
    for pointer in pointing:
        if pointer.row is not None and pointer.last - pointer.first == len(line):
            named = Named("", (pointer.row,), True, grade="exact", tied=1)
            return Message("about" if line.questioned else "pick", needs, (named,))
    given = [
        Clause(q.Listed(scope.asker.view.place(pointer.row).id), pointer.first, pointer.last)
        for pointer in pointing
        if pointer.plain and pointer.row is not None
    ]
    compared = comparatives(plain)
    old = unpack(scope, dialogue.search.wishes, Query()) if dialogue.search else None
    if old is not None:
        seen = shown.page if shown.subject is None else (shown.subject,)
        given = changes(scope, plain, compared, old, seen, given)
    phrases = Phrases(scope, line, given)
    query = read_query(phrases)
    for clause in given:
        clause.negated &= isinstance(clause.meaning, q.Listed)  # "No too expensive"
    sentence = sentence_of(phrases, plain, query, pointing, bool(compared))
    reading = Reading(scope, dialogue, sentence, best_guess(scope, sentence, shown), old, given)
    return replace(settled(reading), together=plain.says("together"))
