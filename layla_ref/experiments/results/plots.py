"""Moved to :mod:`layla_ref.plots`."""

from layla_ref.plots import *  # noqa: F403
