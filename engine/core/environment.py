"""This process and the system: a child's environment, and giving back freed memory."""

import ctypes
import os
import sys


def without_token() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.upper() != "DISCORD_TOKEN"}


def return_free_memory() -> None:
    """glibc holds on to freed memory that lies between blocks still in use, until it is asked."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
