"""The encryption of a page's socket: `Noise_NNpsk0_25519_ChaChaPoly_SHA256`.

protocol/phones.md says how it is used, and page/noise.js is the other end. The names are those of
the Noise specification.
"""

import hashlib

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from p2p_hearts.wire.codec import Malformed

PROLOGUE = b"p2p-hearts/1/phones"
MAX_PLAINTEXT_BYTES = 65535 - 16
_PROTOCOL = b"Noise_NNpsk0_25519_ChaChaPoly_SHA256"
_KEY_BYTES = 32


class CipherState:
    """One direction's key. Messages are counted, so none can be repeated, dropped or moved."""

    def __init__(self, key: bytes) -> None:
        self._cipher, self._count = ChaCha20Poly1305(key), 0

    def encrypt(self, plaintext: bytes, associated: bytes = b"") -> bytes:
        return self._cipher.encrypt(self._nonce(), plaintext, associated)

    def decrypt(self, ciphertext: bytes, associated: bytes = b"") -> bytes:
        """Open the next message. Raises `Malformed`, after which the connection must end."""
        try:
            return self._cipher.decrypt(self._nonce(), ciphertext, associated)
        except InvalidTag:
            raise Malformed("not encrypted with this connection's key") from None

    def _nonce(self) -> bytes:
        self._count += 1
        return bytes(4) + (self._count - 1).to_bytes(8, "little")


class NoiseHandshake:
    """The page writes and then reads; the lender reads and then writes. Both then `split`."""

    def __init__(
        self, psk: bytes, prologue: bytes = PROLOGUE, ephemeral: X25519PrivateKey | None = None
    ) -> None:
        self._own = ephemeral or X25519PrivateKey.generate()
        self._theirs: X25519PublicKey | None = None
        self._has_written = False
        self._hash = self._chaining_key = hashlib.sha256(_PROTOCOL).digest()
        self._mix_hash(prologue)
        self._chaining_key, to_hash, self._key = self._derive(psk, 3)
        self._mix_hash(to_hash)

    def write(self, payload: bytes = b"") -> bytes:
        public = self._own.public_key().public_bytes_raw()
        self._has_written = True
        self._mix_ephemeral(public)
        ciphertext = CipherState(self._key).encrypt(payload, self._hash)
        self._mix_hash(ciphertext)
        return public + ciphertext

    def read(self, message: bytes) -> bytes:
        """Take the other side's handshake message, and return its payload. Raises `Malformed`."""
        public, ciphertext = message[:_KEY_BYTES], message[_KEY_BYTES:]
        if len(public) < _KEY_BYTES:
            raise Malformed("too short for a handshake")
        self._theirs = X25519PublicKey.from_public_bytes(public)
        self._mix_ephemeral(public)
        payload = CipherState(self._key).decrypt(ciphertext, self._hash)
        self._mix_hash(ciphertext)
        return payload

    def split(self) -> tuple[CipherState, CipherState]:
        """For what the page sends, and for what the lender sends."""
        from_page, from_lender = self._derive(b"", 2)
        return CipherState(from_page), CipherState(from_lender)

    def _mix_ephemeral(self, public: bytes) -> None:
        """The token `e`, and then `ee` once both keys have been sent."""
        self._mix_hash(public)
        self._chaining_key, self._key = self._derive(public, 2)
        if self._theirs and self._has_written:
            try:
                shared = self._own.exchange(self._theirs)
            except ValueError:
                raise Malformed("a key of low order") from None
            self._chaining_key, self._key = self._derive(shared, 2)

    def _mix_hash(self, data: bytes) -> None:
        self._hash = hashlib.sha256(self._hash + data).digest()

    def _derive(self, material: bytes, count: int) -> list[bytes]:
        keys = HKDF(SHA256(), _KEY_BYTES * count, self._chaining_key, None).derive(material)
        return [keys[at : at + _KEY_BYTES] for at in range(0, len(keys), _KEY_BYTES)]
