"""Makes docs/phone.png and television.png: the real pages, at fixed deals and a made-up party."""

import io
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

from p2p_hearts.present.board import party_board  # noqa: E402
from p2p_hearts.present.paces import PACES  # noqa: E402
from p2p_hearts.runtime.home import Home  # noqa: E402
from p2p_hearts.web.views.party import television  # noqa: E402
from tests.console.company import Company, Moonlit  # noqa: E402
from tests.web.boards import scenes  # noqa: E402
from tests.web.phone import Phone, chromium  # noqa: E402
from tests.web.stage import Stage  # noqa: E402

SIZE, SCALE, GAP = {"width": 360, "height": 680}, 1, 20


def passing(phone):
    phone.await_turn()
    cards = phone.cards()
    for card in (cards[2], *cards[-2:]):
        phone.touch(card)


def playing(phone):
    while len(phone.cards()) not in range(1, 10) or phone.page.locator("#trick .card").count() < 2:
        phone.take_turn()
        phone.await_turn()
    phone.touch(phone.cards(":not(.barred)")[0])


def shoot(browser, company, reach, colours):
    with tempfile.TemporaryDirectory() as folder:
        stage = Stage(company, Home(Path(folder), Path(folder)))
        try:
            phone = Phone(browser, SIZE, color_scheme=colours, device_scale_factor=SCALE)
            reach(phone.join(stage.url))
            phone.page.evaluate("document.getElementById('news').hidden = true")
            return Image.open(io.BytesIO(phone.page.screenshot()))
        finally:
            stage.stop()


def shoot_television(browser):
    with tempfile.TemporaryDirectory() as folder:
        stage = Stage(Company(), Home(Path(folder), Path(folder)))
        stage.board = television(party_board(scenes(14)["playing"])).copy
        try:
            screen = Phone(browser, {"width": 1280, "height": 720})
            screen.page.goto(f"{stage.url}/tv")
            screen.sees(stage.code)
            screen.sees("Table 4")
            return Image.open(io.BytesIO(screen.page.screenshot()))
        finally:
            stage.stop()


def main() -> None:
    PACES["normal"] = 0.0
    with chromium() as browser:
        shots = [
            shoot(browser, Company(people=4, seed=3), passing, "light"),
            shoot(browser, Company(people=4, seed=3), playing, "light"),
            shoot(browser, Moonlit(people=4), Phone.play_hand, "dark"),
        ]
        shoot_television(browser).save(ROOT / "docs" / "television.png", optimize=True)
    width, height = shots[0].size
    picture = Image.new("RGBA", (len(shots) * (width + GAP) - GAP, height))
    corners = Image.new("L", (width, height))
    ImageDraw.Draw(corners).rounded_rectangle((0, 0, width - 1, height - 1), GAP, fill=255)
    for number, shot in enumerate(shots):
        picture.paste(shot, (number * (width + GAP), 0), corners)
    picture.save(ROOT / "docs" / "phone.png", optimize=True)


if __name__ == "__main__":
    main()
