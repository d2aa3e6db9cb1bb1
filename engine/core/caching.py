"""Remembering a method's results without keeping its object alive."""

import weakref
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])


def remembering(method: Method, size: int | None) -> Method:
    """Like `lru_cache` on a bound method, for its own object to hold.

    `lru_cache` itself would make a cycle. A superseded generation could then be freed only by a
    full garbage collection, which stalls every reply.
    """
    reference = weakref.WeakMethod(method)

    def call(*arguments: Any, **named: Any) -> Any:
        return cast(Method, reference())(*arguments, **named)

    return cast(Method, lru_cache(size)(call))
