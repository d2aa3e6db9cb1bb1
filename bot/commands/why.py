"""`!why`: a prediction taken apart."""

from bot.core.context import Context
from bot.core.replies import Reply, Section
from bot.core.spec import PLACE, Command
from bot.views import reasons, wording
from bot.views.listings import lone_listing, start_button
from bot.views.place_choice import one_place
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
    sums = [f"{breakdown.crowd:.2f} {'for places of its kind' if guessed else 'from the crowd'}"]
    sums += [f"{part.stars:+.2f} {_label(context, part, row)}" for part in breakdown.parts]
    sums.append(f"= {breakdown.predicted:.2f} for you")
    chances = [
        f"{stars} ★ {'█' * round(BAR * chance) or '▏'} {chance:.0%}"
        for stars, chance in reversed(list(enumerate(breakdown.chances, 1)))
    ]
    liking = sum(breakdown.chances[3:])
    sections = [
        Section("How it adds up", tuple(sums)),
        Section(f"{liking:.0%} chance that you give it 4 or 5", tuple(chances)),
    ]
    if alike:
        who = wording.count(alike.reviewers, "reviewer")
        line = f"{who} with your taste in {alike.category} gave it {alike.stars:.1f} ★."
        sections.append(Section("For comparison", (line,)))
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
                return "how members here rate in general"
            return f"what {wording.count(len(others), 'member')} here gave it"
        case "generosity":
            return f"you rate {'more' if part.stars >= 0 else 'less'} generously than most"
        case "stated":
            return "the cuisines you said you like or dislike"
        case "rating":
            name = "it" if part.row == row else wording.clip(context.view.place(part.row).name, 40)
            return f"you gave {name} {wording.stars(context.profile.ratings[part.row].stars)}"
        case "others":
            return "your other ratings"
        case "limit":
            return "to stay within 1 to 5"


COMMANDS = (Command("why", why, "What is behind a prediction", "NAME", (PLACE,), personal=True),)
