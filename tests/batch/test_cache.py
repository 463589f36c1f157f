import numpy as np
import pytest

from layla_ref.batch.cache import LastResult, RowCache

CHANGES = ["0010000", "0000000", "1100101", "1000001", "1111111", "0111110"]


@pytest.mark.parametrize("input_bytes", [8, 10**6], ids=["small rows", "large rows"])
@pytest.mark.parametrize("read_every", [1, 2])
def test_a_row_cache_equals_a_fresh_read_and_leaves_earlier_results_alone(input_bytes, read_every):
    source, cache, cached, fresh = np.zeros((7, 2)), RowCache((7, 2), input_bytes), [], []
    for number, change in enumerate(CHANGES * 2):
        if number % read_every == 0:
            cached.append(cache.get(source.__getitem__))
            fresh.append(source.copy())
        changed = np.array([mark == "1" for mark in change])
        source[changed] += number + 1
        cache.forget(changed)
    assert np.array_equal(cached, fresh)


@pytest.mark.parametrize("input_bytes", [8, 10**6])
def test_only_stale_rows_are_computed_again(input_bytes):
    cache = RowCache((5,), input_bytes)
    cache.get(np.zeros(5).__getitem__)
    cache.forget(np.arange(5) == 3)
    assert cache.get(np.ones(5).__getitem__).tolist() == [0, 0, 0, 1, 0]


def test_the_last_result_is_reused_only_for_the_same_state_and_array():
    calls, state = [], object()
    last = LastResult(lambda given: calls.append(given) or len(calls))
    assert [last.get(state, np.array([value])) for value in (1, 1, 2)] == [1, 1, 2]
    assert last.get(other := object(), np.array([2])) == 3
    last.forget()
    assert last.get(other, np.array([2])) == 4
