"""Packed arrays and patches: short ways to write a large array (:clause:`PROTO-6`)."""

from base64 import b64decode, b64encode
from math import prod
from typing import Any

import numpy as np

from layla_ref.errors import InputError, require
from layla_ref.oracle.forms.form import FormError, field_path, indexed_path

_DTYPES = ("float64", "float32", "int64", "int32", "int8", "bool")
_LEAST_PACKED = 64


def pack(array: Any) -> object:
    """The JSON for an array: packed if it is large enough, and else nested lists."""
    numbers = np.asarray(array)
    if numbers.size < _LEAST_PACKED or numbers.dtype.name not in _DTYPES:
        return numbers.tolist()
    if numbers.dtype.kind == "i" and (numbers.astype(np.int8) == numbers).all():
        numbers = numbers.astype(np.int8)
    content = numbers.astype(numbers.dtype.newbyteorder("<"), copy=False).tobytes()
    return {"dtype": numbers.dtype.name, "shape": numbers.shape, "base64": b64encode(content)}


def unpack(value: Any) -> Any:
    """JSON with a numpy array in place of each packed one."""
    if isinstance(value, dict):
        if value.keys() == {"dtype", "shape", "base64"}:
            return _unpack_array(**value)
        return {name: unpack(item) for name, item in value.items()}
    first = value
    while isinstance(first, list) and first:
        first = first[0]
    # Nested lists of numbers are most of a plain message, and need no visit.
    return [unpack(item) for item in value] if isinstance(first, dict) else value


def _unpack_array(dtype: Any, shape: Any, base64: Any) -> object:
    require(dtype in _DTYPES, f"a packed array's dtype must be one of {', '.join(_DTYPES)}")
    require(
        isinstance(shape, list)
        and len(shape) <= 32
        and all(type(length) is int and 0 <= length < 2**31 for length in shape),
        "a packed array's shape must be a list of lengths",
    )
    try:
        numbers = np.frombuffer(b64decode(base64, validate=True), np.dtype(dtype).newbyteorder("<"))
        require(numbers.size == prod(shape), f"it holds {numbers.size} numbers")
        return (numbers.view(np.uint8) != 0 if dtype == "bool" else numbers).reshape(shape)
    except (TypeError, ValueError, InputError) as error:
        raise InputError(f"a packed array is no {dtype} of shape {shape}: {error}") from None


def apply_patches(new: Any, old: Any, path: str) -> Any:
    """A step's new state, with each patch applied to a copy of the old state's array."""
    if isinstance(new, dict) and new.keys() == {"at", "values"}:
        return _apply_patch(old, new["at"], new["values"], path)
    if isinstance(new, dict) and isinstance(old, dict):
        return {n: apply_patches(x, old.get(n), field_path(path, n)) for n, x in new.items()}
    if isinstance(new, list) and isinstance(old, list) and new and isinstance(new[0], dict):
        pairs = enumerate(zip(new, old, strict=False))
        return [apply_patches(*both, indexed_path(path, [n])) for n, both in pairs] + new[
            len(old) :
        ]
    return new


def _apply_patch(old: Any, at: Any, values: Any, path: str) -> object:
    try:
        old, at, values = np.asarray(old), np.asarray(at), np.asarray(values)
        fits = at.ndim == 1 and at.shape == values.shape and at.dtype.kind in "if"
        fits = fits and bool(((at >= 0) & (at < old.size) & (at == np.floor(at))).all())
    except ValueError:
        fits = False
    if fits and not at.size:
        return old
    if not (fits and old.dtype.kind + values.dtype.kind in {"bb", "ii", "if", "fi", "ff"}):
        raise FormError(path, "is a patch that does not fit the array of the old state")
    patched = old.astype(np.result_type(old, values), order="C")
    patched.flat[at.astype(np.int64)] = values
    return patched
