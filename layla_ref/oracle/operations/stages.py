"""A step as a sequence of small operations, each fed with the port's own earlier results.

So rounding never adds up, a flipped tie never spreads, and the first wrong clause comes first
(:clause:`ORACLE-3`).
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from layla_ref.agent import has_started, named_draws
from layla_ref.arrays import Entry, Floats, Ints, Own, Peer, swapped
from layla_ref.batch.team import Observation
from layla_ref.oracle.forms import Form
from layla_ref.oracle.operation import Operation, Stage, Values
from layla_ref.oracle.operations import choice, control, models, soccer, strategy, utility
from layla_ref.oracle.operations.whole import STATE, LinkTrace, State, StepTrace
from layla_ref.oracle.records import Each, Maybe, Record
from layla_ref.oracle.vocabulary import Counts, integer, member
from layla_ref.settings import Settings
from layla_ref.social.decide import gain_terms
from layla_ref.social.soccer2 import Appraisal

_PRESENCE = Maybe(Record({}))
_PEERS = Each(Record({"peer": integer()}))


@dataclass(frozen=True)
class _Step:
    """The inputs of a step, and the port's outputs."""

    action_counts: Counts
    seat: int
    settings: Settings
    state: State
    observation: Observation
    draws: Floats
    new: State
    trace: StepTrace

    @property
    def place(self) -> Values:
        return {"action_counts": self.action_counts, "seat": self.seat}

    @property
    def is_first(self) -> bool:
        return bool(self.state.control.utility.samples == 0)

    def pair(self, joint: Ints, peer: int) -> Entry[Own, Peer]:
        return Entry(Own(joint[self.seat, ...]), Peer(joint[peer, ...]))


def _stage(operation: Operation, paths: str | dict[str, str], /, **inputs: object) -> Stage:
    """``paths`` says where the outputs lie; one string is the path of the only output."""
    fields = dict.fromkeys(operation.gives, paths) if isinstance(paths, str) else paths
    return Stage(operation, inputs, fields)


def _under(prefix: str, operation: Operation) -> dict[str, str]:
    return {name: f"{prefix}.{name}" for name in operation.gives}


def _equal(path: str, form: Form, value: object, clause: str) -> Stage:
    """A field that must simply have this value."""
    given = Operation(
        name="",
        summary="",
        clauses=(clause,),
        takes={},
        gives={"it": form},
        reference=lambda: value,
    )
    return Stage(given, {}, {"it": path})


def step_stages(inputs: Values, outputs: Values) -> Iterator[Stage]:
    """The stages of ``agent.step``, in the order of :clause:`AGENT-5`."""
    step = _Step(**inputs, new=outputs["state"], trace=outputs["trace"])  # type: ignore[arg-type]
    yield _equal("trace", _PRESENCE, inputs["observation"], "AGENT-5")
    if inputs["observation"] is None:
        yield _equal("state", STATE, step.state, "AGENT-5")
        count = step.action_counts[step.seat]
        uniform = _stage(choice.UNIFORM, "action", draw=step.draws[0, ...], count=count)
        yield uniform._replace(clause="EXPL-4")
    elif outputs["trace"] is not None:
        yield from _lower_layers(step)
        yield from _social_layer(step)
        yield _stage(
            control.COMMIT,
            {"layer": "trace.layer", "action": "action"},
            settings=step.settings,
            explored=step.new.control.explored,
            values=step.trace.values,
            feasible=step.trace.feasible,
            scores=step.trace.scores,
            draws=step.draws,
        )


def _lower_layers(step: _Step) -> Iterator[Stage]:
    old, new, settings, joint = step.state, step.new, step.settings, step.observation.joint
    yield _stage(
        utility.LEARN,
        {"predicted": "trace.predicted", "estimate": "state.utility"},
        action_counts=step.action_counts,
        estimate=old.utility,
        joint=joint,
        payoff=step.observation.payoff,
        lesson_size=settings.lesson_size,
        learning_rate=settings.learning_rate,
        training_ramp=settings.training_ramp,
    )
    yield _stage(
        control.ASSESS,
        _under("state.control", control.ASSESS),
        **step.place,
        settings=settings,
        control=old.control,
        observation=step.observation,
        predicted=step.trace.predicted,
    )
    if step.is_first or not has_started(new.control.explored, settings):
        clause = "AGENT-5" if step.is_first else "AGENT-3"
        yield _equal("state.strategy", strategy.POPULATIONS, old.strategy, clause)
    else:
        yield _stage(
            strategy.LEARN,
            "state.strategy",
            **step.place,
            populations=old.strategy,
            before=old.control.previous,
            joint=joint,
            draws=member(named_draws(step.draws[None]).breeding),
            mutation_rate=settings.mutation_rate,
        )
    populations, expected = new.strategy, new.control.expected
    yield _stage(
        strategy.PREDICT,
        "state.control.expected",
        **step.place,
        populations=populations,
        joint=joint,
    )
    yield _stage(
        utility.REPLIES, "trace.replies", **step.place, estimate=new.utility, joint=expected
    )
    yield _stage(strategy.SHARES, "trace.values", replies=step.trace.replies)


def _social_layer(step: _Step) -> Iterator[Stage]:
    links = step.state.links
    yield _equal("state.links", _PEERS, links, "NBR-4")
    yield _equal("trace.links", _PEERS, links, "SN-1")
    peers = [[link.peer for link in each] for each in (links, step.new.links, step.trace.links)]
    if peers[0] == peers[1] == peers[2]:
        for place, trace in enumerate(step.trace.links):
            yield from _soccer2(step, place, trace)
    appraisals = [link.appraisal for link in step.trace.links if link.appraisal]
    own = step.action_counts[step.seat]
    yield _stage(soccer.POOL, _under("trace", soccer.POOL), own=own, appraisals=appraisals)


def _soccer2(step: _Step, place: int, trace: LinkTrace) -> Iterator[Stage]:
    settings, flags, joint = step.settings, step.new.control, step.observation.joint
    old, new = step.state.links[place].beliefs, step.new.links[place].beliefs
    kept, traced = f"state.links[{place}].beliefs", f"trace.links[{place}]"
    now = step.pair(joint, trace.peer)
    started = has_started(flags.foresees, settings)
    yield _stage(
        utility.TABLE,
        f"{traced}.table",
        **step.place,
        peer=trace.peer,
        estimate=step.new.utility,
        joint=joint,
    )
    if started:
        paths = _under(kept, soccer.RECORD)
        yield _stage(soccer.RECORD, paths, beliefs=old, now=now, table=trace.table)
    else:
        yield _equal(kept, models.BELIEFS, old, "AGENT-3")
    yield _stage(
        models.TEST_PROFILE,
        {"margin": f"{traced}.margin", "profiled": f"{traced}.profiled"},
        counts=new.peer_counts,
        threshold=settings.profile_threshold,
        evidence=settings.profile_evidence,
    )
    if started:
        yield _stage(
            soccer.UPDATE,
            _under(kept, soccer.UPDATE),
            beliefs=replace(new, s1=old.s1, s2=old.s2, s3=old.s3),
            now=now,
            before=now if step.is_first else step.pair(step.state.control.previous, trace.peer),
            profiled=trace.profiled,
            explored=flags.explored,
            settings=settings,
        )
    consulted = trace.profiled and flags.explored
    yield _equal(f"{traced}.appraisal", _PRESENCE, trace if consulted else None, "S2-2")
    if trace.appraisal:
        yield from _appraisal(step, place, now, trace.appraisal)


def _appraisal(step: _Step, place: int, now: Entry[Own, Peer], got: Appraisal) -> Iterator[Stage]:
    settings, beliefs, values = step.settings, step.new.links[place].beliefs, step.trace.values
    path = f"trace.links[{place}].appraisal"
    for name, pair in (("s1", swapped(now)), ("s2", now), ("s3", swapped(now))):
        pom = getattr(beliefs, name)
        stage = _stage(models.COMPARE, f"{path}.above.{name}", p=pom, reference=pair)
        yield stage._replace(clause="S2-3")
    yield _stage(
        models.RUNNING_GAINS, f"{path}.gains", model=beliefs.s0, optimism=settings.optimism
    )
    yield _stage(
        soccer.PREDICT,
        f"{path}.prediction",
        above=got.above,
        own_counts=beliefs.own_counts,
        peer_counts=beliefs.peer_counts,
        settings=settings,
    )
    terms = gain_terms(got.gains, now, settings.gain_reading)
    yield _stage(soccer.EXPECT, f"{path}.expected_gain", prediction=got.prediction, terms=terms)
    gain, compromise = got.expected_gain, settings.compromise
    yield _stage(soccer.SLACK, f"{path}.slack", values=values, gain=gain, compromise=compromise)
    feasible, known = soccer.FEASIBLE_IN[settings.dialect], {"values": values, "slack": got.slack}
    yield _stage(feasible, f"{path}.feasible", **{name: known[name] for name in feasible.takes})
    yield _stage(soccer.SCORE, f"{path}.scores", s1_above=got.above.s1)
