"""`!start`: from stranger to personal in one message and at most twelve taps.

Five taps ask for the area, liked and disliked cuisines, diet and budget. Seven go to places.
"""

from dataclasses import replace

from bot.commands.find import find
from bot.commands.home import locate
from bot.commands.prefs import BUDGETS
from bot.commands.rate import record
from bot.core.codes import reference
from bot.core.context import Context
from bot.core.replies import Menu, Recorded, Reply
from bot.core.spec import Command, Option, Step
from bot.views import wording
from bot.views.listings import MENU, entries_for, kind_and_place, listings, many_menu
from engine.core.geo import Area
from engine.core.members import MOST_SKIPPED
from engine.core.places import DIETS
from engine.language.translation import mark, tr, trn
from engine.reading.searches import Search
from engine.recommender.start_questions import common_cuisines, questions
from engine.recommender.worker import compute
from engine.search.location.gazetteer import area_name
from engine.search.query import Query
from engine.search.results import Standing

PLACE_TAPS = 7
PLACES_AT_ONCE = 4


def _question(context: Context, step: int, title: str, menu: Menu, skip: str) -> Reply:
    return Reply(
        title,
        notes=(tr("Step {step} of 6. This takes about a minute.", step=step),),
        controls=(menu, (context.action(tr("Skip"), "start-ask", skip, in_place=True),)),
    )


def _areas(context: Context) -> list[Area]:
    finder, default = context.finder, context.server.area
    metros = finder.areas(limit=MENU)
    if default is None and len(metros) != 1:
        return metros
    metro = default.metro if default else metros[0].metro
    return finder.areas(metro, limit=MENU) or metros


async def start(context: Context, area: str = "") -> Reply:
    if area:
        return await _ask_liked(await context.prefer(home=await locate(context, area)))
    areas = await compute(_areas, context)
    if len(areas) < 2:
        return await _ask_liked(context)
    choices = (context.action(area_name(a), "start-area", a.label, in_place=True) for a in areas)
    return _question(
        context, 1, tr("Where do you eat?"), Menu(tr("Your area"), tuple(choices)), "liked"
    )


async def set_area(context: Context, label: str) -> Reply:
    offered = {area.label: area for area in await compute(_areas, context)}
    home = offered.get(label) or await locate(context, label)
    return await _ask_liked(await context.prefer(home=home))


async def _cuisines(context: Context) -> list[str]:
    area = context.preferences.home or context.server.area
    catalogue = context.view.catalogue
    return await compute(common_cuisines, catalogue, area.metro if area else None, MENU)


async def _ask_liked(context: Context) -> Reply:
    cuisines = await _cuisines(context)
    if not cuisines:
        return await _ask_diet(context)
    menu = many_menu(context, tr("Pick any"), cuisines, context.preferences.liked, "start-liked")
    return _question(context, 2, tr("What do you love to eat?"), menu, "disliked")


async def set_liked(context: Context, *, picks: tuple[str, ...]) -> Reply:
    liked = tuple(name for name in picks if name in context.view.catalogue.category_of)
    disliked = tuple(name for name in context.preferences.disliked if name not in liked)
    return await _ask_disliked(await context.prefer(liked=liked, disliked=disliked))


async def _ask_disliked(context: Context) -> Reply:
    preferences = context.preferences
    cuisines = [name for name in await _cuisines(context) if name not in preferences.liked]
    if not cuisines:
        return await _ask_diet(context)
    menu = many_menu(context, tr("Pick any"), cuisines, preferences.disliked, "start-disliked")
    return _question(context, 3, tr("Anything you would rather avoid?"), menu, "diet")


async def set_disliked(context: Context, *, picks: tuple[str, ...]) -> Reply:
    disliked = tuple(name for name in picks if name in context.view.catalogue.category_of)
    return await _ask_diet(await context.prefer(disliked=disliked))


async def _ask_diet(context: Context) -> Reply:
    menu = many_menu(context, tr("Pick any"), DIETS, context.preferences.diets, "start-diet")
    return _question(context, 4, tr("Do you keep to a diet?"), menu, "budget")


async def set_diet(context: Context, *, picks: tuple[str, ...]) -> Reply:
    return await _ask_budget(
        await context.prefer(diets=tuple(diet for diet in picks if diet in DIETS))
    )


async def _ask_budget(context: Context) -> Reply:
    if not context.recommender.has_prices:
        return await _ask_places(context)
    choices = (
        context.action(tr(label), "start-budget", budget, in_place=True)
        for label, budget in BUDGETS.items()
    )
    return _question(
        context,
        5,
        tr("What is your budget?"),
        Menu(tr("At most"), tuple(choices)),
        "places",
    )


async def set_budget(context: Context, budget: int) -> Reply:
    return await _ask_places(await context.prefer(budget=budget or None))


def _questions(context: Context) -> list[int]:
    # Where they have been matters here, and not where they would like to go.
    found = context.finder.find(Query(), replace(context.asker, standing=Standing()))
    return questions(found, context.profile, PLACES_AT_ONCE)


async def _ask_places(context: Context, taps: int = PLACE_TAPS) -> Reply:
    rows = await compute(_questions, context) if taps else []
    if not rows:
        return await _finish(context)
    shown = await entries_for(context, rows)
    notes = [
        trn(
            "Step 6 of 6. Rate one, or pass. {count} tap to go.",
            "Step 6 of 6. Rate one, or pass. {count} taps to go.",
            taps,
        )
    ]
    crowd = any(context.recommender.has_crowd(context.view, row) for row in rows)
    if not crowd:
        notes.append(
            tr(
                "Nobody has rated these places yet, so my first predictions are guesses. "
                "Tell me of any other with {rate} NAME 4.",
                rate=context.spell("rate"),
            )
        )
    buttons = (
        context.action(tr("None of these"), "start-pass", taps - 1, in_place=True),
        context.action(tr("Show my top five"), "start-ask", "end", in_place=True, style="primary"),
    )
    return Reply(
        tr("Been to any of these?") if crowd else tr("Where have you eaten?"),
        notes=tuple(notes),
        places=await listings(context, shown, lambda entry: [kind_and_place(entry)]),
        footer=wording.footer(context),
        controls=(*(_star_menu(context, row, taps - 1) for row in rows), buttons),
    )


def _star_menu(context: Context, row: int, taps: int) -> Menu:
    place = context.view.place(row)
    choices = (
        context.action(
            wording.stars(stars), "start-rate", taps, stars, reference(place), in_place=True
        )
        for stars in range(1, 6)
    )
    return Menu(tr("Rate {place}", place=place.name), tuple(choices))


async def rate_place(context: Context, taps: int, stars: int, chosen: str) -> Reply:
    row = context.row(chosen)
    await record(context, row, stars, dated=False)
    place = context.view.place(row)
    reply = await _ask_places(await context.reload(), taps)
    saved = tr("Saved: {stars} for {place}.", stars=wording.stars(stars), place=place.name)
    return replace(reply, notes=(saved, *reply.notes), recorded=Recorded(place.id, stars))


async def pass_places(context: Context, taps: int) -> Reply:
    passed = [context.view.place(row).id for row in await compute(_questions, context)]
    skipped = (*context.preferences.skipped, *passed)[-MOST_SKIPPED:]
    return await _ask_places(await context.prefer(skipped=skipped), taps)


async def _finish(context: Context) -> Reply:
    reply = await find(context, Search(), spoken=True)
    return replace(reply, title=tr("Your top five"))


async def ask(context: Context, stage: str) -> Reply:
    stages = {
        "liked": _ask_liked,
        "disliked": _ask_disliked,
        "diet": _ask_diet,
        "budget": _ask_budget,
        "places": _ask_places,
    }
    return await stages.get(stage, _finish)(context)


COMMANDS = (
    Command(
        "start",
        start,
        mark("Make it personal in a minute"),
        options=(
            Option("area", mark("Your town or neighbourhood; leave out to pick from a list")),
        ),
        personal=True,
    ),
)
STEPS = (
    Step("start-ask", ask, personal=True),
    Step("start-area", set_area, personal=True),
    Step("start-liked", set_liked, personal=True),
    Step("start-disliked", set_disliked, personal=True),
    Step("start-diet", set_diet, personal=True),
    Step("start-budget", set_budget, personal=True),
    Step("start-rate", rate_place, personal=True),
    Step("start-pass", pass_places, personal=True),
)
