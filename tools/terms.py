"""The labels from data that a member can be shown, by `term`."""

from collections.abc import Iterable, Iterator

from engine.core.places import FEATURES
from engine.language.lexicon import CATEGORIES, meanings, table, word_set
from engine.reviews.themes import listed_themes
from engine.reviews.word_kinds import word_lists
from engine.search import query as q
from engine.search.hours import MEALS
from engine.search.vocabulary import MOOD_OF, REGIMENS, lexicon_terms
from engine.sources.cuisines import KNOWN_CATEGORIES
from engine.sources.registry import ADDED, DEMO, TABLE


def terms() -> Iterator[tuple[str, Iterable[str]]]:
    """Each kind of label: a comment for translators, and its labels."""
    foods = [t.meaning for t in lexicon_terms().values() if isinstance(t.meaning, q.Food)]
    categories = {name for food in foods for name in food.categories}.union(
        KNOWN_CATEGORIES, *CATEGORIES.values(), *(mood.kinds for mood in MOOD_OF.values())
    )
    avoided = [entry.split("/")[0] for row in table("ingredients").values() for entry in row]
    dishes = {food.words[0] for food in foods if food.is_dish}
    themes = listed_themes().values()
    periods = meanings("periods").keys() - word_set("today") | {"tonight"}

    yield "A cuisine or a kind of place.", sorted(categories)
    yield "A diet, or a feature of a place. “none” is no diet.", [*FEATURES, "none"]
    yield "An ingredient that is avoided, as in “no pork”.", sorted({*avoided, *REGIMENS})
    yield (
        "A dish, as it is written inside a sentence.",
        sorted(dishes),
    )
    yield "An occasion or a mood, in a heading.", sorted({mood.label for mood in MOOD_OF.values()})
    yield "A meal.", MEALS
    yield "A part of the day. It follows “open”, “open tomorrow” or “open Friday”.", sorted(periods)
    yield "What reviews speak of.", [theme.name for theme in themes]
    yield (
        "It follows “Reviews of X tend to” or “most often”. {} is a dish.",
        [*(side for theme in themes for side in theme.leanings), *table("dish_leanings")],
    )
    yield "In a list after “Praised for”.", word_lists()["praise"]
    yield "In a list after “Complaints about”.", word_lists()["complaints"]
    yield "Whose average it is, as in “Yelp 4.5”.", [each.label for each in (TABLE, ADDED, DEMO)]
