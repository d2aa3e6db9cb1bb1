"""After the bot has asked a question, the next message is first read as its answer."""

from dataclasses import replace

from engine.core.text import fold
from engine.language.lexicon import word_set
from engine.reading.dialogue import Dialogue, Message
from engine.reading.names.in_argument import read_name
from engine.reading.references import pointed, pointed_at
from engine.reading.searches import locate
from engine.reading.tokens import Line
from engine.search.index import Scope


def read_answer(scope: Scope, plain: Line, dialogue: Dialogue) -> Message | None:
    """The message, if all of it says which place was meant, or where home is."""
    asked, shown = dialogue.unanswered, dialogue.shown
    if plain.asks or not (asked or shown.choices):
        return None
    if asked is None:
        row = _chosen(scope, plain, shown.choices)
        return None if row is None else Message("pick", dialogue.needs, (pointed((row,)),))
    asked = replace(asked, needs=dialogue.needs, closed=False)
    text = plain.as_typed(plain.past("before_an_answer", 0), len(plain))
    if asked.act == "home":
        area = locate(scope, text)
        return replace(asked, area=area, detail=text, affirms=True) if area else None
    named = pointed_at(plain, shown) or read_name(scope, text)
    fits = named.rows and named.grade != "loose" and not named.ordinary
    return replace(asked, places=(shown.first(named),)) if fits else None


def _chosen(scope: Scope, plain: Line, rows: tuple[int, ...]) -> int | None:
    """The only one of the places on offer whose name or address has all of the words."""
    words = {word for word in plain.words if word not in word_set("around_a_choice")}

    def has_them(row: int) -> bool:
        place = scope.asker.view.place(row)
        said = " ".join([place.name, place.address, place.city, *place.neighbourhoods])
        return words.issubset(fold(said).split())

    fitting = [*filter(has_them, rows)] if any(map(str.isalpha, words)) else []
    return fitting[0] if len(fitting) == 1 else None
