"""`!find` and `!like`: lists of places."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from bot.core.codes import reference
from bot.core.context import Context
from bot.core.recents import Held
from bot.core.replies import Action, Menu, Reply
from bot.core.spec import PLACE, Command, Option, Step, as_choices
from bot.views import reasons, wording
from bot.views.listings import (
    MENU,
    PAGE,
    address,
    kind_and_place,
    listings,
    open_menu,
    page_buttons,
    paged,
    place_choice,
    start_button,
)
from bot.views.place_choice import one_place
from bot.views.rows import all_shut, evidence_for
from engine.core.display import listed
from engine.core.places import DIETS
from engine.language.translation import ENGLISH, mark, speaking, term, tr, trn
from engine.reading.needs import breaks, missing, stated, updated
from engine.reading.searches import Search, read_search
from engine.reading.wishes import meaningful, pack
from engine.recommender.entries import Entry
from engine.recommender.list_order import Page, branches_of, page_of
from engine.recommender.worker import compute
from engine.search.filters.exclusions import advice, label_of, need_name
from engine.search.hours import NOW
from engine.search.mixed_diets import for_all_diets
from engine.search.names.lookup import look_up
from engine.search.query import Clause, Like, Query, Unreadable, Word
from engine.search.results import Asker, Found

MOST_SIMILAR = 4 * PAGE


async def find(
    context: Context,
    search: Search,
    *,
    page: int = 0,
    query: Query | None = None,
    spoken: bool = False,
) -> Reply:
    """A `spoken` search is part of a conversation, which may have read it into `query` already."""

    def look() -> tuple[Context, Query, Found, Page]:
        asked = query or read_search(context.scope, search)
        heeding, found = _search(replace(context, held=_heeded(context, asked, spoken)), asked)
        open_ended = not (found.categories or len(found.named))
        return (
            heeding,
            asked,
            found,
            page_of(found, context.profile, page * PAGE, PAGE, varied=open_ended),
        )

    heeding, asked, found, shown = await compute(look)
    unseen = context.request.private or (context.request.via == "slash" and found.private)
    told = [need for need in heeding.held.needs if need not in context.held.needs]
    hidden = unseen and bool(context.request.channel)
    context = heeding.holding(heeding.held.told(told, in_private=True) if hidden else heeding.held)
    carried = missing(context.needs, asked)
    source, search = search, with_needs(search, carried)
    unknown = " ".join(found.set_aside).replace(",", "").split()
    kept = (c for c in meaningful(asked) if not (c.meaning == Word() and c.text in unknown))
    wishes = pack(c for c in kept if not (c.is_need or isinstance(c.meaning, Unreadable)))
    avoiding = context.avoiding
    evidence, of_all = evidence_for(found, shown.entries)

    def goes_against(entry: Entry, evidenced: bool) -> bool:
        with speaking(ENGLISH):  # The words that break a need are English.
            return bool(avoiding) and breaks(reasons.reason(context, entry, evidenced), avoiding)

    def describe(entry: Entry) -> list[str]:
        evidenced = bool(evidence[entry.row] or of_all)
        reason = reasons.reason(context, entry, evidenced)
        return [
            kind_and_place(entry, found.categories, shown.entries),
            evidence[entry.row],
            reason * (not goes_against(entry, evidenced)),
        ]

    buttons = page_buttons(context, "find-page", page, shown.more, search)
    buttons += start_button(context) if shown.entries else []
    offers = [
        context.action(
            a.label, "find", Search(wishes=pack(meaningful(a.query)), metro=search.metro)
        )
        for a in found.alternatives
    ]
    read = Search(wishes=wishes, metro=search.metro)
    notes = (*_notes(context, found, shown), *_how_to_lift(carried, found))
    always = (
        _advice(context, found),
        advice([*asked.clauses, *missing(context.held.needs, asked)]),
    )
    caveats = tuple(note for note in notes if note not in always)
    said = _said_already(context, source, read, page) if shown.entries else ()
    return Reply(
        found.heading,
        notes=(
            *(note for note in notes if note not in said),
            *of_all,
            *all_shut(context, shown.entries, found.when),
        ),
        caveats=caveats,
        places=await listings(
            context, shown.entries, describe, page * PAGE + 1, choosing=True, when=found.when
        ),
        footer=wording.footer(context),
        controls=(
            *open_menu(context, (entry.row for entry in shown.entries)),
            *_branch_menu(context, search, shown),
            *_metro_menu(context, search, found),
            *(tuple(row) for row in (offers, buttons) if row),
        ),
        search=source,
        wishes=read,
        named=await _named(context, asked, found, shown),
        private=found.private,
    )


def _said_already(context: Context, search: Search, read: Search, page: int) -> tuple[str, ...]:
    """The caveats of the member's last list, if this one turns its page or builds on it."""
    last = context.services.recents.of(context.request)
    same = last.wishes == read
    carries_on = same if page else bool(search.wishes and not search.text and not same)
    return last.caveats if carries_on else ()


def _heeded(context: Context, query: Query, spoken: bool) -> Held:
    """The member's needs after a search. A button, which may be another's, adds none."""
    in_sight = context.request.via in ("message", "terminal") and not context.request.private
    held = context.held.told(stated(query) if in_sight else (), in_private=False)
    if spoken or context.request.via == "button":
        new = stated(query) if spoken else []
        return replace(held, needs=updated(held.needs, query, new))
    lasting = tuple(need for need in held.needs if need not in held.passing)
    new = missing(tuple(stated(query)), Query(clauses=lasting))
    passing = tuple(need for need in new if not need.allergy)
    return replace(held, needs=updated(lasting, query, new), passing=passing)


def with_needs(search: Search, needs: Sequence[Clause]) -> Search:
    """A button carries the needs too, so that no list loses them when memory does."""
    return (
        msgspec.structs.replace(search, wishes=(*search.wishes, *pack(needs))) if needs else search
    )


def _search(context: Context, query: Query) -> tuple[Context, Found]:
    """The places, and the context for a reply that gives away neither a home nor a diet."""
    query = query.plus(missing(context.held.needs, query))

    def look(asker: Asker) -> Found:
        finder, diets = context.finder, asker.standing.diets
        return for_all_diets(finder.find, finder, query, asker, diets, lone_too=True)

    found = look(context.asker)
    if context.shows_diet(found.standing_diets):
        found = replace(look(context.in_private().asker), private=True)
    return context.in_private() if found.private else context, found


async def _named(
    context: Context, query: Query, found: Found, shown: Page
) -> tuple[tuple[str, str], ...]:
    """The places that a search's name may mean, if the list opens with one."""
    rows, name = [entry.row for entry in shown.entries], query.name
    if (
        not rows
        or rows[0] not in found.named
        or (name and name.standing != "only" and name.standing != "likely")
    ):
        return ()
    exact = name and name.matches[0].fit.exact and len(found.named) > 1
    if name and exact and (await compute(look_up, context.scope, " ".join(name.words))).certain:
        rows = rows[:1]
    else:
        rows += found.named[:MENU].tolist()
    return tuple((place.id, place.name) for place in map(context.view.place, dict.fromkeys(rows)))


def _notes(context: Context, found: Found, shown: Page) -> tuple[str, ...]:
    notes = [wording.basis(context)] if shown.entries else []
    notes += [note.replace("!home", context.spell("home")) for note in found.notes]
    applied = [*found.standing_applied]
    if context.preferences.thrift and found.order == "best" and shown.entries:
        applied.append(tr("cheaper places first"))
    if applied:
        notes.append(wording.preferences_note(context, applied))
    if shown.entries and not context.needs:
        notes.append(_advice(context, found))
    if found.standing_notes:
        unmet = [tr("Not all of your {prefs} could be met.", prefs=context.spell("prefs"))]
        notes += found.standing_notes if context.candid else unmet
    if len(found.rows) and not shown.entries:
        notes.append(tr("Nothing more here that you would like."))
    if found.metros and shown.entries:
        notes.append(
            tr("From several metro areas. Pick one, or set {home}.", home=context.spell("home"))
        )
    return tuple(notes)


def _advice(context: Context, found: Found) -> str:
    return advice([need for need in context.all_needs if label_of(need) in found.standing_diets])


def _how_to_lift(carried: Sequence[Clause], found: Found) -> list[str]:
    """A diet from earlier in the conversation may be why a search finds so little."""
    diets = listed([need_name(need) for need in carried if need.is_diet and not need.allergy])
    in_the_way = diets and (found.set_aside or not len(found.rows))
    # Translators: the bot must be able to read the quoted phrase.
    note = tr("You asked for {diets} earlier. Say “any diet” to lift that.", diets=diets)
    return [note] if in_the_way else []


def _branch_menu(context: Context, search: Search, shown: Page) -> tuple[Menu, ...]:
    choices = [
        context.action(
            trn(
                "{place}: {count} branch",
                "{place}: {count} branches",
                entry.branches,
                place=entry.place.name,
            ),
            "branches",
            reference(entry.place),
            search,
        )
        for entry in shown.entries
        if entry.branches > 1
    ]
    return (Menu(tr("Other branches"), tuple(choices)),) if choices else ()


def _metro_menu(context: Context, search: Search, found: Found) -> tuple[Menu, ...]:
    choices: list[Action] = [
        context.action(metro, "find", msgspec.structs.replace(search, metro=metro), in_place=True)
        for metro in found.metros[:MENU]
    ]
    return (Menu(tr("Only in one metro area"), tuple(choices)),) if choices else ()


async def turn_page(context: Context, page: int, search: Search) -> Reply:
    return await find(context, search, page=page, spoken=context.request.via != "button")


async def show_branches(context: Context, place: str, search: Search) -> Reply:
    row = context.row(place)

    def look() -> tuple[Context, Found, list[Entry]]:
        heeding, found = _search(context, read_search(context.scope, search))
        return heeding, found, branches_of(found, context.profile, row, MENU)

    context, found, branches = await compute(look)
    choices = tuple(place_choice(context, entry.row, "rate") for entry in branches)
    return Reply(
        tr("Branches of {place}", place=context.view.place(row).name),
        notes=(
            tr("The best for you first.") if branches else tr("None passes that search for you."),
        ),
        places=await listings(context, branches[:PAGE], address),
        footer=wording.footer(context),
        controls=(Menu(tr("Open or rate a branch"), choices),) if choices else (),
        private=found.private,
    )


async def like(context: Context, place: str = "", *, page: int = 0) -> Reply:
    row = await one_place(context, "like", place, sure=False, any_branch=True)
    if isinstance(row, Reply):
        return row
    chosen = context.view.place(row)
    rows, applied = await compute(
        context.recommender.similar,
        context.profile,
        row,
        context.asker,
        MOST_SIMILAR,
        context.held.needs,
    )
    diets = [diet for diet in context.preferences.diets if term(diet) in applied]
    if private := context.shows_diet(diets):
        context = context.in_private()
    notes = [wording.basis(context) if rows else tr("I know no open place like it.")]
    if applied:
        notes.append(wording.preferences_note(context, applied))
    search = Search(wishes=pack([Clause(Like(chosen.id))]))
    head = Reply(
        tr("Places like {place}", place=chosen.name),
        tuple(notes),
        search=search,
        wishes=search,
        private=private,
    )
    reply = await paged(
        context, head, rows, step="like-page", page=page, arguments=[reference(chosen)], when=NOW
    )
    if not context.all_needs:
        return reply
    return await _with_diets(context, replace(reply, notes=(*notes, advice(context.all_needs))))


async def _with_diets(context: Context, reply: Reply) -> Reply:
    """The reply with a line under each place on how surely it caters for the member's diets."""
    evidence = (
        await compute(context.finder.find, Query(clauses=context.needs), context.asker)
    ).evidence
    places = []
    for listing in reply.places:
        row = context.view.row_of(listing.id)
        line = evidence(row) if evidence and row is not None else ""
        places.append(replace(listing, lines=(*listing.lines, line)) if line else listing)
    return replace(reply, places=tuple(places))


async def turn_like_page(context: Context, page: int, place: str) -> Reply:
    return await like(context, place, page=page)


QUERY_OPTIONS = (
    Option(
        "query",
        # Translators: the bot must be able to read the example.
        mark("A cuisine, dish or name, with any filters: cheap tacos open now"),
        key="text",
    ),
    # Translators: the bot must be able to read the example.
    Option("where", mark("A neighbourhood, landmark, town, postcode, or: near me"), "area"),
    Option("price", mark("The most to pay"), choices={"$": 1, "$$": 2, "$$$": 3}),
    # Translators: the bot must be able to read the example.
    Option("open", mark("When: now, late, sunday 10am")),
    # Translators: the bot must be able to read the example.
    Option("within", mark("How far: 2 miles, 5 km")),
    Option("diet", mark("A diet that the place caters for"), choices=as_choices(*DIETS)),
)
_SORT = Option(
    "sort",
    mark("The order; best match if left out"),
    # Translators: what a list can be sorted by.
    choices=as_choices(mark("prediction"), mark("average"), mark("distance"), mark("price")),
    key="order",
)

COMMANDS = (
    Command(
        "find",
        find,
        mark("Places for you, by cuisine, dish, name, area or hour"),
        # Translators: an example of a search, which the bot must be able to read.
        usage=mark("cheap tacos open now"),
        options=(*QUERY_OPTIONS, _SORT),
        aliases=("search", "f"),
    ),
    Command(
        "like", like, mark("Places similar to one you name"), mark("NAME"), (PLACE,), ("similar",)
    ),
)
STEPS = (
    Step("find-page", turn_page),
    Step("branches", show_branches),
    Step("like-page", turn_like_page),
)
