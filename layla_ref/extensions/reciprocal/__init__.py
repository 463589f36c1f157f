"""The reciprocal agent: selfish, and cooperative as far as its peers are."""

from layla_ref.extensions.reciprocal.agent import Reciprocal

__all__ = ["RETIRED_SETTINGS", "Reciprocal"]

RETIRED_SETTINGS: tuple[str, ...] = ()
"""Settings of release 1.0 that no longer exist. Experiment files may still name them."""
