"""What stands in an analysis for a set that is too large to find, or to count in JSON."""

from dataclasses import dataclass
from decimal import Decimal

from layla_ref.arrays import Ints
from layla_ref.errors import InputError


@dataclass(frozen=True)
class NotComputed:
    """A part that is past its limit. Asking for its members raises an error with the reason."""

    reason: str

    @property
    def count(self) -> int:
        """Unknown."""
        raise self._error()

    @property
    def listed(self) -> Ints:
        """Unknown."""
        raise self._error()

    def _error(self) -> InputError:
        return InputError(f"this part of the analysis was not computed, as {self.reason}")


def portable_count(count: int) -> int | str:
    """A count, as text such as ``"2.70029e+299"`` once a JSON reader might round it."""
    return count if count <= 2**53 else f"{Decimal(count):.5e}"
