"""The errors that are no fault of the program."""


class InputError(ValueError):
    """A game, setting or file cannot be used. The message names the cause."""


class RunError(RuntimeError):
    """Play broke off because a worker, a cluster or the memory failed. Saved work is kept."""


def require(condition: object, message: str) -> None:
    """Raise :class:`InputError` with the message unless the condition holds."""
    if not condition:
        raise InputError(message)
