"""From the files that an operator downloaded to one catalogue."""

from engine.core.selection import Selection, TableOptions
from engine.importing.build import build_catalogue
from engine.importing.summary import ImportSummary

__all__ = ["ImportSummary", "Selection", "TableOptions", "build_catalogue"]
