"""Every run of the vote, with the real `Vote` class, for a few people of whom one is altered.

The model is harsher than any network. An honest machine may restart before every step, so it
remembers only its journal. It may hear any words that honest machines have ever said, in any order,
and any word at all from the altered one. Its grounds and its player's yes may come and go freely.

The one bound is on the proposals in play: every set of so many is searched, each to the end.
"""

import functools
import itertools
import random

from p2p_hearts.peer.messages import Act
from p2p_hearts.peer.reseating.vote import Proposal, Vote
from tests.sim.broken import require

SIGN, REFUSE, TAKE_UP = Act
ALTERED = b"X"


def honest_people(count):
    return [bytes([ord("a") + i]) for i in range(count - 1)]


def _proposals(tables):
    """A table is its people, and whether it is a further attempt at the one before it."""
    proposals = []
    for number, (people, again) in enumerate(tables):
        before = proposals[-1] if again else None
        terms, attempt = (before.terms, before.attempt + 1) if before else (number, 0)
        proposals.append(Proposal(bytes([number]), frozenset(people), terms, attempt))
    return tuple(proposals)


def _tables(count):
    everyone = [*honest_people(count), ALTERED]
    sizes = range(1, count + 1)
    return [t for n in sizes for t in itertools.combinations(everyone, n) if t != (ALTERED,)]


def every_choice(count, in_play):
    """All sets of proposals, but for those that differ only in the honest people's names."""
    honest, seen = honest_people(count), set()
    for tables in itertools.product(_tables(count), repeat=in_play):
        if list(map(len, tables)) != sorted(map(len, tables)):
            continue  # ids break ties of rank only between tables of one size
        renamings = [dict(zip(honest, o, strict=True)) for o in itertools.permutations(honest)]
        shape = min(tuple(tuple(sorted(r.get(p, p) for p in t)) for t in tables) for r in renamings)
        if shape not in seen:
            seen.add(shape)
            repeats = [{False, i > 0 and tables[i - 1] == t} for i, t in enumerate(tables)]
            for again in itertools.product(*map(sorted, repeats)):
                yield _proposals(zip(tables, again, strict=True))


def random_choice(count, in_play, chance):
    tables = []
    for _ in range(in_play):
        again = bool(tables) and chance.random() < 0.25
        large = max(chance.sample(_tables(count), 3), key=len)
        tables.append((tables[-1][0] if again else large, again))
    return _proposals(tables)


class Model:
    """A state is, for each honest machine, its journal and the proposal it has settled under."""

    def __init__(self, count, proposals, vote_class=Vote):
        self.honest, self.proposals, self.vote_class = honest_people(count), proposals, vote_class
        self.start = tuple((frozenset(), None) for _ in self.honest)
        self.steps = functools.cache(self._steps)
        self.recall = functools.cache(self._vote)
        self.check_recovery = functools.cache(self._check_recovery)

    def _vote(self, me, words):
        vote = self.vote_class(me)
        for person, act, number in sorted(
            words, key=lambda word: (word[2], word[0], word[1].value)
        ):
            vote.hear(person, act, self.proposals[number])
        return vote

    def _say(self, vote, offered, agreed, settled):
        said = set()
        for act, proposal in vote.decide(offered, agreed, settled):
            vote.hear(vote.me, act, proposal)
            said.add((vote.me, act, proposal.id[0]))
        return said

    def _steps(self, me, journal, settled, number, sayable):
        """The journals that a machine may have after hearing some words about one proposal."""
        proposal, results = self.proposals[number], set()
        altered = [(ALTERED, act, number) for act in Act if ALTERED in proposal.people]
        earlier = self._earlier_attempt(proposal, sayable)
        news = sorted({w for w in sayable if w[2] == number}.union(altered) - journal, key=str)
        for size in range(len(news) + 1):
            for heard in itertools.combinations(news, size):
                for agreed in (None, proposal):
                    results.add(self._step(me, journal, settled, {*heard, *earlier}, agreed))
        return results - {journal}

    def _earlier_attempt(self, proposal, sayable):
        """Nothing is said about a further attempt without news that the one before it is void."""
        if not proposal.attempt:
            return set()
        number = proposal.id[0] - 1
        words = {w for w in sayable if w[2] == number and w[1] is not TAKE_UP}
        if ALTERED in proposal.people:
            refused = any(act is REFUSE for _, act, _ in words)
            words.add((ALTERED, SIGN if refused else REFUSE, number))
        return words

    def _step(self, me, journal, settled, heard, agreed):
        """The journal keeps our own words, and the first refusal of each thing that we signed."""
        vote = self._vote(me, journal | heard)
        said = self._say(vote, [agreed.terms] if agreed else [], agreed, settled)
        released = {number for person, act, number in journal if act is REFUSE}
        releases = [
            (person, act, number)
            for person, act, number in heard
            if act is REFUSE and (me, SIGN, number) in journal and number not in released
        ]
        return frozenset({*journal, *said, *sorted(releases)[:1]})

    def own_words(self, state):
        pairs = zip(self.honest, state, strict=True)
        return frozenset(w for me, (journal, _) in pairs for w in journal if w[0] == me)

    def successors(self, state):
        said = self.own_words(state)
        about = [
            frozenset(w for w in said if self.proposals[w[2]].terms == each.terms)
            for each in self.proposals
        ]
        for i, (me, (journal, settled)) in enumerate(zip(self.honest, state, strict=True)):
            for number, proposal in enumerate(self.proposals):
                if me in proposal.people:
                    for after in self.steps(
                        me, journal, settled is not None, number, about[number]
                    ):
                        yield (*state[:i], (after, settled), *state[i + 1 :])
            # The first round under a charter closes once all its people have taken it up.
            taken = self.recall(me, journal).taken
            if taken and settled is None:
                number = taken.id[0]
                if all((each, TAKE_UP, number) in said for each in taken.people - {ALTERED}):
                    yield (*state[:i], (journal, number), *state[i + 1 :])

    def check(self, state):
        said = self.own_words(state)
        votes = {m: self.recall(m, j) for m, (j, _) in zip(self.honest, state, strict=True)}
        for person, act, number in said:
            proposal = self.proposals[number]
            others = proposal.people - {ALTERED}
            require(act is not SIGN or (person, REFUSE, number) not in said, "one answer", state)
            signed = all((each, SIGN, number) in said for each in others)
            require(act is not TAKE_UP or signed, "only a complete charter is taken up", state)
        for me, (_, settled) in zip(self.honest, state, strict=True):
            for one, other in itertools.pairwise(votes[me].outstanding):
                require(other.people < one.people, "a further signature is for fewer people", state)
            if settled is not None:
                proposal = self.proposals[settled]
                staying = all(votes[each].taken == proposal for each in proposal.people - {ALTERED})
                require(staying, "nobody leaves a charter under which a deal may be shared", state)
        for number, proposal in enumerate(self.proposals):
            others = proposal.people - {ALTERED}
            if all(votes[each].is_void(proposal) and not votes[each].taken for each in others):
                self._check_stays_void(state, number)
        known = frozenset().union(*(journal for journal, _ in state))
        self.check_recovery(known, tuple(settled for _, settled in state))

    def _check_stays_void(self, state, number):
        """All were released and may have played on: nothing that is said later may undo that."""
        sayable = frozenset(w for w in self.own_words(state) if w[2] == number)
        if any(act is TAKE_UP for _, act, _ in sayable):
            return
        for me, (journal, settled) in zip(self.honest, state, strict=True):
            if me in self.proposals[number].people:
                after = self.steps(me, journal, settled is not None, number, sayable)
                late = any((me, TAKE_UP, number) in each for each in after)
                require(not late, "a charter from which all were released stays void", state)

    def _check_recovery(self, known, settled):
        """The faults stop, and the altered program falls silent. No honest pair may be stuck."""
        known = set(known)
        for _, act, number in list(known):
            if act is REFUSE and not any(w[1:] == (SIGN, number) for w in known):
                known.add((ALTERED, SIGN, number))  # the signature that the refusal answered
        for number, proposal in enumerate(self.proposals):
            if any(act is TAKE_UP and n == number and p != ALTERED for p, act, n in known):
                known |= {(person, SIGN, number) for person in proposal.people}
        while True:
            votes = {me: self._vote(me, known) for me in self.honest}
            said = set()
            for vote, under in zip(votes.values(), settled, strict=True):
                said |= self._say(vote, [], None, under is not None)
            if not said:
                break
            known |= said
        for me, vote in votes.items():
            for other in set(self.honest) - {me}:
                ours, theirs = vote.taken, votes[other].taken
                if ours and theirs and other in ours.people and me in theirs.people:
                    require(ours == theirs, "two who wait for each other are at one table", known)
                elif ours and not theirs and other in ours.people:
                    busy = any(me not in each.people for each in votes[other].outstanding)
                    require(busy, "whoever is waited for follows, or has left us out", known)
            if not vote.taken and vote.outstanding:
                last = vote.outstanding[-1]
                waited_for = last.people - vote.who(SIGN, last)
                require(waited_for == {ALTERED}, "only the altered program is waited for", known)


def search_all(count, proposals, vote_class=Vote):
    """How many states there are. Raises `Broken`."""
    model = Model(count, proposals, vote_class)
    seen, pending = {model.start}, [model.start]
    while pending:
        state = pending.pop()
        model.check(state)
        fresh = set(model.successors(state)) - seen
        seen |= fresh
        pending += fresh
    return len(seen)


def search_randomly(count, seed, in_play=5, runs=20):
    """How many states were met in seeded runs, each until nothing more can happen."""
    chance, states = random.Random(seed), 0
    model = Model(count, random_choice(count, in_play, chance))
    for _ in range(runs):
        state = model.start
        while choices := sorted(set(model.successors(state)), key=_in_order):
            # Refusals end a run early, so runs that gather signatures get most of the weight.
            weights = [8.0 ** -sum(w[1] is REFUSE for j, _ in each for w in j) for each in choices]
            (state,) = chance.choices(choices, weights)
            model.check(state)
            states += 1
    return states


def _in_order(state):
    return [(sorted(map(str, journal)), str(settled)) for journal, settled in state]
