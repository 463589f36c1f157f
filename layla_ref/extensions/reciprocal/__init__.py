"""The reciprocal agent: selfish, and cooperative as far as its peers are."""

from layla_ref.extensions.reciprocal.agent import Reciprocal
from layla_ref.extensions.reciprocal.settings import RETIRED_SETTINGS

__all__ = ["RETIRED_SETTINGS", "Reciprocal"]
