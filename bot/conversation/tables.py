"""Messages to a channel's table."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from bot.commands import pick
from bot.commands.answers import must_hide
from bot.commands.find import with_needs
from bot.commands.tables import decisions, seats
from bot.conversation import questions
from bot.conversation.calls import Call, Turn, build, combined, press, say
from bot.core.codes import reference
from bot.core.context import Context
from bot.core.open_tables import JOIN, LEAVE
from bot.core.replies import MOST_ROWS, Action, Menu, Reply, Style
from bot.views import wording
from engine.core.errors import ForkcastError
from engine.core.places import DIETS
from engine.core.tables import Table
from engine.language import formats
from engine.language.translation import tr
from engine.reading.acts.table_forms import ONLY_ASKS, TableSeen, TableTalk
from engine.reading.dialogue import Dialogue
from engine.reading.needs import joined, missing
from engine.reading.references import Shown
from engine.reading.searches import Search
from engine.recommender.together.mealtime import moved
from engine.search.filters.exclusions import label_of, need_as_wish, need_name
from engine.search.query import Query

_OF_PLACES = ("veto", "others")
_PRESSED = ("leave", "others", "bring_back", "choose", "vote", "end_vote")
"""A closed form of these presses its button."""
_FOR_THE_SEATED = ("choose", "favour", "decide", "vote", "end_vote", "call_off")


async def with_table(context: Context, dialogue: Dialogue) -> Dialogue:
    """What a message here can build on: the table that it replies to, or else the latest."""
    request, tables = context.request, context.services.tables
    if request.mentioned:
        return dialogue
    public = context.services.recents.public_list(request).shown(context.view)
    dialogue = replace(dialogue, in_channel=bool(request.channel), public=public)
    quoted = await _quoted_table(context)
    key = seats.new_table(context, quoted or tables.latest(request)).key
    showing = tables.showing(key)
    table = showing and await context.store.tables.table(key)
    if not (showing and table):
        return dialogue
    since = (
        "" if quoted else "list" if _quoted_places(context) else tables.since(request, table.token)
    )
    private = context.services.recents.of(request).private and request.channel
    shown = _shown(context, (quoted and _quoted_places(context)) or showing.places)
    if since == "place" and not private:
        shown = replace(dialogue.shown, page=shown.page, numbered=shown.numbered)
    ended = max(table.opened_at, table.meal_at) + decisions.MEAL_SECONDS < context.seconds
    over, member = table.called_off or table.asked or ended, context.member.id
    seen = TableSeen(
        table.token,
        "over" if over else "decided" if table.winner else "open",
        datetime.fromtimestamp(table.meal_at or context.seconds, showing.at.tzinfo),
        shown,
        showing.wishes,
        showing.needs,
        seated=table.seats_member(member),
        addressed=bool(quoted) or any(seat.member == member for seat in table.invited),
        in_view=not (over or table.winner or since == "list"),
    )
    if seen.state == "decided" and table.winner and not since and (seen.seated or seen.addressed):
        return replace(
            dialogue, table=seen, shown=Shown(subject=context.profile.row_of(table.winner))
        )
    return replace(dialogue, table=seen, shown=shown if seen.in_view else dialogue.shown)


async def _quoted_table(context: Context) -> str:
    """The token on the message that is replied to. After a restart its table is listed anew."""
    codes = context.services.codes
    for code in context.request.quoted:
        if codes.step_of(code) in (JOIN, "meal-ask", "meal-count"):
            token = str((arguments := press(context, code).arguments(context))["token"])
            key, search = seats.new_table(context, token).key, arguments.get("search")
            forgotten = (
                None
                if context.services.tables.showing(key)
                else await context.store.tables.table(key)
            )
            if forgotten and isinstance(search, Search):
                await pick.show_table(context, forgotten, pick.current(context, forgotten, search))
            return token
    return ""


def _quoted_places(context: Context) -> list[str]:
    """The references of the places on the list that is replied to."""
    codes = context.services.codes
    opening = (code for code in context.request.quoted if codes.step_of(code) == "rate")
    return [codes.decode(code)[0].partition(" ")[2] for code in opening]


def _shown(context: Context, listed: Sequence[str]) -> Shown:
    page: tuple[int, ...] = ()
    with suppress(ForkcastError):  # An import has changed one of them.
        page = tuple(map(context.row, listed))
    return Shown(page, dict(enumerate(page, 1)), page[0] if len(page) == 1 else None)


def at_the_table(turn: Turn, otherwise: Callable[[Turn], Call]) -> Call:
    """What a message does to the table. `otherwise` routes whatever is not meant for that."""
    seen, talk = turn.dialogue.table, turn.message.table_talk
    agrees = turn.message.act == "yes" and not turn.recent.offered
    if talk is None and agrees and seen and seen.in_view and not seen.seated:
        asked = seen.addressed and turn.message.closed
        talk = TableTalk(joins=True) if asked else TableTalk(act="maybe")
    if talk is None:
        return otherwise(turn)
    if seen is None:
        raise ForkcastError(
            tr(
                "I know of no table here. Tap a button on the one that you mean, or open one with "
                "{command}.",
                command=turn.context.spell("pick"),
            )
        )
    call = build(lambda context: _answer(context, turn, seen, talk))
    other = otherwise(turn) if talk.aside else None
    hidden = (other and other.step.personal) or must_hide(turn.context, turn.message.asks)
    if hidden and (
        talk.joins or talk.act not in ("", *ONLY_ASKS) or (talk.changes and not talk.suggests)
    ):
        return combined(
            [call, say(tr("Ask me the rest in a message of its own"))]
        )  # The channel must see it.
    if other:
        return combined([call, other])
    return questions.with_answers(turn, call) if turn.message.asks else call


async def _answer(context: Context, turn: Turn, seen: TableSeen, talk: TableTalk) -> Reply:
    """Seat them, then veto, change and decide, as far as the message asks for each."""
    table = await seats.load_table(context, seen.token)
    if seen.state == "over" or (talk.act in ONLY_ASKS and not (talk.joins or talk.changes)):
        return _with_diets(context, await _standing(context, table, seen, talk), seen, talk)
    if talk.act == "options":
        talk = replace(talk, act="")
    elif talk.act == "decide":
        talk = replace(talk, rows=seen.shown.page)
    if talk.joins:
        table, seen = await pick.sit(context, seen.token), replace(seen, seated=True)
        needs = joined(
            talk.needs or seen.needs, (need for need in context.held.seen if need.allergy)
        )
        talk = replace(talk, needs=needs) if needs != seen.needs and not table.winner else talk
    if not (seen.seated or seen.addressed) and turn.recent.search and talk.act in _OF_PLACES:
        talk = replace(talk, closed=False)  # They may mean a list of their own.
    notes = []
    if talk.act == "veto" and talk.closed:
        places = [context.view.place(row) for row in talk.rows]
        await pick.take_off(context, table, [place.id for place in places])
        notes.append(tr("Vetoed: {names}.", names=", ".join(place.name for place in places)))
        talk = replace(talk, act="")
    reply, decides = None, talk.act not in ("", *ONLY_ASKS)
    try:
        if talk.changes:
            reply = await _changed(context, turn, table, seen, talk)
        if decides and reply and not reply.places:  # The change waits for a tap, so this does too.
            offer = await _decided(context, table, seen, replace(talk, closed=False))
            notes.append(offer.title)
            reply = replace(reply, controls=(*reply.controls, *offer.controls))
        elif decides:
            notes += reply.notes[:1] if reply else ()
            reply = await _decided(context, table, seen, talk)
    except ForkcastError as error:
        if not (talk.joins or notes):
            raise
        notes.append(str(error))
    if reply is None:
        reply = await pick.refresh(context, seen.token, _search(context, seen))
    elif talk.joins and not reply.places:
        notes.append(f"{seats.title_of(table)}. {seats.company(table)[0]}")
    if allergens := ", ".join(map(need_name, talk.late_needs)):
        notes.append(
            tr(
                "The list was not chosen with {allergens} in mind, so ask the restaurant.",
                allergens=allergens,
            )
        )
    if talk.unread:
        notes.append(tr("I changed nothing for “{words}”.", words=wording.clip(talk.unread, 60)))
    return _with_diets(context, replace(reply, notes=(*notes, *reply.notes)), seen, talk)


def _search(context: Context, seen: TableSeen) -> Search:
    showing = context.services.tables.showing(seats.new_table(context, seen.token).key)
    return showing.search if showing else with_needs(seen.search, seen.needs)


async def _standing(context: Context, table: Table, seen: TableSeen, talk: TableTalk) -> Reply:
    """Who is going, where and when."""
    seated = ", ".join(seats.nicknames(table.seats))
    if seen.state == "over":
        # Translators: Another table.
        again = tr("Open another with {command}.", command=context.spell("pick"))
        # Translators: "It" is the table, a group that is choosing where to eat.
        went = [tr("It chose {name}.", name=table.winner.name)] if table.winner else []
        who = [tr("At the table: {names}.", names=seated)] if seated else []
        return Reply(tr("That table's time has passed"), notes=(*who, *went, again))
    when = seats.meal_time(max(seen.at, context.now.astimezone(seen.at.tzinfo)), context.now)
    # Translators: The table is for a day and time, such as "tonight at 7 pm".
    notes = [*seats.company(table), tr("For {when}.", when=when)]
    vote = (
        tr("The poll shows the votes so far.")
        if table.poll
        # Translators: The quoted words must be ones that the bot reads in your language.
        else tr("Say “lets vote” to start a poll.")
    )
    notes += [] if table.winner else [tr("No place is chosen yet."), vote]
    notes += [tr("Nothing has changed.")] * (talk.act != "who")
    if allergies := ", ".join(need_name(need) for need in seen.needs if need.allergy):
        notes.append(
            tr(
                "It keeps to these allergies for as long as it is open: {allergies}.",
                allergies=allergies,
            )
        )
    places = (await decisions.show_winner(context, table)).places if table.winner else ()
    seated = seated or tr("nobody yet")
    return Reply(
        f"{seats.title_of(table)}: {seated}",
        notes=tuple(notes[bool(table.seats) :]),
        places=places,
        controls=(
            # Translators: A button that takes a seat at the table.
            (_seat(context, seen, tr("Join"), JOIN), _seat(context, seen, tr("Leave"), LEAVE)),
        ),
    )


def _seat(
    context: Context, seen: TableSeen, label: str, step: str, style: Style = "plain"
) -> Action:
    return context.action(label, step, seen.token, _search(context, seen), style=style)


def _change(context: Context, seen: TableSeen, talk: TableTalk) -> tuple[str, bool, int, Search]:
    """The arguments of `pick.change`, after its token."""
    search = old = _search(context, seen)
    if talk.search is not None or talk.needs is not None:
        wishes = seen.search if talk.search is None else talk.search
        search = with_needs(wishes, seen.needs if talk.needs is None else talk.needs)
    at = int(moved(seen.at, talk.move, context.now).timestamp()) if talk.move else 0
    return pick.mark_of(old), not seen.seated, at, search


def _change_button(context: Context, seen: TableSeen, talk: TableTalk, label: str) -> Action:
    label = label if seen.seated else tr("Join, and change the table")
    change = _change(context, seen, talk)
    return context.action(label, "pick-change", seen.token, *change, style="primary")


async def _changed(
    context: Context, turn: Turn, table: Table, seen: TableSeen, talk: TableTalk
) -> Reply:
    """The table as changed or, where that needs a tap, the offer to change it."""
    mark, joins, at, search = _change(context, seen, talk)
    if talk.suggests:
        offer = _change_button(context, seen, talk, tr("Make it the table's search"))
        return Reply(tr("The table's own list is as it was"), controls=((offer,),))
    ends_vote = bool(table.poll) and pick.mark_of(search) != mark
    if talk.closed and seen.seated and not ends_vote:
        return await pick.change(context, seen.token, mark, joins, at, search)
    eating, _ = await pick.shortlisted(context, search, pick.changed(table, search, at))
    when = seats.meal_time(eating.at, context.now)
    notes = [
        tr("Nothing has changed yet."),
        *[tr("Only those at the table can change it.")] * joins,
    ]
    notes += [tr("This would end the vote.")] * ends_vote
    buttons = [_change_button(context, seen, talk, tr("Change the table"))]
    if talk.search is not None and turn.message.search:
        buttons.append(context.action(tr("Search for me alone"), "find", turn.message.search))
    title = tr("Change the table to {search}?", search=eating.found.heading)
    title = title if pick.mark_of(search) != mark else tr("Move the table to {when}?", when=when)
    return Reply(title, notes=tuple(notes), controls=(tuple(buttons),))


async def _decided(context: Context, table: Table, seen: TableSeen, talk: TableTalk) -> Reply:
    """Press the button that the words stand for or, unless they are beyond doubt, offer it."""
    token, search, at = seen.token, _search(context, seen), int(seen.at.timestamp())
    places = [context.view.place(row) for row in talk.rows[:4]]
    join, leave = (
        _seat(context, seen, tr("Join"), JOIN, "primary"),
        # Translators: A button that gives up a seat at the table.
        _seat(context, seen, tr("Leave"), LEAVE),
    )
    poll = _seat(context, seen, tr("Start a poll"), "pick-poll")
    go = [
        context.action(tr("Go to {name}", name=p.name), "meal-go", token, at, reference(p))
        for p in places
    ]
    vetoes = [
        context.action(
            tr("Veto {name}", name=p.name), "pick-veto", token, p.id, search, style="danger"
        )
        for p in places
    ]
    question, buttons = {
        "leave": (tr("Leave the table?"), [leave]),
        "maybe": (tr("Coming? Tap Join"), [leave if seen.seated else join]),
        "ask_time": (
            # Translators: The quoted words must be ones that the bot reads in your language.
            tr("When should the table be? Say, for example, “make it 8”"),
            [leave][: seen.seated],
        ),
        "veto": (tr("Take it off the table's list?"), vetoes),
        "others": (
            tr("Take these off the table's list?"),
            [_seat(context, seen, tr("Show others"), "pick-others")],
        ),
        "bring_back": (
            tr("Bring them back?"),
            [_seat(context, seen, tr("Bring them back"), "pick-again")],
        ),
        "choose": (tr("Name the table's winner?"), go),
        "favour": (tr("Name it the winner, or put it to a vote?"), [*go, poll]),
        "decide": (tr("Name a winner, or put it to a vote?"), [*go, poll]),
        "vote": (tr("Start the vote?"), [poll]),
        "end_vote": (
            tr("End the vote?"),
            [context.action(tr("End the vote"), "meal-count", token)],
        ),
        "call_off": (
            tr("Call the table off for everyone?"),
            [context.action(tr("Call off the table"), "meal-close", token, style="danger"), leave],
        ),
    }[talk.act]
    if talk.act in _FOR_THE_SEATED and not seen.seated:
        return Reply(
            tr("Only those at the table can do that, so join it first"),
            notes=(tr("Nothing has changed yet."),),
            controls=((join,),),
        )
    if talk.act in _PRESSED and talk.closed and len(buttons) == 1:
        call = press(context, buttons[0].code)
        return await call.step.handler(context, **call.arguments(context))
    return Reply(
        question,
        notes=(tr("Nothing has changed yet."),),
        controls=(tuple(buttons),) * bool(buttons),
    )


def _with_diets(context: Context, reply: Reply, seen: TableSeen, talk: TableTalk) -> Reply:
    """A diet that someone says is theirs is offered to the table, and for them to keep."""
    if not talk.diets:
        return reply
    showing = context.services.tables.showing(seats.new_table(context, seen.token).key)
    seen = replace(seen, search=showing.wishes, needs=showing.needs) if showing else seen
    labels = [label_of(need) for need in talk.diets]
    diets = formats.joined([*map(need_as_wish, talk.diets)])
    if not missing(talk.diets, Query(clauses=seen.needs)):
        return replace(
            reply, notes=(tr("The table keeps to {diets} already.", diets=diets), *reply.notes)
        )
    kept = TableTalk(needs=joined(seen.needs, talk.diets))
    # Translators: A button. {diets} is such as "vegan" or "no pork".
    offers = [_change_button(context, seen, kept, tr("Keep the table to {diets}", diets=diets))]
    if set(DIETS).issuperset(labels):
        offers.append(
            context.action(
                tr("Save {diets} as my diet", diets=diets), "diet", True, ",".join(labels)
            )
        )
    note = tr("Shall the table keep to {diets}? Tap, or say yes.", diets=diets)
    return _offering(replace(reply, notes=(note, *reply.notes)), *offers)


def _offering(reply: Reply, *offers: Action) -> Reply:
    """The reply with more buttons in its last row. "Yes" then means the first of them."""
    rows = [
        row
        if isinstance(row, Menu)
        else tuple(replace(a, style="plain") if a.style == "primary" else a for a in row)
        for row in reply.controls
    ]
    last = rows.pop() if len(rows) == MOST_ROWS else ()
    return replace(
        reply, controls=(*rows, (*(() if isinstance(last, Menu) else last[:3]), *offers))
    )
