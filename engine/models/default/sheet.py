"""Every place as the model sees it: what a stranger would give, and the traits that sway people."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from engine.core.arrays import Floats, Ints
from engine.core.catalogue import Catalogue
from engine.core.matrices import Matrix, Stacked, entries, sum_by
from engine.core.places import BROAD_CATEGORIES, Place
from engine.models.default.variational import TERMS


@dataclass(frozen=True, slots=True)
class Sheet:
    """A person's prediction is `crowd + traits @ their weights`."""

    crowd: Floats
    """(places,): a stranger's prediction."""
    traits: Matrix
    """(places, traits). The columns are TERMS for quality and factors, scaled so that people's
    weights on them are standard normal; one for each category; each chain; and each place."""
    cuisines: Matrix
    """(places, categories): the category columns alone. Each row that has any is of length 1."""
    chain: Ints
    """(places,): as in the catalogue."""
    stars: Floats
    """(places + 1, 5): how many held ratings gave each star. The last row is for added places."""
    kinds: Floats
    """(categories + 1, 1 + TERMS + 1): the sums of crowd, terms and 1 over each cuisine's places,
    and lastly their means over all places."""

    @classmethod
    def build(cls, catalogue: Catalogue, crowd: Floats, terms: Floats, stars: Floats) -> "Sheet":
        cuisines = _cuisines(catalogue.membership, catalogue)
        shared = _shared_traits(terms, cuisines, catalogue.chain, catalogue)
        traits = sparse.hstack([shared, sparse.eye_array(len(crowd), format="csr")], format="csr")
        own = np.column_stack([crowd, terms, np.ones(len(crowd))])
        kinds = np.vstack([cuisines.T @ own, own.mean(axis=0)])
        return cls(crowd, traits, cuisines, catalogue.chain, np.pad(stars, ((0, 1), (0, 0))), kinds)

    def __len__(self) -> int:
        return len(self.crowd)

    def stars_of(self, places: Ints) -> Floats:
        return self.stars.take(places, axis=0, mode="clip")

    def extend(self, added: "AddedRows") -> "Sheet":
        """The large matrices are shared, because every server may have added places of its own."""
        assert not isinstance(self.traits, Stacked) and not isinstance(self.cuisines, Stacked)
        return replace(
            self,
            crowd=np.concatenate([self.crowd, added.crowd]),
            traits=Stacked(self.traits, added.traits),
            cuisines=Stacked(self.cuisines, added.cuisines),
            chain=np.concatenate([self.chain, added.chain]),
        )

    def rows_for(self, added: Sequence[Place], catalogue: Catalogue) -> "AddedRows":
        """For places that training never saw, each like others of its kind."""
        membership = np.zeros((len(added), len(catalogue.categories)), dtype=np.float32)
        for row, place in enumerate(added):
            known = (name for name in place.categories if name in catalogue.category_of)
            membership[row, [catalogue.category_of[name] for name in known]] = 1
        cuisines = _cuisines(sparse.csr_array(membership), catalogue)
        chain_of = {name: code for code, name in enumerate(catalogue.chains)}
        chain = np.array([chain_of.get(place.chain, -1) for place in added], np.int32)

        # The mean over the places that share a cuisine, or a branch's over its chain.
        sums = cuisines @ self.kinds[:-1] + 3 * self.kinds[-1]
        for row in np.flatnonzero(chain >= 0).tolist():
            branches = np.flatnonzero(self.chain == chain[row])
            _, trait, value = entries(self.traits, branches)
            terms = sum_by(trait, value, TERMS)[:TERMS]
            sums[row] = self.crowd[branches].sum(), *terms, len(branches)
        typical = sums[:, :-1] / sums[:, -1:]

        shared = _shared_traits(typical[:, 1:], cuisines, chain, catalogue)
        size = len(self) + len(added)
        themselves = sparse.eye_array(len(added), size, k=len(self), format="csr")
        rows = sparse.hstack([shared, themselves], format="csr")
        return AddedRows(typical[:, 0], rows, cuisines, chain)


@dataclass(frozen=True, slots=True)
class AddedRows:
    """What goes below a Sheet's fields of the same names."""

    crowd: Floats
    traits: sparse.csr_array
    cuisines: sparse.csr_array
    chain: Ints


def _cuisines(membership: sparse.csr_array, catalogue: Catalogue) -> sparse.csr_array:
    telling = np.array([name not in BROAD_CATEGORIES for name in catalogue.categories], np.float32)
    kept = sparse.csr_array(membership * telling)
    kept.eliminate_zeros()
    counts = np.diff(kept.indptr)
    kept.data /= np.sqrt(np.repeat(counts, counts))
    return kept


def _shared_traits(
    terms: Floats, cuisines: sparse.csr_array, chain: Ints, catalogue: Catalogue
) -> sparse.csr_array:
    branches = np.flatnonzero(chain >= 0).astype(np.int32)
    chains = sparse.csr_array(
        (np.ones(len(branches)), (branches, chain[branches].astype(np.int32))),
        shape=(len(chain), len(catalogue.chains)),
    )
    return sparse.hstack([sparse.csr_array(terms), cuisines, chains], format="csr")
