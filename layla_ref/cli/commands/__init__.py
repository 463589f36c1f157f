"""One module for each command, each with a ``register(app)`` function.

They import the library inside the command, so that ``layla --help`` does not wait for numpy.
"""
