"""Offering, storing and taking back what one message said of several places."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from bot.commands import hide, prefs, rate, ratings, want
from bot.commands.corrections import closed, history
from bot.commands.diary import went
from bot.core.arguments import from_code
from bot.core.context import Context
from bot.core.replies import MOST_ROWS, Action, Menu, Reply
from bot.core.said import Lines, Said, Several
from bot.core.spec import Step
from bot.views import wording
from bot.views.diary import few, line_of, short_day, undo_of_all
from bot.views.listings import address, entries_for, listings
from bot.views.place_choice import ask_which, whole_chain
from engine.core.errors import ForkcastError
from engine.core.members import DISLIKED_BELOW
from engine.language.translation import mark, tr
from engine.search.results import Named

_SCORED = ("rating", "visit", "chain")
_QUESTIONS = {
    # Translators: {things} is "4 ★ for Kurage and a visit to Roma on 9 Jan".
    **dict.fromkeys(_SCORED, mark("Save {things}?")),
    "want": mark("Put {places} on your to-try list?"),
    "closed": mark("Mark {places} as closed for good?"),
    "unrate": mark("Remove your ratings of {places}?"),
    "unwant": mark("Take {places} off your to-try list?"),
    "hide": mark("Hide {places} from your lists?"),
    "unhide": mark("Put {places} back on your lists?"),
}
_UNDOING = {
    step.name: step.handler
    for steps in (rate.STEPS, ratings.STEPS, went.STEPS, want.STEPS, prefs.STEPS, history.STEPS)
    for step in (*steps, *want.COMMANDS)
}


def storing_step(said: Sequence[Said]) -> str:
    public = all(each.act in ("rating", "visit", "closed") for each in said)
    return "all" if public else "all-own"


def _with(said: Sequence[Said], at: int, **changes: object) -> Several:
    return Several((*said[:at], msgspec.structs.replace(said[at], **changes), *said[at + 1 :]))


def _name(context: Context, said: Said) -> str:
    names = {context.view.place(context.row(place)).name for place in said.places}
    return wording.clip(names.pop() if len(names) == 1 else wording.quoted(said.name), 40)


def _summary(context: Context, said: Said) -> str:
    name, stars = _name(context, said), wording.stars(said.stars)
    if said.act == "visit":
        day = short_day(said.day or context.today, context.today)
        return (
            tr("{stars} for {place} on {day}", stars=stars, place=name, day=day)
            if said.stars
            else tr("a visit to {place} on {day}", place=name, day=day)
        )
    if said.act == "chain":
        return tr("{stars} for every {place}", stars=stars, place=name)
    if said.act == "rating":
        return (
            tr("{stars} for {place}", stars=stars, place=name)
            if said.stars
            else tr("a rating of {place}", place=name)
        )
    return name


async def offer_all(context: Context, several: Several) -> Reply:
    """One button for all of it. A removal is never confirmed by "yes"."""
    said, asked = several.said, dict[str, list[str]]()
    notes = []
    for each in said:
        asked.setdefault(_QUESTIONS[each.act], []).append(_summary(context, each))
        name = _name(context, each)
        if len(each.places) > 1:
            notes.append(tr("I will then ask which {place} you mean.", place=name))
        elif each.act == "hide" or (each.act == "chain" and each.stars < DISLIKED_BELOW):
            notes.append(
                tr(
                    "{place} will be left off your lists, and off any table that you join.",
                    place=name,
                )
            )
    removes = any(each.act in ("unrate", "unwant") for each in said)
    label = (
        tr("Remove them") if removes else tr("Yes, all of them") if said[1:] else tr("Yes, do that")
    )
    step = storing_step(said)
    button = context.action(label, step, several, "", style="danger" if removes else "primary")
    menus = [
        Menu(
            tr("Stars for {place}", place=_name(context, each)),
            _stars(context, "all-offer", said, at),
        )
        for at, each in enumerate(said)
        if each.act in _SCORED
    ]
    shown = await entries_for(context, [context.row(each.places[0]) for each in said])
    lines = {entry.row: _summary(context, each) for entry, each in zip(shown, said, strict=True)}
    scored = all(each.act in _SCORED for each in said)
    places = await listings(
        context, shown, lambda e: [*address(e), wording.sentence(lines[e.row]) * scored]
    )
    # Translators: the bot must be able to read your word for "yes".
    how = tr("Nothing is saved yet. Tap, or say yes.") if not removes else tr("Tap to confirm.")
    return Reply(
        " ".join(tr(ask, things=few(parts), places=few(parts)) for ask, parts in asked.items()),
        notes=(how, *notes),
        places=places if said[1:] else (replace(places[0], number=None),),
        footer=wording.footer(context),
        controls=((button,), *menus[: MOST_ROWS - 1]),
        said=said,
    )


def _stars(
    context: Context, step: str, said: Sequence[Said], at: int, *rest: str
) -> tuple[Action, ...]:
    return tuple(
        context.action(
            wording.stars(stars),
            step,
            _with(said, at, stars=stars),
            *rest,
            in_place=True,
            detail=_name(context, said[at]),
        )
        for stars in range(1, 6)
    )


def _is_open(said: Said) -> bool:
    """Whether the member has yet to say which place, or how many stars."""
    return len(said.places) > 1 or (said.act in ("rating", "chain") and not said.stars)


async def store_all(context: Context, several: Several, place: str = "") -> Reply:
    """Store what is beyond doubt, and ask of the rest. `place` settles the first name in doubt."""
    said = list(several.said)
    if place:
        doubted = next(at for at, each in enumerate(said) if len(each.places) > 1)
        said[doubted] = msgspec.structs.replace(said[doubted], places=(place,))
    undone, replies = list[Reply](), list[Reply]()
    for at, each in enumerate(said):
        if not (each.stored or _is_open(each)):
            undone += await _run(context, each.undo)
            replies.append(reply := await _store(await context.reload(), each))
            said[at] = msgspec.structs.replace(each, stored=True, undo=_undoing(context, reply))
    notes = [f"{reply.title}." for reply in undone]
    if len(said) == len(replies) == 1 and not replies[0].problem:
        return replace(replies[0], notes=(*notes, *replies[0].notes), said=tuple(said))
    # The choices carry any note, and anyone who sees a menu can pick from it.
    private = any(reply.private for reply in replies) or any(each.note for each in said)
    context = await (context.in_private() if private else context).reload()
    answer = await _outcome(context, said, [reply.title for reply in replies])
    lines = [line for each in reversed(said) if each.stored for line in each.undo]
    return replace(
        answer,
        controls=(*answer.controls, *[(undo_of_all(context, lines),)] * bool(lines)),
        recorded=next((reply.recorded for reply in replies if reply.recorded), None),
        said=tuple(said),
        private=private,
    )


def _undoing(context: Context, reply: Reply) -> tuple[str, ...]:
    buttons = [reply.undo, *(a for row in reply.controls if isinstance(row, tuple) for a in row)]
    return tuple(line_of(context, button) for button in buttons if button and button.role == "undo")


async def _outcome(context: Context, said: Sequence[Said], done: Sequence[str]) -> Reply:
    at = next((at for at, each in enumerate(said) if _is_open(each)), None)
    if at is None:
        shown = await entries_for(context, [context.row(each.places[0]) for each in said])
        places = await listings(context, shown, address)
        return _report(done, Reply("", places=places, footer=wording.footer(context)))
    step, asked, notes = storing_step(said), said[at], tuple(f"{title}." for title in done)
    if len(asked.places) == 1:
        title = tr("How many stars for {place}?", place=_name(context, asked))
        return Reply(title, notes, controls=(_stars(context, step, said, at, ""),))
    purpose = tr("Pick the place: {what}.", what=_summary(context, asked))
    rows = tuple(map(context.row, asked.places))
    named = Named(asked.name, rows, False, grade="exact", tied=len(rows))
    reply = await ask_which(context, named, step, Several(tuple(said)), purpose=purpose)
    chain = whole_chain(context, named, asked.stars) if asked.act == "rating" else None
    if chain:
        label, place = chain
        every = context.action(label, "all-own", _with(said, at, act="chain", places=(place,)), "")
        reply = replace(reply, controls=(*reply.controls, (every,)))
    return replace(reply, notes=(*notes, *reply.notes))


def _report(done: Sequence[str], reply: Reply) -> Reply:
    """Each thing that was done, as a sentence. The title has room for two."""
    notes = tuple(f"{title}." for title in done[2:])
    return replace(reply, title=". ".join(done[:2]) or tr("Nothing was left to do"), notes=notes)


async def _store(context: Context, said: Said) -> Reply:
    (place,) = said.places
    try:
        match said.act:
            case "rating":
                return await rate.star(context, said.stars, place)
            case "visit":
                day = said.day or context.today
                return await went.went_at(context, said.stars, day, said.note, place)
            case "chain":
                return await hide.rate_chain(context, said.stars, place)
            case "hide":
                return await hide.hide(context, place)
            case "unhide":
                return await hide.unhide(context, said.name)
            case "want":
                return await want.want(context, place)
            case "closed":
                return await closed.closed(context, place)
            case "unrate":
                return await ratings.unrate(context, place)
            case "unwant":
                wanted = context.profile.wants.get(context.row(place))
                return await want.remove(context, wanted.serial if wanted else 0)
    except ForkcastError as error:
        return Reply(str(error).rstrip("."), problem=True)


async def _run(context: Context, lines: Sequence[str]) -> list[Reply]:
    """Press each Undo. One that fails is reported, and the others still run."""
    replies = []
    for name, _, text in (line.partition(" ") for line in lines):
        handler = _UNDOING.get(name, undo_all)
        try:
            replies.append(await handler(await context.reload(), **from_code(handler, text, ())))
        except ForkcastError as error:
            replies.append(Reply(str(error).rstrip("."), problem=True))
    return replies


async def undo_all(context: Context, undo: Lines) -> Reply:
    replies = await _run(context, undo.lines)
    private = any(reply.private for reply in replies)
    failed = all(reply.problem for reply in replies)
    titles = list(dict.fromkeys(reply.title for reply in replies))
    return _report(titles, Reply("", private=private, problem=failed))


STEPS = (
    Step("all-offer", offer_all),
    Step("all", store_all, cost=2),
    Step("all-own", store_all, personal=True, cost=2),
    Step("all-undo", undo_all),
    Step("all-undo-own", undo_all, personal=True),
)
