"""Logging a fault of our own."""

import logging
import traceback

log = logging.getLogger(__name__)


def log_fault(doing: str, error: BaseException, kind: str = "") -> None:
    """Log where it failed. The exception's own message may quote what a member wrote."""
    where = "".join(traceback.format_tb(error.__traceback__))
    log.error("%s failed with %s\n%s", doing, kind or type(error).__name__, where)
