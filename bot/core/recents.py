"""What each member was last shown and last changed, so that their next message can refer to it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self, TypeAlias

from cachetools import TTLCache

from bot.core.replies import Action, Menu, Reply
from bot.core.requests import Request
from bot.core.said import Said
from engine.core.catalogue import View
from engine.core.dataset import SECONDS_PER_DAY
from engine.reading.dialogue import Message
from engine.reading.needs import Needs, joined, updated
from engine.reading.references import Shown
from engine.reading.searches import Search
from engine.search.filters.exclusions import label_of
from engine.search.query import Clause, Query

REMEMBERED_SECONDS = 20 * 60
_MOST_CONVERSATIONS = 2000
_MOST_WITH_NEEDS = 20_000
_MOST_STEPS_BACK = 10
_DIRECT = ""
_EVERYWHERE = "*"
_ANYONE = "*"

_Seen: TypeAlias = tuple[str, str]
"""A place's id and name, as an import may change its row and reuse its id."""


@dataclass(frozen=True, slots=True)
class Held:
    """The allergies and diets that a member has told us of, as they stand in one channel."""

    needs: Needs = ()
    passing: Needs = ()
    """Those that only `!find` was given. The next `!find` starts without them."""
    unseen: frozenset[str] = frozenset()
    """The labels of those that the channel did not see told."""

    @property
    def seen(self) -> Needs:
        return tuple(need for need in self.needs if label_of(need) not in self.unseen)

    def told(self, needs: Iterable[Clause], in_private: bool) -> Self:
        """After these were told in a channel's sight, or out of it."""
        labels = set(map(label_of, needs))
        return replace(self, unseen=self.unseen | labels if in_private else self.unseen - labels)


@dataclass(frozen=True, slots=True)
class Recent:
    """One member's conversation in one channel."""

    search: Search | None = None
    """The last search, as it can be run again."""
    wishes: Search | None = None
    """The same, as the next message can change it."""
    caveats: tuple[str, ...] = ()
    """What has been said of it, such as that a wish is set aside."""
    earlier: tuple[tuple[Search | None, Held], ...] = ()
    """The search and the needs before each change to either, since something was last stored."""
    page: tuple[_Seen, ...] = ()
    """The last list."""
    numbered: Mapping[int, _Seen] = field(default_factory=dict)
    """That and its earlier pages, by the number beside each place."""
    named: tuple[_Seen, ...] = ()
    """The places that the list was asked for by name may be, the likeliest first."""
    with_list: tuple[Action, ...] = ()
    """The last list's buttons and choices."""
    subject: _Seen | None = None
    """The one place that was shown since."""
    before: _Seen | None = None
    """The one that was shown before it, since the list."""
    topic: tuple[str, str] | None = None
    """The question that was last answered about a place, and its detail."""
    offered: tuple[Action, ...] = ()
    """The last reply's buttons and choices."""
    compared: bool = False
    """The last list is of places that the member chose."""
    said: tuple[Said, ...] = ()
    """What the last reply stored or offered to store."""
    unanswered: Message | None = None
    """The last message, if the reply asked which place it was about."""
    private: bool = False
    """The search was answered in private, so whatever builds on it must be too."""

    @property
    def at_list(self) -> bool:
        """Whether the last reply was the list."""
        return self.subject is None and self.offered == self.with_list

    def shown(self, view: View) -> Shown:
        """A list that was asked for by name, or has one place, is about its first place."""

        def rows(*places: _Seen) -> tuple[int, ...]:
            found = ((view.row_of(place_id), name) for place_id, name in places)
            return tuple(r for r, name in found if r is not None and view.place(r).name == name)

        listed = rows(*self.numbered.values())
        whole = len(listed) == len(self.numbered)
        page = rows(*self.page) if whole else ()
        numbered = dict(zip(self.numbered, listed, strict=True)) if whole else {}
        about = rows(self.subject) if self.subject else rows(*self.named) or page * (len(page) == 1)
        shown = Shown(page, numbered, about[0] if about else None, about[1:])
        pair = rows(self.before, self.subject) if self.before and self.subject else ()
        return replace(shown, correctable=bool(self.said), compared=self.compared, pair=pair)


@dataclass(frozen=True, slots=True)
class Change:
    """The latest thing that a member had stored."""

    title: str
    undo: Action | None
    seen_in: str | None
    """The channel that saw it, if any."""


class Recents:
    """Kept in memory only, and not for long."""

    def __init__(self, seconds: Callable[[], float]) -> None:
        self._recents: TTLCache[tuple[str, str], Recent]
        self._recents = TTLCache(_MOST_CONVERSATIONS, REMEMBERED_SECONDS, seconds)
        self._held: TTLCache[tuple[str, str], Held]
        self._held = TTLCache(_MOST_WITH_NEEDS, SECONDS_PER_DAY, seconds)
        self._changes: TTLCache[str, Change]
        self._changes = TTLCache(_MOST_CONVERSATIONS, REMEMBERED_SECONDS, seconds)
        self._told: TTLCache[tuple[str, str], frozenset[str]]
        self._told = TTLCache(_MOST_CONVERSATIONS, REMEMBERED_SECONDS, seconds)

    def untold(self, request: Request, notes: Iterable[str]) -> frozenset[str]:
        """Those of these notes that are new to the conversation. They now count as told."""
        told = self._told.get((request.member_id, request.channel), frozenset())
        self._told[request.member_id, request.channel] = now = told.union(notes)
        return now - told

    def of(self, request: Request) -> Recent:
        return self._recents.get((request.member_id, request.channel)) or Recent()

    def public_list(self, request: Request) -> Recent:
        """The places that a channel was last shown, whoever asked."""
        return self._recents.get((_ANYONE, request.channel)) or Recent()

    def held(self, request: Request) -> Held:
        """An allergy that was told elsewhere holds here too, and a channel has not seen it."""
        here = self._held.get((request.member_id, request.channel)) or Held()
        allergies = (self._held.get((request.member_id, _EVERYWHERE)) or Held()).needs
        known = {label_of(need) for need in here.needs if need.allergy}
        elsewhere = (need for need in allergies if request.channel and label_of(need) not in known)
        needs = joined(allergies, (need for need in here.needs if not need.allergy))
        unseen = here.unseen.intersection(map(label_of, needs))
        return Held(needs, here.passing, unseen).told(elsewhere, in_private=True)

    def hold(self, request: Request, held: Held) -> None:
        allergies = Held(tuple(need for need in held.needs if need.allergy))
        for channel, kept in ((request.channel, held), (_EVERYWHERE, allergies)):
            if kept.needs:
                self._held[request.member_id, channel] = kept
            else:
                self._held.pop((request.member_id, channel), None)

    def change(self, request: Request) -> Change | None:
        return self._changes.get(request.member_id)

    def is_continued(self, request: Request) -> bool:
        """Whether a request replies to the very message that its member was last shown."""
        return any(action.code in request.quoted for action in self.of(request).offered)

    def note(self, request: Request, reply: Reply, stored: bool, before: Held) -> None:
        """Remember a reply, and the needs that the member had `before` it.

        A private reply to a request in a channel can be followed up in a direct message too.
        """
        member, unseen = request.member_id, request.private or reply.private
        held, recent = self.held(request), self.of(request)
        recent = _with_step(recent, reply, stored, before, held)
        if stored:
            undo = reply.undo or next((a for a in _actions(reply) if a.role == "undo"), None)
            self._changes[member] = Change(reply.title, undo, None if unseen else request.channel)
        if request.channel and unseen:
            direct = self._recents.get((member, _DIRECT)) or Recent()
            direct = _with_step(direct, reply, stored, held, held)
            self._recents[member, _DIRECT] = _after(direct, reply)
            if reply.search and held.needs:
                directly = replace(request, channel=_DIRECT)
                needs = updated(self.held(directly).needs, Query(), held.needs)
                self.hold(directly, Held(needs, held.passing))
            if reply.search or recent.private:
                recent = replace(_after(recent, reply), private=True)
            else:
                recent = _after_whisper(recent, reply)
        else:
            afresh = recent.private and (reply.places or reply.search)
            recent = _after(Recent() if afresh else recent, reply)
            if request.channel and reply.search:
                listed = Recent(page=recent.page, numbered=recent.numbered)
                self._recents[_ANYONE, request.channel] = listed
        self._recents[member, request.channel] = recent

    def forget(self, member: str) -> None:
        self._changes.pop(member, None)
        for cache in (self._recents, self._held, self._told):
            for key in [key for key in cache if key[0] == member]:
                cache.pop(key, None)


def _actions(reply: Reply) -> tuple[Action, ...]:
    """Those that can be pressed alone, unlike the choices of a menu of several."""
    alone = (row for row in reply.controls if not (isinstance(row, Menu) and row.code))
    rows = (row.choices if isinstance(row, Menu) else row for row in alone)
    return tuple(action for row in rows for action in row)


def _with_step(recent: Recent, reply: Reply, stored: bool, before: Held, after: Held) -> Recent:
    """The conversation with what `undo` and `back` can return to after a reply."""
    earlier = recent.earlier
    if stored or reply.steps_back:
        earlier = () if stored else earlier[:-1]
    elif before.needs != after.needs or reply.wishes not in (None, recent.wishes):
        earlier = (*earlier, (recent.search, before))[-_MOST_STEPS_BACK:]
    return replace(recent, earlier=earlier)


def _after(recent: Recent, reply: Reply) -> Recent:
    after = replace(recent, offered=_actions(reply), topic=reply.topic or recent.topic)
    after = replace(after, said=reply.said, unanswered=reply.unanswered)
    places = {listing.number or 0: (listing.id, listing.name) for listing in reply.places}
    subject = places.pop(0, None)
    if subject != recent.subject and (reply.places or reply.search):
        after = replace(after, before=subject and recent.subject)
    if subject and recent.page:
        return replace(after, subject=subject)  # A card's similar places do not replace the list.
    if not (reply.places or reply.search):
        return after
    return replace(
        after,
        search=reply.search or recent.search,
        wishes=reply.wishes or recent.wishes,
        caveats=reply.caveats if reply.search else recent.caveats,
        page=tuple(places.values()),
        numbered={**({} if 1 in places or not places else recent.numbered), **places},
        named=reply.named,
        compared=reply.topic is not None and len(places) > 1,
        with_list=after.offered,
        subject=subject,
        topic=after.topic if subject else reply.topic,
    )


def _after_whisper(recent: Recent, reply: Reply) -> Recent:
    """The channel keeps what it saw. "It" is forgotten if the member has looked elsewhere since."""
    first = (reply.places[0].id, reply.places[0].name) if reply.places else recent.subject
    subject = recent.subject if first == recent.subject else None
    return replace(recent, offered=(), subject=subject, said=(), unanswered=None)
