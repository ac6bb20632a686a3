"""The one exception that a command shows without a traceback."""


class LabError(Exception):
    """Something that the user can mend. The message names the cause and the fix."""
