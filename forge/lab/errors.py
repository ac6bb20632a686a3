"""The exceptions that are shown without a traceback."""


class LabError(Exception):
    """Something that the user can mend. The message names the cause and the fix."""


class BlockedError(Exception):
    """Raised by a test when something that it needs is not there. The verdict is `blocked`."""
