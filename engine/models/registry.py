"""The models by name."""

from importlib import import_module
from typing import TYPE_CHECKING

from engine.core.errors import ForkcastError

if TYPE_CHECKING:
    from engine.models.base import Model

# Module and class names, so that checking a setting imports neither numpy nor scipy.
_CLASSES = {
    "default": ("default", "Default"),
    "average": ("average", "Average"),
    "baseline": ("average", "Baseline"),
    "mf": ("factorisation", "MF"),
    "rmf": ("factorisation", "RMF"),
    "bmf": ("factorisation", "BMF"),
    "umf": ("factorisation", "UMF"),
    "neighbors": ("neighbors", "Neighbors"),
}

MODEL_NAMES = tuple(_CLASSES)


def model_class(name: str) -> "type[Model]":
    if name not in _CLASSES:
        raise ForkcastError(
            f"There is no model called {name!r}. Choose one of: {', '.join(MODEL_NAMES)}."
        )
    module, attribute = _CLASSES[name]
    found: type[Model] = getattr(import_module(f"engine.models.{module}"), attribute)
    return found
