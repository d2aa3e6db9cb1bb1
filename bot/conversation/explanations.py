"""Why a list, a comparison, an answer or a prediction came out as it did, in a sentence or two."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.conversation.calls import Call, Turn, build, which
from bot.conversation.questions import likeliest
from bot.core.context import Context
from bot.core.replies import Reply
from bot.views import facts, reasons, wording
from bot.views.contrast import contrast
from bot.views.listings import PAGE, lone_listing, start_button
from engine.language.formats import joined
from engine.language.translation import mark, tr
from engine.reading.needs import missing
from engine.reading.searches import read_search
from engine.recommender.entries import entries
from engine.recommender.list_order import page_of
from engine.recommender.worker import compute
from engine.search.misses import missed
from engine.search.query import Query
from engine.search.results import Found

_MOST_EXPLAINED = 3
_SORTED = {
    # Translators: {standing} is "X is first" or "X is number 3".
    "distance": mark("{standing} because the list goes by distance, the nearest first"),
    "price": mark("{standing} because the list goes by price, the cheapest first"),
    "average": mark("{standing} because the list goes by average, the highest first"),
}
_BY_DISTANCE = mark(
    "I go by a straight line from where you searched or, in private, from your home"
)
_BY_HOURS = {
    "latest": mark("By their listed hours, none of the others stays open later than {name}"),
    "earliest": mark("By their listed hours, none of the others opens before {name}"),
}
"""With no figure, as the conversation does not keep the day that was asked about."""
_FROM_THE_LISTING = ("hours", "address", "price", "phone", "website")


@dataclass(frozen=True, slots=True)
class _Grounds:
    lines: Sequence[str]
    """The answer first."""
    own: bool = False
    """They give away the member's ratings, tastes or diet."""


@dataclass(frozen=True, slots=True)
class _Listed:
    """The search behind the list that was shown."""

    query: Query
    found: Found


def why(turn: Turn) -> Call:
    for named in turn.message.places:
        if named.name and not named.rows:
            return which(named, "why")
    page, subject = turn.shown.page, turn.shown.subject
    meant = (n for n in turn.message.places if n.rows and (n.name or n.rows != page or n.certain))
    rows = [*dict.fromkeys(likeliest(turn, named) for named in meant)][:_MOST_EXPLAINED]
    rows = rows or ([*page[:1]] if subject is None else [subject])

    async def reply(context: Context) -> Reply:
        if not rows:
            return await compute(_in_general, context)
        if (raters := context.view.crowd.raters(rows)) and await context.departed(raters):
            context = await context.reload()
        unseen = context.needs != context.held.needs
        context = context.in_private() if unseen else context
        grounds, hidden = await compute(_explained, replace(turn, context=context), rows)
        private = unseen or hidden or (grounds.own and not context.candid)
        context = context.in_private() if private else context
        title, *notes = filter(None, grounds.lines)
        return Reply(
            title,
            notes=tuple(notes),
            places=(await lone_listing(context, rows[0]),),
            footer=wording.footer(context),
            controls=((context.action(tr("How it adds up"), "why", turn.reference(rows[0])),),),
            private=private,
        )

    return build(reply, follows=bool(rows))


def _explained(turn: Turn, rows: Sequence[int]) -> tuple[_Grounds, bool]:
    """The grounds, and whether they rest on a home or a stored diet that a channel must not see."""
    context, shown, row = turn.context, turn.shown, rows[0]
    kind, detail = turn.recent.topic or ("", "")
    hidden = False
    answered = turn.message.affirms and row == shown.subject and not shown.awaits_score
    if context.view.is_closed(row):
        grounds = _Grounds(
            [tr("My data says that {name} has closed for good", name=_name(context, row))]
        )
    elif kind == "compare" and row in shown.page:
        grounds = _compared(context, detail, shown.page, row)
    elif answered and kind in (*_FROM_THE_LISTING, "feature"):
        grounds = _sourced(context, row, detail.split(",") if kind == "feature" else [])
    elif (row in shown.page or not turn.message.affirms) and (search := _search_shown(turn)):
        explain = _on_the_list if row in shown.numbered.values() else _off_the_list
        grounds = explain(turn, search, row)
        hidden = search.found.private or context.shows_diet(search.found.standing_diets)
    else:
        grounds = _expected(context, row)
    others = [_expected(context, other) for other in rows[1:]]
    lines = [*grounds.lines, *(f"{each.lines[0]}." for each in others)]
    return _Grounds(lines, any(each.own for each in (grounds, *others))), hidden


def _expected(context: Context, row: int) -> _Grounds:
    sentence, own = reasons.expectation(context, row)
    return _Grounds([sentence], own)


def _in_general(context: Context) -> Reply:
    places = context.recommender.catalogue.places
    if not context.catalogue_info.ratings and all(place.average is None for place in places):
        title = tr("My data has no ratings or reviews, so the stars are only guesses")
        note = tr(
            "They go by the kind of place, so many are alike. Your ratings will tell them apart."
        )
    else:
        title = tr("I start from what everyone gave a place, and move that by your own ratings")
        # Translators: The quoted words must be ones that the bot reads in your language.
        note = tr(
            "{basis} Ask “why” about any place for its reasons.", basis=wording.basis(context)
        )
    buttons = (context.action(tr("My best bets"), "find"), *start_button(context))
    return Reply(title, notes=(note,), controls=(buttons,))


def _sourced(context: Context, row: int, things: Sequence[str]) -> _Grounds:
    """Where the answer to a question came from."""
    if not any(things):
        source = facts.listing(context, row)
        return _Grounds(
            [
                # Translators: {listing} is "its listing" or "its Yelp listing".
                tr(
                    "All I have on that for {name} is {listing}, which may be old",
                    name=_name(context, row),
                    listing=source,
                )
            ]
        )
    lines = [facts.offering(context, row, thing) for thing in things]
    return _Grounds([*lines, *facts.quotes(context, row, things[0])])


def _compared(context: Context, by: str, page: Sequence[int], row: int) -> _Grounds:
    """The winner's value beside that of `row`, or else of the runner-up."""
    if by == "distance":
        return _Grounds([tr(_BY_DISTANCE)])
    if by in _BY_HOURS and context.view.place(page[0]).hours:
        return _Grounds([tr(_BY_HOURS[by], name=_name(context, page[0]))])
    found = contrast(context, by, entries(context.profile, page))
    pair = page[:2] if row == page[0] else (row, page[0])
    measures = {each.entry.row: each for each in found.measures}
    if by != "taste":
        lines = ((_name(context, each), measures[each].line) for each in pair)
        said = (f"{line}." if name in line else f"{name}: {line}." for name, line in lines if line)
        return _Grounds([found.title, *said])
    if not found.winners:
        return _Grounds([found.title])
    sentences, own = [], False
    for measure in (measures[each] for each in pair if not measures[each].entry.closed):
        grounds, personal = reasons.because(context, measure.entry.row, ranked=True)
        if measure.entry.rated is not None and context.candid:
            grounds = tr("that is what you gave it")
        name = _name(context, measure.entry.row)
        if measure not in found.winners:
            standing = tr("{name} is behind", name=name)
        else:
            standing = (
                tr("{name} ties for first", name=name)
                if len(found.winners) > 1
                else tr("{name} wins", name=name)
            )
        if measure.figure:
            sentences.append(
                # Translators: {standing} is "X wins" or "X is behind"; {grounds} is a main clause.
                tr(
                    "{standing}, at {stars}: {grounds}",
                    standing=standing,
                    stars=measure.figure,
                    grounds=grounds,
                )
            )
        else:
            sentences.append(f"{standing}: {grounds}")
        own |= personal
    return _Grounds([sentences[0], *(f"{each}." for each in sentences[1:])], own)


def _search_shown(turn: Turn) -> _Listed | None:
    """The last search, if running it again gives the list that was shown."""
    context, shown = turn.context, turn.shown
    if turn.recent.search is None:
        return None
    query = read_search(context.scope, turn.recent.search)
    query = query.plus(missing(context.held.needs, query))
    found = context.finder.find(query, context.asker)
    start = next((n - 1 for n, row in shown.numbered.items() if row in shown.page[:1]), 0)
    varied = not (found.categories or len(found.named))
    again = page_of(found, context.profile, start, PAGE, varied).entries
    return _Listed(query, found) if tuple(entry.row for entry in again) == shown.page else None


def _on_the_list(turn: Turn, search: _Listed, row: int) -> _Grounds:
    context, found, page = turn.context, search.found, turn.shown.page
    position = next(n for n, shown in turn.shown.numbered.items() if shown == row)
    name = _name(context, row)
    standing = (
        tr("{name} is first", name=name)
        if position == 1
        else tr("{name} is number {number}", name=name, number=position)
    )
    matched = tr("These match “{search}”.", search=found.heading) if search.query.clauses else ""
    evidence = found.evidence(row) if found.evidence else ""
    if row in found.named:
        return _Grounds(
            [tr("{standing} because its name fits what you asked for", standing=standing)]
        )
    if found.order in _SORTED:
        return _Grounds([tr(_SORTED[found.order], standing=standing), matched, evidence])
    grounds, own = reasons.because(context, row, ranked=True)
    stars = [round(context.profile.predict(each), 1) for each in page]
    # Translators: {standing} is "X is first"; {grounds} is a main clause.
    title = tr(
        "{standing}, at {stars} ★ for you: {grounds}",
        standing=standing,
        stars=wording.tenths(context.profile.predict(row)),
        grounds=grounds,
    )
    if found.order == "best" and found.relevance is not None:
        order = tr("I weigh how well each fits with the stars that I expect you to give it.")
        if evidence and wording.is_guess(context, row):
            title, evidence, own = (
                tr(
                    "{standing} for how well it fits: {evidence}",
                    standing=standing,
                    evidence=evidence,
                ),
                "",
                False,
            )
    elif all(wording.is_guess(context, each) for each in page):
        order = tr("All their stars are guesses, so the order means little until you rate some.")
    elif stars == sorted(stars, reverse=True):
        order = tr("Of those that you are likeliest to go to and enjoy, the most stars come first.")
    else:
        order = tr(
            "A place that fits better, is open, is near or is new to you comes before more stars."
        )
    return _Grounds([title, f"{matched} {order}".strip(), evidence], own)


def _off_the_list(turn: Turn, search: _Listed, row: int) -> _Grounds:
    context, found, name = turn.context, search.found, _name(turn.context, row)
    if row not in found.rows:
        wishes = missed(context.finder, search.query, context.asker, row, turn.shown.page)
        if wishes is None:
            return _Grounds(
                [
                    tr(
                        "{name} does not fit your {command}",
                        name=name,
                        command=context.spell("prefs"),
                    )
                ],
                own=True,
            )
        unmet = joined([wording.quoted(wish) for wish in wishes or [found.heading]], "or")
        return _Grounds(
            [
                tr(
                    "{name} is left out because, as far as I know, it does not fit {wishes}",
                    name=name,
                    wishes=unmet,
                )
            ]
        )
    chain = context.view.place(row).chain
    if chain and any(context.view.place(r).chain == chain for r in turn.shown.numbered.values()):
        return _Grounds(
            [tr("I list one branch of a chain, and {name} has one there already", name=name)]
        )
    if row in context.profile.disliked:
        return _Grounds([tr("I leave {name} out because you rated it low", name=name)], own=True)
    if row in context.profile.ratings and found.order == "best":
        return _Grounds(
            [tr("{name} fits, but places that you have rated come after new ones", name=name)], True
        )
    expected = _expected(context, row)
    if found.order != "best":
        note = tr("The list is “{search}”.", search=found.heading)
    else:
        note = tr(
            "The order also goes by how well a place fits, and how likely you are to go there."
        )
    return _Grounds(
        [tr("{name} fits, but is further down", name=name), f"{expected.lines[0]}.", note],
        expected.own,
    )


def _name(context: Context, row: int) -> str:
    return wording.clip(context.view.place(row).name, 50)
