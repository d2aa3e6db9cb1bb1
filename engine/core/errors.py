"""The one kind of error that people are shown."""


class ForkcastError(Exception):
    """A problem that the user can fix. The message names the cause and the remedy."""
