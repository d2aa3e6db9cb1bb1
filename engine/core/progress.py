"""How long jobs tell their caller how far they are."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, float], None]
"""Called with the name of the current stage and the share of it that is done, 0 to 1."""


def silent(stage: str, done: float) -> None:
    """Report to nobody."""
