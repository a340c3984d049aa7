"""Someone at a simulated screen, who answers what it asks after a moment."""

from dataclasses import replace

from p2p_hearts.peer import commands


class Person:
    """Their answer quotes the poll that they saw, which may have changed before it arrives."""

    def __init__(self, node):
        self._node, self._seen = node, set()
        node.mode = node.peer.machine.mode = replace(node.mode, auto=False)
        node.person = self._look
        self._look(node.updates[-1:])

    def _look(self, updates):
        node, random = self._node, self._node.world.random
        for update in updates[-1:]:
            room, game = update.room, update.game
            question = game and game.asked
            if question and self._is_new(question.number):
                node._think(question)
            if room.poll and not room.poll.agreed and self._is_new(room.poll):
                forgive = room.poll.may_forgive and random.random() < 0.4
                self._press(commands.GoOn(forgive, room.poll.number))
            elif not room.poll:
                self._seen = {each for each in self._seen if isinstance(each, int | str)}
            if room.elsewhere and room.elsewhere.is_real and self._is_new(room.elsewhere.game):
                self._press(commands.Rejoin(room.elsewhere.game))
            if room.can_sit:
                node.send(commands.TakeSeat())

    def _is_new(self, thing):
        is_new = thing not in self._seen
        self._seen.add(thing)
        return is_new

    def _press(self, command):
        node, peer = self._node, self._node.peer
        delay_s = node.world.random.uniform(0.5, 8)
        node.world.later(delay_s, lambda: node.peer is peer and node.send(command))
