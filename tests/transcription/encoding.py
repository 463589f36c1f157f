"""spec/utility/encoding.md. ``counts`` holds each player's number of actions."""


def width(count):
    """ENC-1"""
    bits = 0
    while 2**bits < count:
        bits += 1
    return bits


def length(counts):
    """ENC-1"""
    return sum(width(count) for count in counts)


def action_bits(action, count):
    """ENC-1"""
    return [action // 2**place % 2 for place in range(width(count))]


def encode(joint, counts):
    """ENC-1"""
    return [
        bit
        for action, count in zip(joint, counts, strict=True)
        for bit in action_bits(action, count)
    ]


def bits_action(bits, count):
    """ENC-2"""
    return min(sum(bit * 2**place for place, bit in enumerate(bits)), count - 1)


def decode(bits, counts):
    """ENC-2"""
    joint, start = [], 0
    for count in counts:
        joint.append(bits_action(bits[start : start + width(count)], count))
        start += width(count)
    return joint


def without(items, seat):
    return [*items[:seat], *items[seat + 1 :]]


def replaced(joint, seat, action):
    return [*joint[:seat], action, *joint[seat + 1 :]]


def opponents_code(joint, counts, seat):
    """ENC-3"""
    return encode(without(joint, seat), without(counts, seat))
