"""`!pick`: a table that members join, and a shortlist that suits them all."""

import asyncio
import secrets
from dataclasses import dataclass, replace

from bot.commands.find import QUERY_OPTIONS
from bot.core.context import Context
from bot.core.replies import Listing, Poll, Reply
from bot.core.spec import Command, Step
from bot.core.worker import compute
from bot.views import wording
from bot.views.listings import PAGE, figures, kind_and_place, open_menu, verdicts
from engine.core.errors import ForkcastError
from engine.core.members import Seat
from engine.recommender.entries import Entry
from engine.recommender.group import Choice, joint_asker, shortlist
from engine.recommender.profile import Profile
from engine.search.results import Found, Search

SEATS = 20


@dataclass(frozen=True, slots=True)
class Table:
    """The query travels in the table's buttons, as message text is never stored."""

    token: str
    query: str

    @classmethod
    def parse(cls, text: str) -> "Table":
        token, _, query = text.partition(" ")
        return cls(token, query)

    def party(self, context: Context) -> str:
        return f"{context.request.server or context.member.id}:{self.token}"

    def line(self, step: str) -> str:
        return f"{step} {self.token} {self.query}"


async def pick(context: Context, text: str) -> Reply:
    return await _sit(context, Table(secrets.token_hex(4), text))


async def join(context: Context, text: str) -> Reply:
    return replace(await _sit(context, Table.parse(text)), replaces="shared")


async def leave(context: Context, text: str) -> Reply:
    table = Table.parse(text)
    await context.store.sharing.leave(table.party(context), context.member.id)
    seats = await context.store.sharing.seats(table.party(context))
    return replace(await _show(context, table, seats), replaces="shared")


async def poll(context: Context, text: str) -> Reply:
    table = Table.parse(text)
    seats = await context.store.sharing.seats(table.party(context))
    if all(seat.member != context.member.id for seat in seats):
        raise ForkcastError("Join the table first.")
    _, choices = await _choose(context, table, seats)
    if len(choices) < 2:
        raise ForkcastError("A poll needs at least two places on the shortlist.")
    answers = tuple(context.view.place(choice.entry.row).name for choice in choices)
    return Reply("Time to vote", poll=Poll("Where shall we eat?", answers))


async def _sit(context: Context, table: Table) -> Reply:
    sharing, party = context.store.sharing, table.party(context)
    seat = Seat(context.member.id, context.request.member.name)
    await sharing.sit(party, seat, context.seconds, SEATS)
    seats = await sharing.seats(party)
    if all(other.member != seat.member for other in seats):
        raise ForkcastError(f"This table is full: it seats {SEATS}.")
    return await _show(context, table, seats)


async def _profile(context: Context, seat: Seat) -> Profile:
    if seat.member == context.member.id:
        return context.profile
    member, _ = await context.store.meet(seat.member, context.server.id)
    return await context.services.profile(context.recommender, member, context.server)


async def _choose(context: Context, table: Table, seats: list[Seat]) -> tuple[Found, list[Choice]]:
    profiles = await asyncio.gather(*(_profile(context, seat) for seat in seats))

    def choose() -> tuple[Found, list[Choice]]:
        asker = replace(context.asker, units=context.server.units)
        found = context.recommender.finder.find(Search(table.query), joint_asker(asker, profiles))
        if found.private and context.request.server:
            raise ForkcastError(
                "A table is public and a home is not, so name a neighbourhood or town instead."
            )
        return found, shortlist(found, profiles, PAGE)

    return await compute(choose)


async def _show(context: Context, table: Table, seats: list[Seat]) -> Reply:
    buttons = [
        context.action("Join", table.line("pick-join"), style="primary"),
        context.action("Leave", table.line("pick-leave")),
    ]
    if not seats:
        return Reply("This table is empty", controls=(tuple(buttons[:1]),))
    found, choices = await _choose(context, table, seats)
    names = [wording.clip(seat.nickname, 20) for seat in seats]
    notes = [f"At the table: {', '.join(names)}.", *found.notes]
    if found.standing_applied:
        notes.append("Everyone's diet and budget are honoured.")
    if not choices and not found.notes:
        notes.append("No place suits everyone. Try a wider search.")
    elif found.standing_notes:
        notes.append("Not every preference could be met.")
    if context.request.server:
        notes.append("Joining shows your name and your predictions for these places.")
    else:
        notes.append(f"Send {context.spell('pick')} in a server for others to join.")
    if len(choices) > 1:
        buttons.append(context.action("Start a poll", table.line("pick-poll")))
    shown: list[Entry] = [choice.entry for choice in choices]
    members = await verdicts(context, [e.row for e in shown if e.place.average is None])
    places = (
        Listing(
            id=entry.place.id,
            name=entry.place.name,
            predicted=entry.predicted,
            average=entry.place.average,
            figures=figures(context, entry, members.get(entry.row), whose="lowest"),
            number=number,
            lines=_lines(choice, names),
        )
        for number, (choice, entry) in enumerate(zip(choices, shown, strict=True), 1)
    )
    return Reply(
        f"Table for {len(seats)}: {found.heading}",
        notes=tuple(notes),
        places=tuple(places),
        footer=wording.footer(context),
        controls=(tuple(buttons), *open_menu(context, (entry.row for entry in shown))),
    )


def _lines(choice: Choice, names: list[str]) -> tuple[str, ...]:
    each = (f"{name} {stars:.1f}" for name, stars in zip(names, choice.predicted, strict=True))
    wanted = " · on a to-try list" if choice.wanted else ""
    return tuple(filter(None, [kind_and_place(choice.entry) + wanted, " · ".join(each)]))


COMMANDS = (
    Command("pick", "Choose a place together", pick, "thai open now", QUERY_OPTIONS, cost=2),
)
STEPS = (Step("pick-join", join), Step("pick-leave", leave), Step("pick-poll", poll))
