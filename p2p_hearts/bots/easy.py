"""A beginner: stays low and sheds high cards, but has no plan and remembers nothing."""

from p2p_hearts.rules import Card, SeatView, timer_pass, timer_play


class EasyBot:
    def choose_pass(self, view: SeatView) -> tuple[Card, ...]:
        return timer_pass(view.cards)

    def choose_play(self, view: SeatView) -> Card:
        led = view.public.trick.led
        if led and view.legal[0].suit is not led:
            return max(view.legal, key=lambda card: (card.points, card.rank))
        return timer_play(view)
