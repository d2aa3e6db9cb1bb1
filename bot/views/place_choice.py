"""From what a member typed to the one place that they mean, asking when in doubt."""

from dataclasses import replace
from datetime import date

from bot.core.codes import is_reference, reference
from bot.core.context import Context
from bot.core.replies import Menu, Reply
from bot.core.said import Act, Said
from bot.views import wording
from bot.views.listings import MENU, PAGE, address, entries_for, listings, place_choice
from engine.core.errors import ForkcastError
from engine.language.translation import tr
from engine.reading.names.in_argument import read_name
from engine.reading.references import pointed_at
from engine.reading.statements.particulars import chain_of
from engine.reading.tokens import tokenise
from engine.recommender.worker import compute
from engine.search.results import Named


async def look_up(context: Context, text: str, *, scored: bool = False) -> Named:
    if is_reference(text):
        row = context.row(text)
        return Named(context.view.place(row).name, (row,), certain=True)
    return pointed_at(tokenise(text), context.shown) or await compute(
        read_name, context.scope, text, scored
    )


async def one_place(
    context: Context, command: str, text: str, *, sure: bool, any_branch: bool = False
) -> int | Reply:
    """The place's row, or the reply that asks which. Unless `sure`, a lone candidate will do."""
    if not text:
        raise ForkcastError(
            tr("Which place? Try {command} and its name.", command=context.spell(command))
        )
    named = await look_up(context, text)
    if named.certain or (len(named.rows) == 1 and not sure):
        return named.rows[0]
    if any_branch and (row := chain_of(context.view, named)) is not None:
        return row
    return await ask_which(context, named, command)


def said_of(
    context: Context,
    act: Act,
    named: Named,
    stars: float = 0,
    day: date | None = None,
    note: str = "",
) -> Said:
    """Of the places that are equally meant by a name."""
    rows = named.rows[: 1 if named.certain else min(named.tied or MENU, MENU)]
    places = tuple(reference(context.view.place(row)) for row in rows)
    return Said(act, places, stars, day, note, "" if named.certain else named.name)


def whole_chain(context: Context, named: Named, stars: float) -> tuple[str, str] | None:
    """If a name is a chain's: the label of the choice that rates all of it, and one branch."""
    if not stars or (row := chain_of(context.view, named)) is None:
        return None
    place = context.view.place(row)
    return tr(
        "Every {name}: {stars}", name=wording.clip(place.name, 50), stars=wording.stars(stars)
    ), reference(place)


async def ask_which_to_rate(
    context: Context, named: Named, step: str, stars: float, purpose: str
) -> Reply:
    """Like `ask_which`, with a whole chain as one more choice."""
    reply = await ask_which(context, named, step, stars, purpose=purpose)
    if chain := whole_chain(context, named, stars):
        every = context.action(chain[0], "chain", stars, chain[1], role="aside")
        reply = replace(reply, controls=(*reply.controls, (every,)))
    said = said_of(context, "rating", named, stars)
    return replace(reply, said=(said,)) if named.rows else reply


async def ask_which(
    context: Context, named: Named, command: str, *arguments: object, purpose: str = ""
) -> Reply:
    """Offer the candidates; picking one runs `command` with `arguments` and the place."""
    name = wording.clip(named.name, 60)
    if not named.rows:
        return Reply(
            tr("I know no place called “{name}”", name=name),
            notes=(
                tr(
                    "Check the spelling, or add it with {command} and its name.",
                    command=context.spell("add"),
                ),
            ),
            footer=wording.footer(context),
        )
    places = [context.view.place(row) for row in named.rows]
    if len(places) == 1:
        title = tr("Did you mean {name}?", name=places[0].name)
    elif all(place.chain and place.chain == places[0].chain for place in places):
        title = tr("Which {name}?", name=places[0].name)
    else:
        title = tr("Which place is “{name}”?", name=name) if name else tr("Which one?")
    notes = [purpose] if purpose else []
    if name and named.grade in ("slips", "loose"):
        notes.append(tr("If it is missing: {command} NAME.", command=context.spell("add")))
    if len(places) > MENU:
        notes.append(tr("There are more than fit the menu: add the street or town to the name."))
    shown = await entries_for(context, named.rows[:PAGE])
    choices = (
        place_choice(context, row, command, *arguments, in_place=True) for row in named.rows[:MENU]
    )
    return Reply(
        title,
        notes=tuple(notes),
        places=await listings(context, shown, address),
        footer=wording.footer(context),
        controls=(Menu(tr("Pick the place"), tuple(choices)),),
    )
