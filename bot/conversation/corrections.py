"""Answers to "How many stars?", and corrections of what was just stored or offered."""

import msgspec

from bot.commands.diary.several import offer_all, storing_step
from bot.commands.offers import stars as ask_stars
from bot.conversation.calls import Call, Turn, build, run, which
from bot.core.context import Context
from bot.core.replies import Reply
from bot.core.said import Said, Several
from bot.views.place_choice import said_of
from engine.language.translation import tr
from engine.reading.statements.particulars import Statement


def correct(turn: Turn, new: Statement) -> Call:
    """What was stored is changed, and what was offered is offered anew."""
    if new.place.name and not new.place.rows:
        return which(new.place, "rate")
    said = list(turn.recent.said) or [said_of(turn.context, "rating", turn.shown.it())]
    meant = {turn.reference(row) for row in new.place.rows[: new.place.tied or 1]}
    named = [at for at, each in enumerate(said) if meant.intersection(each.places)]
    starless = [at for at, each in enumerate(said) if each.act == "rating" and not each.stars]
    praises = new.kind == "answer" and said[0].stored and said[0].stars  # "Great, 10/10"
    if new.felt and (praises or not new.stars) and len(said) == len(said[0].places) == 1:
        likely, (only,) = new.stars or new.felt, said
        day = None if only.stored else only.day
        return build(lambda at: ask_stars(at, likely, only.places[0], day=day), follows=True)
    if new.stars or meant:
        second = bool(meant) and new.kind == "answer"
        targets = (
            named[:1] or (starless[:1] if not meant else []) or [0] * (len(said) == 1 or second)
        )
    else:
        targets = list(range(len(said))) if new.day else []
    if not targets or any(
        said[at].act in ("unrate", "unwant", "closed", "unhide") for at in targets
    ):
        return _unclear(turn, new)
    old = said[targets[0]]
    if old.act in ("want", "hide") and (named or not meant):  # They have said nothing of a meal.
        if new.stars and len(old.places) == 1:
            return build(lambda at: ask_stars(at, new.stars or 0, old.places[0]), follows=True)
        return _unclear(turn, new)
    differs = new.kind == "answer" or old.stars not in (0, new.stars) or old.act in ("want", "hide")
    if meant and not named and new.stars and differs:  # It is a second place.
        said = [
            *(each for each in said if not each.stored),
            said_of(turn.context, "rating", new.place),
        ]
        targets = [len(said) - 1]
    for at in targets:
        said[at] = _changed(turn, said[at], new)
    several, changed = Several(tuple(said)), said[targets[0]]
    alone = len(said) == len(changed.places) == 1
    sure = not meant or named or new.place.certain or len(changed.places) > 1
    if alone and old.stored and turn.shown.awaits_score and new.stars and not (new.day or meant):
        return run("star", stars=new.stars, place=changed.places[0], follows=True)
    answers = len(said) == 1 and new.stars and not (meant or old.name or old.act == "chain")
    begun = any(each.stored for each in turn.recent.said)
    if answers or (sure and begun) or len(said) == 1 < len(changed.places):
        return run(storing_step(said), several=several, follows=True)
    call = build(lambda at: offer_all(at, several), follows=True)
    return call.in_private() if changed.note else call


def amends_the_offer(turn: Turn, new: Statement) -> bool:
    """Whether a rating is of one of several places that still wait for a tap."""
    waiting = [each for each in turn.recent.said if not each.stored]
    meant = {turn.reference(row) for row in new.place.rows[: new.place.tied or 1]}
    among = any(meant.intersection(each.places) for each in waiting)
    return new.kind == "rating" and len(waiting) > 1 and among


def add_one(turn: Turn, new: Statement) -> Call:
    """In "and Zorro too", it joins the places to try or to hide. Stars are never carried over."""
    last, waiting = turn.recent.said[-1], [each for each in turn.recent.said if not each.stored]
    if last.act not in ("want", "hide"):
        added = said_of(turn.context, "rating", new.place)
    else:
        added = said_of(turn.context, last.act, new.place)
    if not (waiting or added.act != "rating" or len(added.places) > 1):
        return build(lambda at: ask_stars(at, 0, added.places[0]), follows=True)
    several = Several(tuple({each.places: each for each in (*waiting, added)}.values()))
    return build(lambda at: offer_all(at, several), follows=True)


def _changed(turn: Turn, old: Said, new: Statement) -> Said:
    act = "visit" if new.day else old.act
    changed = msgspec.structs.replace(
        old, act=act, stars=new.stars or old.stars, day=new.day or old.day, stored=False
    )
    if not new.place.rows:
        return changed
    other = said_of(turn.context, act, new.place)
    same = len(old.places) == 1 and old.places[0] in other.places and new.stars
    return (
        changed if same else msgspec.structs.replace(changed, places=other.places, name=other.name)
    )


def _unclear(turn: Turn, new: Statement) -> Call:
    said = turn.recent.said
    if len(said) > 1:
        title = tr("Which of them should change?")
        # Translators: The quoted words must be ones that the bot reads in your language.
        hint = tr("Say “I meant 4 for” and its name, or say “undo” and start again.")
    elif new.day:
        title, hint = (
            tr("Did you go there?"),
            # Translators: The quoted words must be ones that the bot reads in your language.
            tr("Say “went there” and the day, and I will log the visit."),
        )
    else:
        title, hint = (
            tr("Which place did you mean?"),
            # Translators: The quoted words must be ones that the bot reads in your language.
            tr("Say “I meant” and its name, or say “undo”."),
        )

    async def reply(_: Context) -> Reply:
        return Reply(title, notes=(tr("Nothing has changed yet."), hint), said=said)

    return build(reply, follows=True)
