"""Laying members' corrections over the catalogue."""

from collections.abc import Sequence

from engine.core.catalogue import Catalogue, View
from engine.core.members import Correction
from engine.core.places import Place
from engine.recommender.linking import Linker


def added_place(correction: Correction) -> Place:
    given = correction.place
    return Place(
        id=given.id,
        name=given.name,
        source=given.source,
        address=given.address,
        city=given.city,
        metro=correction.metro,
        latitude=given.latitude,
        longitude=given.longitude,
        categories=correction.categories,
        price=correction.price,
    )


def corrected_view(catalogue: Catalogue, linker: Linker, corrections: Sequence[Correction]) -> View:
    view = View(catalogue, Catalogue([added_place(c) for c in corrections if c.kind == "added"]))
    closed = {linker.row(c.place, view) for c in corrections if c.kind == "closed"}
    return View(catalogue, view.added, frozenset(row for row in closed if row is not None))
