"""The two exceptions that `core` raises on purpose."""


class InputError(ValueError):
    """The table or a setting cannot be used. The message is plain text that names the cause and a remedy."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
