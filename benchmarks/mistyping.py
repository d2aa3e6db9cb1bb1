"""The tests' typo maker, for the benchmarks that send mistyped names."""

from tests.engine.search.mistyping import slip

__all__ = ["slip"]
