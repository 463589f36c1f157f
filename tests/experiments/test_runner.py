"""However a seed is run, it plays the same."""

import signal
import subprocess
import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import psutil
import pytest
import torch
from distributed import Client, LocalCluster
from hypothesis import given
from hypothesis import strategies as st

from layla_ref import (
    Change,
    CustomAgent,
    Experiment,
    FunctionGame,
    InputError,
    Layla,
    LoadGame,
    Noise,
    RunError,
    Settings,
    Simulation,
    TableGame,
    UniformRandom,
    load,
    plots,
    read_results,
    run,
    run_sweep,
)
from layla_ref.experiments.config.costs import Cost
from layla_ref.experiments.running import batches, pools
from layla_ref.experiments.running.batches import Batch, make_batches, worker_count
from layla_ref.experiments.running.playing import Job
from layla_ref.experiments.running.provenance import Origin
from tests.experiments.support import (
    GAME,
    HASTY,
    HASTY_KEYS,
    assert_same_play,
    rounds_seen,
    stopped_after,
    written,
)

MIXED = Experiment(
    LoadGame(3, 2),
    [HASTY, UniformRandom(), HASTY],
    rounds=80,
    seeds=[5, 2, 9],
    noise=Noise(0.05, 1),
)


@pytest.fixture(scope="module")
def serial():
    results = run(MIXED, jobs=1)
    assert results.summary.decisions["social"] > 0
    return results


def local_cluster(workers=2):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        scheduler_kwargs={"dashboard": False},
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
    )


@pytest.fixture(scope="module")
def cluster():
    with local_cluster() as local:
        yield local


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("it never happened")


def test_worker_processes_agree(serial):
    assert_same_play(run(MIXED, jobs=2), serial)


def test_a_dask_cluster_agrees(serial, cluster):
    assert_same_play(run(MIXED, cluster=cluster.scheduler_address), serial)


def test_a_cluster_drops_the_work_of_a_client_that_has_gone(cluster, tmp_path):
    endless = Experiment(LoadGame(2, 2), UniformRandom(), rounds=10**9)
    with Client(cluster) as client:
        job = Job({0: endless}, Batch(((0, 0),)), Origin(software=[], user_code={}), tmp_path)
        future = client.submit(pools._play_on_cluster, job)
        wait_until(lambda: any(tmp_path.glob("*.progress")))
        assert not future.done()
    wait_until(lambda: not any(worker.active_keys for worker in cluster.workers.values()))


def test_a_lost_scheduler_is_one_error(tmp_path):
    with ThreadPoolExecutor(1) as thread:
        with local_cluster(workers=0) as local:
            running = thread.submit(run, MIXED, tmp_path, cluster=local.scheduler_address)
            wait_until(lambda: local.scheduler.tasks)
        with pytest.raises(RunError, match=r"scheduler at .* was lost"):
            running.result()


def test_batches_of_one_agree(serial, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_BYTES", 1)
    assert_same_play(run(MIXED), serial)


def sweep_of_all_that_can_differ():
    gammas = [Layla(replace(HASTY.settings, compromise=value)) for value in (0, 0.5, 2)]
    return [
        *(replace(MIXED, agents=kind, rounds=40) for kind in gammas),
        replace(MIXED, agents=[HASTY, "q-learning", "greedy"], rounds=40, noise=Noise(), seeds=2),
        replace(MIXED, game=LoadGame(3, 2, value=7), rounds=40),
        replace(MIXED, changes=[Change(20, agents={0: gammas[0]})], rounds=40),
    ]


def test_points_share_one_batch_and_each_plays_as_it_does_alone(monkeypatch):
    points, seen = sweep_of_all_that_can_differ(), rounds_seen(monkeypatch)
    together = run_sweep(points, jobs=1)
    assert seen == [*range(40)]
    assert not np.array_equal(together[0].record.action, together[2].record.action)
    for results, point in zip(together, points, strict=True):
        assert_same_play(results, run(point, jobs=1))


def test_a_shared_batch_resumes(monkeypatch, tmp_path):
    points = sweep_of_all_that_can_differ()
    whole, seen = run_sweep(points, jobs=1), rounds_seen(monkeypatch, stop_at=26)
    with pytest.raises(KeyboardInterrupt):
        run_sweep(points, tmp_path, checkpoint_seconds=0)
    for resumed, unbroken in zip(run_sweep(points, tmp_path), whole, strict=True):
        assert_same_play(resumed, unbroken)
    assert seen[26:] == [*range(25, 40)]


def test_a_run_resumes_in_mid_batch_and_keeps_the_batches_that_ended(monkeypatch, tmp_path):
    short = replace(MIXED, rounds=30)
    whole = run(short)
    monkeypatch.setattr(batches, "BATCH_BYTES", 1)
    seen = stopped_after(50, monkeypatch, short, tmp_path)
    assert_same_play(run(short, tmp_path), whole)
    assert seen[50:] == [*range(19, 30), *range(30)]
    assert not (tmp_path / "checkpoints").exists()


class Counter:
    """It has state, and no way to save it."""

    def __init__(self, seat):
        self.rounds = 0

    def act(self):
        return self.rounds % 4

    def observe(self, joint, payoff):
        self.rounds += 1


def test_an_agent_that_cannot_be_saved_starts_again(monkeypatch, tmp_path):
    experiment = Experiment(LoadGame(2, 2), CustomAgent(Counter), rounds=10, seeds=1)
    stopped_after(7, monkeypatch, experiment, tmp_path)
    assert run(experiment, tmp_path).record.action[0, :, 0].tolist() == [
        0,
        1,
        2,
        3,
        0,
        1,
        2,
        3,
        0,
        1,
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals")
def test_a_killed_command_leaves_no_workers_and_resumes_to_the_same_result(tmp_path):
    text = f'rounds = 500\nseeds = 2\n{GAME}[[agents]]\nkind = "layla"\nutility = "exact"\n'
    file, out = written(tmp_path, text + HASTY_KEYS), tmp_path / "out"
    options = ["--out", out, "--jobs", "2", "--checkpoint-every", "0.05"]
    with subprocess.Popen([sys.executable, "-m", "layla_ref", "run", file, *options]) as command:
        try:
            wait_until(lambda: any(out.glob("checkpoints/*.checkpoint.npz")))
            command.send_signal(signal.SIGSTOP)
            workers = psutil.Process(command.pid).children(recursive=True)
            with pytest.raises(InputError, match="another process"):
                run(load(file), out)
        finally:
            command.kill()

    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    assert len(workers) >= 2
    wait_until(lambda: not any(map(alive, workers)))
    assert not (out / "results.json").exists()
    run(load(file), out, jobs=1)
    assert_same_play(read_results(out)[0], run(load(file), jobs=1))


POINTS = st.tuples(st.integers(0, 40), st.integers(0, 1), st.integers(1, 9))


@given(st.lists(POINTS, min_size=1, max_size=4), st.integers(1, 9), st.integers(1, 50))
def test_each_run_is_in_one_batch_that_fits_and_has_one_key(points, workers, room):
    counts, keys, sizes = zip(*points, strict=True)
    costs = [Cost(size, 0) for size in sizes]
    made = make_batches([range(count) for count in counts], keys, costs, workers, room)
    runs = [(point, seed) for point, count in enumerate(counts) for seed in range(count)]
    assert sorted(run for batch in made for run in batch.runs) == runs
    for batch in made:
        assert len({keys[point] for point, _ in batch.runs}) == 1
        assert batch.memory(costs) <= max(room, *sizes)


@given(st.integers(1, 40), st.integers(1, 9), st.integers(1, 50))
def test_like_runs_are_spread_evenly_over_all_workers(seeds, workers, room):
    made = make_batches([range(seeds)] * 2, [0, 0], [Cost(3, 0)] * 2, workers, room)
    lengths = [len(batch.runs) for batch in made]
    assert max(lengths) - min(lengths) <= 1
    assert len(made) >= min(workers, 2 * seeds)


def test_workers_are_used_when_they_pay(monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 8)
    assert worker_count([Cost(1, 100)], [20], None) == 1
    assert worker_count([Cost(1, 10**6)], [20], None) == 8
    assert worker_count([Cost(1, 10**6)], [3], None) == 3


@pytest.mark.parametrize(
    ("experiment", "message"),
    [
        (
            Experiment(LoadGame(50, 5), Layla(Settings(neighbourhood="complete", ranks=1024))),
            r"6\d\.\d+ GB.*ranks",
        ),
        (Experiment(LoadGame(10_000, 16)), "GB.*ranks"),
        (Experiment(LoadGame(5, 4), seeds=100_000), "lower history or seeds"),
    ],
)
def test_too_much_is_refused_before_anything_is_made(experiment, message, tmp_path, monkeypatch):
    monkeypatch.delattr(Simulation, "of")  # so that a run that is let through fails at once
    with pytest.raises(InputError, match=message):
        run(experiment, tmp_path / "out", jobs=1)
    assert not (tmp_path / "out").exists()


RANDOM = np.random.default_rng(0).random((3, 1, 5, 3))


@pytest.mark.parametrize(
    "game",
    [
        TableGame(RANDOM),
        TableGame(-1 - RANDOM),
        TableGame(0 * RANDOM),
        TableGame(1e-300 * RANDOM),
        TableGame(1e150 * RANDOM),
        TableGame([[1.0], [2.0]]),
        LoadGame(2, 1),
        FunctionGame((3, 2), lambda joint: (joint[0] - joint[1], joint[1])),
    ],
)
def test_any_game_is_played_and_shown_beside_random_play(game):
    results = run(Experiment(game, HASTY, rounds=25, seeds=2))
    assert np.isfinite(results.final_payoffs).all()
    assert "random line" in str(results)
    assert plots.score(results).axes[0].lines


def test_memory_does_not_grow_with_the_rounds():
    def peak(rounds):
        tracemalloc.start()
        run(Experiment(LoadGame(20, 2), UniformRandom(), rounds=rounds, seeds=2))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(300) * 1.2 > peak(1500)


def test_play_uses_one_thread_and_gives_the_others_back():
    seen, before = set(), torch.get_num_threads()

    class Watcher(Counter):
        def observe(self, joint, payoff):
            seen.add(torch.get_num_threads())

    torch.set_num_threads(2)
    run(Experiment(LoadGame(2, 2), CustomAgent(Watcher), rounds=2, seeds=1))
    after = torch.get_num_threads()
    torch.set_num_threads(before)
    assert (seen, after) == ({1}, 2)
