"""`!prefs`: diet, budget, distance, how much price matters, and language."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import msgspec

from bot.core.context import Context
from bot.core.language_choice import speaking_to
from bot.core.replies import Action, Menu, Reply
from bot.core.spec import UNITS, Command, Option, Step, Values, as_choices
from bot.views import wording
from bot.views.language_setting import (
    LANGUAGE,
    language_line,
    language_menu,
    read_language,
    without_language,
)
from bot.views.listings import MENU, many_menu
from engine.core.geo import format_distance
from engine.core.members import Preferences
from engine.core.places import DIETS
from engine.language.translation import mark, term, tr
from engine.reading.searches import read_category
from engine.recommender.preferences import (
    EXAMPLE,
    THRIFT,
    PreferenceChange,
    apply_change,
    read_change,
)
from engine.recommender.worker import compute
from engine.search.query import Feature

BUDGETS = {"$": 1, mark("$$ or less"): 2, mark("$$$ or less"): 3, mark("any price"): 0}
THRIFTS = {label: level for level, label in enumerate(THRIFT)}
CHAINS = {mark("no chains"): True, mark("allow chains"): False}
DISTANCES = (1, 2, 5, 10, 20)
_PANEL = ("diets", "budget", "within_km", "thrift", "no_chains", "at_tables", "language")
"""The fields that are listed even when they are not set."""
_OPTIONS = {
    "diets": "diet",
    "within_km": "distance",
    "liked": "like",
    "disliked": "dislike",
    **{name: name for name in ("budget", "thrift", "no_chains", "units", "at_tables", "language")},
}
"""For each field of the preferences, that of a change which sets it."""


def _menu(context: Context, prompt: str, field: str, options: Mapping[str, Any]) -> Menu:
    choices = (
        context.action(tr(label), "prefs-menu", PreferenceChange(**{field: value}), in_place=True)
        for label, value in options.items()
    )
    return Menu(prompt, tuple(choices))


async def set_diet(context: Context, *, picks: tuple[str, ...]) -> Reply:
    diets = tuple(diet for diet in picks if diet in DIETS)
    changed = msgspec.structs.replace(context.preferences, diets=diets)
    return await _save(context, changed, ("diets",), menus=True)


async def pick_from_menu(context: Context, change: PreferenceChange) -> Reply:
    return await prefs(context, change, menus=True)


async def prefs(context: Context, change: PreferenceChange, *, menus: bool = False) -> Reply:
    """A change is answered with what it set. One made in the `menus` keeps them."""
    if change == PreferenceChange():
        lines = _lines(context)
        notes = (
            line for field, line in lines.items() if field in _PANEL or _is_set(context, field)
        )
        return Reply(tr("Your preferences"), tuple(notes), controls=_menus(context))
    if change == PreferenceChange(language=""):
        menu = await language_menu(context, "prefs", PreferenceChange)
        return Reply(language_line(context.preferences.language), controls=(menu,))
    category = partial(read_category, context.finder.index)
    changed = await compute(apply_change, change, context.preferences, context.units, category)
    if change.language:
        changed = msgspec.structs.replace(changed, language=await read_language(change.language))
    given = [field for field, option in _OPTIONS.items() if getattr(change, option) is not None]
    return await _save(context, changed, _PANEL if change.reset else given, menus)


async def _save(context: Context, changed: Preferences, given: Sequence[str], menus: bool) -> Reply:
    former = context.preferences
    fields = [f for f in former.__struct_fields__ if getattr(former, f) != getattr(changed, f)]
    after = _keeping_to(context, changed) if "diets" in given else context
    after = await after.with_preferences(changed)
    async with speaking_to(after):
        back = undo_of_preferences(context, *fields)
        reply = _show(after, tr("Preferences saved"), {*given, *fields})
        controls = _menus(after) if menus else ((back, _see_all(after)),)
    return replace(reply, controls=controls, undo=back)


def undo_of_preferences(context: Context, *fields: str) -> Action:
    """The button that puts these fields back as the context has them."""
    was = msgspec.json.encode({name: getattr(context.preferences, name) for name in fields})
    return context.undo("prefs-undo", was.decode())


async def undo(context: Context, was: str) -> Reply:
    """`was` is the JSON of the fields as they stood before."""
    fields = msgspec.json.decode(was)
    former = msgspec.convert(msgspec.to_builtins(context.preferences) | fields, Preferences)
    context = _keeping_to(context, former) if "diets" in was else context
    context = await context.with_preferences(former)
    async with speaking_to(context):
        return _show(context, tr("Undone: your change of preferences"), fields)


def _keeping_to(context: Context, preferences: Preferences) -> Context:
    """The diets that are set take the place of those in the conversation. Allergies stay."""
    diets = [Feature(diet) for diet in preferences.diets]
    kept = (n for n in context.held.needs if n.allergy or not n.is_diet or n.meaning in diets)
    return context.holding(replace(context.held, needs=tuple(kept)))


def _show(context: Context, title: str, fields: Collection[str]) -> Reply:
    notes = (line for field, line in _lines(context).items() if field in fields)
    return Reply(title, tuple(notes), controls=((_see_all(context),),))


def _see_all(context: Context) -> Action:
    return context.action(tr("All preferences"), "prefs", in_place=True, role="aside")


def _is_set(context: Context, field: str) -> bool:
    return bool(getattr(context.preferences, field))


def _lines(context: Context) -> dict[str, str]:
    """How each field of the preferences stands."""
    now = context.preferences
    diets, liked, disliked = (
        ", ".join(map(term, names)) for names in (now.diets, now.liked, now.disliked)
    )
    hidden = wording.some(now.hidden[::-1], MENU)
    return {
        "diets": tr("Diet: {diets}", diets=diets) if diets else tr("Diet: none"),
        "budget": tr("Budget: {price} or less", price="$" * now.budget)
        if now.budget
        else tr("Budget: any price"),
        "within_km": _distance_line(context),
        "thrift": tr("Price matters: {how_much}", how_much=tr(THRIFT[now.thrift])),
        "no_chains": tr("Chains: left out") if now.no_chains else tr("Chains: shown"),
        "hidden": tr("Hidden: {places}", places=hidden) if hidden else tr("Hidden: nothing"),
        # Translators: the cuisines that the member likes.
        "liked": tr("Like: {cuisines}", cuisines=liked) if liked else tr("Like: nothing named"),
        "disliked": tr("Dislike: {cuisines}", cuisines=disliked)
        if disliked
        else tr("Dislike: nothing named"),
        "units": tr("Units: {units}", units=context.units),
        "at_tables": tr("Diet and budget at tables: on")
        if now.at_tables
        # Translators: in the servers where the member shares their ratings.
        else tr("Diet and budget at tables: only where you share"),
        "language": language_line(now.language),
    }


def _distance_line(context: Context) -> str:
    now = context.preferences
    if not now.within_km:
        return tr("Distance from home: any")
    distance = format_distance(now.within_km, context.units)
    if now.home:
        return tr("Distance from home: {distance}", distance=distance)
    home = context.spell("home")
    return tr("Distance from home: {distance} (once you set {home})", distance=distance, home=home)


def _menus(context: Context) -> tuple[Menu, ...]:
    """A reply has room for five, so the last takes whatever has none of its own."""
    now = context.preferences
    distances = [*(f"{amount} {context.units}" for amount in DISTANCES), mark("anywhere")]
    last = _menu(context, tr("Chains and language"), "no_chains", CHAINS)
    language = context.action(
        tr("Choose a language"), "prefs", PreferenceChange(language=""), in_place=True
    )
    lifts = (
        context.action(tr("Show {place} again", place=name), "unhide", name)
        for name in now.hidden[::-1]
    )
    return (
        many_menu(context, tr("Diet"), [*DIETS, "none"], now.diets, "prefs-diet"),
        _menu(context, tr("Budget"), "budget", BUDGETS),
        _menu(context, tr("Distance from home"), "distance", as_choices(*distances)),
        _menu(context, tr("How much price matters"), "thrift", THRIFTS),
        replace(last, choices=(*last.choices, language, *lifts)[:MENU]),
    )


def _read(context: Context, text: str) -> Values:
    rest, language = without_language(text)
    return {**read_change(rest), "language": language}


COMMANDS = (
    Command(
        "prefs",
        prefs,
        mark("Your diet, budget, distance and language"),
        EXAMPLE,
        (
            Option("diet", mark("Any of vegetarian, vegan, gluten free, halal, kosher; or: none")),
            Option("budget", mark("The most to pay"), choices=BUDGETS),
            Option("distance", mark("From your home: 5 km, anywhere")),
            # Translators: how much the price matters.
            Option("price", mark("How much it matters"), choices=THRIFTS, key="thrift"),
            Option("chains", mark("Whether lists have chains"), choices=CHAINS, key="no_chains"),
            Option("like", mark("Cuisines that you like")),
            Option("dislike", mark("Cuisines that you dislike")),
            UNITS,
            Option(
                "tables",
                mark("Let your diet and budget shape a table, where others may guess them"),
                choices={mark("on"): True, mark("off"): False},
                key="at_tables",
            ),
            LANGUAGE,
        ),
        aliases=("preferences",),
        read=_read,
        personal=True,
    ),
)
STEPS = (
    Step("prefs-menu", pick_from_menu, personal=True),
    Step("prefs-diet", set_diet, personal=True),
    Step("prefs-undo", undo, personal=True),
)
