"""spec/choice.md. A set is a list of indices in rising order."""

import math

from tests.transcription import arithmetic


def uniform_index(draw, count):
    """CHOICE-1"""
    return math.floor(draw * count)


def weighted_index(draw, weights):
    """CHOICE-2"""
    running = [arithmetic.total(weights[: x + 1]) for x in range(len(weights))]
    for x in range(len(weights)):
        if running[x] > draw * running[-1]:
            return x
    return 0


def best(scores, candidates):
    """CHOICE-3"""
    top = max((scores[y] for y in candidates), default=0.0)
    return [x for x in candidates if scores[x] >= top - arithmetic.TIE]


def pick(draw, candidates):
    """CHOICE-4"""
    return candidates[uniform_index(draw, len(candidates))] if candidates else 0


def margin(scores, candidates):
    """CHOICE-5"""
    winners = best(scores, candidates)
    losers = [x for x in candidates if x not in winners]
    if not losers:
        return math.inf
    return max(scores[x] for x in winners) - max(scores[x] for x in losers)
