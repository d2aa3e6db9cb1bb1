"""What members' ratings give to training."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from engine.core.catalogue import Catalogue, View
from engine.core.dataset import History
from engine.core.members import ADDED, Rating
from engine.recommender.linker import Linker, history_of
from engine.store.members.ratings import ratings_by_member
from engine.store.members.shares import shared_serials


@dataclass(slots=True)
class Contributions:
    histories: list[History] = field(default_factory=list)
    serials: list[int] = field(default_factory=list)
    """Those of the ratings in the histories, in the same order."""
    stored: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    """By place, the serial of each rating that may be learned, even if another has replaced it."""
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

    def is_usable(rating: Rating) -> bool:
        return include_messages or rating.given != "message"

    for ratings in ratings_by_member(members_path):
        links = [(linker.row(rating.place, view), rating) for rating in ratings]
        found.ratings += len(links)
        found.unlinked += sum(row is None and r.place.source != ADDED for row, r in links)
        newest = {row: rating for row, rating in links if row is not None}
        if usable := {row: rating for row, rating in newest.items() if is_usable(rating)}:
            found.histories.append(history_of(usable))
            for row, rating in usable.items():
                found.serials.append(rating.serial)
                found.stored[row].add(rating.serial)
    for ratings in ratings_by_member(members_path, replaced=True):
        for rating in filter(is_usable, ratings):
            if (linked := linker.row(rating.place, view)) is not None:
                found.stored[linked].add(rating.serial)
    found.shared = shared_serials(members_path)
    return found
