"""A message that says several things: "save it, and is it open on Sunday?"."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from engine.reading.acts.guesses import QUESTIONS
from engine.reading.dialogue import Dialogue, Message
from engine.reading.references import Shown
from engine.reading.tokens import Line
from engine.search.results import Named

_TALK = {"greeting", "thanks", "bye", "chatter", "complaint", "yes", "no", "keep", "accept"}
_SEARCHING = frozenset({"search", "unclear", "shrug", "taste", "off_topic", "help"})
"""Parts of these kinds are read again as one."""
_ASKING = QUESTIONS | {"safety", "request"}
_ON_THEIR_OWN = _ASKING | {"compare", "like", "more", "why", "save", "want", "choose", "pick"}
"""A message is taken apart only for one of these."""
_BESIDE = _ON_THEIR_OWN | {"feeling", "rating", "visit", "reject", "diet", "home", "best"}
_MOST_PARTS = 6


def read_parts(
    read: Callable[[Sequence[int], Dialogue], Message], plain: Line, dialogue: Dialogue
) -> Message | None:
    """The message, if it is more than one thing. `read` reads the words at some positions."""
    starts = sorted({0, *(first for first, _ in plain.find("new_part")), *_after_pauses(plain)})
    if not 1 < len(starts) <= _MOST_PARTS:
        return None
    searching: list[int] = []
    said: list[Message] = []
    search, state = None, dialogue
    for start, end in pairwise([*starts, len(plain)]):
        span = range(min(plain.past("connective", start), end - 1) if start else 0, end)
        message = replace(read(span, state), closed=False)
        state = replace(state, needs=message.needs, shown=_shown_after(message, state.shown))
        if message.act in _SEARCHING:
            search = None if searching else message
            searching += span
        elif message.act not in _TALK:
            said.append(message)
    said = [message for message in said if not (searching and message.act == "more")]
    kinds = {message.act for message in said}
    if not kinds <= _BESIDE or (kinds and kinds.isdisjoint(_ON_THEIR_OWN)):
        return None
    if searching:
        search = search or read(searching, dialogue)
    name = search and search.query and search.query.name
    if said and name and name.standing == "only":
        return None  # "Zorro, is it open?"
    if search and search.act in ("search", "taste"):
        said.insert(0, search)
    elif not said:
        return search
    return replace(_joined(said), needs=state.needs)


def _after_pauses(plain: Line) -> list[int]:
    return [at for at in plain.pauses if at < len(plain) and plain.match("part_opening", at)]


def _shown_after(message: Message, shown: Shown) -> Shown:
    """What "it" means in the next part."""
    if message.act in ("search", "taste", "more", "like"):
        return replace(shown, subject=None, rivals=(), coming=True)
    if len(message.places) == 1 and message.places[0].rows and message.act != "reject":
        subject, *rivals = message.places[0].rows[: message.places[0].tied or 1]
        return replace(shown, subject=subject, rivals=tuple(rivals), coming=False)
    return shown


def _joined(said: Sequence[Message]) -> Message:
    """The first, with the others beside it. Questions about the same places become one."""
    kept: list[Message] = []
    asked = [message.places for message in said if message.act in _ASKING]
    for message in said:
        if message.act in ("pick", "choose") and any(_same(message.places, p) for p in asked):
            continue
        unsaid = not any(named.rows or named.name for named in message.places)
        for at, other in enumerate(kept if message.act in _ASKING else ()):
            same = other.act in _ASKING and _same(message.places, other.places)
            if same or (unsaid and other.act in _ASKING | {"search", "taste", "more", "like"}):
                kept[at] = replace(other, asks=tuple(dict.fromkeys([*other.asks, *message.asks])))
                break
        else:
            kept.append(message)
    return replace(kept[0], also=tuple(kept[1:]))


def _same(these: Sequence[Named], those: Sequence[Named]) -> bool:
    return [named.rows[:1] for named in these] == [named.rows[:1] for named in those]
