"""Someone at a screen, or listening to lines, on a clock of their own."""

from p2p_hearts.console.drawing.canvas import Canvas
from p2p_hearts.console.look import Look
from p2p_hearts.console.plain.table import TableLines
from p2p_hearts.console.table.screen import TableScreen
from p2p_hearts.present.paces import PACES
from p2p_hearts.present.table import Manner, TablePresenter
from tests.console.company import AT_ONCE_S


def prose(text):
    """What a screen says, without its frames and its line breaks."""
    return " ".join(text.replace("│", " ").split())


class Player:
    """Drives any screen, as the terminal would."""

    def __init__(self, screen, size=(80, 24)):
        self.screen, self.size, self._waited_s = screen, size, 0.0
        self.look()

    @property
    def now(self):
        return self._waited_s

    def wait(self, seconds):
        self._waited_s += seconds
        return self.look()

    def _tick(self):
        self.wait_s = self.screen.tick(self.now)

    def look(self):
        self._tick()
        return self.draw(self.size, self.screen.look.ascii)

    def draw(self, size, ascii=False):
        self.canvas = Canvas(*size, ascii)
        self.screen.draw(self.canvas)
        return str(self.canvas)

    def press(self, *keys):
        for key in keys:
            self.screen.press(key, self.now)
            self._tick()
        return self.look()

    def click(self, text):
        """Click the lowest place where this text is on the screen."""
        rows = self.look().splitlines()
        y = max(y for y, row in enumerate(rows) if text in row)
        return self.press(self.canvas.key_at(rows[y].index(text), y))


class Seated(Player):
    """At the table's screen on one of a company's laptops."""

    def __init__(self, laptop, size=(80, 24), look=None, **options):
        self.laptop, self.company, self.bells = laptop, laptop.company, 0
        look = look or Look()
        self.presenter = TablePresenter(laptop, Manner(PACES[look.pace], moments=True, **options))
        self.follower = self.presenter.follower
        super().__init__(TableScreen(self.presenter, look, self._ring), size)

    @property
    def now(self):
        return self.company.world.now

    @property
    def game(self):
        return self.laptop.game

    def _ring(self):
        self.bells += 1

    def _tick(self):
        """Go on until the screen and its peer have nothing more to tell each other."""
        told = None
        while told != len(self.laptop.sent):
            told = len(self.laptop.sent)
            self.company.run(AT_ONCE_S)
            super()._tick()

    def pass_time(self, seconds):
        """Ticks only when the peer has news, or the screen asks to be woken."""
        end = self.now + seconds
        while self.now < end:
            left_s = min(end - self.now, seconds if self.wait_s is None else self.wait_s)
            self.company.run(max(0, left_s), lambda: self.laptop.has_news)
            self._tick()

    def wait(self, seconds):
        self.pass_time(seconds)
        return self.look()

    def wait_for(self, text, limit_s=300):
        end = self.now + limit_s
        while text not in prose(shown := self.wait(0.5)):
            assert self.now < end, f"Never saw {text!r}. The screen:\n{shown}"
        return shown

    def catch_up(self):
        """Wait until the screen has caught up, and a person could have reacted."""
        while (wait_s := self.follower.wait_s()) is not None:
            self.pass_time(wait_s + 0.001)
        self.pass_time(0.4)

    def settle(self):
        self.catch_up()
        return self.look()

    def take_turn(self):
        self.catch_up()
        for key in [*["enter", "right"] * 3 * self.game.question.passing, "enter"]:
            self.screen.press(key, self.now)
        self._tick()
        self.catch_up()

    def play_until(self, condition):
        while not condition():
            self.take_turn()
        return self.look()

    def play_hand(self):
        played = len(self.game.scores)
        return self.play_until(lambda: len(self.game.scores) > played)


class Listener:
    """In the line mode on one of a company's laptops."""

    def __init__(self, laptop, pace=0.0, **options):
        self.laptop, self.company, self._lines = laptop, laptop.company, []
        self.presenter = TablePresenter(laptop, Manner(pace, **options))
        self.talk = TableLines(self.presenter, self._lines.append, lambda: None)

    def hear(self, seconds=0):
        world, end, told = self.company.world, self.company.world.now + seconds, None
        while world.now < end or told != len(self.laptop.sent):
            told = len(self.laptop.sent)
            self.company.run(max(AT_ONCE_S, min(0.25, end - world.now)))
            self.talk.tick(world.now)
        text = "\n".join(self._lines)
        self._lines.clear()
        return text

    def say(self, line):
        self.talk.hear(line)
        return self.hear()

    def play_on(self):
        """Answer every question with the first cards that will do, until the game ends."""
        told = self.hear()
        while not self.presenter.follower.ended:
            asked, chosen = self.presenter.follower.question, ()
            if asked:
                chosen = asked.view.cards[:3] if asked.passing else asked.view.legal[:1]
            told += "\n" + self.say(", ".join(card.words for card in chosen))
        return told
