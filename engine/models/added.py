"""What is derived from a server's added places, kept for as long as they are in use."""

from collections.abc import Callable, Collection
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from engine.core.catalogue import Catalogue
from engine.core.matrices import entry_rows

Derived = TypeVar("Derived")


class AddedCache(Generic[Derived]):
    """One value for each catalogue of added places, freed with that catalogue."""

    def __init__(self) -> None:
        self._values: WeakKeyDictionary[Catalogue, Derived] = WeakKeyDictionary()

    def get(self, added: Catalogue, derive: Callable[[Catalogue], Derived]) -> Derived:
        """The result of `derive(added)`, which must not refer to `added`."""
        if added not in self._values:
            self._values[added] = derive(added)
        return self._values[added]


def memberships(
    places: Catalogue, catalogue: Catalogue, excluded: Collection[str]
) -> sparse.csr_array:
    """`places.membership` in the category columns of `catalogue`, without the `excluded` ones."""
    column = [-1 if c in excluded else catalogue.category_of.get(c, -1) for c in places.categories]
    columns = np.array(column, dtype=np.int32)[places.membership.indices]
    kept = columns >= 0
    cells = entry_rows(places.membership)[kept], columns[kept]
    shape = len(places), len(catalogue.categories)
    return sparse.csr_array((places.membership.data[kept], cells), shape=shape)
