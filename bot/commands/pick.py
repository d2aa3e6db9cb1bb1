"""`!pick`: a table that members join, and a shortlist that suits them all."""

import secrets
from dataclasses import replace

from bot.commands.find import QUERY_OPTIONS
from bot.core.context import Context
from bot.core.replies import Listing, Poll, Reply
from bot.core.spec import Command, Step
from bot.views import wording
from bot.views.listings import PAGE, figures, kind_and_place, open_menu, verdicts
from engine.core.errors import ForkcastError
from engine.core.geo import Area
from engine.core.members import Member, Seat
from engine.recommender.entries import Entry
from engine.recommender.group import Choice, Diner, joint_asker, shortlist
from engine.recommender.worker import compute
from engine.search.results import Found, Search

SEATS = 20


def _party(context: Context, token: str) -> str:
    return f"{context.request.server or context.member.id}:{token}"


async def pick(context: Context, search: Search) -> Reply:
    """The search travels in the table's buttons, as message text is never stored."""
    return await _sit(context, secrets.token_hex(4), search)


async def join(context: Context, token: str, search: Search) -> Reply:
    return replace(await _sit(context, token, search), replaces="shared")


async def leave(context: Context, token: str, search: Search) -> Reply:
    await context.store.sharing.leave(_party(context, token), context.member.id)
    seats = await context.store.sharing.seats(_party(context, token))
    return replace(await _show(context, token, search, seats), replaces="shared")


async def ask_consent(context: Context) -> Reply:
    agree = context.action("Use them", "pick-consent-set", True, in_place=True, style="primary")
    refuse = context.action("Keep them private", "pick-consent-set", False, in_place=True)
    return Reply(
        "Let your diet and budget shape the tables that you join?",
        notes=(
            "I never say whose they are, but others may guess from how the list changes. "
            f"Set them with {context.spell('prefs')}.",
        ),
        controls=((agree, refuse),),
    )


async def set_consent(context: Context, agreed: bool) -> Reply:
    await context.prefer(at_tables=agreed)
    return Reply(
        "Your diet and budget count " + ("at every table" if agreed else "only where you share"),
        notes=(
            "Tap Join on a table to bring its list up to date.",
            f"To change this: {context.spell('prefs')} tables {'off' if agreed else 'on'}.",
        ),
    )


async def poll(context: Context, token: str, search: Search) -> Reply:
    seats = await context.store.sharing.seats(_party(context, token))
    if all(seat.member != context.member.id for seat in seats):
        raise ForkcastError("Join the table first.")
    _, choices = await _choose(context, search, seats)
    if len(choices) < 2:
        raise ForkcastError("A poll needs at least two places on the shortlist.")
    answers = tuple(context.view.place(choice.entry.row).name for choice in choices)
    return Reply("Time to vote", poll=Poll("Where shall we eat?", answers))


async def _sit(context: Context, token: str, search: Search) -> Reply:
    sharing, party = context.store.sharing, _party(context, token)
    seat = Seat(context.member.id, context.request.member.name)
    await sharing.sit(party, seat, context.seconds, SEATS)
    seats = await sharing.seats(party)
    if all(other.member != seat.member for other in seats):
        raise ForkcastError(f"This table is full: it seats {SEATS}.")
    return await _show(context, token, search, seats)


async def _diners(context: Context, seats: list[Seat]) -> tuple[list[Diner], Area | None]:
    """Those at the table, and the first one's home."""
    server = context.request.server
    if server is None:
        return [Diner.of(context.profile, True, context.profile)], context.preferences.home
    met = [
        (context.member, context.server)
        if seat.member == context.member.id
        else await context.store.meet(seat.member, server)
        for seat in seats
    ]
    sharing = [member.id for member, seen in met if seen.sharing]
    departed, stranger = await context.departed(sharing), await context.profile_of(Member(""))
    diners = []
    for member, seen in met:
        profile = context.profile if member is context.member else await context.profile_of(member)
        diners.append(Diner.of(profile, seen.sharing and member.id not in departed, stranger))
    first, _ = await context.recommender.with_current_areas(*met[0])
    return diners, first.preferences.home


async def _choose(
    context: Context, search: Search, seats: list[Seat]
) -> tuple[Found, list[Choice]]:
    diners, home = await _diners(context, seats)

    def choose() -> tuple[Found, list[Choice]]:
        asker = replace(context.asker, home=home, units=context.server.units)
        found = context.finder.find(search, joint_asker(asker, diners))
        if found.private and context.request.server:
            raise ForkcastError(
                "A table is public and a home is not, so name a neighbourhood or town instead."
            )
        return found, shortlist(found, diners, PAGE)

    return await compute(choose)


async def _show(context: Context, token: str, search: Search, seats: list[Seat]) -> Reply:
    buttons = [
        context.action("Join", "pick-join", token, search, style="primary"),
        context.action("Leave", "pick-leave", token, search),
    ]
    if not seats:
        return Reply("This table is empty", controls=(tuple(buttons[:1]),))
    found, choices = await _choose(context, search, seats)
    names = [wording.clip(seat.nickname, 20) for seat in seats]
    notes = [f"At the table: {', '.join(names)}.", *found.notes]
    if found.standing_applied:
        notes.append("Diets and budgets shape this list.")
    if not choices and not found.notes:
        notes.append("No place suits everyone. Try a wider search.")
    elif found.standing_notes:
        notes.append("Not every preference could be met.")
    if context.request.server:
        notes.append(
            "Joining shows your name and your predictions for these places. Your diet and budget "
            "count only if you share here, or agree to it."
        )
    else:
        notes.append(f"Send {context.spell('pick')} in a server for others to join.")
    if len(choices) > 1:
        buttons.append(context.action("Start a poll", "pick-poll", token, search))
    if context.request.server:
        buttons.append(context.action("Use my diet…", "pick-consent"))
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
    Command("pick", pick, "Choose a place together", "thai open now", QUERY_OPTIONS, cost=2),
)
STEPS = (
    Step("pick-join", join),
    Step("pick-leave", leave),
    Step("pick-poll", poll),
    Step("pick-consent", ask_consent, personal=True),
    Step("pick-consent-set", set_consent, personal=True),
)
