"""A place's card: the prediction, the facts, star buttons and related places."""

from dataclasses import replace

from bot.core.codes import reference
from bot.core.context import Context
from bot.core.replies import Action, Listing, Reply
from bot.views import reasons, wording
from bot.views.listings import figures, listings, open_menu, verdicts
from engine.recommender.crowd import Verdict
from engine.recommender.entries import Entry, entries, reasoned_entries
from engine.recommender.worker import compute
from engine.search.hours import today

RELATED = 3


async def card(context: Context, row: int) -> Reply:
    def gather() -> tuple[list[Entry], str | None]:
        related, _ = context.recommender.similar(context.profile, row, context.asker, RELATED)
        shown = reasoned_entries(context.profile, [row]) + entries(context.profile, related)
        return shown, context.recommender.tip(row)

    (entry, *related), tip = await compute(gather)
    place = entry.place
    members = (await verdicts(context, [row])).get(row)
    main = Listing(
        id=place.id,
        name=place.name,
        predicted=entry.predicted,
        average=place.average,
        figures=figures(context, entry, members),
        lines=tuple(filter(None, _facts(context, entry, tip, members))),
        link=wording.map_link(place),
    )
    similar = await listings(context, related, lambda _: [])
    more = (("Why?", "why"), ("More like it", "like"), ("Want to try", "want"))
    return Reply(
        f"Been to {place.name}?" if entry.rated is None or not context.candid else place.name,
        notes=(wording.basis(context),),
        places=(main, *(replace(s, figures=f"similar · {s.figures}") for s in similar)),
        footer=wording.footer(context),
        controls=(
            star_buttons(context, row),
            tuple(context.action(label, name, reference(place)) for label, name in more),
            *open_menu(context, (other.row for other in related)),
        ),
    )


def star_buttons(context: Context, row: int, marked: float | None = None) -> tuple[Action, ...]:
    if marked is None and context.candid and row in context.profile.ratings:
        marked = context.profile.ratings[row].stars
    return tuple(
        context.action(
            wording.stars(stars),
            "star",
            stars,
            reference(context.view.place(row)),
            in_place=True,
            style="chosen" if stars == marked else "plain",
        )
        for stars in range(1, 6)
    )


def _facts(context: Context, entry: Entry, tip: str | None, members: Verdict | None) -> list[str]:
    place = entry.place
    hours = today(place, context.now)
    facts = [
        ", ".join(place.cuisines[:5]),
        wording.where(place),
        f"Today: {hours}" if hours and not entry.closed else "",
        f"Tip: “{wording.clip(tip, 200)}”" if tip else "",
        reasons.reason(context, entry),
    ]
    if members:
        given = [f"{wording.clip(who, 24)} {wording.stars(stars)}" for who, stars in members.given]
        facts.append(f"Members here gave {members.mean:.1f}: {wording.some(given, 5)}")
    return facts
