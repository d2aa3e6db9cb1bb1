"""Counting a fixed list of things at every place, to tell which of them stand out at one."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse

from engine.core.arrays import Floats
from engine.store.text_search import Counted, TextIndex, all_texts

_LEAST_TEXTS = 2
_LEAST_SHARE = 0.02
_USUAL = 0.8
"""What comes up less than this share of as often as elsewhere is not worth saying."""


class Tallies:
    """Each thing has several wordings. One that is `favourable` counts only in kind reviews."""

    def __init__(
        self, index: TextIndex, wordings: Mapping[str, Sequence[str]], favourable: bool
    ) -> None:
        self._names, self._texts = list(wordings), index.texts
        self._shares = index.amounts / max(index.amounts.sum(), 1)
        columns = []
        for phrases in wordings.values():
            # A text may have two of the wordings, so only the commonest one's count is certain.
            counts = np.zeros(len(index.texts), dtype=np.float32)
            for found in map(index.phrase, phrases):
                said = found["liked"] if favourable else all_texts(found)
                counts[found["place"]] = np.maximum(counts[found["place"]], said)
            columns.append(sparse.csr_array(counts[None]))
        self._counts = sparse.vstack(columns).T.tocsr()
        self._totals: Floats = self._counts.sum(axis=0)

    def at(self, row: int) -> list[Counted]:
        """What comes up at a place, by how often and how much more often than elsewhere."""
        start, end = self._counts.indptr[row : row + 2]
        things, counts = self._counts.indices[start:end], self._counts.data[start:end]
        expected = self._totals[things] * self._shares[row]
        weights = counts * np.log((counts + 1) / (_USUAL * expected + 1))
        least = max(_LEAST_TEXTS, _LEAST_SHARE * self._texts[row])
        return [
            Counted(self._names[things[at]], int(counts[at]), float(weights[at]))
            for at in np.argsort(-weights, kind="stable")
            if counts[at] >= least and weights[at] > 0
        ]
