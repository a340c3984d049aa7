"""The vote on what follows one log, as a state machine with no I/O, clock or cryptography.

Its whole state is who has said what about which proposal. That only ever grows, so hearing a word
twice or out of order does no harm, and a restart is just hearing the journal again.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from typing import NamedTuple

from p2p_hearts.peer.messages import Act


class Proposal(NamedTuple):
    """A next charter. Proposals that differ only in `attempt` have equal `terms`."""

    id: bytes
    people: frozenset[bytes]
    terms: Hashable
    attempt: int

    @property
    def rank(self) -> tuple[int, bytes]:
        """Its place among rivals. The smaller table ranks higher, since that is signed last."""
        return -len(self.people), self.id


class Vote:
    def __init__(self, me: bytes) -> None:
        self.me = me
        self.two_faced: dict[bytes, Proposal] = {}  # each has both signed and refused this
        self.taken: Proposal | None = None
        self._said: dict[Proposal, dict[Act, set[bytes]]] = {}
        self.signed: list[Proposal] = []  # by us
        self._last_void: dict[Hashable, Proposal] = {}  # by terms

    def hear(self, person: bytes, act: Act, proposal: Proposal) -> None:
        """Take in a word whose signature has been checked. Our own come this way too."""
        if person not in proposal.people or person in self.who(act, proposal):
            return
        self._said.setdefault(proposal, defaultdict(set))[act].add(person)
        if person in self.who(Act.SIGN, proposal) & self.who(Act.REFUSE, proposal):
            self.two_faced.setdefault(person, proposal)
        if self.is_void(proposal) and proposal.attempt >= self.attempt(proposal.terms):
            self._last_void[proposal.terms] = proposal
        if person == self.me and act is Act.SIGN:
            self.signed.append(proposal)
        if person == self.me and act is Act.TAKE_UP:
            self.taken = max(proposal, self.taken or proposal, key=lambda each: each.rank)

    def who(self, act: Act, proposal: Proposal) -> set[bytes]:
        return self._said[proposal][act] if proposal in self._said else set()

    def is_void(self, proposal: Proposal) -> bool:
        """Whether one person refused what another signed. So nobody uses up attempts alone."""
        return any(self.who(Act.SIGN, proposal) - {each} for each in self.who(Act.REFUSE, proposal))

    def last_void(self, terms: Hashable) -> Proposal | None:
        return self._last_void.get(terms)

    def attempt(self, terms: Hashable) -> int:
        """The one attempt at these terms that may be signed now."""
        void = self.last_void(terms)
        return void.attempt + 1 if void else 0

    @property
    def outstanding(self) -> list[Proposal]:
        """What we have signed and nobody has refused, the smallest table last.

        While there is any, the log may end at any moment, so we add nothing to it.
        """
        live = (each for each in self.signed if not self.is_void(each))
        return sorted(live, key=lambda each: each.rank)

    def decide(
        self, offered: Collection[Hashable], agreed: Proposal | None, settled: bool
    ) -> Iterator[tuple[Act, Proposal]]:
        """What to say now. The caller must journal each word and `hear` it before asking for more.

        We have grounds for the `offered` terms, and our player's yes to `agreed`, which is one of
        them. `settled` means that the log has a sequel which this vote can no longer replace.
        """
        if not settled and (chosen := self._to_take_up()):
            yield Act.TAKE_UP, chosen
        if settled or self.taken:
            offered, agreed = (), None
        if agreed and self._may_sign(agreed):
            yield Act.SIGN, agreed
        for proposal in list(self._said):
            if self._must_refuse(proposal, proposal.terms in offered):
                yield Act.REFUSE, proposal

    def _may_sign(self, proposal: Proposal) -> bool:
        return (
            self._is_ours_to_answer(proposal)
            and proposal.attempt == self.attempt(proposal.terms)
            and all(proposal.people < each.people for each in self.outstanding)
        )

    def _must_refuse(self, proposal: Proposal, is_offered: bool) -> bool:
        """Whether to refuse it now. Its signers wait, so only our player's thinking may delay."""
        if not self._is_ours_to_answer(proposal) or not self.who(Act.SIGN, proposal):
            return False
        due = self.attempt(proposal.terms)
        return proposal.attempt < due or (proposal.attempt == due and not is_offered)

    def _is_ours_to_answer(self, proposal: Proposal) -> bool:
        answered = self.who(Act.SIGN, proposal) | self.who(Act.REFUSE, proposal)
        return self.me in proposal.people - answered and not self.is_void(proposal)

    def _to_take_up(self) -> Proposal | None:
        complete = [each for each in self.signed if self.who(Act.SIGN, each) == each.people]
        ours = self.taken or next(reversed(self.outstanding), None)
        if ours in complete and not self.taken:
            return ours
        # A two-faced person can release us and yet complete the charter for someone else. Then we
        # follow that someone, since any table at which we would wait for them is dead.
        followed = [
            each
            for each in complete
            if (ours is None or each.rank > ours.rank)
            and (self.who(Act.TAKE_UP, each) - self.two_faced.keys()) & (ours or each).people
        ]
        return max(followed, key=lambda each: each.rank, default=None)
