"""The bars of every screen: its header, and its keys.

Key bindings are data, so that the keys on the screen are exactly the keys that work."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from p2p_hearts.console.drawing.canvas import Box, Canvas, Span, fit, width

_CAPS = {"c-c": "^C", "escape": "esc", "left": "←", "right": "→", "up": "↑", "down": "↓"}
_ASCII_CAPS = _CAPS | {"left": "left/", "right": "right", "up": "up/", "down": "down"}
_GAP = 2
# Pasted text is one key, `paste:TEXT`. No binding has it, so only a text field can take it.
PASTE = "paste:"


@dataclass(frozen=True)
class Binding:
    """A key, its label, and what it does.

    `key` is a character, or a name such as `enter`. One with no `label` is not drawn. Neighbours
    with the same label are drawn as one: `←→ choose`.
    """

    key: str
    label: str
    action: Callable[[], object]


def dispatch(bindings: Sequence[Binding], key: str) -> bool:
    """Run the key's action, if it has one. Caps lock makes no difference."""
    for binding in bindings:
        if binding.key == key.lower():
            binding.action()
            return True
    return False


def draw_keys(canvas: Canvas, box: Box, bindings: Sequence[Binding]) -> None:
    """The keys as clickable words. If they overflow, the last ones before `?` give way."""
    groups: dict[str, list[str]] = {}
    for binding in bindings:
        if binding.label:
            groups.setdefault(binding.label, []).append(binding.key)
    labels, caps = list(groups), _ASCII_CAPS if canvas.ascii else _CAPS
    sizes = {
        label: sum(len(caps.get(key, key)) for key in keys) + 1 + width(label)
        for label, keys in groups.items()
    }
    while (places := _arrange(box, [sizes[label] for label in labels])) is None:
        spare = [label for label in labels if groups[label] != ["?"]]
        labels.remove((spare or labels)[-1])
    for label, (x, y) in zip(labels, places, strict=True):
        for key in groups[label]:
            end = canvas.put(x, y, caps.get(key, key), "key")
            canvas.button(Box(x, y, end - x + len(label) + 1, 1), key)
            x = end
        canvas.put(x + 1, y, label)


def _arrange(box: Box, sizes: list[int]) -> list[tuple[int, int]] | None:
    places = []
    x, y = box.x, box.y
    for size in sizes:
        if x + size > box.right:
            x, y = box.x, y + 1
        if y >= box.bottom:
            return None
        places.append((x, y))
        x += size + _GAP
    return places


def draw_header(canvas: Canvas, box: Box, left: list[str], right: list[Span]) -> None:
    """Draw the top bar. Of the parts on the left, the last give way to those on the right."""
    canvas.fill(box, "bar")
    end = box.right - 1 - sum(width(text) for text, _ in right)
    canvas.spans(end, box.y, right)
    x = canvas.put(box.x + 1, box.y, "" if canvas.ascii else "♥ ", "brand")
    canvas.put(x, box.y, fit(" · ".join(left), end - x - 1), "strong")


def code_spans(code: str | None, roomy: bool = True) -> list[Span]:
    """The table's code, for the right-hand end of a header, where it never gives way."""
    return [("  code " if roomy else "  ", "quiet"), (code, "title")] if code else []
