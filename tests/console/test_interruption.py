"""A question from outside the game, over the full screen."""

from p2p_hearts.console.drawing.canvas import Canvas
from p2p_hearts.console.lending import InterruptedScreen, Interruption
from p2p_hearts.present.prompt import Action, Prompt


class Underneath:
    def __init__(self):
        self.keys, self.is_typing = [], False

    def tick(self, now):
        return None

    def draw(self, canvas):
        canvas.put(0, 5, "the table")
        canvas.takes_text = self.is_typing

    def press(self, key, now):
        self.keys.append(key)


def test_its_key_answers_only_a_question_that_has_been_seen_and_never_while_typing():
    below, interruption, admitted = Underneath(), Interruption(), []
    screen = InterruptedScreen(below, interruption)

    def ask(name):
        yes = Action("admit", "admit", "+", "admit", lambda: admitted.append(name))
        interruption.ask(Prompt(f"Is that {name}?", (yes,)))

    def shown(now):
        canvas = Canvas(60, 16)
        screen.tick(now)
        screen.draw(canvas)
        return str(canvas)

    ask("Annie")
    assert "Is that Annie? Press + to admit." in shown(0) and "the table" in shown(0)
    screen.press("p", 1)
    screen.press("+", 1)
    ask("Mallory")
    shown(1.1)
    screen.press("+", 1.2)
    below.is_typing = True
    assert "Press" not in shown(5)
    screen.press("+", 5)
    assert (admitted, below.keys) == (["Annie"], ["p", "+"])
