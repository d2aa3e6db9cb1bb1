"""Asking a member to tap before something that they said is stored or removed."""

from datetime import date

from bot.commands.prefs import prefs
from bot.core.context import Context
from bot.core.replies import Reply, Style
from bot.core.said import Said
from bot.core.spec import Step
from bot.views import wording
from bot.views.card import star_buttons
from bot.views.diary import short_day
from bot.views.listings import lone_listing
from engine.language.translation import mark, tr
from engine.recommender.preferences import PreferenceChange

LACKING = {
    "unwant": mark("{name} is not on your to-try list"),
    "unrate": mark("{name} has no rating of yours"),
}


async def stars(context: Context, likely: float, place: str, *, day: date | None = None) -> Reply:
    """Star buttons with the `likely` one marked; 0 marks none. With a day, they log a visit."""
    row = context.row(place)
    listing = await lone_listing(context, row)
    likely = int(likely + 0.5)
    guess = tr("It sounds like {stars}.", stars=wording.stars(likely)) + " " if likely else ""
    notes, controls = (
        [guess + tr("Nothing is recorded until you pick.")],
        [star_buttons(context, row, likely, day)],
    )
    if day:
        notes.append(tr("I will log it as a visit on {day}.", day=short_day(day, context.today)))
        controls.append(
            (context.action(tr("Log it with no stars"), "went-at", 0, str(day), "", place),)
        )
    return Reply(
        tr("How many stars for {place}?", place=listing.name),
        notes=tuple(notes),
        places=(listing,),
        footer=wording.footer(context),
        controls=tuple(controls),
        said=(Said("visit" if day else "rating", (place,), likely, day),),
    )


async def offer(context: Context, change: str, note: str, place: str) -> Reply:
    """One button that makes a change to a place. A removal is never confirmed by "yes"."""
    row, profile = context.row(place), context.profile
    listing = await lone_listing(context, row)
    name, step = listing.name, change
    arguments: tuple[object, ...] = (place,)
    style: Style = "primary"
    match change:
        case "want":
            title, label = (
                tr("Put {place} on your to-try list?", place=name),
                tr("Add to my to-try list"),
            )
        case "closed":
            title, label = tr("Has {place} closed for good?", place=name), tr("Mark it closed")
        case "note":
            title, label = (
                tr("Keep a note on {place}?", place=name),
                tr("Keep the note") if note else tr("Write a note"),
            )
            step, arguments = ("note-at", (note, place)) if note else ("note-form", (place,))
        case "unrate" if row in profile.ratings:
            title, label, style = (
                tr("Remove your rating of {place}?", place=name),
                tr("Remove my rating"),
                "danger",
            )
        case "unwant" if row in profile.wants:
            title, label, style = (
                tr("Take {place} off your to-try list?", place=name),
                tr("Take it off"),
                "danger",
            )
            step, arguments = "want-remove", (profile.wants[row].serial,)
        case _:
            lacking = tr(LACKING[change], name=name)
            return Reply(lacking, places=(listing,), footer=wording.footer(context))
    return Reply(
        title,
        notes=(
            *[wording.quoted(note)] * bool(note),
            # Translators: the bot must be able to read your word for "yes".
            tr("Tap, or say yes.") if style != "danger" else tr("Tap to confirm."),
        ),
        places=(listing,),
        footer=wording.footer(context),
        controls=((context.action(label, step, *arguments, style=style),),),
    )


def _changed(now: tuple[str, ...], add: bool, names: str) -> str:
    kept = [name for name in now if name not in names.split(",")]
    return ", ".join(kept + names.split(",") * add) or "none"


async def diet(context: Context, keeps: bool, names: str) -> Reply:
    """Add to the presser's diets, or take from them. The others stay."""
    return await prefs(
        context, PreferenceChange(diet=_changed(context.preferences.diets, keeps, names))
    )


async def cuisines(context: Context, likes: bool, names: str) -> Reply:
    if likes:
        return await prefs(
            context, PreferenceChange(like=_changed(context.preferences.liked, True, names))
        )
    return await prefs(
        context, PreferenceChange(dislike=_changed(context.preferences.disliked, True, names))
    )


STEPS = (
    Step("stars", stars),
    Step("offer", offer),
    Step("offer-own", offer, personal=True),
    Step("diet", diet, personal=True),
    Step("cuisines", cuisines, personal=True),
)
