"""The five promises of protocol/party.md, checked from outside the machines."""

import io
from collections import Counter

from p2p_hearts.evening.effects import Check
from p2p_hearts.evening.games import Verifier
from p2p_hearts.evening.links import RETURNING_S
from p2p_hearts.evening.record import RECORD_FILE, night_result, read_night
from p2p_hearts.peer.view import Outcome
from p2p_hearts.review.results import ending_of
from p2p_hearts.review.standings import standings
from p2p_hearts.runtime.journal import read_pages
from p2p_hearts.table.charter import read_signed
from p2p_hearts.table.proven import Proven
from p2p_hearts.table.transcript import Kind, Record, read_records


class Broken(AssertionError):
    def __init__(self, promise, how):
        super().__init__(f"promise {promise}: {how}")
        self.promise = promise


def require(holds, promise, how):
    if not holds:
        raise Broken(promise, how)


def games_in(laptop):
    return {name: data for name, data in laptop.folder.items() if name.endswith(".hearts")}


def agree_at_the_end(world, laptops, rounds):
    """Each person's number of games, once all have ended with the same standings and files."""
    world.until(lambda: all(each.ended for each in laptops))
    assert {each.ended.outcome for each in laptops} == {Outcome.FINISHED}
    assert len({each.ranked.players for each in laptops}) == 1
    assert all(games_in(each) == games_in(laptops[0]) for each in laptops)
    assert laptops[0].ranked.round == rounds
    return {player.name: player.games for player in laptops[0].ranked.players}


class Observer:
    """Notes, as the night goes, what each honest laptop played, was shown and was told."""

    def __init__(self, world):
        self.world, self.secret_calls = world, set()
        self.finished = {}  # by laptop and table: the call, the totals, and whether it was warned
        self.witnessed = {}  # by secret call: the runs of laptops that saw it from the room
        self._steady_since, self._judged, self._stayed = {}, set(), {}
        world.on_delete, world.on_step = self._deleting, self._stepped

    def _stepped(self, laptop):
        if laptop.is_altered or laptop.state is None:
            return
        self._note_witness(laptop)
        seat, order = laptop.seat, laptop.room.owner.sitting
        game = seat and seat.latest.game
        if order and game and game.winner is not None and game.seat is not None:
            warning = f"did not call round {order.table.call.round}."
            was_warned = any(warning in note for note in laptop.notes)
            self.finished.setdefault(
                (laptop, order.table.id), (order.table, game.totals, was_warned)
            )
            self._stayed.setdefault((laptop, order.table.id), frozenset(seat.places))

    def _note_witness(self, laptop):
        """A witness has had company, without a break, for as long as a returning machine doubts."""
        now, run, network = self.world.now, laptop.node, laptop.network
        has_company = any(map(network.is_linked, network.admitted)) and not laptop.has_just_woken
        is_first_run = laptop is self.world.laptops[0] and laptop.runs == 1
        if has_company:
            self._steady_since.setdefault(run, -RETURNING_S * 2 if is_first_run else now)
        elif run in self._steady_since:
            self._steady_since[run] = now
        for call in (self.secret_calls & laptop.state.board.calls.keys()) - self._judged_by(run):
            self._judged.add((run, call))
            self.witnessed.setdefault(call, []).append((laptop, run, now))

    def _judged_by(self, run):
        return {call for judge, call in self._judged if judge is run}

    def _was_steady(self, laptop, run, at):
        since = self._steady_since.get(run, at)
        return laptop.node is run and laptop.is_up and at - since > RETURNING_S + 5

    def _deleting(self, laptop, path):
        if laptop.is_altered or path.suffix != ".journal":
            return
        pages, _ = read_pages(laptop.files[path])
        first = next((p for p in pages if isinstance(p, Record) and p.kind is Kind.CHARTER), None)
        occasion = first and read_signed(first.data).terms.occasion
        for (whose, _), (table, *_) in self.finished.items():
            if whose is laptop and table.occasion == occasion:
                stored = any(first.data in data for data in games_in(laptop).values())
                require(stored, 2, f"{laptop} deleted a journal before its game was in the folder")

    def check(self, present):
        """Once the faults have stopped, and these honest laptops have had time to settle."""
        results, night = self._agree(present)
        self._games_stand(present, results, night)
        self._nobody_is_wronged(present, night)
        for each in present:
            require(each.view.over, 4, f"{each} has no podium: {each.view.status}")

    def _agree(self, present):
        """Their standings are those that anybody works out from the record and the files."""
        first = present[0]
        games = games_in(first)
        for each in present:
            require(games_in(each) == games, 1, f"{each}'s folder differs from {first}'s")
        if not games:
            return [], first.state.night
        for each in present:
            record = read_night(each.folder[RECORD_FILE])
            night = night_result(record.board(), record.games)
            if each is first:
                results = _results(record.board(), record.games, games)
            ranked = standings(night.counting(results), night.names)
            require(each.view.standings == ranked, 1, f"{each}'s standings are not its record's")
            require(ranked == first.view.standings, 1, f"{each}'s standings are not {first}'s")
        return results, night

    def _games_stand(self, present, results, night):
        played, points = Counter(), {row.key: row.points for row in present[0].view.standings}
        for (laptop, id), (table, totals, was_warned) in self.finished.items():
            if laptop not in present:
                continue
            own = [r for r in results if r.table == id and laptop.key in r.stayed]
            is_seated = laptop.key in {each.key for each in table.people}
            # Whoever was dropped while owing the game's last card can still play it.
            stayed = self._stayed[laptop, id]
            was_completed = any(r.signers > stayed & r.seated for r in own)
            theirs = {
                ended
                for (other, at), (_, ended, _) in self.finished.items()
                if at == id and other.key not in stayed
            }
            if is_seated and not was_completed:
                ends = {tuple(place.total for place in result.places) for result in own}
                require(
                    ends - (theirs - {totals}) == {totals},
                    2,
                    f"{laptop}'s game at {totals} is lost or replaced",
                )
            if id in night.tables:
                played[laptop, table.call.round] += 1
                require(not is_seated or laptop.key in points, 2, f"{laptop} is not ranked")
            else:
                require(was_warned, 4, f"{laptop} was not told that a game might not count")
                shown = {(t.round, t.totals) for t in laptop.view.uncounted}
                is_shown = (table.call.round, totals) in shown or was_completed or not is_seated
                require(is_shown, 4, f"{laptop}'s game that does not count is not shown")
        require(max(played.values(), default=0) <= 1, 2, f"somebody played a round twice: {played}")

    def _nobody_is_wronged(self, present, night):
        honest = {each.key: each for each in self.world.laptops if not each.is_altered}
        for each in honest.values():
            is_out = each.ended and each.ended.outcome is Outcome.STOPPED and each.was_let_in
            require(not is_out, 3, f"{each} was put out: {each.ended and each.ended.text}")
        for call in self.secret_calls & night.calls.keys():
            steady = [seen for seen in self.witnessed.get(call, ()) if self._was_steady(*seen)]
            voices = [laptop for laptop, *_ in steady if _has_a_voice(laptop, night, call)]
            require(not voices, 3, f"a secret call counts, though {voices} saw no such thing")
        for each in present:
            for row in each.view.standings:
                laptop = honest.get(row.key)
                require(
                    not laptop or row.name == laptop.name, 3, f"{laptop} is shown as {row.name}"
                )
                require(not (laptop and row.cheat), 5, f"{laptop} is named as a cheat")
            for laptop in honest.values():
                blamed = f"{laptop.name} sent a false transcript; it does not count."
                require(blamed not in each.notes, 5, f"{each} was told that {blamed}")


def _has_a_voice(laptop, night, call):
    earlier = (c for c in night.calls.values() if c.round < night.calls[call].round)
    on_a_roll = any(each.key == laptop.key for c in earlier for each in c.roll)
    return on_a_roll or laptop is laptop.world.laptops[0]


def _results(board, games, files):
    by_ending = {}
    for data in files.values():
        records = tuple(read_records(io.BytesIO(data)))
        by_ending[ending_of(records)] = records
    require({game.ending for game in games} == by_ending.keys(), 1, "the record lists other games")
    checks = [
        Check(board.tables[game.table], True, by_ending[game.ending], game.ending, trusted=True)
        for game in games
        if game.table in board.tables
    ]
    return [Verifier(Proven()).check(check).found for check in checks]
