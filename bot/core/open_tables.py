"""Joining a table in words. It is the one thing that a channel's members can all refer to."""

import re
from collections.abc import Callable

from cachetools import TTLCache

from bot.core.codes import Codes
from bot.core.replies import Menu, Reply
from bot.core.requests import Request
from engine.core.dataset import SECONDS_PER_DAY
from engine.core.errors import ForkcastError
from engine.core.text import fold

JOIN, LEAVE = "pick-join", "pick-leave"
"""The steps of a table's two buttons."""
_MOST_CHANNELS = 5000
_PHRASES = {
    JOIN: r"(?:(?:can|could|may) i |let me |ill |i (?:want to|wanna) |id like to )?join(?: in)?"
    r"|(?:im|i am) (?:in|down|coming|joining|game)|ill (?:come|be there)|(?:count|deal) me in"
    r"|(?:add|include) me|sign me up|save me a seat|me too",
    LEAVE: r"leave|(?:im|i am) (?:out|not coming)|count me out|(?:remove|drop) me"
    r"|(?:i )?(?:cant|cannot|wont) (?:make it|come|join)",
}
_OPENING = r"(?:(?:ok|okay|yes|yeah|yep|sure|ooh|oh|hey|sorry|actually|nah|no|please|pls) )*"
_ENDING = r"(?: (?:(?:to |at |from )?(?:the|this) table|too|as well|please|pls|sorry|today|then))*"
_SAID = {step: re.compile(f"{_OPENING}(?:{words}){_ENDING}") for step, words in _PHRASES.items()}


class OpenTables:
    """The buttons of each channel's latest table, which everyone there can see. In memory only."""

    def __init__(self, codes: Codes, seconds: Callable[[], float]) -> None:
        self._codes = codes
        self._latest: TTLCache[tuple[str | None, str], tuple[str, ...]]
        self._latest = TTLCache(_MOST_CHANNELS, SECONDS_PER_DAY, seconds)

    def note(self, request: Request, reply: Reply) -> None:
        if request.private or reply.private:
            return
        codes = tuple(a.code for row in reply.controls if not isinstance(row, Menu) for a in row)
        if self._running(JOIN, codes):
            self._latest[request.server, request.channel] = codes

    def button_for(self, request: Request, line: str) -> str | None:
        """The code of the Join or Leave button that a line stands for, or None if it is neither.

        It is of the table that the line replies to, or else of the channel's latest.
        """
        step = next((step for step, said in _SAID.items() if said.fullmatch(fold(line))), None)
        if step is None or not request.channel:
            return None
        latest = self._latest.get((request.server, request.channel), ())
        if code := self._running(step, (*request.quoted, *latest)):
            return code
        raise ForkcastError(
            "I know of no table here. Tap a button on the one that you mean, or open one with "
            f"{request.prefix}pick."
        )

    def _running(self, step: str, codes: tuple[str, ...]) -> str | None:
        return next((code for code in codes if self._codes.step_of(code) == step), None)
