class InsonateError(Exception):
    """A problem that the user can act on. The message is one sentence that names the cause."""


class UnreadableScan(InsonateError):
    """A file, or one of its frames, cannot be read."""


class NotAScan(UnreadableScan):
    """A sound file of some other kind."""
