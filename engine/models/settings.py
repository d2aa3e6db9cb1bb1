"""Checking the settings that a model is fitted with."""

import math
from collections.abc import Mapping

from engine.core.errors import ForkcastError


def resolve(
    model: str, defaults: Mapping[str, float], given: Mapping[str, float]
) -> dict[str, float]:
    """`defaults`, overridden by `given`. A misspelt name is refused, not ignored."""
    for name, value in given.items():
        if name not in defaults:
            known = f"Its settings are {', '.join(defaults)}." if defaults else "It has none."
            raise ForkcastError(f"The {model} model has no setting {name!r}. {known}")
        if not math.isfinite(value) or value < 0:
            raise ForkcastError(f"The setting {name} is {value}. Give a number of 0 or more.")
    return {**defaults, **given}
