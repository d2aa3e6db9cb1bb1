"""`!status` and `!retrain`."""

from datetime import timedelta

from bot.core.context import Context
from bot.core.replies import Reply
from bot.core.spec import Command
from bot.views import wording


async def status(context: Context) -> Reply:
    data, trained = context.catalogue_info, context.recommender.trained
    name, model = trained.name, trained.info
    notes = [
        f"Catalogue: {wording.count(data.places, 'place')}, {wording.count(data.ratings, 'rating')}"
        f" by {wording.count(data.reviewers, 'reviewer')}",
        f"Model: {name}, trained {_ago(context.now - model.trained_at)}, with"
        f" {wording.count(model.member_ratings, 'rating')} from members",
    ]
    if model.rmse is not None and model.average_rmse is not None:
        notes.append(
            f"Error of the default model on withheld ratings (RMSE): {model.rmse:.3f} stars,"
            f" against {model.average_rmse:.3f} for the plain average"
        )
    else:
        notes.append("Accuracy: too few ratings to measure")
    if latencies := sorted(context.services.latencies):
        median, slow = (1000 * latencies[int(share * len(latencies))] for share in (0.5, 0.95))
        notes.append(f"Latency: half of replies in {median:.0f} ms, 95% in {slow:.0f} ms")
    else:
        notes.append("Latency: no replies yet")
    if context.services.upkeep.retraining:
        notes.append("A retrain is running.")
    return Reply("Forkcast is running", notes=tuple(notes), footer=wording.footer(context))


def _ago(age: timedelta) -> str:
    for unit, seconds in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if age.total_seconds() >= seconds:
            return f"{wording.count(int(age.total_seconds() // seconds), unit)} ago"
    return "just now"


async def retrain(context: Context) -> Reply:
    async def report(stage: str) -> None:
        await context.request.progress(Reply("Retraining", notes=(stage,)))

    return Reply("Retrained", notes=(await context.services.upkeep.retrain(report),))


COMMANDS = (
    Command("status", status, "The data, the model and how well they do"),
    Command("retrain", retrain, "Learn from the latest ratings", access="admin"),
)
