"""The one kind of error that people are shown."""

CERTIFICATE_REMEDY = (
    'With python.org\'s build for macOS, run "Install Certificates.command" in its Applications '
    "folder. Elsewhere, install the system's CA certificates, and check the clock."
)


class ForkcastError(Exception):
    """A problem that the user can fix. The message names the cause and the remedy."""
