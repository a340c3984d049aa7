"""Both ends of the socket's encryption, against published vectors and against libsodium."""

import hmac
import json
import os
import random
import subprocess
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from nacl import bindings as sodium

from p2p_hearts.web.noise import NoiseHandshake
from p2p_hearts.wire.codec import Malformed

HERE, unhex = Path(__file__).parent, bytes.fromhex
VECTOR = json.loads((HERE / "noise-vector.json").read_text())
PSK, PROLOGUE = unhex(VECTOR["psk"]), unhex(VECTOR["prologue"])
PAYLOADS, CIPHERTEXTS = ([unhex(e) for e in VECTOR[part]] for part in ("payloads", "ciphertexts"))
P = 2**255 - 19
LOW_ORDER = [n.to_bytes(32, "little") for n in (0, 1, P - 1, P, P + 1)] + [
    unhex("e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800")
]


def in_the_page(calls):
    """The result of each call, or None if it threw."""
    given = json.dumps([[name, *(part.hex() for part in parts)] for name, *parts in calls])
    argv = [
        pytest.importorskip("deno").find_deno_bin(),
        "run",
        "--quiet",
        "--no-config",
        HERE / "run_ciphers.js",
    ]
    env = {**os.environ, "DENO_NO_UPDATE_CHECK": "1"}
    done = subprocess.run(argv, input=given, text=True, capture_output=True, env=env, check=True)
    return [None if each is None else unhex(each) for each in json.loads(done.stdout)]


def responder():
    ephemeral = X25519PrivateKey.from_private_bytes(unhex(VECTOR["resp_ephemeral"]))
    return NoiseHandshake(PSK, PROLOGUE, ephemeral)


def test_the_lender_gives_the_published_noise_vector():
    handshake = responder()
    assert handshake.read(CIPHERTEXTS[0]) == PAYLOADS[0]
    assert handshake.write(PAYLOADS[1]) == CIPHERTEXTS[1]
    from_page, to_page = handshake.split()
    assert [from_page.decrypt(each) for each in CIPHERTEXTS[2::2]] == PAYLOADS[2::2]
    assert [to_page.encrypt(each) for each in PAYLOADS[3::2]] == CIPHERTEXTS[3::2]
    with pytest.raises(Malformed):
        from_page.decrypt(CIPHERTEXTS[4])


@pytest.mark.parametrize("message", [b"", CIPHERTEXTS[0][:32], CIPHERTEXTS[0][:-1] + b"x"])
def test_the_lender_refuses_a_damaged_handshake(message):
    with pytest.raises(Malformed):
        responder().read(message)


@pytest.mark.slow
def test_the_page_gives_the_published_noise_vector():
    given = [(PAYLOADS, CIPHERTEXTS)[n % 2][n] for n in range(6)]
    made = [(CIPHERTEXTS, PAYLOADS)[n % 2][n] for n in range(6)]
    keys = PROLOGUE, unhex(VECTOR["init_ephemeral"])
    calls = [("initiate", psk, *keys, *given) for psk in (PSK, bytes(32))]
    assert in_the_page(calls) == [b"".join(made), None]


@pytest.mark.slow
def test_the_pages_parts_give_their_published_vectors():
    sunscreen = (
        b"Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the "
        b"future, sunscreen would be it."
    )
    scalar = unhex("a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4")
    point = unhex("e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c")
    nonce, associated = unhex("070000004041424344454647"), unhex("50515253c0c1c2c3c4c5c6c7")
    fips_180, rfc_4231, rfc_7748, rfc_8439 = in_the_page(
        [
            ("sha256", b"abc"),
            ("hmac", b"Jefe", b"what do ya want for nothing?"),
            ("x25519", scalar, point),
            ("encrypt", bytes(range(0x80, 0xA0)), nonce, associated, sunscreen),
        ]
    )
    assert fips_180.hex() == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    assert rfc_4231.hex() == "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"
    assert rfc_7748.hex() == "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552"
    assert rfc_8439[-16:].hex() == "1ae10b594f09e26a7e902ecbd0600691"


@pytest.mark.slow
def test_the_pages_parts_agree_with_libsodium_and_refuse_what_it_refuses():
    some, cases = random.Random(1).randbytes, []
    for size in (*range(140), 4096, 65519):
        key, nonce, associated, text = some(32), some(12), some(size % 40), some(size)
        sealed = sodium.crypto_aead_chacha20poly1305_ietf_encrypt(text, associated, nonce, key)
        altered = bytearray(sealed)
        altered[size * 7 % len(sealed)] ^= 1 << size % 8
        cases += [
            (("sha256", text), sodium.crypto_hash_sha256(text)),
            (("hmac", key, text), hmac.digest(key, text, "sha256")),
            (("encrypt", key, nonce, associated, text), sealed),
            (("decrypt", key, nonce, associated, sealed), text),
            (("decrypt", key, nonce, associated, altered), None),
            (("decrypt", key, nonce, associated, sealed[: size % 16]), None),
        ]
    for point in (*(some(32) for _ in range(100)), b"\xff" * 32):
        scalar = some(32)
        cases.append((("x25519", scalar, point), sodium.crypto_scalarmult(scalar, point)))
    cases += [(("x25519", some(32), point), None) for point in LOW_ORDER]
    calls, expected = zip(*cases, strict=True)
    assert in_the_page(calls) == list(expected)
