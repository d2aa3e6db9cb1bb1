"""Reading messages in a conversation about the invented town."""

from dataclasses import replace

from engine.reading.dialogue import Dialogue
from engine.reading.message import read_message
from engine.reading.references import Shown
from engine.reading.searches import Search, read_search
from engine.reading.tokens import tokenise
from engine.reading.wishes import meaningful, pack
from engine.search.filters.exclusions import label_of

NOTHING_SHOWN = Shown()


def row_of(town, name):
    return town.called(range(len(town.scope.main.catalogue.places))).index(name)


def listing(town, *names, subject=None):
    rows = tuple(row_of(town, name) for name in names)
    return Shown(rows, dict(enumerate(rows, 1)), subject and row_of(town, subject))


def read(town, *lines, shown=NOTHING_SHOWN, **state):
    """The last message, where each builds on the search and the needs that the others left."""
    dialogue = Dialogue(shown, **state)
    for line in lines:
        message = read_message(town.scope, tokenise(line), dialogue)
        dialogue = replace(dialogue, needs=message.needs)
        if message.search is not None:
            wishes = (
                clause for clause in meaningful(query_of(town, message)) if not clause.is_need
            )
            dialogue = replace(dialogue, search=Search(wishes=pack(wishes)))
    return message


def query_of(town, message):
    return message.query or read_search(town.scope, message.search)


def held(needs):
    """The labels of needs, with "!" after an allergy."""
    return {label_of(need) + "!" * need.allergy for need in needs}
