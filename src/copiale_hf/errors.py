"""Errors whose message is meant for the user: one line that names the input and the cause."""


class CopialeError(Exception):
    """Base of every error that the command line prints without a traceback."""


class InputError(CopialeError, ValueError):
    """A file or value that cannot be used."""


class LimitError(InputError):
    """Input past a stated limit."""


class OptionError(CopialeError, ValueError):
    """Options that are unknown or contradict each other."""
