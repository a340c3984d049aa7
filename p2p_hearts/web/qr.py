"""An address as a QR code, for a terminal and for a page."""

import functools
import io

import segno

from p2p_hearts.present.invitation import Modules


@functools.lru_cache(8)
def modules(url: str) -> Modules:
    return tuple(tuple(map(bool, row)) for row in _code(url).matrix)


def picture(url: str) -> bytes:
    """An SVG file."""
    out = io.BytesIO()
    _code(url).save(out, kind="svg", light="#fff", omitsize=True)
    return out.getvalue()


def _code(url: str) -> segno.QRCode:
    """All after the scheme is capitals and digits, which pack closer when given as a part.

    That usually makes the code 25 modules wide, not 29, and so lets it fit a window of 16 lines.
    """
    parts = ["http", url.removeprefix("http")]
    return segno.make_qr(parts, error="L")  # type: ignore[arg-type]
