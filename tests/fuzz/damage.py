"""Seeded damage to bytes, and to the msgpack values inside them."""

import msgpack

ODD = [0, 1, 2, 5, 51, 52, 255, -1, 2**31, 2**32 - 1, 2**63, True, False, None, "", "\x1b", b"", []]


def damage(random, data):
    """Mostly keeps the msgpack whole, so as to get past the first check to the later ones."""
    if random.random() < 0.6:
        try:
            return msgpack.packb(_value(random, msgpack.unpackb(data)))
        except (ValueError, msgpack.UnpackException):
            pass
    return _bytes(random, data)


def _bytes(random, data):
    start = random.randint(0, len(data))
    end = random.choice([start, start + 1, start + 1, start + 32, len(data)])
    middle = random.choice([b"", random.randbytes(end - start), bytes(end - start), b"\xff" * 4])
    return data[:start] + middle + data[end:]


def _value(random, value):
    if isinstance(value, list) and value and random.random() < 0.85:
        i = random.randrange(len(value))
        return [*value[:i], _value(random, value[i]), *value[i + 1 :]]
    if isinstance(value, list):
        return random.choice([value * 2, value[1:], value[::-1], [*value, random.choice(ODD)]])
    if isinstance(value, bytes) and random.random() < 0.8:
        return damage(random, value)
    return random.choice(ODD)
