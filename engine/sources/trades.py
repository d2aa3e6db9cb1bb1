"""Kinds of business as Google and Overture name them, such as "Bagel shop", in Yelp's words."""

import re
from functools import lru_cache

from engine.core.text import fold
from engine.sources.cuisines import category_for

_OUTLET = re.compile(r" (shop|store|stand|house|bar|takeaway|takeout|delivery|cafe and deli)$")
_GROCER = re.compile(
    r"(coffee|tea|fish|seafood|chicken|[a-z]+(an|ese|sh)|kosher|halal) store|pasta shop"
)
_QUALIFIER = re.compile(r"^(modern|authentic|traditional|contemporary|delivery) | (us|noodle)$")
_NO_CUISINE = re.compile(
    r"take ?(out|away)|delivery|family|lunch|fine dining|eclectic|ethnic|traditional|western"
    r"|meat( dish)?|rice|special diet|self service|theme|fusion|north american|international fusion"
)
_OTHER_WORDS = {
    "bar and grill": ("Bars", "Restaurants"),
    "dining and drinking": ("Food",),
    "grill": ("Restaurants",),
    "restaurant or cafe": ("Restaurants",),
    "casual eatery": ("Restaurants",),
    "oyster bar": ("Seafood",),
    "crab house": ("Seafood",),
    "chophouse": ("Steakhouses",),
    "japanese steakhouse": ("Japanese", "Steakhouses"),
    "french steakhouse": ("French", "Steakhouses"),
    "japanese curry": ("Japanese",),
    "neapolitan": ("Pizza", "Italian"),
    "down home cooking": ("Comfort Food",),
    "nuevo latino": ("Latin American",),
    "pan latin": ("Latin American",),
    "sundae": ("Ice Cream & Frozen Yogurt",),
    "pie shop": ("Bakeries",),
    "cookie shop": ("Bakeries",),
    "beer hall": ("Beer Bar",),
    **dict.fromkeys(("hookah bar", "karaoke bar", "piano bar", "gay bar"), ("Bars",)),
    "live music bar": ("Bars", "Music Venues"),
}


def path_categories(path: str) -> tuple[str, ...]:
    """The categories of the last step that has any in "Dining > Pizzeria", or else the last."""
    steps = [re.sub(" (Joint|Spot|Parlor)$", "", step.strip()) for step in path.split(" > ")]
    return next(filter(None, map(eating_categories, reversed(steps))), (steps[-1],))


@lru_cache(maxsize=1 << 13)
def eating_categories(trade: str) -> tuple[str, ...]:
    """The categories of a trade. Empty if it is not a place to eat or drink."""
    words = fold(trade)
    if words in _OTHER_WORDS:
        return _OTHER_WORDS[words]
    if category := category_for(words):
        return (category,)
    cuisine, is_restaurant, rest = words.partition(" restaurant")
    if is_restaurant and rest in ("", " us"):
        cuisine = _QUALIFIER.sub("", cuisine)
        if _NO_CUISINE.fullmatch(cuisine):
            return ("Restaurants",)
        return _OTHER_WORDS.get(cuisine) or (
            category_for(cuisine) or cuisine.title(),
            "Restaurants",
        )
    category = None if _GROCER.fullmatch(words) else category_for(_OUTLET.sub("", words))
    return (category,) if category else ()
