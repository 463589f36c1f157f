"""A port of one operation, add (POM-4 and POM-5), as a Numba kernel.

Check it with `layla oracle check -- python numba_add.py`, and time it with `--time`.
"""

import json
import sys

import numba
import numpy as np


@numba.njit
def joint_weights(x, y, qx, qy):
    """Fill qx and qy with the numerators of POM-4, and give P(x > y)."""
    ranks = len(x)
    better = worse = chance = 0.0
    for rank in range(ranks):
        mirror = ranks - 1 - rank
        qy[rank], qx[mirror] = y[rank] * better, x[mirror] * worse
        better += x[rank]
        worse += y[mirror]
        chance += qx[mirror]
    return chance


@numba.njit
def add(p, higher, lower, delta):
    """Change p[row, column, rank] in place."""
    if higher == lower or delta == 0:
        return
    x, y = p[higher], p[lower]
    qx, qy = np.empty_like(x), np.empty_like(y)
    total = chance = joint_weights(x, y, qx, qy)
    if chance <= 1e-12:
        empty = np.full_like(x, 1 / len(x))
        total = joint_weights(empty, empty, qx, qy)
    weight = min(delta, max(1 - chance, 0))
    for row, q in ((x, qx), (y, qy)):
        for rank in range(len(row)):
            mixed = (1 - weight) * row[rank] + weight / total * q[rank]
            row[rank] = mixed if mixed >= 1e-30 else 0


def answer(op, given):
    if op == "hello":
        return {"name": "numba add", "operations": ["pom.add"]}
    p = np.array(given["p"], dtype=np.float64)
    add(p, tuple(given["higher"]), tuple(given["lower"]), float(given["delta"]))
    return {"p": p.tolist()}


def serve():
    for line in sys.stdin:
        request = json.loads(line)
        output = answer(request["op"], request["input"])
        print(json.dumps({"id": request["id"], "output": output}), flush=True)


def compare_speeds():
    from time import process_time
    from timeit import repeat

    from layla_ref.arrays import Entry
    from layla_ref.social import pom

    def microseconds(function, *arguments):
        return 1000 * min(repeat(lambda: function(*arguments), timer=process_time, number=1000))

    for actions in (4, 16):
        p = pom.empty_ranks((), actions, actions, actions**2)
        higher, lower = (Entry(*map(np.array, pair)) for pair in ((0, 1), (1, 0)))
        slow = microseconds(pom.add, pom.Pom(p.copy()), higher, lower, np.array(0.001))
        fast = microseconds(add, p, (0, 1), (1, 0), 0.001)
        print(f"{actions**2} ranks: reference {slow:.1f} us, kernel {fast:.1f} us")


if __name__ == "__main__":
    compare_speeds() if "--time" in sys.argv else serve()
