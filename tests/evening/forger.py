"""`p2p-hearts`, altered to offer two false games after its first: `forger.py GAME ARGS`.

One is GAME, a real game that the party never seated, under the name of a table that it did. The
other is its own game with one bit changed.
"""

import sys
from dataclasses import replace
from pathlib import Path

from p2p_hearts.cli.main import main
from p2p_hearts.evening.games import Games, TranscriptCopy
from p2p_hearts.evening.messages import KeptGame, Offers
from p2p_hearts.table.transcript import read_records

honest_keep, honest_serve = Games._keep, Games.serve
forgeries = {}


def keep(self, result, records):
    honest_keep(self, result, records)
    if not forgeries:
        with Path(sys.argv[1]).open("rb") as file:
            invented = TranscriptCopy(read_records(file))
        *same, last = records
        flipped = replace(last, data=last.data[:-1] + bytes([last.data[-1] ^ 1]))
        for copy in (invented, TranscriptCopy([*same, flipped])):
            forgeries[KeptGame(result.table, copy.mark)] = copy
    self.kept.offers = Offers((*self.kept.offers.games, *forgeries))


def serve(self, now, machine, asked):
    if copy := forgeries.get(KeptGame(asked.table, asked.ending)):
        self._out.send([machine], copy.answer(asked))
    else:
        honest_serve(self, now, machine, asked)


if __name__ == "__main__":
    Games._keep, Games.serve = keep, serve
    sys.exit(main(sys.argv[2:]))
