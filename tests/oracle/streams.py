"""spec/draws.md in plain integers, line for line."""

WORD, HALF, WHOLE = 2**32, 2**64, 2**128
MULTIPLIER = 0x2360ED051FC65DA44385DF649FCCF645


def fold(x):
    return x % WORD ^ x % WORD >> 16


def new_hash(h, factor):
    def next_hash(x):
        nonlocal h
        x ^= h
        h = h * factor % WORD
        return fold(x * h)

    return next_hash


def mix(x, y):
    return fold(0xCA01F9DD * x - 0x4973F715 * y)


def seed_words(seed, seat, purpose):
    first, second = new_hash(0x43B0D7E5, 0x931E8875), new_hash(0x8B51F9DD, 0x58F38DED)
    pool = [first(seed // WORD**i % WORD) for i in range(4)]
    for i in range(4):
        for j in range(4):
            if j != i:
                pool[j] = mix(pool[j], first(pool[i]))
    for x in (seat, purpose):
        for j in range(4):
            pool[j] = mix(pool[j], first(x))
    return [second(pool[i % 4]) for i in range(8)]


def stream(seed, seat, purpose, count):
    w = seed_words(seed, seat, purpose)
    a = w[1] * 2**96 + w[0] * 2**64 + w[3] * 2**32 + w[2]
    b = w[5] * 2**96 + w[4] * 2**64 + w[7] * 2**32 + w[6]
    increment = (2 * b + 1) % WHOLE
    state, draws = ((a + increment) * MULTIPLIER + increment) % WHOLE, []
    for _ in range(count):
        state = (state * MULTIPLIER + increment) % WHOLE
        y, turn = state // HALF ^ state % HALF, state // 2**122
        x = (y >> turn | y << 64 - turn) % HALF
        draws.append((x >> 11) / 2**53)
    return draws
