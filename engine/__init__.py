"""Restaurant recommendation from Yelp-style data. docs/python.md describes what is exported."""

from importlib import import_module
from typing import TYPE_CHECKING

from engine.core.errors import ForkcastError

# Every `forkcast` command imports this package, so a name loads numpy only when it is first used.
_HOMES = {
    "Fitted": "api",
    "evaluate": "evaluation.protocols",
    "fit": "api",
    "load": "api",
    "relative_error": "evaluation.metrics",
    "rmse": "evaluation.metrics",
    "split": "api",
    "write_report": "evaluation.report",
}

__all__ = [
    "Fitted",
    "ForkcastError",
    "evaluate",
    "fit",
    "load",
    "relative_error",
    "rmse",
    "split",
    "write_report",
]

if TYPE_CHECKING:
    from engine.api import Fitted, fit, load, split
    from engine.evaluation.metrics import relative_error, rmse
    from engine.evaluation.protocols import evaluate
    from engine.evaluation.report import write_report
else:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'engine' has no attribute {name!r}")
        return getattr(import_module(f"engine.{_HOMES[name]}"), name)

    def __dir__():
        return __all__
