"""How many threads linear algebra may use."""

from contextlib import AbstractContextManager

from threadpoolctl import threadpool_limits


def one_blas_thread() -> AbstractContextManager[object]:
    """For fitting. Its products are small, and the thread pools of numpy and of scipy spin against
    each other between them: on two cores, one thread fits the default model twice as fast."""
    limit: AbstractContextManager[object] = threadpool_limits(1, user_api="blas")
    return limit
