"""The levels of checking, and the verdict that they lead to."""
