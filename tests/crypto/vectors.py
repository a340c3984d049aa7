"""The contents of protocol/vectors.json, as the product computes them."""

import functools
import hashlib
import json
from pathlib import Path

from p2p_hearts.crypto import group, hashing, masking, seals, seed, signing
from p2p_hearts.crypto.group import IDENTITY, G
from p2p_hearts.crypto.masking import card_point, write_deck
from p2p_hearts.crypto.proof import Context
from p2p_hearts.crypto.shuffle import prove_shuffle
from p2p_hearts.table.deal import Phase
from p2p_hearts.wire.text import clean
from tests.table.cheats import OFF_CURVE, ORDER_TWO
from tests.table.driver import Table, stream
from tests.table.forgeries.making import latest, two_answers, without_cy

FILE = Path(__file__).parents[2] / "protocol" / "vectors.json"
SEED = bytes(range(32))
CONTEXT = Context(bytes([0xAB] * 32), 2)
INVALID_POINTS = {
    "identity": IDENTITY,
    "identity with the sign bit": IDENTITY[:31] + b"\x80",
    "identity with y unreduced": bytes.fromhex("ee" + "ff" * 30 + "7f"),
    "order 2": ORDER_TWO,
    "order 4": bytes(32),
    "G plus order 2": group.add(G, ORDER_TWO),
    "G plus order 4": group.add(G, bytes(32)),
    "off the curve": OFF_CURVE,
}


@functools.cache
def as_json():
    texts = ["Zoë", " A\u200bda\t\n Lovelace ", "\u0301e\u0301\u0302\u0303", "\x1b[2J\u3164"]
    vectors = {
        "hashes": [_hashes("game"), _hashes("history", b"", b"ab"), _hashes("history", b"a", b"b")],
        "card_points": [card_point(index) for index in range(52)],
        "generators": [group.nothing_up_the_sleeve("shuffle/generator", i) for i in range(53)],
        "J": group.nothing_up_the_sleeve("seal/generator", 0),
        "invalid_points": INVALID_POINTS,
        "seed": _seed(),
        "signatures": _signatures(),
        "text": [{"raw": text, "clean": clean(text, 20)} for text in texts],
        "proofs": {"context": CONTEXT.parts, **_proofs()},
        "unsealings": [_unsealing(22, []), _unsealing(22, [1, 30]), _unsealing(None, [1])],
        "log": _log(),
    }
    return json.dumps(vectors, indent=1, default=bytes.hex) + "\n"


def _hashes(label, *parts):
    return {
        "label": label,
        "parts": parts,
        "frame": hashing.frame(label, *parts),
        "H256": hashing.digest(label, *parts),
        "H512": hashing.wide_digest(label, *parts),
        "Hs": group.hash_to_scalar(label, *parts),
        "Derive": {"secret": SEED, "result": signing.derive(SEED, label, *parts)},
    }


def _seed():
    x, mix = seed.secret_key(SEED), seed.mix(SEED, 52)
    return {
        "seed": SEED,
        "commitment": seed.commitment(SEED),
        "x": x,
        "X": group.times(x, G),
        "p": bytes(mix.p),
        "first_r": mix.r[:3],
        "s_c": [seed.seal_key(SEED, card) for card in range(52)],
    }


def _signatures():
    signer, label, message = signing.Signer(SEED), "sign/entry", b"hearts"
    usual = signer.sign(label, message)
    unreduced = usual[:32] + (group.integer(usual[32:]) + group.ORDER).to_bytes(32, "little")
    a = group.integer(hashlib.sha512(SEED).digest()[:32]) & (2**254 - 8) | 2**254

    def without_nonce(R):
        h = hashlib.sha512(R + signer.key + hashing.frame(label, message)).digest()
        return R + group.scalar(group.integer(h) * a)

    return {
        "secret": SEED,
        "key": signer.key,
        "label": label,
        "message": message,
        "good": {"usual": usual, "R is the identity": without_nonce(IDENTITY)},
        "bad": {"S unreduced": unreduced, "good only with a cofactor": without_nonce(ORDER_TWO)},
    }


def _proofs():
    entropy, x = stream("vectors"), seed.secret_key(SEED)
    X, Y = group.times(x, G), group.times(group.scalar(5), G)
    cards = [card_point(index) for index in (0, 22, 49)]
    first, mix = masking.first_deck(cards, X), seed.mix(SEED, 3)
    deck = mix.apply(first, X)
    A, held = [card.A for card in deck], masking.bundle(deck)
    S = [group.times(x, point) for point in A]
    t = [group.random_scalar(entropy) for _ in deck]
    given = [masking.mask(card.opened(x), t_i, Y) for card, t_i in zip(deck, t, strict=True)]

    def proved(claim, *witness, **statement):
        proof = claim.prove(CONTEXT, witness, entropy)
        e = claim.challenge(CONTEXT, proof[: 32 * len(claim.equations)])
        return {"X": X, **statement, "proof": proof, "e": e}

    def holding(card, allowed):
        shown = None if card is None else card_point(card)
        claim = masking.holding_claim(X, held, shown, list(map(card_point, allowed)))
        b = [group.scalar(card_point(other) in cards) for other in allowed]
        return proved(claim, x, *b, held=write_deck([held]), card=card, S=allowed)

    def sealed(deck):
        M, r = list(map(card_point, deck)), [seed.seal_key(SEED, card) for card in deck]
        C, proof = seals.prove_seals(CONTEXT, x, held, M, r, [M_j in cards for M_j in M], entropy)
        return {"X": X, "held": write_deck([held]), "deck": deck, "C": C, "proof": proof}

    old, new = write_deck(deck), write_deck(given)
    return {
        "key": proved(masking.key_claim(X), x),
        "shuffle": {
            "K": X,
            "old": write_deck(first),
            "new": old,
            "proof": prove_shuffle(CONTEXT, X, first, deck, mix, entropy),
        },
        "share": proved(masking.share_claim(CONTEXT, X, A, S), x, A=A, S=S),
        "give": proved(
            masking.scatter_claim(X, [Y] * len(deck), deck, given), x, *t, Y=Y, old=old, new=new
        ),
        "play": holding(22, [0, 1, 49]),
        "lack": holding(None, [0, 1, 22, 49]),
        "seal": sealed([0, 1, 22, 30, 49]),
    }


def _unsealing(card, barred):
    yes = None if card is None else seed.seal_key(SEED, card)
    proof = seals.unseal(yes, [seed.seal_key(SEED, other) for other in barred])
    return {"card": card, "barred": barred, "proof": proof}


def _log():
    table = Table("seats=3", "to=50").until(Phase.SHUFFLE)
    charter, *entries = table.chain.records()
    return {
        "signed_charter": charter.data,
        "game": table.log.charter.game,
        "round_0": [record.data for record in entries],
        "history_1": table.referee.history,
        "two_answers": {
            "signed_charter": latest().chain.records()[0].data,
            "evidence": two_answers(without_cy(latest())).data,
            "convicts": 1,
        },
    }
