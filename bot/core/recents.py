"""What each member was last shown in each channel, so that their next message can refer to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from cachetools import TTLCache

from bot.core.replies import Action, Menu, Reply
from bot.core.requests import Request
from engine.search.results import Search

REMEMBERED_SECONDS = 20 * 60
_MOST_CONVERSATIONS = 5000


@dataclass(frozen=True, slots=True)
class Recent:
    search: Search | None = None
    """The last search."""
    listed: Mapping[int, str] = field(default_factory=dict)
    """The ids in the last list, by their numbers."""
    subject: str = ""
    """The id of the place that "it" means."""
    offered: tuple[Action, ...] = ()
    """The last reply's buttons and choices."""
    private: bool = False
    """Some of this was shown only to the member, so whatever builds on it must be too."""


class Recents:
    """Kept in memory only, and not for long."""

    def __init__(self, seconds: Callable[[], float]) -> None:
        self._recents: TTLCache[tuple[str, str], Recent] = TTLCache(
            _MOST_CONVERSATIONS, REMEMBERED_SECONDS, seconds
        )

    def of(self, request: Request) -> Recent:
        return self._recents.get((request.member_id, request.channel)) or Recent()

    def note(self, request: Request, reply: Reply) -> None:
        recent = self.of(request)
        rows = (row.choices if isinstance(row, Menu) else row for row in reply.controls)
        self._recents[request.member_id, request.channel] = replace(
            recent, offered=tuple(action for row in rows for action in row)
        )

    def forget(self, member: str) -> None:
        for key in [key for key in self._recents if key[0] == member]:
            self._recents.pop(key, None)
