"""What is known of one admitted machine: which link is alive, and where to dial next. No I/O."""

from collections import deque

from p2p_hearts.net.limits import MAX_ADDRESSES
from p2p_hearts.net.notice import Address

PULSE_EVERY_S = 1.0
REDIAL_S = 3.0
_ALIVE_S = 2.0
_HANDSHAKE_S = 0.7
_NEVER = float("-inf")


class Contact:
    """There are up to two links: ours, which we dial, and theirs, a route on our ROUTER."""

    def __init__(self) -> None:
        self.dialled: Address | None = None
        self.proven: Address | None = None
        self.route: bytes | None = None
        self._dialled_at = self._ours_heard = self._theirs_heard = _NEVER
        self._old_routes: deque[bytes] = deque(maxlen=8)
        self._hinted_at: dict[Address, float] = {}

    def is_alive(self, now: float) -> bool:
        return now - max(self._ours_heard, self._theirs_heard) < _ALIVE_S

    @property
    def has_answered(self) -> bool:
        return self._ours_heard > _NEVER

    @property
    def prefers_route(self) -> bool:
        """Their link is renewed the moment they restart; keeping to one link keeps the order."""
        lag = self._ours_heard - self._theirs_heard
        return self.route is not None and lag < 1.5 * PULSE_EVERY_S

    def heard_on_ours(self, now: float) -> None:
        self._ours_heard, self.proven = now, self.dialled

    def heard_on_theirs(self, route: bytes, now: float) -> bool:
        """Whether the route is new. Stragglers from a replaced connection don't bring it back."""
        if route in self._old_routes:
            return False
        is_new = route != self.route
        if is_new and self.route is not None:
            self._old_routes.append(self.route)
        self.route, self._theirs_heard = route, now
        return is_new

    def hint(self, address: Address, now: float) -> None:
        """Anyone can forge a hint, so it is only ever tried while our link is silent."""
        self._hinted_at[address] = now
        if len(self._hinted_at) > MAX_ADDRESSES:
            spare = (each for each in self._hinted_at if each not in (self.proven, self.dialled))
            del self._hinted_at[min(spare, key=self._hinted_at.__getitem__)]

    def next_dial(self, now: float) -> Address | None:
        """Where to make a new link now, if anywhere. The caller must then make it."""
        fresh = [each for each, at in self._hinted_at.items() if now - at < _ALIVE_S]
        if now - self._ours_heard < _ALIVE_S:
            self._hinted_at = {
                each: at
                for each, at in self._hinted_at.items()
                if each in fresh or each == self.dialled
            }
            return None
        silence = now - max(self._ours_heard, self._dialled_at)
        has_moved = bool(fresh) and self.dialled not in fresh
        if not self._hinted_at or silence < (_HANDSHAKE_S if has_moved else REDIAL_S):
            return None
        address = fresh[0] if has_moved else next(iter(self._hinted_at))
        self._hinted_at[address] = self._hinted_at.pop(address)  # to the back of the queue
        self.dialled, self._dialled_at, self._ours_heard = address, now, _NEVER
        return address
