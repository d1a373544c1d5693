"""Errors from the page's background work."""

from marutsuke.errors import MarutsukeError


def explain(error: Exception) -> str:
    """The sentence to show. Anything unforeseen goes on to the window's own handler, which logs it."""
    if not isinstance(error, MarutsukeError):
        raise error
    return str(error)
