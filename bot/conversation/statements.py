"""What members say of a place or of themselves. Only a closed form is stored without a tap."""

from collections.abc import Sequence
from dataclasses import replace

from bot.commands import offers
from bot.commands.diary.note import keep_note
from bot.commands.diary.several import offer_all
from bot.commands.diary.went import log_visit
from bot.commands.find import find, like
from bot.commands.home import unknown_area
from bot.conversation.calls import Call, Turn, build, run, say, which
from bot.conversation.corrections import add_one, amends_the_offer, correct
from bot.conversation.lists import search
from bot.core.codes import reference
from bot.core.context import Context
from bot.core.replies import MOST_ROWS, Action, Reply
from bot.core.said import Act, Said, Several
from bot.core.spec import Step
from bot.views import wording
from bot.views.place_choice import ask_which_to_rate, said_of
from engine.language.formats import joined
from engine.language.translation import mark, term, tr
from engine.reading.searches import Search
from engine.reading.statements.particulars import Kind, NextMeal, Statement, chain_of
from engine.reading.statements.remarks import MOST_REMARKS
from engine.reading.wishes import pack
from engine.recommender.worker import compute
from engine.search.location.gazetteer import area_name
from engine.search.query import Clause, Like
from engine.search.results import Named

_NOTHING_YET = mark("Nothing is recorded yet.")
_LACKING = {
    "unwant": mark("{name} is not on your to-try list"),
    "unrate": mark("{name} has no rating of yours"),
}
_LIKED = 3.5
_CHANGES: dict[str, Act] = {act: act for act in ("want", "closed", "unrate", "unwant")}


def statement(turn: Turn) -> Call:
    said, *others = turn.message.statements
    if said.kind == "addition":
        return add_one(turn, said)
    if said.kind in ("answer", "correction") or (not others and amends_the_offer(turn, said)):
        return correct(turn, said)
    if others or said.request or said.kind in ("chain", "hide", "unhide"):
        return _remarks(turn, turn.message.statements)
    felt = said.felt if not (said.place.certain or said.stars or said.note) else None
    if felt and said.day and _is_one(said.place):
        visited = turn.reference(said.place.rows[0])
        return build(lambda at: offers.stars(at, felt, visited, day=said.day))
    if said.kind == "visit":
        return Call(Step("went", log_visit), lambda _: {"visit": said})
    if said.kind == "note":
        return Call(Step("note", keep_note, personal=True), lambda _: {"note": said})
    place = turn.reference(said.place.rows[0])
    if said.kind == "save":
        purpose = tr("Pick the one to put on your to-try list.")
        return (
            run("want", place=place)
            if said.place.certain
            else which(said.place, "want", purpose=purpose)
        )
    if said.place.certain:
        return run("star", stars=said.stars, place=place)
    stars = said.stars or 0
    purpose = tr(
        "Nothing is recorded yet. Pick the place to give it {stars}.", stars=wording.stars(stars)
    )
    return build(lambda at: ask_which_to_rate(at, said.place, "star", stars, purpose))


def _is_known(named: Named) -> bool:
    return bool(named.rows) and named.grade != "loose"


def _remarks(turn: Turn, remarks: Sequence[Statement]) -> Call:
    """One offer for all of them, with the answer to any request that followed."""

    async def reply(context: Context) -> Reply:
        known = [remark for remark in remarks if _is_known(remark.place)]
        said = await compute(lambda: [each for r in known for each in _said(context, r)])
        if not said:  # "Show Zorro again", when it is not hidden.
            return await find(context, Search(known[0].place.name), spoken=True)
        private = any(each.act == "unhide" for each in said)
        context = context.in_private() if private else context
        notes = [
            tr("I left out “{words}”.", words=wording.clip(r.unused, 80))
            for r in remarks
            if r.unused
        ]
        offer = await _offer_all(context, said, [remark.place for remark in remarks], notes)
        if request := remarks[-1].request:
            listed = await _suggestions(context, known, request)
            notes = [offer.title, *offer.notes, *listed.notes]
            controls = (*listed.controls[:1], offer.controls[0], *listed.controls[1:][-3:])
            offer = replace(listed, notes=tuple(notes), controls=controls)
        return replace(offer, private=private or offer.private)

    return build(reply)


def _said(context: Context, remark: Statement) -> list[Said]:
    named, kind, stars = remark.place, remark.kind, remark.stars or remark.felt or 0
    if kind in ("rating", "visit"):
        return [
            said_of(context, "visit" if kind == "visit" else "rating", named, stars, remark.day)
        ]
    chain = chain_of(context.view, named)
    rows = named.rows[: min(named.tied or 1, MOST_REMARKS)] if chain is None else (chain,)
    places = [context.view.place(row) for row in rows]
    if kind == "unhide":
        names = context.profile.hiding(rows)
        return [Said("unhide", (reference(places[0]),), name=name) for name in names]
    if kind == "hide":
        return [*{place.name: Said("hide", (reference(place),)) for place in places}.values()]
    return [Said("rating" if chain is None else "chain", (reference(p),), stars) for p in places]


async def _suggestions(context: Context, remarks: Sequence[Statement], request: NextMeal) -> Reply:
    """What they asked for: like the place that they liked best, and none that they just named."""
    best = max(remarks, key=lambda remark: remark.stars or remark.felt or 0)
    liked = request.similar and (best.stars or best.felt or 0) >= _LIKED
    place = context.view.place(best.place.rows[0])
    if liked and not request.text:
        return await like(context, reference(place))
    others = (remark.place.rows[0] for remark in remarks if not (liked and remark is best))
    without = tuple(context.view.place(row).id for row in others)
    wishes = pack([Clause(Like(place.id))]) if liked else ()
    return await find(context, Search(request.text, without=without, wishes=wishes), spoken=True)


async def _offer_all(
    context: Context, said: Sequence[Said], named: Sequence[Named], notes: Sequence[str]
) -> Reply:
    """The offer, with a word on each name that matches no place."""
    unknown = [
        tr("I know no place called “{name}”, so I left it out.", name=wording.clip(each.name, 60))
        if each.name
        else tr("One of those is not on my last list, so I left it out.")
        for each in named
        if not _is_known(each)
    ]
    unique = {each.places: each for each in said}
    if not unique:
        return Reply(tr("Nothing to change"), notes=(*unknown, *notes))
    offer = await offer_all(context, Several(tuple(unique.values())[:MOST_REMARKS]))
    over = [tr("These are the first {count}. Send the rest after them.", count=MOST_REMARKS)]
    return replace(
        offer, notes=(*unknown, *offer.notes, *notes, *over * (len(unique) > MOST_REMARKS))
    )


def _is_one(named: Named) -> bool:
    return bool(named.rows) and (named.tied == 1 or len(named.rows) == 1)


def verdict(turn: Turn) -> Call:
    """A score, a feeling or a visit. The offer names the place, so that may be in some doubt."""
    message, named = turn.message, turn.place
    stars = round(2 * (message.stars or 0)) / 2
    if len(message.places) > 1 and any(map(_is_known, message.places)):
        visits = message.day or (message.act == "visit" and not stars)
        kind: Kind = "visit" if visits else "rating"
        return _remarks(turn, [Statement(kind, p, stars, message.day) for p in message.places])
    if _is_one(named) and not (message.day and (message.act == "rating" or not stars)):
        place = turn.reference(named.rows[0])
        offered = (s.day for s in turn.recent.said if s.places == (place,) and not s.stored)
        day = message.day or next(offered, None)
        return build(lambda at: offers.stars(at, stars, place, day=day))
    if message.day and named.rows:
        given = stars if message.act == "rating" else None
        visit = Statement("visit", replace(named, certain=False), given, message.day)
        return Call(Step("went", log_visit), lambda _: {"visit": visit})
    if not named.rows:
        return which(named, "stars", stars)
    return build(lambda at: ask_which_to_rate(at, named, "stars", stars, tr(_NOTHING_YET)))


def change(turn: Turn) -> Call:
    message, named = turn.message, turn.place
    own = message.act in ("note", "unrate", "unwant")
    act = "want" if message.act == "save" else message.act
    step, arguments = "offer-own" if own else "offer", (act, message.detail if own else "")
    if len(message.places) > 1 and act in _CHANGES:
        call = build(lambda at: _change_all(at, _CHANGES[act], message.places))
    elif _is_one(named):
        call = build(lambda at: _offer(at, act, arguments[1], turn.reference(named.rows[0])))
    else:
        call = which(named, step, *arguments, purpose=tr(_NOTHING_YET))
    return call.in_private() if own else call


async def _offer(context: Context, act: str, note: str, place: str) -> Reply:
    """A place to try can be followed by "and Zorro too"."""
    offer = await offers.offer(context, act, note, place)
    return replace(offer, said=(Said("want", (place,)),)) if act == "want" else offer


async def _change_all(context: Context, act: Act, places: Sequence[Named]) -> Reply:
    held = context.profile.ratings if act == "unrate" else context.profile.wants
    said, notes = [], []
    for named in filter(_is_known, places):
        rows = named.rows[: named.tied or None]
        if theirs := tuple(row for row in rows if act not in _LACKING or row in held):
            said.append(said_of(context, act, replace(named, rows=theirs)))
        else:
            notes.append(tr(_LACKING[act], name=context.view.place(rows[0]).name) + ".")
    return await _offer_all(context, said, places, notes)


def _with_list(turn: Turn, button: Action, note: str) -> Call:
    """A list that already keeps to what was said, under the button that makes it last."""
    listing = search(turn)

    async def reply(context: Context) -> Reply:
        listed = await listing.step.handler(context, **listing.arguments(context))
        controls = ((button,), *listed.controls)
        controls = controls if len(controls) <= MOST_ROWS else (*controls[:2], *controls[3:])
        return replace(listed, notes=(note, *listed.notes), controls=controls)

    return build(reply, listing.follows)


def diet(turn: Turn) -> Call:
    context, codes = turn.context, turn.message.detail
    diets = joined([*map(term, codes.split(","))])
    if not turn.message.affirms:
        # Translators: A button that takes a diet, such as "vegan", off those that are kept.
        drop = context.action(tr("Not {diets}", diets=diets), "diet", False, codes, style="primary")
        return say(
            tr("Take {diets} off your diet?", diets=diets), tr("Tap, or say yes."), buttons=(drop,)
        )
    keep = context.action(
        tr("Save {diets} as my diet", diets=diets), "diet", True, codes, style="primary"
    )
    note = tr("I will keep to it for now. Tap, or say yes, and every list will.")
    if turn.recent.at_list and turn.recent.search:
        return _with_list(turn, keep, note)
    show = context.action(tr("Just show {diets} places", diets=diets), "find", Search(diet=codes))
    return say(tr("Save {diets} as your diet?", diets=diets), note, buttons=(keep, show))


def home(turn: Turn) -> Call:
    context, area, where = turn.context, turn.message.area, turn.message.detail
    if not turn.message.affirms:
        forget = context.action(tr("Forget my home"), "home", "clear", style="danger")
        hint = tr("Tell me a town, neighbourhood or postcode.")
        return say(tr("Where is home, then?"), hint, buttons=(forget,))
    if area is None:
        raise unknown_area(context, where)
    keep = context.action(
        tr("Make {area} my home", area=area_name(area)), "home", where, style="primary"
    )
    note = tr("Tap, or say yes, and nearer places will come first. Your home stays private.")
    if turn.recent.at_list and turn.recent.search:
        return _with_list(turn, keep, note)
    show = context.action(tr("Just show places there"), "find", Search(where=where))
    return say(tr("Is {area} your home?", area=area_name(area)), note, buttons=(keep, show))


def taste(turn: Turn) -> Call:
    likes, names = turn.message.affirms, turn.message.detail
    cuisines = joined([*map(term, names.split(","))])
    label = (
        tr("Remember that I like {cuisines}", cuisines=cuisines)
        if likes
        else tr("Remember that I dislike {cuisines}", cuisines=cuisines)
    )
    keep = turn.context.action(label, "cuisines", likes, names, style="primary")
    return _with_list(turn, keep, tr("Tap, or say yes, and my predictions will allow for it."))


ROUTES = {
    **dict.fromkeys(("rating", "feeling", "visit"), verdict),
    **dict.fromkeys(("note", "save", "want", "closed", "unrate", "unwant"), change),
    **{route.__name__: route for route in (statement, diet, home, taste)},
}
