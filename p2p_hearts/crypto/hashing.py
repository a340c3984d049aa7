"""Labelled hashes. Every part carries its length, so two different inputs never read alike."""

import hashlib

PROTOCOL = "p2p-hearts/1/"


def frame(label: str, *parts: bytes) -> bytes:
    labelled = ((PROTOCOL + label).encode(), *parts)
    return b"".join([len(part).to_bytes(4, "big") + part for part in labelled])


def digest(label: str, *parts: bytes) -> bytes:
    return hashlib.sha256(frame(label, *parts)).digest()


def wide_digest(label: str, *parts: bytes) -> bytes:
    """64 bytes: enough to reduce to a scalar without a measurable bias."""
    return hashlib.sha512(frame(label, *parts)).digest()


def number(value: int) -> bytes:
    return value.to_bytes(4, "big")
