"""A stand-in for every proof and signature, for the simulator's long run only.

A true proof is one fixed word, which a false one lacks. A signature is a hash of the public key and
the message, which the simulator's hostile seats make only with keys of their own. What peers say
to each other, and when, is the same as with the real ones.
"""

import contextlib
import functools
import hashlib
import sys
from unittest import mock

from p2p_hearts.crypto import group, proof, seals, signing
from p2p_hearts.table import checks, deal, seat

_WORD = b"proved".ljust(32, b".")


def _signature(key, label, message):
    return hashlib.blake2b(key + label.encode() + message).digest()


def _check(real):
    def check(state, context, content):
        if not hasattr(content, "proof"):
            return real(state, context, content)
        if content.proof != _WORD:
            raise checks.Refused(context.seat, "gave a false proof")
        return checks.Obligation([])

    return check


def _once(real):
    """All peers then share one object for each state of a hand, and what is cached on it."""
    known = {}

    def shared(state, given):
        is_first = state.phase is deal.Phase.COMMIT
        key = None if is_first else id(state), tuple(given)
        if key not in known:
            if len(known) > 5000:
                known.clear()
            known[key] = state, real(state, given)
        return known[key][1]

    return shared


def _everywhere(function, stand_in):
    modules = [each for name, each in sys.modules.items() if name.startswith("p2p_hearts")]
    name = function.__name__
    return [mock.patch.object(m, name, stand_in) for m in modules if vars(m).get(name) is function]


@contextlib.contextmanager
def no_proofs():
    """To be entered before `shortcuts`."""
    patches = [
        mock.patch.object(proof.Claim, "prove", lambda *_: _WORD),
        mock.patch.object(deal.DealState, "share_claim", lambda *_: proof.Claim("", 0, ())),
        mock.patch.object(seat, "prove_shuffle", lambda *_: _WORD),
        mock.patch.object(seat.Seat, "prove_holding", lambda *_: _WORD),
        mock.patch.object(seat.Seat, "_seal_key", lambda *_: _WORD),
        mock.patch.object(seals, "prove_seals", lambda *given: ([group.G] * len(given[3]), _WORD)),
        mock.patch.object(checks, "check", _check(checks.check)),
        mock.patch.object(checks, "open_hand", _once(checks.open_hand)),
        mock.patch.object(deal.DealState, "after", _once(deal.DealState.after)),
        mock.patch.object(signing.Signer, "sign", lambda s, *given: _signature(s.key, *given)),
        *_everywhere(signing.is_signed, lambda key, mark, *given: mark == _signature(key, *given)),
        *_everywhere(group.in_group, functools.lru_cache(4096)(group.in_group)),
    ]
    with contextlib.ExitStack() as stack:
        for patch in patches:
            stack.enter_context(patch)
        yield
