"""State as plain data: trees of frozen records and tuples whose leaves are arrays."""

from collections.abc import Callable, Iterator, Mapping
from typing import Generic, Protocol, TypeAlias, TypeVar, cast

import numpy as np
from numpy.lib.npyio import NpzFile
from numpy.typing import NDArray

from layla_ref.arrays import Bools, Ints, all_true, any_true
from layla_ref.errors import require

Leaf: TypeAlias = NDArray[np.generic]
Snapshot: TypeAlias = Mapping[str, Leaf]
Index: TypeAlias = Bools | Ints | slice | tuple[Ints, ...]
Tree = TypeVar("Tree")


class Stateful(Protocol):
    """Something whose whole memory is a set of named arrays."""

    def snapshot(self) -> Snapshot:
        """The arrays by name. They may be live: copy what must outlast the next step."""

    def restore(self, snapshot: Snapshot) -> None:
        """Take over a snapshot of something that was built the same way."""


class _Record(Protocol):
    __match_args__: tuple[str, ...]


class StateOwner(Generic[Tree]):
    """A :class:`Stateful` whose memory is one tree, kept in ``state``."""

    state: Tree

    def snapshot(self) -> Snapshot:
        """The leaves of the state by dotted path."""
        return flatten(self.state)

    def restore(self, snapshot: Snapshot, missing: Snapshot | None = None) -> None:
        """Replace the leaves of the state with copies of the snapshot's.

        ``missing`` gives the leaves that a snapshot of an earlier version may lack.
        """
        if _is_on_disk(snapshot):
            # Let go of the old arrays first, or a resumed run would need twice the memory.
            self.state = map_leaves(_placeholder, self.state)
        self.state = unflatten(self.state, snapshot, missing)


class Part(Snapshot):
    """The arrays of a snapshot under one name. None is read until it is asked for."""

    def __init__(self, whole: Snapshot, name: str) -> None:
        self.whole, self._prefix = whole, f"{name}."

    def __getitem__(self, path: str) -> Leaf:
        return self.whole[self._prefix + path]

    def __contains__(self, path: object) -> bool:
        return f"{self._prefix}{path}" in self.whole

    def __iter__(self) -> Iterator[str]:
        paths = (path for path in self.whole if path.startswith(self._prefix))
        return (path.removeprefix(self._prefix) for path in paths)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def _is_on_disk(snapshot: Snapshot) -> bool:
    if isinstance(snapshot, Part):
        return _is_on_disk(snapshot.whole)
    return isinstance(snapshot, NpzFile)


def _placeholder(path: str, leaf: Leaf) -> Leaf:
    """An array of the same shape and type that takes no memory."""
    return np.broadcast_to(np.zeros((), leaf.dtype), leaf.shape)


def _branches(tree: object) -> dict[str, object]:
    if isinstance(tree, tuple):
        return {str(place): branch for place, branch in enumerate(tree)}
    return {name: getattr(tree, name) for name in cast("_Record", tree).__match_args__}


def map_leaves(change: Callable[[str, Leaf], Leaf], tree: Tree, path: str = "") -> Tree:
    """The tree with ``change(dotted path, leaf)`` in place of each leaf."""
    if isinstance(tree, np.ndarray | np.generic):
        return cast("Tree", change(path.removeprefix("."), np.asarray(tree)))
    branches = [
        map_leaves(change, branch, f"{path}.{name}") for name, branch in _branches(tree).items()
    ]
    return cast("Tree", tuple(branches)) if isinstance(tree, tuple) else type(tree)(*branches)


def flatten(tree: object) -> dict[str, Leaf]:
    """The leaves of a tree by dotted path, without copying them."""
    leaves: dict[str, Leaf] = {}
    map_leaves(leaves.setdefault, tree)
    return leaves


def unflatten(like: Tree, snapshot: Snapshot, missing: Snapshot | None = None) -> Tree:
    """A tree with the form, shapes and types of ``like`` and the values of the snapshot."""

    def saved(path: str, leaf: Leaf) -> Leaf:
        source = snapshot if path in snapshot else missing or {}
        require(path in source, f"the saved state has no '{path}'")
        value = np.array(source[path], leaf.dtype, copy=None if _is_on_disk(source) else True)
        require(
            value.shape == leaf.shape,
            f"'{path}' of the saved state has shape {value.shape}, not {leaf.shape}",
        )
        return value

    return map_leaves(saved, like)


def select(chosen: Bools, new: Tree, old: Tree) -> Tree:
    """``new`` for the chosen members of a batch and ``old`` for the others."""
    if all_true(chosen):
        return new
    if not any_true(chosen):
        return old
    return _merge(chosen, new, old)


def _merge(chosen: Bools, new: Tree, old: Tree) -> Tree:
    if isinstance(new, np.ndarray | np.generic):
        mask = chosen.reshape(chosen.shape + (1,) * (new.ndim - chosen.ndim))
        return cast("Tree", np.where(mask, new, cast("Leaf", old)))
    pairs = zip(_branches(new).values(), _branches(old).values(), strict=True)
    branches = [_merge(chosen, *pair) for pair in pairs]
    return cast("Tree", tuple(branches)) if isinstance(new, tuple) else type(new)(*branches)


def take(record: Tree, index: Index) -> Tree:
    """Some members of a record of arrays."""
    return type(record)(*(cast("Leaf", leaf)[index] for leaf in _branches(record).values()))


def put(record: Tree, index: Index, members: Tree) -> None:
    """Write back what :func:`take` took."""
    for name, leaf in _branches(members).items():
        getattr(record, name)[index] = leaf


def snapshot_parts(parts: Mapping[str, Stateful]) -> Snapshot:
    """One snapshot of several parts, each under its name."""
    return {
        f"{name}.{path}": leaf
        for name, part in parts.items()
        for path, leaf in part.snapshot().items()
    }


def restore_parts(parts: Mapping[str, Stateful], snapshot: Snapshot) -> None:
    """Undo :func:`snapshot_parts`."""
    for name, part in parts.items():
        part.restore(Part(snapshot, name))
