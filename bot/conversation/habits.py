"""What members say of themselves: their diet, home and taste. One tap stores it."""

import re
from dataclasses import replace

from bot.conversation.calls import Call, Turn, build, run, say
from bot.conversation.lists import search
from bot.core.context import Context
from bot.core.replies import Action, Reply
from engine.conversation import details
from engine.conversation.verdicts import is_negated
from engine.core.geo import Area
from engine.core.places import DIETS
from engine.recommender.worker import compute
from engine.search.parsing.parser import parse
from engine.search.query import Food
from engine.search.results import Search

_THEMSELVES = re.compile(
    r"\b(?:i|im|ive|we|were|weve|me|my|our|here|btw|fyi|just got|been|lifelong"
    r"|moved|living|based)\b"
)
_SOMEONE_ELSE = re.compile(
    r"\b(?:(?:my|our) (?!diet|fav|home|house|place|apartment|flat|zip|postcode|location"
    r"|area|town|city|neighborhood|address|thing)\w+|shes|hes|of us|friends?|someone|they|she|he)\b"
)
_NO_LONGER = re.compile(
    r"\b(?:stopped|quit|used to|anymore|no longer|(?:im|am) not|moved (?:out|away))\b"
)
_LIVES = re.compile(
    r"\b(?:live|living|based|located|moved|home|house|apartment|flat|zip|postcode|location)\b"
)
_AT_HOME = re.compile(rf"{_LIVES.pattern}|\b(?:im|i am|we|were|staying|stay)\b")
_MOST_ROWS = 5


def _is_of_themselves(turn: Turn) -> bool:
    others = _SOMEONE_ELSE.search(turn.rest) or turn.reading.question
    return _THEMSELVES.search(turn.rest) is not None and not others


def _list_with(button: Action, note: str, listing: Call) -> Call:
    """A list that already keeps to what was said, under the button that makes it last."""

    async def reply(context: Context) -> Reply:
        listed = await listing.step.handler(context, **listing.arguments(context))
        controls = ((button,), *listed.controls)
        controls = controls if len(controls) <= _MOST_ROWS else (*controls[:2], *controls[3:])
        return replace(listed, notes=(note, *listed.notes), controls=controls)

    return replace(build(reply), follows=listing.follows)


async def diet(turn: Turn) -> Call:
    context = turn.context
    diets = [name for name in details.features(turn.vocabulary, turn.reading.rest) if name in DIETS]
    if not diets or not _is_of_themselves(turn):
        return await search(turn)
    words, codes = " and ".join(diets), ",".join(diets)
    if _NO_LONGER.search(turn.rest):
        drop = context.action(f"Not {words}", "diet", False, codes, style="primary")
        return say(f"Take {words} off your diet?", "Tap, or say yes.", buttons=(drop,))
    keep = context.action(f"Save {words} as my diet", "diet", True, codes, style="primary")
    note, wanted = "Tap, or say yes, and every list will keep to it.", Search(" ".join(diets))
    if turn.recent.at_list and turn.recent.search:
        return _list_with(keep, note, await search(replace(turn, line=f"and {wanted.text}")))
    buttons = (keep, context.action(f"Just show {words} places", "find", wanted))

    async def reply(_: Context) -> Reply:
        return Reply(f"Save {words} as your diet?", (note,), controls=(buttons,), search=wanted)

    return build(reply)


async def home(turn: Turn) -> Call:
    if not _AT_HOME.search(turn.rest) or not _is_of_themselves(turn):
        return await search(turn)
    context, texts = turn.context, details.locations(turn.line)

    def locate() -> tuple[str, Area | None]:
        found = ((text, context.finder.locate(text, context.asker)) for text in texts)
        return next(((text, area) for text, area in found if area), (texts[0], None))

    where, area = await compute(locate)
    if area is None and not _LIVES.search(turn.rest):
        return await search(turn)
    if area is None:
        return run("home", where=where)  # It says what it does not know, and what it does.
    if is_negated(turn.reading.rest) or _NO_LONGER.search(turn.rest):
        return say("Where is home, then?", "Tell me a town, neighbourhood or postcode.")
    keep = context.action(f"Make {area.label} my home", "home", where, style="primary")
    note = "Tap, or say yes, and nearer places will come first. Your home stays private."
    if turn.recent.at_list and turn.recent.search:
        return _list_with(keep, note, await search(replace(turn, line=f"in {where}")))
    show = context.action("Just show places there", "find", Search(where=where))
    return say(f"Is {area.label} your home?", note, buttons=(keep, show))


async def taste(turn: Turn) -> Call:
    """The search is run as it was put. The tap is offered if it plainly likes or dislikes."""
    context, stars, listing = turn.context, turn.reading.stars, await search(turn)
    scope = context.finder.scope(context.asker)
    foods = [clause for clause, _ in (await compute(parse, turn.line, scope)).each(Food)]
    names = list(dict.fromkeys(filter(None, (context.finder.category(c.text) for c in foods))))
    if not names or stars in (None, 3) or _SOMEONE_ELSE.search(turn.rest):
        return listing
    likes = not foods[0].negated
    if any(food.negated == likes for food in foods) or likes != (stars in (4, 5)):
        return listing
    label = f"Remember that I {'like' if likes else 'dislike'} {' and '.join(names)}"
    keep = context.action(label, "cuisines", likes, ",".join(names), style="primary")
    return _list_with(keep, "Tap, or say yes, and my predictions will allow for it.", listing)


ROUTES = {route.__name__: route for route in (diet, home, taste)}
