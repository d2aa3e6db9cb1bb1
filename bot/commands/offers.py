"""The taps that a statement is answered with."""

from bot.commands.prefs import prefs
from bot.core.context import Context
from bot.core.replies import Reply
from bot.core.spec import Step
from bot.views import wording
from bot.views.card import star_buttons
from bot.views.listings import lone_listing
from engine.recommender.preferences import PreferenceChange


async def stars(context: Context, likely: int, place: str) -> Reply:
    """Star buttons with the `likely` one marked; 0 marks none."""
    row = context.row(place)
    listing = await lone_listing(context, row)
    guess = f"It sounds like {wording.stars(likely)}. " if likely else ""
    return Reply(
        f"How many stars for {listing.name}?",
        notes=(f"{guess}Nothing is recorded until you pick.",),
        places=(listing,),
        footer=wording.footer(context),
        controls=(star_buttons(context, row, likely),),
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
    Step("diet", diet, personal=True),
    Step("cuisines", cuisines, personal=True),
)
