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


def hear(content: str, prefix: str, own_ids: Collection[int], direct: bool) -> Said | None:
    """`direct` is a direct message, or a reply to one of the bot's messages.

    `own_ids` are the bot's and its role's, which Discord offers side by side after an "@".
    """
    text = content.strip()
    opening = _MENTION.match(text)
    called = opening is not None and int(opening[1]) in own_ids
    if opening and called:
        text = text[opening.end() :].lstrip(" \t\n,:")
    if prefixed := text[: len(prefix)].lower() == prefix.lower():
        text = text[len(prefix) :]
    elif called or direct:
        # A slash command, typed out instead of picked.
        prefixed, text = text.startswith("/"), text.removeprefix("/")
    else:
        return None
    named = (int(found) for found in _MENTION.findall(text))
    return Said(
        line=" ".join(_MENTION.sub(" ", text).split()),
        addressed=called or direct,
        mentions=tuple(someone for someone in named if someone not in own_ids),
        prefixed=prefixed,
    )
