"""The array types that cross module boundaries."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]


def mask_of(numbers: Ints, size: int) -> Bools:
    mask = np.zeros(size, dtype=np.bool_)
    mask[numbers] = True
    return mask
