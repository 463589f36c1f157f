"""Which code produced some stored work, and whether today's code would produce the same."""

import dis
import pickle
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, ModuleType, SimpleNamespace
from typing import Any
from uuid import uuid4

import numpy as np
from pydantic import BaseModel

import layla_ref
from layla_ref.batch.state import Snapshot
from layla_ref.experiments.config.description import Description, versions
from layla_ref.experiments.config.experiment import Experiment
from layla_ref.games.normal_form import FunctionGame

_LIBRARIES = {*sys.stdlib_module_names, "layla_ref", "numpy", "scipy", "torch"}
"""Their versions are recorded, so their functions and classes go by name."""

_OUTSIDE = re.compile(
    r"open|load|loadtxt|genfromtxt|fromfile|memmap|read(_\w+|lines?)?|environ|getenv|argv|connect"
    r"|subprocess|check_output|urlopen|eval|exec|globals|modules|import_module|__import__"
)
"""Names by which code gets values that are not in the program, or that cannot be followed."""

_NOT_IN_PLAY = {"analysis", "cli", "experiments", "formats", "oracle", "plots", "reproduction"}


def _source_digest() -> str:
    root = Path(layla_ref.__file__).parent
    files = sorted(file.relative_to(root).parts for file in root.rglob("*.py"))
    texts = (root.joinpath(*f).read_text("utf-8") for f in files if f[0] not in _NOT_IN_PLAY)
    return sha256("".join(texts).encode()).hexdigest()


SOURCE = _source_digest()
"""Of this package's games, agents and engine. It tells an edited copy from its release."""


class Origin(BaseModel):
    """The code behind a stored batch or a complete directory."""

    software: list[dict[str, str]]
    """Each set of versions that played some of it."""
    source: str = SOURCE
    user_code: dict[int, str]
    """The :func:`user_code_digest` of each point."""

    @property
    def arrays(self) -> Snapshot:
        """How a file of arrays holds it."""
        return {"origin": np.array(self.model_dump_json())}

    def matches(self, user_code: Mapping[int, str]) -> bool:
        """Whether the same code would play now. Releases keep each other's play; edits may not."""
        release = self.software[-1]["layla-ref"]
        is_edited = release == versions()["layla-ref"] and self.source != SOURCE
        return not is_edited and all(user_code.get(p) == code for p, code in self.user_code.items())


def read_origin(arrays: Snapshot) -> Origin | None:
    """The origin in a file of arrays. Release 1.0 stored none."""
    return Origin.model_validate_json(str(arrays["origin"])) if "origin" in arrays else None


def distinct_software(*lists: Sequence[dict[str, str]]) -> list[dict[str, str]]:
    """Each set of versions once, in the order in which they were last used."""
    used = [each for software in lists for each in software]
    return [each for place, each in enumerate(used) if each not in used[place + 1 :]]


def user_code_digest(experiment: Experiment, description: Description) -> str:
    """A digest of the user's classes and functions, and of every value that they can reach.

    It is empty if there are none. If they cannot all be followed, it is unlike any other.
    """
    games = [
        game
        for game, table in zip(experiment.all_games, description.games, strict=True)
        if table["kind"] == "python" or not _is_library(type(game).__module__)
    ]
    if description.is_built_in and not games:
        return ""
    digest, parts = sha256(), (games, experiment.all_kinds)
    try:
        _CodeWriter(SimpleNamespace(write=digest.update), protocol=5).dump(parts)
    except Exception:  # the user's objects can raise anything
        return uuid4().hex
    return digest.hexdigest()


class _CodeWriter(pickle.Pickler):
    """Writes out objects with the contents of their code. Nothing ever reads the result back."""

    def persistent_id(self, obj: Any) -> Any:
        # Which strings are one object, and their order in a set, differ between processes.
        if type(obj) in (set, frozenset) and all(type(each) is str for each in obj):
            return sorted(obj)
        return ascii(obj).encode() if type(obj) is str else None

    def reducer_override(self, obj: Any) -> Any:
        contents = _contents(obj)
        return NotImplemented if contents is None else (list, (), None, iter(contents))


def _contents(obj: Any) -> list[Any] | None:
    """What decides the behaviour of something that pickle would write by name, or refuse."""
    if isinstance(obj, CodeType):
        imports = (op.argval for op in dis.get_instructions(obj) if op.opname == "IMPORT_NAME")
        if any(map(_OUTSIDE.fullmatch, obj.co_names)) or not all(map(_is_library, imports)):
            raise LookupError("it may read values from outside")
        return [obj.co_code, obj.co_exceptiontable, obj.co_consts, obj.co_names, obj.co_varnames]
    if type(obj) is FunctionGame:  # the rest is a record of earlier calls
        return [obj.action_counts, obj.function]
    if isinstance(obj, MappingProxyType):
        return [dict(obj)]
    if isinstance(obj, property | cached_property):
        return [obj.func] if isinstance(obj, cached_property) else [obj.fget, obj.fset]
    if isinstance(obj, staticmethod | classmethod):
        return [type(obj), obj.__func__]
    if not (isinstance(obj, ModuleType) or (callable(obj) and hasattr(obj, "__qualname__"))):
        return None
    module = obj.__name__ if isinstance(obj, ModuleType) else getattr(obj, "__module__", None)
    if _is_library(module or "builtins") and "<" not in getattr(obj, "__qualname__", ""):
        return [module] if isinstance(obj, ModuleType) else None
    if not (getattr(sys.modules.get(module or ""), "__file__", None) or ".py").endswith(".py"):
        raise LookupError("its code is compiled")
    if isinstance(obj, FunctionType):
        names = [name for name in _names(obj.__code__) if name in obj.__globals__]
        cells = [cell.cell_contents for cell in obj.__closure__ or ()]
        used = {name: obj.__globals__[name] for name in names}
        return [obj.__code__, obj.__defaults__, obj.__kwdefaults__, vars(obj), cells, used]
    if isinstance(obj, type | ModuleType):
        members = {
            name: value
            for name, value in vars(obj).items()
            if not name.startswith(("__", "_abc_"))
            or isinstance(value, FunctionType | staticmethod)
        }
        return [getattr(obj, "__bases__", ()), members]
    if hasattr(obj, "__self__"):
        return [obj.__self__, obj.__func__]
    return [type(obj), obj.__wrapped__]  # such as a function under functools.cache


def _is_library(module: str) -> bool:
    return module.partition(".")[0] in _LIBRARIES


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)
