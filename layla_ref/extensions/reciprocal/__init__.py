"""The reciprocal agent: selfish, and cooperative as far as its peers are."""

from layla_ref.extensions.reciprocal.agent import Reciprocal

__all__ = ["Reciprocal"]
