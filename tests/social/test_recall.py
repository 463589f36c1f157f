import numpy as np
import pytest

from layla_ref.arrays import Entry
from layla_ref.social.pom import add, comparisons
from layla_ref.social.recall import Recall
from tests.social.examples import random_pom
from tests.support import assert_close, entry, random_entry

LINKS = 7
CHANGES = ["0010000", "0000000", "1100101", "1000001", "1111111", "0111110"]

any_size = pytest.mark.parametrize("ranks", [4, 3000], ids=["small POMs", "large POMs"])


def move(rng, pom, before, change):
    """The links marked 1 play another pair, and learn from it."""
    changed = np.array([mark == "1" for mark in change])
    now = Entry((before.row + changed) % 2, (before.column + changed) % 3)
    add(pom, now, before, rng.random(LINKS))
    return now, changed


@pytest.mark.clause("RECALL-1")
@any_size
@pytest.mark.parametrize("read_every", [1, 2])
def test_recall_equals_a_fresh_read_and_leaves_earlier_results_alone(ranks, read_every):
    rng = np.random.default_rng(0)
    pom, played = random_pom(rng, (LINKS,), 2, 3, ranks), random_entry(rng, LINKS, 2, 3)
    recall, recalled, fresh = Recall(LINKS, 2, 3), [], []
    for number, change in enumerate(CHANGES * 2):
        if number % read_every == 0:
            recalled.append(recall.read(pom, played))
            fresh.append(comparisons(pom, played))
        played, changed = move(rng, pom, played, change)
        recall.forget(changed)
    assert_close(recalled, tuple(fresh))


@pytest.mark.clause("RECALL-1")
@any_size
def test_a_link_that_repeated_its_pair_is_not_read_again(ranks):
    rng = np.random.default_rng(0)
    pom, played = random_pom(rng, (LINKS,), 2, 3, ranks), random_entry(rng, LINKS, 2, 3)
    recall = Recall(LINKS, 2, 3)
    first = recall.read(pom, played)
    moved = np.arange(LINKS) == 3
    pom.p[~moved] = np.nan
    assert_close(recall.read(pom, played), first)
    recall.forget(moved)
    assert_close(recall.read(pom, played), first)


@pytest.mark.clause("RECALL-1")
def test_a_single_link():
    pom, played = random_pom(np.random.default_rng(0), (1,), 2, 3), entry([1], [2])
    assert_close(Recall(1, 2, 3).read(pom, played), comparisons(pom, played))
