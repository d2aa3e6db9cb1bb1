"""`!status` and `!retrain`."""

from datetime import timedelta

from bot.core.context import Context
from bot.core.replies import Reply
from bot.core.spec import Command
from bot.views import wording
from engine.language.translation import mark, number, tr, trn


async def status(context: Context) -> Reply:
    data, trained = context.catalogue_info, context.recommender.trained
    name, model = trained.name, trained.info
    notes = [
        # Translators: "90 places, 500 ratings by 40 reviewers".
        tr(
            "Catalogue: {places}, {ratings} by {reviewers}",
            places=trn("{count} place", "{count} places", data.places),
            ratings=trn("{count} rating", "{count} ratings", data.ratings),
            reviewers=trn("{count} reviewer", "{count} reviewers", data.reviewers),
        ),
        # Translators: {ago} is "3 days ago" or "just now".
        trn(
            "Model: {model}, trained {ago}, with {count} rating from members",
            "Model: {model}, trained {ago}, with {count} ratings from members",
            model.member_ratings,
            model=name,
            ago=_ago(context.now - model.trained_at),
        ),
    ]
    if model.rmse is not None and model.average_rmse is not None:
        notes.append(
            tr(
                "Error of the default model on withheld ratings (RMSE): {rmse} stars, "
                "against {average_rmse} for the plain average",
                rmse=number(model.rmse, ".3f"),
                average_rmse=number(model.average_rmse, ".3f"),
            )
        )
    else:
        notes.append(tr("Accuracy: too few ratings to measure"))
    if latencies := sorted(context.services.latencies):
        median, slow = (1000 * latencies[int(share * len(latencies))] for share in (0.5, 0.95))
        notes.append(
            tr(
                "Latency: half of replies in {median} ms, 95% in {slow} ms",
                median=number(median, ".0f"),
                slow=number(slow, ".0f"),
            )
        )
    else:
        notes.append(tr("Latency: no replies yet"))
    if context.services.upkeep.retraining:
        notes.append(tr("A retrain is running."))
    return Reply(tr("Forkcast is running"), notes=tuple(notes), footer=wording.footer(context))


def _ago(age: timedelta) -> str:
    minutes = int(age.total_seconds() // 60)
    if minutes >= 24 * 60:
        return trn("{count} day ago", "{count} days ago", age.days)
    if minutes >= 60:
        return trn("{count} hour ago", "{count} hours ago", minutes // 60)
    if minutes >= 1:
        return trn("{count} minute ago", "{count} minutes ago", minutes)
    return tr("just now")


async def retrain(context: Context) -> Reply:
    async def report(stage: str) -> None:
        await context.request.progress(Reply(tr("Retraining"), notes=(stage,)))

    return Reply(tr("Retrained"), notes=(await context.services.upkeep.retrain(report),))


COMMANDS = (
    Command("status", status, mark("The data, the model and how well they do")),
    Command("retrain", retrain, mark("Learn from the latest ratings"), access="admin"),
)
