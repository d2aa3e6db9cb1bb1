"""The order of places: where someone would go, and be glad that they did."""

from engine.ranking.ranker import Ranker
from engine.ranking.scorer import Scorer

__all__ = ["Ranker", "Scorer"]
