"""What members' ratings give to training."""

from dataclasses import dataclass, field
from pathlib import Path

from engine.core.catalogue import Catalogue, View
from engine.core.dataset import History
from engine.core.members import ADDED
from engine.recommender.linking import Linker, history_of
from engine.store.members.ratings import ratings_by_member


@dataclass(slots=True)
class Contributions:
    histories: list[History] = field(default_factory=list)
    ratings: int = 0
    unlinked: int = 0
    """Ratings that find no place in the catalogue, those of added places aside."""
    last_serial: int = 0
    """That of the newest rating read, so that a server's crowd can tell which came later."""


def read_contributions(
    members_path: Path, catalogue: Catalogue, include_messages: bool
) -> Contributions:
    """Discord's policy keeps typed ratings out of the histories, unless they are allowed."""
    linker, view, found = Linker(catalogue), View(catalogue), Contributions()
    for ratings in ratings_by_member(members_path):
        found.last_serial = max(found.last_serial, *(rating.serial for rating in ratings))
        links = [(linker.row(rating.place, view), rating) for rating in ratings]
        found.ratings += len(links)
        found.unlinked += sum(row is None and r.place.source != ADDED for row, r in links)
        newest = {row: rating for row, rating in links if row is not None}
        usable = {row: r for row, r in newest.items() if include_messages or r.given != "message"}
        if usable:
            found.histories.append(history_of(usable))
    return found
