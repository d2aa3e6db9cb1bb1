"""What members' ratings give to training."""

from dataclasses import dataclass, field
from pathlib import Path

from engine.core.catalogue import Catalogue, View
from engine.core.dataset import History
from engine.core.members import ADDED
from engine.recommender.linking import Linker, history_of
from engine.store.members.ratings import ratings_by_member
from engine.store.members.sharing import shared_serials


@dataclass(slots=True)
class Contributions:
    histories: list[History] = field(default_factory=list)
    serials: list[int] = field(default_factory=list)
    """Those of the ratings in the histories, in the same order."""
    shared: set[int] = field(default_factory=set)
    """The serials of the ratings that some server can see."""
    from_messages: bool = False
    ratings: int = 0
    unlinked: int = 0
    """Ratings that find no place in the catalogue, those of added places aside."""


def read_contributions(
    members_path: Path, catalogue: Catalogue, include_messages: bool
) -> Contributions:
    """Discord's policy keeps typed ratings out of the histories, unless they are allowed."""
    linker, view = Linker(catalogue), View(catalogue)
    found = Contributions(from_messages=include_messages)
    for ratings in ratings_by_member(members_path):
        links = [(linker.row(rating.place, view), rating) for rating in ratings]
        found.ratings += len(links)
        found.unlinked += sum(row is None and r.place.source != ADDED for row, r in links)
        newest = {row: rating for row, rating in links if row is not None}
        usable = {row: r for row, r in newest.items() if include_messages or r.given != "message"}
        if usable:
            found.histories.append(history_of(usable))
            found.serials += [rating.serial for rating in usable.values()]
    found.shared = shared_serials(members_path)
    return found
