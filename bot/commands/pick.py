"""`!pick`: a table that members join, and a shortlist that suits them all."""

import secrets
import zlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

import msgspec

from bot.commands.find import QUERY_OPTIONS, with_needs
from bot.commands.tables.decisions import move_meal, start_vote, winner_menu
from bot.commands.tables.seats import (
    company,
    diners_at,
    is_alone,
    load_table,
    meal_time,
    new_seat,
    new_table,
    table_listing,
    title_of,
    turn_at,
)
from bot.core.codes import reference
from bot.core.context import Context
from bot.core.open_tables import JOIN, LEAVE, Showing
from bot.core.replies import Action, Menu, Reply
from bot.core.spec import Command, Option, Step
from bot.views import wording
from bot.views.listings import PAGE, kind_and_place, open_menu, verdicts
from bot.views.rows import evidence_for
from engine.core.errors import ForkcastError
from engine.core.geo import Area
from engine.core.tables import SEATS, Seat, Table
from engine.language.formats import labelled
from engine.language.translation import mark, tr, trn
from engine.reading.acts.table_forms import table_wishes
from engine.reading.needs import missing, stated, updated
from engine.reading.searches import Search, read_table_search
from engine.reading.wishes import pack
from engine.recommender.together.group import Shortlisted, joint_asker, shortlist
from engine.recommender.together.mealtime import OpenPlaces, open_places
from engine.recommender.worker import compute
from engine.search.filters.exclusions import advice
from engine.search.hours import NOW
from engine.search.query import Query

MOST_VETOED = 100
_LATE_TAP_SECONDS = 15 * 60


async def pick(context: Context, search: Search) -> Reply:
    """The search travels in the table's buttons, as message text is never stored."""
    request = context.request
    named = [request.mentioned, *request.also_mentioned] if request.mentioned else []
    if named and is_alone(context):
        raise ForkcastError(
            tr("Nobody else can see this, so send {pick} in a server.", pick=context.spell("pick"))
        )
    invited = [Seat(person.id, person.name, joined=False) for person in named[:SEATS]]
    query, _ = await compute(read_table_search, context.scope, search)
    allergies = [need for need in stated(query) if need.allergy]
    held = replace(context.held, needs=updated(context.held.needs, query, allergies))
    context = context.holding(held.told(allergies, in_private=False))
    search = with_needs(search, missing(context.needs, query))
    table = await sit(context, secrets.token_hex(4), invited)
    return await show_table(context, table, search, context.preferences.home)


async def join(context: Context, token: str, search: Search) -> Reply:
    search = current(context, await load_table(context, token), search)
    await sit(context, token)
    return await refresh(context, token, search)


async def leave(context: Context, token: str, search: Search) -> Reply:
    table = await load_table(context, token)
    search = current(context, table, search)
    await context.store.tables.leave(table.key, context.member.id)
    return await refresh(context, token, search)


async def veto(context: Context, token: str, place_id: str, search: Search) -> Reply:
    table = await load_table(context, token)
    search = current(context, table, search)
    await take_off(context, table, [place_id])
    return await refresh(context, token, search)


async def others(context: Context, token: str, search: Search) -> Reply:
    table = await load_table(context, token)
    _, choices = await shortlisted(context, current(context, table, search), table)
    await take_off(context, table, [choice.entry.place.id for choice in choices])
    return await refresh(context, token, search)


async def bring_back(context: Context, token: str, search: Search) -> Reply:
    table = await load_table(context, token)
    search = current(context, table, search)
    await context.store.tables.lift_vetoes(table.key)
    return await refresh(context, token, search)


async def poll(context: Context, token: str, search: Search) -> Reply:
    async with turn_at(context, token) as table:
        eating, choices = await shortlisted(context, current(context, table, search), table)
        return await start_vote(context, table, [choice.entry.row for choice in choices], eating.at)


async def change(
    context: Context, token: str, mark: str, joins: bool, at: int, search: Search
) -> Reply:
    """Replace the search that has this `mark` and, unless `at` is 0, move the meal."""
    if at and at < context.seconds - _LATE_TAP_SECONDS:
        raise ForkcastError(tr("That time has passed. When is the table for?"))
    if joins:
        _refuse_if_stale(await load_table(context, token), mark)
        await sit(context, token)
    async with turn_at(context, token) as table:
        _refuse_if_stale(table, mark)
        searches = mark_of(search) != mark
        if table.winner and not searches:
            return await move_meal(context, changed(table, search, at))
        if table.winner:
            raise ForkcastError(
                tr("You are going to {place}. Call that off first.", place=table.winner.name)
            )
        new = changed(table, search, at)
        eating, choices = await shortlisted(context, search, new)
        who, when = wording.clip(context.request.member.name, 20), meal_time(eating.at, context.now)
        showing = context.services.tables.showing(table.key)
        allergies = [need for need in stated(eating.query) if need.allergy]
        warned = showing and missing(tuple(allergies), Query(clauses=showing.needs))
        if not (choices or warned):
            raise ForkcastError(
                # Translators: {when} is "now", "today at noon" or "Friday 8 Jan at 7 pm".
                tr(
                    "No open place suits everyone for {search}, {when}, so the table stays as it "
                    "was. Try another wish or time.",
                    search=eating.found.heading,
                    when=when,
                )
            )
        notes = [
            tr("{member} changed the search to: {search}.", member=who, search=eating.found.heading)
        ] * searches
        # Translators: {when} is "now", "today at noon" or "Friday 8 Jan at 7 pm".
        notes += [tr("{member} moved the table to {when}.", member=who, when=when)] * bool(at)
        if table.poll and searches:
            new = msgspec.structs.replace(new, poll="")
            notes.append(tr("That ends the vote on the old list."))
        await context.store.tables.change(new)
        if table.poll and searches:
            await context.services.channels.end_poll(table)
        reply = await show_table(context, new, search)
    return replace(reply, notes=(*notes, *reply.notes), replaces="shared")


def _refuse_if_stale(table: Table, mark: str) -> None:
    if table.mark not in ("", mark):
        raise ForkcastError(tr("The table has changed since, so I did nothing. Say it again."))


def changed(table: Table, search: Search, at: int) -> Table:
    return msgspec.structs.replace(table, mark=mark_of(search), meal_at=at or table.meal_at)


async def ask_consent(context: Context) -> Reply:
    # Translators: a button. "Them" is a diet and a budget.
    agree = context.action(tr("Use them"), "pick-consent-set", True, in_place=True, style="primary")
    refuse = context.action(tr("Keep them private"), "pick-consent-set", False, in_place=True)
    return Reply(
        tr("Let your diet and budget shape the tables that you join?"),
        notes=(
            tr(
                "I never say whose they are, but others may guess from how the list changes. "
                "Set them with {prefs}.",
                prefs=context.spell("prefs"),
            ),
        ),
        controls=((agree, refuse),),
    )


async def set_consent(context: Context, agreed: bool) -> Reply:
    await context.prefer(at_tables=agreed)
    return Reply(
        tr("Your diet and budget count at every table")
        if agreed
        else tr("Your diet and budget count only where you share"),
        notes=(
            tr("Tap Join on a table to bring its list up to date."),
            tr(
                "To change this: {command}.",
                command=context.spell("prefs tables off" if agreed else "prefs tables on"),
            ),
        ),
    )


def mark_of(search: Search) -> str:
    """It is short, so that it tells a table's searches apart and does not give one away."""
    return f"{zlib.crc32(msgspec.json.encode(search)) & 0xFFFF:04x}"


def current(context: Context, table: Table, search: Search) -> Search:
    """The table's search, given that of a button, which may be older than a change."""
    showing = context.services.tables.showing(table.key)
    for candidate in (search, showing.search if showing else search):
        if table.mark in ("", mark_of(candidate)):
            return candidate
    raise ForkcastError(tr("This table has changed since that message. Use its latest one."))


async def sit(context: Context, token: str, invited: Sequence[Seat] = ()) -> Table:
    seat, home = await new_seat(context), context.preferences.home
    blank = msgspec.structs.replace(new_table(context, token), metro=home.metro if home else "")
    owner = seat.member if is_alone(context) else None
    await context.store.tables.sit(blank, [seat, *invited], context.seconds, owner)
    table = await load_table(context, token)
    if not table.seats_member(seat.member):
        raise ForkcastError(tr("This table is full: it seats {limit}.", limit=SEATS))
    return table


async def take_off(context: Context, table: Table, place_ids: Sequence[str]) -> None:
    if len(table.vetoed) >= MOST_VETOED:
        raise ForkcastError(
            tr("{limit} places are off this list already. Try another search.", limit=MOST_VETOED)
        )
    if not table.seats:
        owner = context.member.id if is_alone(context) else None
        await context.store.tables.sit(table, (), context.seconds, owner)
    await context.store.tables.veto(table.key, place_ids)


async def refresh(context: Context, token: str, search: Search) -> Reply:
    table = await load_table(context, token)
    reply = await show_table(context, table, current(context, table, search))
    return replace(reply, replaces="shared")


async def shortlisted(
    context: Context, search: Search, table: Table, home: Area | None = None
) -> tuple[OpenPlaces, list[Shortlisted]]:
    diners = await diners_at(context, table)
    home = context.preferences.home if is_alone(context) else home
    winners = await context.store.tables.winners(table.server, table.key) if table.server else []
    vetoed = [row for row in map(context.view.row_of, table.vetoed) if row is not None]

    def choose() -> tuple[OpenPlaces, list[Shortlisted]]:
        metro = Area(table.metro, table.metro) if table.metro else None
        where = home or context.recommender.loaded.metros.updated(metro)
        # Once the table has a time, the hours that pass until then do not change it.
        now = max(context.now, datetime.fromtimestamp(table.meal_at, UTC))
        asker = replace(context.asker, now=now, home=where, units=context.server_units)
        asker = joint_asker(asker, diners)
        area = where or context.server.area
        zone = context.recommender.loaded.metros.zone(area.metro if area else None)
        public = {diet for diner in diners for diet in diner.public.preferences.diets}
        fixed = table.meal_at if table.mark else 0
        opened = datetime.fromtimestamp(context.seconds if table.mark else table.opened_at, UTC)
        opened, stays = opened.astimezone(zone), bool(table.mark)
        eating = open_places(search, context.finder, asker, opened, fixed, public, stays)
        if eating.found.private and not is_alone(context):
            raise ForkcastError(
                tr("A table is public and a home is not, so name a neighbourhood or town instead.")
            )
        been = [row for place in winners if (row := context.profile.row_of(place)) is not None]
        return eating, shortlist(eating.found, diners, PAGE, been, vetoed)

    return await compute(choose)


async def show_table(
    context: Context, table: Table, search: Search, home: Area | None = None
) -> Reply:
    """`home` is its opener's, as they open it: a search that needs it is then refused."""
    eating, choices = await shortlisted(context, search, table, home)
    found, token = eating.found, table.token
    if (at := int(eating.at.timestamp())) > max(context.seconds, table.meal_at):
        await context.store.tables.set_time(table.key, at)
    rows = [choice.entry.row for choice in choices]
    wishes = Search(wishes=pack(table_wishes(eating.query)), metro=search.metro)
    listed = tuple(reference(choice.entry.place) for choice in choices)
    showing = Showing(token, search, wishes, tuple(stated(eating.query)), eating.at, listed)
    # A button redraws the message that others will join from, so that keeps the terms.
    terms = context.request.via == "button" or not context.services.tables.showing(table.key)
    context.services.tables.show(context.request, table.key, showing)
    members = await verdicts(context, [r for r in rows if context.view.place(r).average is None])
    places, page = [], [choice.entry for choice in choices]
    evidence, of_all = evidence_for(found, page)
    then = replace(context, now=eating.at)
    for number, choice in enumerate(choices, 1):
        entry = choice.entry
        lines = [kind_and_place(entry, found.categories, page)]
        lines += [tr("On a to-try list")] * choice.wanted
        lines += [evidence[entry.row]]
        listing = table_listing(then, table, choice, lines, members.get(entry.row), NOW)
        places.append(replace(listing, number=number))
    vetoes = tuple(
        context.action(place.name, "pick-veto", token, place.id, search, style="danger")
        for place in places
    )
    menus = [winner_menu(context, token, rows, eating.at), Menu(tr("Veto a place"), vetoes)]
    more = [context.action(tr("Show others"), "pick-others", token, search)] if rows else []
    if table.vetoed:
        # Translators: a button. "Them" is the vetoed places.
        more.append(context.action(tr("Bring them back"), "pick-again", token, search))
    return Reply(
        labelled(title_of(table), found.heading),
        notes=(*_notes(context, table, eating, bool(rows)), *of_all, *[_terms(context)] * terms),
        places=tuple(places),
        footer=wording.footer(context),
        controls=(
            _seat_buttons(context, token, search, len(rows)),
            *open_menu(context, rows),
            *(menus if rows else []),
            *filter(None, [tuple(more)]),
        ),
    )


def _seat_buttons(context: Context, token: str, search: Search, places: int) -> tuple[Action, ...]:
    buttons = [
        # Translators: a button, to join a table.
        context.action(tr("Join"), JOIN, token, search, style="primary"),
        # Translators: a button, to leave a table.
        context.action(tr("Leave"), LEAVE, token, search),
    ]
    if places > 1 and not context.request.visiting:
        buttons.append(context.action(tr("Start a poll"), "pick-poll", token, search))
    if not is_alone(context):
        buttons.append(context.action(tr("Use my diet…"), "pick-consent"))
    return tuple(buttons)


def _notes(context: Context, table: Table, eating: OpenPlaces, any_place: bool) -> tuple[str, ...]:
    found = eating.found
    notes = company(table)
    when = meal_time(eating.at, context.now)
    if eating.postponed:
        # Translators: {when} is "now", "today at noon" or "Friday 8 Jan at 7 pm".
        notes.append(tr("None is known to be open now, so this is for {when}.", when=when))
    elif any_place or eating.at > context.now:
        # Translators: {when} is "now", "today at noon" or "Friday 8 Jan at 7 pm".
        notes.append(tr("For {when}.", when=when))
    if table.vetoed:
        notes.append(
            trn(
                "{count} place vetoed or passed over.",
                "{count} places vetoed or passed over.",
                len(table.vetoed),
            )
        )
    notes += found.notes
    if found.standing_diets:
        notes.append(tr("Diets shape this list, so ask the restaurant too."))
    elif found.standing_applied:
        notes.append(tr("A budget shapes this list."))
    if not any_place:
        notes.append(_why_empty(table, eating))
    elif found.standing_notes:
        notes.append(tr("Not every preference could be met."))
    return tuple(notes)


def _terms(context: Context) -> str:
    if is_alone(context):
        return tr("Send {pick} in a server for others to join.", pick=context.spell("pick"))
    return tr(
        "Joining shows your name and predictions. Diets count with consent, and "
        "allergies once the heading names them."
    )


def _why_empty(table: Table, eating: OpenPlaces) -> str:
    found = eating.found
    if eating.all_shut:
        return tr("Every match is shut then. Try another time.")
    if len(found.rows) and table.vetoed:
        return tr("Every other match is vetoed, or disliked by someone here. Try a wider search.")
    if len(found.rows):
        return tr("Every match is one that someone here dislikes. Try a wider search.")
    if found.standing_notes:
        return tr("No match is known to fit the diet or budget here. Try a wider search.")
    explained = set(found.notes) - {advice(eating.query.clauses)}
    return "" if explained else tr("Nothing passes all of that. Try a wider search.")


_INVITE = (
    Option(name, mark("Someone to invite"), "member") for name in ("invite", "invite2", "invite3")
)
COMMANDS = (
    Command(
        "pick",
        pick,
        mark("Choose a place together"),
        # Translators: an example of a search, which the bot must be able to read.
        mark("thai at 7pm"),
        (*QUERY_OPTIONS, *_INVITE),
        cost=2,
    ),
)
STEPS = (
    Step(JOIN, join),
    Step(LEAVE, leave),
    Step("pick-veto", veto),
    Step("pick-others", others),
    Step("pick-again", bring_back),
    Step("pick-poll", poll),
    Step("pick-change", change),
    Step("pick-consent", ask_consent, personal=True),
    Step("pick-consent-set", set_consent, personal=True),
)
