"""A catalogue file, loaded and indexed."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Self, get_args

import msgspec

from engine.core.catalogue import NONE_ADDED, Catalogue, View
from engine.core.geo import Area
from engine.core.members import Correction
from engine.core.places import Place
from engine.core.town_map import Box, LineKind, TownMap
from engine.importing.conversion import up_to_date
from engine.recommender.areas import MetroLinker
from engine.recommender.linker import Linker
from engine.recommender.new_places import edited_catalogue
from engine.recommender.reasons.place_facts import PlaceFacts
from engine.reviews.index import ReviewIndex
from engine.search.finder import Finder
from engine.store.catalogue import CatalogueReader, read_catalogue, read_info


class LoadedCatalogue:
    """A retrain leaves the catalogue as it was, so the old and the new model share one of these."""

    def __init__(self, path: Path) -> None:
        self.info = read_info(path)
        self.catalogue = up_to_date(read_catalogue(path))
        self.reader = CatalogueReader(path)
        self.reviews = ReviewIndex(self.reader, self.catalogue)
        self.facts = PlaceFacts(self.catalogue, self.reader, self.reviews)
        self.finder = Finder(self.catalogue, self.reviews)
        self.linker = Linker(self.catalogue)
        self.metros = MetroLinker(self.catalogue)
        self.plain_view = View(self.catalogue)
        self._users = 1

    def share(self) -> Self:
        """Count one more user, each of whom calls `close`."""
        self._users += 1
        return self

    def close(self) -> None:
        self._users -= 1
        if not self._users:
            self.reader.close()

    def town_map(self, box: Box, kinds: Collection[LineKind] = get_args(LineKind)) -> TownMap:
        """The spots in a box, and its lines of these kinds, which are read from the file."""
        return TownMap(list(filter(box.holds, self.catalogue.spots)), self.reader.lines(box, kinds))

    def view(self, corrections: Sequence[Correction], before: View | None = None) -> View:
        """The catalogue with members' added, closed and edited places laid over it.

        If the view `before` has the same added places, what was derived from them is kept.
        """
        added = [self._added_place(c) for c in corrections if c.kind == "added"]
        view = before or self.plain_view
        if added != list(view.added.places):
            view = View(self.catalogue, Catalogue(added) if added else NONE_ADDED)
        closed = {self.linker.row(c.place, view) for c in corrections if c.kind == "closed"}
        return View(
            self.catalogue,
            view.added,
            frozenset(row for row in closed if row is not None),
            edited=edited_catalogue(corrections, self.linker, before or self.plain_view),
        )

    def _added_place(self, correction: Correction) -> Place:
        given = correction.place
        return Place(
            **msgspec.structs.asdict(given),
            metro=self.metros.metro(
                Area(given.city, correction.metro, given.latitude, given.longitude)
            ),
            categories=correction.categories,
            price=correction.price,
        )
