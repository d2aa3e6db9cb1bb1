"""What members say of a place or of themselves. Only a closed form is stored without a tap."""

from dataclasses import replace

from bot.commands.diary.note import keep_note
from bot.commands.diary.went import log_visit
from bot.commands.home import unknown_area
from bot.commands.registry import STEPS
from bot.conversation.calls import Call, Turn, build, run, say, which
from bot.conversation.lists import search
from bot.core.context import Context
from bot.core.replies import MOST_ROWS, Action, Reply
from bot.core.spec import Step
from bot.views import wording
from engine.reading.searches import Search
from engine.reading.statements.grammar import Statement

_NOTHING_YET = "Nothing is recorded yet."


def statement(turn: Turn) -> Call:
    (said,) = turn.message.statements
    if said.kind == "visit":
        return Call(Step("went", log_visit), lambda _: {"visit": said})
    if said.kind == "note":
        return Call(Step("note", keep_note, personal=True), lambda _: {"note": said})
    place = turn.reference(said.place.rows[0])
    if said.kind == "save":
        purpose = "Pick the one to put on your to-try list."
        return (
            run("want", place=place)
            if said.place.certain
            else which(said.place, "want", purpose=purpose)
        )
    if said.place.certain:
        return run("star", stars=said.stars, place=place)
    purpose = f"{_NOTHING_YET} Pick the place to give it {wording.stars(said.stars or 0)}."
    return which(said.place, "star", said.stars, purpose=purpose)


def _offer(turn: Turn, step: str, *arguments: object) -> Call:
    """Run a step that only offers. It names the place, so that need not be beyond doubt."""
    named = turn.place
    if named.rows and (named.tied == 1 or len(named.rows) == 1):
        place = turn.reference(named.rows[0])
        return build(lambda context: STEPS[step].handler(context, *arguments, place))
    return which(named, step, *arguments, purpose=_NOTHING_YET)


def verdict(turn: Turn) -> Call:
    message = turn.message
    if message.act == "rating" and len(message.places) > 1 and all(p.rows for p in message.places):
        example = f"{wording.clip(turn.place.name, 40)} {message.stars or 4:g}/5".strip()
        return say("One place at a time, please", f"{_NOTHING_YET} Send each alone: {example}")
    if message.day and turn.place.rows:
        stars = round(2 * message.stars) / 2 if message.stars and message.act == "rating" else None
        visit = Statement("visit", replace(turn.place, certain=False), stars, message.day)
        return Call(Step("went", log_visit), lambda _: {"visit": visit})
    return _offer(turn, "stars", int((message.stars or 0) + 0.5))


def change(turn: Turn) -> Call:
    act, detail = turn.message.act, turn.message.detail
    if act in ("note", "unrate", "unwant"):
        return _offer(turn, "offer-own", act, detail).in_private()
    return _offer(turn, "offer", "want" if act == "save" else act, "")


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
    words = codes.replace(",", " and ")
    if not turn.message.affirms:
        drop = context.action(f"Not {words}", "diet", False, codes, style="primary")
        return say(f"Take {words} off your diet?", "Tap, or say yes.", buttons=(drop,))
    keep = context.action(f"Save {words} as my diet", "diet", True, codes, style="primary")
    note = "I will keep to it for now. Tap, or say yes, and every list will."
    if turn.recent.at_list and turn.recent.search:
        return _with_list(turn, keep, note)
    show = context.action(f"Just show {words} places", "find", Search(diet=codes))
    return say(f"Save {words} as your diet?", note, buttons=(keep, show))


def home(turn: Turn) -> Call:
    context, area, where = turn.context, turn.message.area, turn.message.detail
    if area is None:
        raise unknown_area(context, where)
    if not turn.message.affirms:
        return say("Where is home, then?", "Tell me a town, neighbourhood or postcode.")
    keep = context.action(f"Make {area.label} my home", "home", where, style="primary")
    note = "Tap, or say yes, and nearer places will come first. Your home stays private."
    if turn.recent.at_list and turn.recent.search:
        return _with_list(turn, keep, note)
    show = context.action("Just show places there", "find", Search(where=where))
    return say(f"Is {area.label} your home?", note, buttons=(keep, show))


def taste(turn: Turn) -> Call:
    likes, names = turn.message.affirms, turn.message.detail
    label = f"Remember that I {'like' if likes else 'dislike'} {names.replace(',', ' and ')}"
    keep = turn.context.action(label, "cuisines", likes, names, style="primary")
    return _with_list(turn, keep, "Tap, or say yes, and my predictions will allow for it.")


ROUTES = {
    **dict.fromkeys(("rating", "feeling", "visit"), verdict),
    **dict.fromkeys(("note", "save", "want", "closed", "unrate", "unwant"), change),
    **{route.__name__: route for route in (statement, diet, home, taste)},
}
