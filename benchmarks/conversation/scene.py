"""A case as played: the replies, and what replaying it with one more line finds out."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec

from benchmarks.conversation.chat import Chat, Reply
from benchmarks.conversation.facts import Facts, Place
from engine.language.translation import ENGLISH

_RECORDS = ("!ratings", "!want", "!prefs", "!home", "!closed")


@dataclass(frozen=True)
class Scene:
    """Lines from a fresh member. The first `earlier` of them come before the judged message."""

    chat: Chat
    facts: Facts
    chosen: dict[str, Place]
    lines: tuple[str, ...]
    earlier: int
    language: str
    in_english: Callable[[str, list[str]], list[str]]
    """The readings of a reply's text, given the names of places."""
    opening: tuple[str, ...] = ()
    """Said first, and not counted among the lines."""

    @cached_property
    def replies(self) -> list[Reply]:
        """The reply to each line."""
        return self.chat.play((*self.opening, *self.lines))[len(self.opening) :]

    @property
    def reply(self) -> Reply:
        """The reply to the last line."""
        return self.replies[-1]

    @cached_property
    def readings(self) -> list[Reply]:
        """The reply to the last line, as each English reply that it is a translation of."""
        shown = (self.facts.places.get(key) for reply in self.replies for key in reply.ids)
        names = {place.name for place in (*shown, *self.chosen.values()) if place}
        texts = self.in_english(self.reply.text, sorted(names))
        return [msgspec.structs.replace(self.reply, text=text) for text in texts]

    @property
    def english(self) -> Reply:
        """The reply to the last line, for the checks that read its wording."""
        return self.readings[0]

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

    def in_one_language(self) -> "Scene":
        """The same conversation, in which a check's English line does not change the replies'."""
        if self.language == ENGLISH:
            return self
        return replace(self, opening=(f"!prefs language {self.language}",))

    def records(self) -> list[list[str] | str]:
        """What is held about the member afterwards."""
        lines = (*self.opening, *self.lines, *_RECORDS)
        rated, wanted, *rest = self.chat.play(lines)[-len(_RECORDS) :]
        return [rated.ids, wanted.ids, *(reply.text for reply in rest)]
