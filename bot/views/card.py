"""A place's card: the prediction, the facts, star buttons and related places."""

from dataclasses import replace
from datetime import date

from bot.core.codes import reference
from bot.core.context import Context
from bot.core.replies import Action, Listing, Reply
from bot.views import reasons, reviews, wording
from bot.views.diary import diary_on_card
from bot.views.listings import listings, open_menu, verdicts
from bot.views.rows import figures, kind_and_place, prediction
from engine.language.translation import term, tr
from engine.recommender.entries import Entry, entries, reasoned_entries
from engine.recommender.worker import compute
from engine.search import hours

RELATED = 3


async def card(context: Context, row: int) -> Reply:
    def gather() -> tuple[list[Entry], list[str]]:
        asker = context.asker
        if not context.candid:  # Similar places that all suit one diet would give it away.
            asker = replace(asker, standing=replace(asker.standing, diets=()))
        related, _ = context.recommender.similar(
            context.profile, row, asker, RELATED, context.needs
        )
        (entry,) = reasoned_entries(context.profile, [row])
        return [entry, *entries(context.profile, related)], _facts(context, entry)

    (entry, *related), facts = await compute(gather)
    place = entry.place
    if members := (await verdicts(context, [row])).get(row):
        given = [f"{wording.clip(who, 24)} {wording.stars(stars)}" for who, stars in members.given]
        facts.append(
            tr(
                "Members here gave {stars}: {ratings}",
                stars=wording.tenths(members.mean),
                ratings=wording.some(given, 5),
            )
        )
    own, diary_buttons = await diary_on_card(context, row)
    (main,) = await listings(context, [entry], lambda _: [])
    entry = replace(entry, predicted=main.predicted)
    predicted = prediction(entry, "real")
    if wording.is_guess(context, row):
        predicted = tr("{prediction} (a guess)", prediction=predicted)
    numbers = figures(context, entry, predicted, members, beside_averages=True)
    lines = tuple(filter(None, [*facts, *own]))
    main = replace(main, figures=numbers, lines=lines, number=None, link=wording.map_link(place))
    similar = await listings(
        context,
        related,
        lambda e: [kind_and_place(e, place.cuisines, related)] * (e.place.average is None),
    )
    similar = tuple(_as_similar(listing) for listing in similar)
    more = ((tr("Why?"), "why"), (tr("More like it"), "like"), (tr("Want to try"), "want"))
    return Reply(
        place.name,
        notes=(wording.basis(context),),
        places=(main, *similar),
        footer=wording.footer(context),
        controls=(
            star_buttons(context, row),
            tuple(context.action(label, name, reference(place)) for label, name in more)
            + diary_buttons,
            *open_menu(context, (other.row for other in related)),
        ),
    )


def _as_similar(listing: Listing) -> Listing:
    # Translators: A label on a place that is like the one shown.
    line = " · ".join(filter(None, [tr("similar"), listing.figures, *listing.lines]))
    return replace(listing, figures=line, lines=(), guessed=False)


def star_buttons(
    context: Context, row: int, marked: float | None = None, day: date | None = None
) -> tuple[Action, ...]:
    """With a day, each logs a visit too."""
    if marked is None and context.candid and row in context.profile.ratings:
        marked = context.profile.ratings[row].stars
    return tuple(
        context.action(
            wording.stars(stars),
            "went-at" if day else "star",
            stars,
            *([str(day), ""] if day else []),
            reference(context.view.place(row)),
            in_place=True,
            style="chosen" if stars == marked else "plain",
        )
        for stars in range(1, 6)
    )


def _facts(context: Context, entry: Entry) -> list[str]:
    place = entry.place
    opening = [hours.status(place, context.now), " · ".join(hours.week(place))]
    return [
        ", ".join(map(term, place.cuisines[:5])),
        " · ".join(
            filter(None, [wording.full_address(place), place.phone, wording.website(place)])
        ),
        *map(wording.sentence, () if entry.closed else opening),
        reviews.known_for(context, entry.row),
        reviews.quote(context, entry.row),
        reasons.personal(context, entry),
    ]
