"""protocol/vectors.json is what the product computes, and what the specification alone gives."""

import hmac
import json

import pytest

from p2p_hearts.crypto import signing
from tests.crypto.vectors import FILE, as_json
from tests.table.second import encoding, proofs, verifier

VECTORS = json.loads(FILE.read_text(encoding="utf-8"))
raw = bytes.fromhex


@pytest.mark.parametrize("section", VECTORS)
def test_the_product_computes_the_vectors(section):
    assert json.loads(as_json())[section] == VECTORS[section]


@pytest.mark.parametrize("vector", VECTORS["hashes"])
def test_hashes(vector):
    inputs = vector["label"], *map(raw, vector["parts"])
    assert encoding.frame(*inputs).hex() == vector["frame"]
    assert encoding.h256(*inputs).hex() == vector["H256"]
    assert encoding.h512(*inputs).hex() == vector["H512"]
    assert proofs.le(proofs.hs(*inputs)).hex() == vector["Hs"]
    extracted = hmac.digest(bytes(32), raw(vector["Derive"]["secret"]), "sha256")
    derived = hmac.digest(extracted, raw(vector["frame"]) + b"\1", "sha256")
    assert derived.hex() == vector["Derive"]["result"]


def test_points():
    assert [proofs.hp("card", i).hex() for i in range(52)] == VECTORS["card_points"]
    assert [proofs.hp("shuffle/generator", i).hex() for i in range(53)] == VECTORS["generators"]
    assert proofs.hp("seal/generator", 0).hex() == VECTORS["J"]
    assert len({*VECTORS["card_points"], *VECTORS["generators"]}) == 105


def test_the_seed():
    vector, seed = VECTORS["seed"], raw(VECTORS["seed"]["seed"])
    order, deck = proofs.shuffled_by(seed, [(proofs.ZERO, proofs.ZERO)] * 52, proofs.G)
    assert encoding.h256("seed/commitment", seed).hex() == vector["commitment"]
    assert proofs.mul(proofs.hs("seed/key", seed), proofs.G).hex() == vector["X"]
    assert bytes(order).hex() == vector["p"]
    seals = [proofs.hs("seed/seal", seed, encoding.u32(card)) for card in range(52)]
    assert [proofs.le(s).hex() for s in seals] == vector["s_c"]
    masks = [int.from_bytes(raw(r), "little") for r in vector["first_r"]]
    assert [A for A, _ in deck[:3]] == [proofs.mul(r, proofs.G) for r in masks]


@pytest.mark.parametrize("kind", ["good", "bad"])
def test_signatures(kind):
    vector = VECTORS["signatures"]
    for signature in vector[kind].values():
        inputs = raw(vector["key"]), raw(signature), vector["label"], raw(vector["message"])
        assert signing.is_signed(*inputs) is encoding.signs(*inputs) is (kind == "good")


@pytest.mark.parametrize("vector", VECTORS["text"])
def test_text(vector):
    assert encoding.cleaned(vector["raw"]) == vector["clean"]


def check_proof(name, seat):
    context, vector = [raw(VECTORS["proofs"]["context"][0]), seat], VECTORS["proofs"][name]
    key, proof = raw(vector.get("X") or vector["K"]), raw(vector["proof"])
    decks = [proofs.pairs(raw(vector[deck]), 3) for deck in ("old", "new") if deck in vector]
    if name == "key":
        proofs.key(context, key, proof)
    elif name == "shuffle":
        proofs.shuffle(context, key, *decks, proof)
    elif name == "share":
        proofs.share(context, key, *(list(map(raw, vector[side])) for side in "AS"), proof)
    elif name == "give":
        proofs.give(context, key, [raw(vector["Y"])] * 3, *decks, proof)
    elif name == "seal":
        (held,) = proofs.pairs(raw(vector["held"]), 1)
        proofs.seal(context, key, held, vector["deck"], list(map(raw, vector["C"])), proof)
    else:
        (held,) = proofs.pairs(raw(vector["held"]), 1)
        proofs.holding(context, key, held, vector["card"], vector["S"], proof)


@pytest.mark.parametrize("name", ["key", "shuffle", "share", "give", "seal", "play", "lack"])
def test_each_proof_holds_for_its_own_seat_only(name):
    check_proof(name, raw(VECTORS["proofs"]["context"][1]))
    with pytest.raises(encoding.Bad):
        check_proof(name, bytes(4))


@pytest.mark.parametrize("vector", VECTORS["unsealings"])
def test_each_unsealing_holds_for_its_own_cards_only(vector):
    sealed = VECTORS["proofs"]["seal"]
    C = dict(zip(sealed["deck"], map(raw, sealed["C"]), strict=True))
    yes, noes = C.get(vector["card"]), [C[card] for card in vector["barred"]]
    proofs.unsealing(yes, noes, raw(vector["proof"]))
    with pytest.raises(encoding.Bad):
        proofs.unsealing(yes, [*noes, C[49]], raw(vector["proof"]))


def test_the_log():
    vector = VECTORS["log"]
    log = verifier.Log(raw(vector["signed_charter"]), None, 3)
    for entry in vector["round_0"]:
        log.enter(verifier.read_entry(raw(entry)))
    assert [history.hex() for history, _ in log.rounds] == [vector["game"], vector["history_1"]]


def test_two_answers():
    vector = VECTORS["log"]["two_answers"]
    log = verifier.Log(raw(vector["signed_charter"]), None, 4)
    answers = verifier.ANSWERS(verifier.unpack(raw(vector["evidence"])))
    assert log.judge_answers(*answers) == vector["convicts"]
