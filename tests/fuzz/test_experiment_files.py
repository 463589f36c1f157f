"""Whatever an experiment file holds, it is refused with a message, or it plays and comes back."""

import json
import warnings
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import event, given
from hypothesis import strategies as st

from layla_ref import InputError, load_sweep, read_experiments, run_sweep
from layla_ref.experiments.config.agent_tables import AGENT_FORMS, keys_of
from layla_ref.experiments.config.description import describe
from layla_ref.experiments.config.game_tables import GAME_KINDS
from layla_ref.experiments.config.schema import template
from layla_ref.experiments.config.tables import table_model

KEYS = sorted(
    {key for kind in AGENT_FORMS for key in keys_of(kind)}
    | {key for builder in GAME_KINDS.values() for key in table_model(builder).model_fields}
    | {"kind", "name", "count", "seat", "seats", "round", "rounds", "seeds", "history", "signals"}
    | {"game", "agents", "noise", "changes", "actions", "lines", "fair", "payoff", "0", "1", ""}
)
WORDS = [*AGENT_FORMS, *GAME_KINDS, "exact", "true-s1", "complete", "random", "slides", "", "\0"]
NUMBERS = [-1, 0, 1, 2, 3, 0.5, 1e-320, 1e300, 2**63, 10**400, float("inf"), float("nan")]
VALUES = st.recursive(
    st.sampled_from(NUMBERS) | st.sampled_from(WORDS) | st.booleans() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=2)
    ),
    max_leaves=4,
)
GAMES = st.sampled_from(
    [
        {"kind": "chicken"},
        {"kind": "load", "players": 2, "resources": 1},
        {"kind": "public_goods", "players": 2, "multiplier": 1.5},
        {"kind": "bertrand", "levels": 2},
    ]
)
NEEDED = {"constant": {"action": 0}, "deceiver": {"after": 1}}
AGENTS = st.sampled_from([{"kind": kind, **NEEDED.get(kind, {})} for kind in AGENT_FORMS])


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{toml(key)} = {toml(part)}" for key, part in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(toml, value))}]"
    return repr(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


def tables_in(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from tables_in(part)


def own_keys(table):
    kind = table.get("kind")
    if isinstance(kind, str) and kind in GAME_KINDS:
        return [*table_model(GAME_KINDS[kind]).model_fields, "signals"]
    return keys_of(kind) if isinstance(kind, str) and kind in AGENT_FORMS else []


@st.composite
def damaged_documents(draw):
    """A good file that uses every kind of table, with a value or two put in anywhere."""
    change = {
        "round": 2,
        "game": draw(GAMES),
        "agents": [{**draw(AGENTS), "seats": [0]}],
        "actions": [{"seat": 1, "action": 0}],
    }
    document = {
        "game": draw(GAMES),
        "agents": [draw(AGENTS), {**draw(AGENTS), "count": 1, "name": "b"}],
        "noise": {"action": 0.5},
        "lines": {"fair": 9},
        "changes": [change],
        "cases": [{"name": "a", "noise.payoff": 1}],
        "sweep": {"agents.1": [draw(AGENTS)]},
    }
    document = json.loads(json.dumps(document))
    for _ in range(draw(st.integers(1, 2))):
        table = draw(st.sampled_from(list(tables_in(document))))
        dotted = st.lists(st.sampled_from(KEYS), max_size=2).flatmap(
            lambda path: st.sampled_from([".".join([part, *path]) for part in document])
        )
        near = st.sampled_from([*table, *own_keys(table), "name"])
        table[draw(near | near | dotted)] = draw(st.sampled_from(NUMBERS) | VALUES)
    return "\n".join(f"{toml(key)} = {toml(value)}" for key, value in document.items())


def check(content):
    with TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        (file := Path(folder, "study.toml")).write_bytes(content)
        try:
            points = [replace(each, rounds=3) for each in load_sweep(file, seeds=1)][:2]
            results = run_sweep(points, Path(folder, "out"), jobs=1, memory_gb=0.02)
        except InputError as error:
            event("refused")
            message = str(error)
        else:
            message = ""
            stored = read_experiments(Path(folder, "out"))
            assert [describe(each) for each in stored] == [each.experiment for each in results]
            assert all(map(str, results))
        assert len(message) < 1000


@given(damaged_documents())
def test_a_file_with_odd_values_plays_or_is_refused(text):
    check(text.encode(errors="replace"))


@given(st.data())
def test_a_file_with_damaged_bytes_loads_or_is_refused(data):
    good = template().replace("\n# ", "\n").encode()
    start = data.draw(st.integers(0, len(good)))
    end = start + data.draw(st.integers(0, 20))
    patch = data.draw(
        st.binary(max_size=4) | st.text("[]{}=.,\"'\n#-e019", max_size=6).map(str.encode)
    )
    with TemporaryDirectory() as folder, suppress(InputError):
        (file := Path(folder, "study.toml")).write_bytes(good[:start] + patch + good[end:])
        assert all(describe(each).agents for each in load_sweep(file))
