"""This process and the system: a child's environment, threads, and giving back freed memory."""

import ctypes
import os
import sys
from contextlib import AbstractContextManager

from threadpoolctl import threadpool_limits

_MALLOC_OPTIONS = {-1: 4_000_000, -3: 2_000_000, -8: 1}
"""glibc's M_TRIM_THRESHOLD, M_MMAP_THRESHOLD and M_ARENA_MAX."""


def without_token() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.upper() != "DISCORD_TOKEN"}


def return_free_memory() -> None:
    """glibc holds on to freed memory that lies between blocks still in use, until it is asked."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def keep_little_free_memory() -> None:
    """Left alone, glibc keeps for each thread the room of the largest picture that it drew."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        for option, value in _MALLOC_OPTIONS.items():
            mallopt(option, value)


def one_blas_thread() -> AbstractContextManager[object]:
    """For fitting. Its products are small, and the thread pools of numpy and of scipy spin against
    each other between them: on two cores, one thread fits the default model twice as fast."""
    import scipy.linalg  # noqa: F401  It loads at first use, and only what is loaded is limited.

    limit: AbstractContextManager[object] = threadpool_limits(1, user_api="blas")
    return limit
