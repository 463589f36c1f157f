"""The ``layla`` command. It holds no logic."""
