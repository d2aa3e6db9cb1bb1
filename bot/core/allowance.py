"""How fast requests may come."""

from cachetools import LRUCache

BURST = 30
PER_SECOND = 1.0
"""What each member is allowed."""


class Allowances:
    """A token bucket for each key."""

    def __init__(self, burst: float = BURST, per_second: float = PER_SECOND) -> None:
        self._burst, self._per_second = burst, per_second
        self._buckets: LRUCache[str, tuple[float, float]] = LRUCache(50_000)

    def spend(self, key: str, cost: float, now: float) -> float:
        """Take `cost` and return 0, or take nothing and return the seconds left to wait."""
        tokens, then = self._buckets.get(key, (self._burst, now))
        tokens = min(self._burst, tokens + max(0.0, now - then) * self._per_second)
        if tokens < cost:
            return (cost - tokens) / self._per_second
        self._buckets[key] = (tokens - cost, now)
        return 0
