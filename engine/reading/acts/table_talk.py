"""What is said to a channel's open table."""

from engine.reading.dialogue import Dialogue, Message
from engine.reading.statements.grammar import whole_form
from engine.reading.tokens import Line
from engine.search.index import Scope


def read_table_talk(scope: Scope, line: Line, plain: Line, dialogue: Dialogue) -> Message | None:
    """The message, if all of it is one of a table's closed forms."""
    act = whole_form(plain, ("join", "leave"))
    return Message(act, dialogue.needs, closed=True) if act else None
