"""The places of the same kind as a named one: "like Zorro but better"."""

import numpy as np

from engine.language.lexicon import CATEGORIES
from engine.search import query as q
from engine.search.index import Scope
from engine.search.subject import Subject

_VAGUE = frozenset(
    {"Fast Food", "Bars", *CATEGORIES["sidelines"], *CATEGORIES["venues"], *CATEGORIES["shops"]}
)
_BETTER_BY, _HIGHEST_NEEDED = 0.25, 4.5


def apply_likeness(scope: Scope, like: q.Like, subject: Subject) -> None:
    """Keep other places that share its cuisine, unless the search names a food itself."""
    if (row := scope.asker.view.row_of(like.place_id)) is None:
        return
    place, own = scope.asker.view.place(row), scope.with_chains([row])
    subject.keep(~own)
    cuisines = tuple(name for name in place.cuisines if name not in _VAGUE) or place.cuisines
    if cuisines and not subject.categories:
        shared = sum(scope.in_categories((name,)).view(np.int8) for name in cuisines)
        subject.keep(np.asarray(shared > 0))
        subject.tier = np.maximum(subject.tier, 2 * np.asarray(shared) < len(cuisines))
        subject.categories += cuisines
    subject.label = f"{subject.label or 'Places'} like {place.name}"
    if not like.better:
        return
    average = scope.column(lambda part: part.catalogue.average)
    known = average[own & ~np.isnan(average)]
    better = average >= min(known.mean() + _BETTER_BY, _HIGHEST_NEEDED) if len(known) else own
    if subject.has_any(better):
        subject.keep(better)
        subject.label += ", better rated"
    else:
        subject.give_up("better", f"None is known to be better rated than {place.name}.")
