"""The keys that this machine has sat down with."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from p2p_hearts.table.charter import Charter, Player
from p2p_hearts.wire.phrases import counted

NEW_KEY = "new key for a known name"


class KnownPlayers:
    """The people with whom this user has played.

    Only a charter that one of our own keys signed counts: any other could be invented.
    """

    def __init__(
        self, transcripts: Iterable[Sequence[Charter]], is_own: Callable[[Player], bool]
    ) -> None:
        self._is_own = is_own
        self._games: dict[Player, set[bytes]] = defaultdict(set)
        for charters in transcripts:
            for charter in charters:
                people = [player for player in charter.players if not player.bot]
                for player in people if any(map(is_own, people)) else ():
                    self._games[player].add(charters[0].game)

    def describe(self, player: Player, game: bytes) -> str:
        """How we know this person, apart from `game`, which cannot vouch for itself."""
        if self._is_own(player):
            return "you"
        met = {other: games - {game} for other, games in self._games.items() if games != {game}}
        if games := {each for other in met if other.key == player.key for each in met[other]}:
            return f"known from {counted(len(games), 'other game')}"
        if any(other.name == player.name for other in met):
            return NEW_KEY
        return "new to this machine"
