"""The address that phones open, with its QR code and what to say beside it."""

from dataclasses import dataclass

Modules = tuple[tuple[bool, ...], ...]  # by row; True is dark


@dataclass(frozen=True)
class Invitation:
    """The address for phones, with its QR code.

    `others` are this machine's other addresses, should phones not reach `url`.
    """

    url: str
    modules: Modules
    others: tuple[str, ...] = ()

    @property
    def advice(self) -> list[str]:
        said = [
            "Phones on this Wi-Fi scan the code, or open the address.",
            "This machine holds their cards, and never shows them.",
        ]
        if self.others:
            said.append(f"If it does not open, try {' or '.join(self.others)} in the address.")
        return [
            *said,
            "For a television, add /tv to the address.",
            "On Android, turn mobile data off if it does not open.",
            "An iPhone's silent switch mutes it.",
        ]
