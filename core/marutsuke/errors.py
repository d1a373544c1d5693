"""The errors that a user can cause and cure."""


class MarutsukeError(Exception):
    """Its text is a plain sentence for the user, naming the cause and the cure."""
