"""Feature-based matrix factorisation, in its four published variants."""

from engine.models.factorisation.model import BMF, MF, RMF, UMF, Factorisation

__all__ = ["BMF", "MF", "RMF", "UMF", "Factorisation"]
