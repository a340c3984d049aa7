"""The logs of one game, charter after charter. For the players it is one game and one file."""

from p2p_hearts.table.charter import VERSION, Charter
from p2p_hearts.table.events import Scored
from p2p_hearts.table.log import Log
from p2p_hearts.table.succession import check_succession
from p2p_hearts.table.transcript import MAX_CHARTERS, Record
from p2p_hearts.wire.codec import Malformed


class Chain:
    def __init__(self) -> None:
        self.logs: list[Log] = []

    @property
    def head(self) -> Log:
        return self.logs[-1]

    @property
    def version(self) -> int:
        """A game keeps the version that it began in."""
        return self.head.charter.terms.version if self.logs else VERSION

    def index(self, game: bytes) -> int | None:
        return next((i for i, log in enumerate(self.logs) if log.charter.game == game), None)

    def end_of(self, index: int) -> int | None:
        """How many of this log's rounds count, if a later charter has ended it."""
        previous = self.logs[index + 1].charter.terms.previous if self.logs[index + 1 :] else None
        return previous.rounds if previous else None

    def place_for(self, charter: Charter) -> int:
        """Where the charter would stand in the chain. Raises `Malformed` if nowhere."""
        if charter.terms.previous is None:
            if self.logs:
                raise Malformed("a charter of another game")
            return 0
        before = self.index(charter.terms.previous.game)
        if before is None or before + 1 >= MAX_CHARTERS:
            raise Malformed("a charter that follows an unknown game")
        log = self.logs[before]
        check_succession(log.referee, log.fouls_within(charter.terms.previous.rounds), charter)
        return before + 1

    def adopt(self, charter: Charter, record: Record) -> None:
        """Put the charter in its place, instead of any that stood there or after."""
        self.logs[self.place_for(charter) :] = [Log(charter, record)]

    def scores(self) -> list[Scored]:
        return [
            scored
            for i, log in enumerate(self.logs)
            for scored in log.referee.scores_within(self._rounds_of(i))
        ]

    def convicted_keys(self) -> set[bytes]:
        return {log.charter.players[seat].key for log in self.logs for seat in log.cheats()}

    def records(self) -> list[Record]:
        return [record for i, log in enumerate(self.logs) for record in log.records(self.end_of(i))]

    def _rounds_of(self, index: int) -> int:
        end = self.end_of(index)
        return self.logs[index].referee.round if end is None else end
