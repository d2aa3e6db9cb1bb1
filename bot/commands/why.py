"""`!why`: a prediction taken apart."""

from bot.core.context import Context
from bot.core.replies import Reply, Section
from bot.core.spec import PLACE, Command
from bot.views import reasons, wording
from bot.views.listings import lone_listing, start_button
from bot.views.place_choice import one_place
from engine.language.translation import mark, number, term, tr, trn
from engine.recommender.breakdown import Part, break_down
from engine.recommender.worker import compute

BAR = 20


async def why(context: Context, place: str = "") -> Reply:
    row = await one_place(context, "why", place, sure=False)
    if isinstance(row, Reply):
        return row
    if (raters := context.view.crowd.raters([row])) and await context.departed(raters):
        context = await context.reload()
    (sentence, _), breakdown, alike = await compute(
        lambda: (
            reasons.expectation(context, row),
            break_down(context.profile, row),
            context.recommender.similar_reviewers(context.profile, row),
        )
    )
    listing = await lone_listing(context, row)
    guessed = context.recommender.trained.is_guess(row)
    stars = number(breakdown.crowd, ".2f")
    sums = [
        # Translators: the first line of a sum. The lines after it read "+0.20 your other ratings".
        tr("{stars} for places of its kind", stars=stars)
        if guessed
        else tr("{stars} from the crowd", stars=stars)
    ]
    sums += [
        f"{number(part.stars, '+.2f')} {_label(context, part, row)}" for part in breakdown.parts
    ]
    sums.append(tr("= {predicted} for you", predicted=number(breakdown.predicted, ".2f")))
    chances = [
        f"{stars} ★ {'█' * round(BAR * chance) or '▏'} {chance:.0%}"
        for stars, chance in reversed(list(enumerate(breakdown.chances, 1)))
    ]
    liking = sum(breakdown.chances[3:])
    sections = [
        Section(tr("How it adds up"), tuple(sums)),
        Section(
            tr("{percent} chance that you give it 4 or 5", percent=number(liking, ".0%")),
            tuple(chances),
        ),
    ]
    if alike:
        line = trn(
            "{count} reviewer with your taste in {cuisine} gave it {stars} ★.",
            "{count} reviewers with your taste in {cuisine} gave it {stars} ★.",
            alike.reviewers,
            cuisine=term(alike.category),
            stars=wording.tenths(alike.stars),
        )
        sections.append(Section(tr("For comparison"), (line,)))
    return Reply(
        sentence,
        notes=(wording.basis(context),),
        places=(listing,),
        sections=tuple(sections),
        footer=wording.footer(context),
        controls=tuple(filter(None, [tuple(start_button(context))])),
    )


def _label(context: Context, part: Part, row: int) -> str:
    match part.kind:
        case "server":
            others = context.view.crowd.raters([row]) - {context.member.id}
            if not others:
                # Translators: this and the next labels follow a number, such as "+0.20".
                return tr("how members here rate in general")
            return trn(
                "what {count} member here gave it", "what {count} members here gave it", len(others)
            )
        case "generosity":
            return (
                tr("you rate more generously than most")
                if part.stars >= 0
                else tr("you rate less generously than most")
            )
        case "stated":
            return tr("the cuisines you said you like or dislike")
        case "rating":
            stars = wording.stars(context.profile.ratings[part.row].stars)
            name = wording.clip(context.view.place(part.row).name, 40)
            return (
                tr("you gave it {stars}", stars=stars)
                if part.row == row
                else tr("you gave {place} {stars}", place=name, stars=stars)
            )
        case "others":
            return tr("your other ratings")
        case "limit":
            return tr("to stay within 1 to 5")


COMMANDS = (
    Command("why", why, mark("What is behind a prediction"), mark("NAME"), (PLACE,), personal=True),
)
