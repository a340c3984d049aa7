"""What a phone is asked when the table cannot go on as it is."""

import pytest

from p2p_hearts.peer.commands import Answer, GoOn, Nudge
from p2p_hearts.present import dialogs
from tests.console.company import NAMES, UNTIMED, Company
from tests.web.client import Client

pytestmark = pytest.mark.slow


def told(client, text):
    client.until(lambda state: text in " ".join(state["question"]["lines"]))


def test_a_phone_can_nudge(stage):
    show = stage(Company(*UNTIMED, people=2, at_screens=NAMES))
    ada = Client(show.url).join()
    ada.take_turn()
    show.skip(60, until=lambda: show.company.ada.last.room.can_nudge)
    ada.press("Nudge")
    told(ada, "Nudged: Bo must choose within")


def test_a_phone_is_told_of_a_nudge(stage):
    show = stage(Company(*UNTIMED, people=2, at_screens=NAMES))
    ada, bo = Client(show.url).join(), show.company.laptops[1]
    show.send(Answer(bo.game.question.number, bo.game.cards[:3]), seat=1)
    show.skip(60, until=lambda: bo.last.room.can_nudge)
    show.send(Nudge(), seat=1)
    told(ada, "Wake up!")


def test_a_phone_that_went_on_alone_can_stay_or_rejoin_the_others(stage, monkeypatch):
    monkeypatch.setattr(dialogs, "READING_S", 0)
    show = stage(Company(*UNTIMED, people=4, at_screens=NAMES))
    own, *others = laptops = show.company.laptops
    heal = show.cut_off()
    show.skip(90, until=lambda: all(each.last.room.poll for each in laptops))
    show.skip(2)
    ada = Client(show.url).join()
    told(ada, "Go on without Bo, Cy and Di?")
    ada.press("Go on")
    show.await_(lambda: own.sent_of(GoOn))
    for seat in (1, 2, 3):
        show.send(GoOn(), seat)
    show.skip(10)
    heal()
    told(ada, "that is the real game")
    ada.press("Stay here")
    ada.until(lambda state: state["question"] is None)
    ada.press("The other game")
    ada.press("Rejoin them")
    show.await_(lambda: own.game and own.game.fingerprint == others[0].game.fingerprint)
