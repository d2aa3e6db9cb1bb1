"""An index of spellings by their runs of three letters."""

import re
from collections.abc import Sequence

import numpy as np

from engine.core.arrays import Ints
from engine.core.matrices import spans

_SHORTLIST = 14
_RARE = 2000
"""A trigram is rare if at most one spelling in this many has it."""
_LETTERS = "\n_0123456789abcdefghijklmnopqrstuvwxyz"
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_LETTER_CODES = bytes.maketrans(_LETTERS.encode(), bytes(range(len(_LETTERS))))


class Trigrams:
    """A spelling's number is its position among those given."""

    def __init__(self, spellings: Sequence[str]) -> None:
        count = len(spellings)
        self._letters: Ints = np.fromiter(map(len, spellings), np.int32, count)
        codes = _codes(spellings)
        owners = np.repeat(np.arange(count, dtype=np.int32), self._letters + 1)[: len(codes)]
        order = np.argsort(codes, kind="stable")
        self._codes, self._owners = codes[order], owners[order]

    def alike(self, spelling: str) -> set[int]:
        """The few spellings that share most trigrams with this one."""
        codes = np.unique(_codes([spelling]))
        owners = [self._owners[span] for span in spans(self._codes, codes)]
        shared = np.bincount(np.concatenate(owners), minlength=1)
        found = np.flatnonzero(shared >= max(1, (shared.max() + 1) // 2))
        if len(found) > _SHORTLIST:
            # Untyped letters count for little, since people leave words out.
            closeness = shared[found] - np.abs(self._letters[found] - len(spelling)) * 0.12
            found = found[np.argpartition(-closeness, _SHORTLIST)[:_SHORTLIST]]
        return set(found.tolist())

    def is_garbled(self, word: str) -> bool:
        """Whether a word has a rare trigram, as "pzezria" does and "sakura" does not."""
        rare = len(self._letters) // _RARE
        return any(
            span.stop - span.start <= rare for span in spans(self._codes, _codes([word])[:-1])
        )


def _codes(spellings: Sequence[str]) -> Ints:
    """A code for each run of three letters, the ends of a spelling counting as a letter."""
    lines = "\n".join(["", *spellings, ""])
    # Other scripts share the codes of a to z, which is enough for a shortlist.
    lines = _BEYOND_ASCII.sub(lambda found: _LETTERS[-1 - ord(found[0]) % 26], lines)
    text = lines.encode().translate(_LETTER_CODES)
    letters = np.frombuffer(text, dtype=np.uint8).astype(np.uint16)
    base = len(_LETTERS)
    # 38³ fits 16 bits, which numpy sorts by radix.
    codes: Ints = (letters[:-2] * base + letters[1:-1]) * base + letters[2:]  # type: ignore[assignment]
    return codes
