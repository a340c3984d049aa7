"""The end of the night: the first three on their steps, and the honours."""

from p2p_hearts.console.drawing.big import can_spell, draw_big
from p2p_hearts.console.drawing.canvas import Box, Canvas, fit, width
from p2p_hearts.evening.view import PartyView, Standing
from p2p_hearts.wire.phrases import listed

_PLACES = {1: "1st", 2: "2nd", 3: "3rd"}
_ROOMY_ROWS = 18


def draw_podium(canvas: Canvas, area: Box, view: PartyView) -> None:
    best = [each for each in view.standings if not each.cheat][:3]
    step_rows = 2 if area.height >= _ROOMY_ROWS + 6 else 1
    height = 3 * step_rows + 2 + (area.height >= _ROOMY_ROWS)
    honours = view.honours[: area.height - height - 1]
    is_alone = bool(best) and sum(each.rank == 1 for each in best) == 1
    banner = (6 if canvas.ascii else 4) * (is_alone and can_spell(best[0].name))
    banner *= area.height >= height + len(honours) + 1 + banner
    block = area.centred(area.width, banner + height + 1 + len(honours))
    if banner:
        draw_big(canvas, block, best[0].name, "title")
    floor, wide = block.y + banner + height, min(24, (area.width - 4) // 3)
    for standing, column in zip(best, (1, 0, 2), strict=False):
        rows = height - 2 - (standing.rank - 1) * step_rows
        step = Box(area.middle - 3 * wide // 2 + column * wide, floor - rows, wide, rows)
        _draw_step(canvas, step, standing)
    indent = max((width(each.title) for each in honours), default=0) + 2
    texts = [fit(f"{listed(e.names)}: {e.text}", area.width - indent - 2) for e in honours]
    x = area.middle - (indent + max(map(width, texts), default=0)) // 2
    for y, (honour, text) in enumerate(zip(honours, texts, strict=True), start=floor + 1):
        canvas.spans(x, y, [(honour.title.ljust(indent), "key"), (text, "")])


def _draw_step(canvas: Canvas, step: Box, standing: Standing) -> None:
    canvas.fill(step.inset(1), "gold" if standing.rank == 1 else "dull")
    canvas.centre(step, step.y - 2, standing.name, "title" if standing.rank == 1 else "strong")
    canvas.put(step.x + 1, step.y - 1, "_" * (step.width - 2), "quiet")
    canvas.centre(step, step.y, f"{_PLACES[standing.rank]} · {standing.points} points", "strong")
