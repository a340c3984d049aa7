"""Playing a simulated round by hand, and looking at how it stands."""

from p2p_hearts.evening import commands


def all_playing(laptops, round=1):
    return lambda: all(each.is_playing and each.view.round == round for each in laptops)


def names(laptop):
    return [person.name for person in laptop.view.people]


def play_a_round(world, laptops):
    """People who have no bot say that they are in, and play their lowest cards."""
    round = laptops[0].view.round + 1
    for each in laptops:
        each.send(commands.PlayNext())
    world.run(1)
    laptops[0].send(commands.CallRound())
    world.until(lambda: all(each.view.round == round and each.seat for each in laptops))
    world.until(lambda: answer(laptops) or all(each.ranked.round == round for each in laptops))


def answer(laptops):
    for table in (each.games[-1] for each in laptops if each.games):
        if question := table.latest.game and table.latest.game.question:
            table.answer(question, question.view.legal[0])
