"""How fast one member may send requests."""

import math

from bot.recently import Recently
from engine.core.errors import ForkcastError

BURST = 30
PER_SECOND = 1.0


class Allowances:
    """A token bucket for each member."""

    def __init__(self) -> None:
        self._buckets: Recently[str, tuple[float, float]] = Recently(50_000)

    def spend(self, member: str, cost: float, now: float) -> None:
        tokens, then = self._buckets.get(member) or (BURST, now)
        tokens = min(BURST, tokens + max(0.0, now - then) * PER_SECOND)
        if tokens < cost:
            wait = math.ceil((cost - tokens) / PER_SECOND)
            raise ForkcastError(f"That is a lot at once. Try again in {wait} s.")
        self._buckets.put(member, (tokens - cost, now))
