"""How much memory a LAYLA agent needs, worked out without allocating it."""

from collections.abc import Sequence

from layla_ref.settings import Settings


def layla_bytes(
    settings: Settings, actions: int, bits: int, links: Sequence[tuple[int, int]]
) -> int:
    """The size of one agent's large arrays.

    ``bits`` is the length of the code of a joint action. ``links`` gives, for each neighbour, its
    number of actions and the ranks of its POMs.
    """
    poms = sum(3 * 8 * actions * peer * ranks for peer, ranks in links)
    tables = sum(8 * actions * peer * (settings.hidden_units + 16) for peer, _ in links)
    rules = actions * settings.population * (2 * bits + 17)
    cases, units = settings.lesson_size, settings.hidden_units
    network = 16 * (2 * bits + actions + cases) * (units + cases)
    return poms + tables + rules + network + settings.memory * (bits + 8)
