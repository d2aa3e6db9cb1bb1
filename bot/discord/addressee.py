"""Whether a message is meant for the bot, and what it says once the addressing is taken off."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, TypeAlias

Ping: TypeAlias = Literal["on", "off"]
_MENTION = re.compile(r"<@[!&]?([0-9]{1,20})>")


@dataclass(frozen=True, slots=True)
class Addressed:
    line: str
    addressed: bool
    """Certainly for us. Other bots may share a prefix, and a reply with no ping may be an aside."""
    mentions: tuple[int, ...]
    """The ids of the others whom it names, in order."""
    prefixed: bool = True
    """It began with the prefix or a slash, so a command's name at its start is that command."""


def hear(
    content: str, prefix: str, own_ids: Collection[int], direct: bool, reply: Ping | None = None
) -> Addressed | None:
    """`direct` is a direct message, and `reply` says how a reply to the bot had its ping set. A
    reply is for the others in the channel if it has no words, or names one of them.

    `own_ids` are the bot's and its role's, which Discord offers side by side after an "@".
    """
    text = content.strip()
    opening = _MENTION.match(text)
    called = opening is not None and int(opening[1]) in own_ids
    others = tuple(who for who in map(int, _MENTION.findall(text)) if who not in own_ids)
    replies = reply is not None and bool(text) and not others
    addressed = called or direct or (replies and reply == "on")
    if opening and called:
        text = text[opening.end() :].lstrip(" \t\n,:")
    if prefixed := text[: len(prefix)].lower() == prefix.lower():
        text = text[len(prefix) :]
    elif addressed or replies:
        # A slash command, typed out instead of picked.
        prefixed, text = text.startswith("/"), text.removeprefix("/")
    else:
        return None
    return Addressed(" ".join(_MENTION.sub(" ", text).split()), addressed, others, prefixed)
