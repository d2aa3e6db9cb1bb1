"""Whether a message is meant for the bot, and what it says once the addressing is taken off."""

import re
from collections.abc import Collection
from dataclasses import dataclass

_MENTION = re.compile(r"<@[!&]?([0-9]{1,20})>")


@dataclass(frozen=True, slots=True)
class Said:
    line: str
    addressed: bool
    """Certainly for us. A prefix alone is not proof, as other bots may share it."""
    mentions: tuple[int, ...]
    """The ids of the others whom it names, in order."""
    prefixed: bool = True
    """It began with the prefix or a slash, so a command's name at its start is that command."""


def hear(
    content: str, prefix: str, own_ids: Collection[int], direct: bool, pinged: bool = False
) -> Said | None:
    """`direct` is a direct message, and `pinged` a reply to the bot with its ping on. Such a reply
    is for the others in the channel if it has no words, or names one of them.

    `own_ids` are the bot's and its role's, which Discord offers side by side after an "@".
    """
    text = content.strip()
    opening = _MENTION.match(text)
    called = opening is not None and int(opening[1]) in own_ids
    others = tuple(who for who in map(int, _MENTION.findall(text)) if who not in own_ids)
    addressed = called or direct or (pinged and bool(text) and not others)
    if opening and called:
        text = text[opening.end() :].lstrip(" \t\n,:")
    if prefixed := text[: len(prefix)].lower() == prefix.lower():
        text = text[len(prefix) :]
    elif addressed:
        # A slash command, typed out instead of picked.
        prefixed, text = text.startswith("/"), text.removeprefix("/")
    else:
        return None
    return Said(" ".join(_MENTION.sub(" ", text).split()), addressed, others, prefixed)
