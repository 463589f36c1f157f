"""The error that bad input raises."""


class InputError(ValueError):
    """A game, setting or file cannot be used. The message names the cause."""


def require(condition: object, message: str) -> None:
    """Raise :class:`InputError` with the message unless the condition holds."""
    if not condition:
        raise InputError(message)
