"""What a table's presenter says and offers, whichever screen draws it."""

from dataclasses import replace

from p2p_hearts.peer.commands import Answer
from p2p_hearts.peer.view import Leaver, PlayerView, Poll
from p2p_hearts.present import words
from p2p_hearts.present.table import Manner, TablePresenter
from p2p_hearts.table.events import Cause
from tests.console.company import UNTIMED, Company
from tests.console.player import Listener


def test_a_whole_game_can_be_played_from_the_prompts_alone():
    company = Company(*UNTIMED, "hands=2")
    presenter = TablePresenter(company.ada, Manner(pace=0))
    while not presenter.is_done:
        company.run(0.1)
        presenter.advance(company.world.now)
        prompt = presenter.prompt
        if question := prompt.question:
            presenter.answer(
                question.view.cards[:3] if question.passing else question.view.legal[:1]
            )
        elif prompt.actions:
            prompt.actions[-1].command()
        assert company.world.now < 60, prompt
    assert len(company.ada.sent_of(Answer)) >= 28 and presenter.follower.won


def test_in_lines_an_answer_that_the_peer_ignored_is_asked_again():
    listener = Listener(Company(*UNTIMED).ada)
    listener.hear()
    listener.laptop.send = listener.laptop.sent.append
    assert listener.say("2d 6d ad") == ""
    assert "Type three cards to pass" in listener.hear(3)


def test_too_few_stay_says_why():
    game = Company(people=3).ada.game
    poll = Poll((Leaver(1, "Bo", Cause.LEFT, 0, "has left"),), False, (), same_game=False)
    assert "as it takes over half the laptops" in " ".join(words.poll_terms(game, poll))
    players = (*game.players[:2], PlayerView("Cy", lent_by="Ada"), *game.players[3:])
    said = " ".join(words.poll_terms(replace(game, players=players), poll))
    assert "Too few stay, as you and Cy share a laptop and count as one" in said
