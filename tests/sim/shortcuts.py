"""Ways to make a simulated hand cheap, none of which changes what a peer decides.

Pure functions that every peer calls on the same bytes are computed once. And the curve may be
replaced by a group in which a point is its own logarithm. That hides nothing, but the algebra
is the same: true proofs pass, and the simulator's false ones fail.

The long run goes further, with `no_proofs`: there a proof is a fixed word, and a signature a hash.
"""

import contextlib
import functools
from unittest import mock

from p2p_hearts.crypto import group
from p2p_hearts.crypto.group import IDENTITY, ORDER, G
from p2p_hearts.crypto.proof import vanish
from p2p_hearts.peer import messages
from p2p_hearts.table import checks, entry

_LOGS = {IDENTITY: 0, G: 1}
_POINTS = {0: IDENTITY, 1: G}


def _log(point):
    return _LOGS[point] if point in _LOGS else int.from_bytes(point, "big")


def _point(log):
    log %= ORDER
    return _POINTS.get(log) or log.to_bytes(32, "big")


def _stand_in_group():
    real = group.nothing_up_the_sleeve
    return mock.patch.multiple(
        group,
        times=lambda k, point: _point(int.from_bytes(k, "little") * _log(point)),
        add=lambda p, q: _point(_log(p) + _log(q)),
        subtract=lambda p, q: _point(_log(p) - _log(q)),
        nothing_up_the_sleeve=functools.cache(lambda label, i: _point(_log(real(label, i)))),
    )


def _check_once():
    """The history in the context stands for the deal, which follows from it."""
    real, known = checks.check, {}

    def check(deal, context, content):
        if (context, content) not in known:
            owed = real(deal, context, content)
            if len(known) > 2000:
                known.clear()
            known[context, content] = checks.Obligation([]) if vanish(owed.sums) else owed
        return known[context, content]

    return mock.patch.object(checks, "check", check)


@contextlib.contextmanager
def shortcuts(curve=False):
    with contextlib.ExitStack() as stack:
        if not curve:
            stack.enter_context(_stand_in_group())
        stack.enter_context(_check_once())
        for module, name in [
            (entry, "is_signed"),
            (entry, "decode_any"),
            (messages, "decode_any"),
        ]:
            once = functools.lru_cache(maxsize=2048)(getattr(module, name))
            stack.enter_context(mock.patch.object(module, name, once))
        yield
