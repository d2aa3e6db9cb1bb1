"""What each member was last shown in each channel, so that their next message can refer to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from cachetools import TTLCache

from bot.core.replies import Action, Menu, Reply
from bot.core.requests import Request
from engine.conversation.references import Shown
from engine.core.catalogue import View
from engine.search.results import Search

REMEMBERED_SECONDS = 20 * 60
_MOST_CONVERSATIONS = 2000
_DIRECT = ""


@dataclass(frozen=True, slots=True)
class Recent:
    """Places are kept by id and name, as an import may change their rows and reuse their ids."""

    search: Search | None = None
    page: tuple[tuple[str, str], ...] = ()
    """The last list."""
    numbered: Mapping[int, tuple[str, str]] = field(default_factory=dict)
    """That and its earlier pages, by the number beside each place."""
    with_list: tuple[Action, ...] = ()
    """The last list's buttons and choices."""
    subject: tuple[str, str] | None = None
    """The one place that was shown since."""
    topic: tuple[str, str] | None = None
    """The question that was last answered about a place, and its detail."""
    offered: tuple[Action, ...] = ()
    """The last reply's buttons and choices."""
    undo: Action | Search | None = None
    """The last Undo button, or the search before the last if that came later."""
    private: bool = False
    """The search was answered in private, so whatever builds on it must be too."""

    @property
    def at_list(self) -> bool:
        """Whether the last reply was the list."""
        return self.subject is None and self.offered == self.with_list

    def shown(self, view: View) -> Shown:
        def row(place: tuple[str, str] | None) -> int | None:
            found = place and view.row_of(place[0])
            return (
                found
                if place and found is not None and view.place(found).name == place[1]
                else None
            )

        numbered = {
            n: found for n, place in self.numbered.items() if (found := row(place)) is not None
        }
        page = tuple(found for place in self.page if (found := row(place)) is not None)
        if len(numbered) < len(self.numbered):
            page, numbered = (), {}
        return Shown(page, numbered, row(self.subject))


class Recents:
    """Kept in memory only, and not for long."""

    def __init__(self, seconds: Callable[[], float]) -> None:
        self._recents: TTLCache[tuple[str, str], Recent] = TTLCache(
            _MOST_CONVERSATIONS, REMEMBERED_SECONDS, seconds
        )

    def of(self, request: Request) -> Recent:
        return self._recents.get((request.member_id, request.channel)) or Recent()

    def is_continued(self, request: Request) -> bool:
        """Whether a request replies to the very message that its member was last shown."""
        return any(action.code in request.quoted for action in self.of(request).offered)

    def note(self, request: Request, reply: Reply) -> None:
        """A private reply to a request in a channel can be followed up in a direct message too."""
        member, recent = request.member_id, self.of(request)
        if request.channel and (request.private or reply.private):
            direct = self._recents.get((member, _DIRECT)) or Recent()
            self._recents[member, _DIRECT] = _after(direct, reply)
            if reply.search or recent.private:
                recent = replace(_after(recent, reply), private=True)
            else:
                recent = _after_whisper(recent, reply)
        else:
            recent = _after(
                Recent() if recent.private and (reply.places or reply.search) else recent, reply
            )
        self._recents[member, request.channel] = recent

    def note_topic(self, request: Request, topic: tuple[str, str]) -> None:
        self._recents[request.member_id, request.channel] = replace(self.of(request), topic=topic)

    def forget(self, member: str) -> None:
        for key in [key for key in self._recents if key[0] == member]:
            self._recents.pop(key, None)


def _actions(reply: Reply) -> tuple[Action, ...]:
    """Those that can be pressed alone, unlike the choices of a menu of several."""
    alone = (row for row in reply.controls if not (isinstance(row, Menu) and row.code))
    rows = (row.choices if isinstance(row, Menu) else row for row in alone)
    return tuple(action for row in rows for action in row)


def _undo(recent: Recent, reply: Reply) -> Action | Search | None:
    earlier = recent.search if reply.search and reply.search != recent.search else recent.undo
    return next((action for action in _actions(reply) if action.label == "Undo"), earlier)


def _after(recent: Recent, reply: Reply) -> Recent:
    after = replace(recent, offered=_actions(reply), undo=_undo(recent, reply))
    places = {listing.number or 0: (listing.id, listing.name) for listing in reply.places}
    subject = places.pop(0, None)
    if subject and recent.page:
        return replace(after, subject=subject)  # A card's similar places do not replace the list.
    if not (reply.places or reply.search):
        return after
    return replace(
        after,
        search=reply.search or recent.search,
        page=tuple(places.values()),
        numbered={**({} if 1 in places or not places else recent.numbered), **places},
        with_list=after.offered,
        subject=subject,
        topic=recent.topic if subject else None,
    )


def _after_whisper(recent: Recent, reply: Reply) -> Recent:
    """The channel keeps what it saw. "It" is forgotten if the member has looked elsewhere since."""
    first = (reply.places[0].id, reply.places[0].name) if reply.places else recent.subject
    subject = recent.subject if first == recent.subject else None
    return replace(recent, offered=(), subject=subject, undo=_undo(recent, reply))
