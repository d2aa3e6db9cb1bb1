"""Parsers of values as people and spreadsheets write them.

Each returns None, or nothing, for an empty cell. For one that it cannot read it raises ValueError,
in words fit to show.
"""

from engine.sources.cells.scales import parse_stars
from engine.sources.cells.values import parse_number

__all__ = ["parse_number", "parse_stars"]
