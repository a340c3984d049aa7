"""Ed25519 signatures over labelled messages, and the derivation of one secret from another."""

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from p2p_hearts.crypto.hashing import frame

SIGNATURE_BYTES = 64


def derive(secret: bytes, label: str, *parts: bytes) -> bytes:
    """A 32-byte secret that tells nothing about `secret`, or about any other derived from it."""
    return HKDF(SHA256(), length=32, salt=None, info=frame(label, *parts)).derive(secret)


class Signer:
    def __init__(self, secret: bytes) -> None:
        self._private = Ed25519PrivateKey.from_private_bytes(secret)
        self.key = self._private.public_key().public_bytes_raw()

    def sign(self, label: str, message: bytes) -> bytes:
        return self._private.sign(frame(label, message))


def is_signed(key: bytes, signature: bytes, label: str, message: bytes) -> bool:
    """Whether the key signed the message. It must have passed `in_group`: a weak key signs all."""
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, frame(label, message))
    except InvalidSignature:
        return False
    return True
