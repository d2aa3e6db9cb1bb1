"""A case as played: the replies, and what replaying it with one more line finds out."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec

from benchmarks.conversation.chat import Chat, Reply
from benchmarks.conversation.facts import Facts, Place

_RECORDS = ("!ratings", "!want", "!prefs", "!home", "!closed")


@dataclass(frozen=True)
class Scene:
    """Lines from a fresh member. The first `earlier` of them come before the judged message."""

    chat: Chat
    facts: Facts
    chosen: dict[str, Place]
    lines: tuple[str, ...]
    earlier: int
    in_english: Callable[[str, list[str]], str]
    """Of a reply's text, and the names of its places."""

    @cached_property
    def replies(self) -> list[Reply]:
        """The reply to each line."""
        return self.chat.play(self.lines)

    @property
    def reply(self) -> Reply:
        """The reply to the last line."""
        return self.replies[-1]

    @cached_property
    def english(self) -> Reply:
        """The reply to the last line, for the checks that read its wording."""
        text = self.in_english(self.reply.text, [place.name for place in self.places])
        return msgspec.structs.replace(self.reply, text=text)

    @property
    def places(self) -> list[Place]:
        """The catalogue's places in the last reply."""
        return [self.facts.places[key] for key in self.reply.ids if key in self.facts.places]

    def shown(self, line: str = "") -> list[Place]:
        """The places in the reply to an earlier line, counted from 1; by default the last."""
        reply = self.replies[int(line or self.earlier) - 1]
        return [self.facts.places[key] for key in reply.ids]

    def resolve(self, reference: str) -> Place:
        """`place`, `other`, or a place shown earlier: `#2`, `#last`, or `#2@1` for line 1's."""
        if not reference.startswith("#"):
            return self.chosen[reference]
        position, _, line = reference[1:].partition("@")
        return self.shown(line)[-1 if position == "last" else int(position) - 1]

    def then(self, line: str) -> "Scene":
        """The same conversation, one line longer."""
        return replace(self, lines=(*self.lines, line))

    def instead(self, *lines: str) -> "Scene":
        """The same earlier lines, with another ending."""
        return replace(self, lines=(*self.lines[: self.earlier], *lines))

    def records(self) -> list[list[str] | str]:
        """What is held about the member afterwards."""
        rated, wanted, *rest = self.chat.play((*self.lines, *_RECORDS))[-len(_RECORDS) :]
        return [rated.ids, wanted.ids, *(reply.text for reply in rest)]
