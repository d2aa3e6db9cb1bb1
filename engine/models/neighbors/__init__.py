"""User-based nearest neighbours within each category."""

from engine.models.neighbors.alike import SimilarReviewers, similar_reviewers
from engine.models.neighbors.model import Neighbors

__all__ = ["Neighbors", "SimilarReviewers", "similar_reviewers"]
