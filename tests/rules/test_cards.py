import pytest

from p2p_hearts.rules import ALL_CARDS, QUEEN_OF_SPADES, Card, Suit, UnreadableCard


@pytest.mark.parametrize(
    "text",
    ["QS", "qs", "SQ", "Q♠", "♠Q", "q♠\ufe0f", " q s ", "queen of spades", "The Queen of Spades"],
)
def test_the_queen_has_many_spellings(text):
    assert Card.parse(text) == QUEEN_OF_SPADES


@pytest.mark.parametrize("text", ["10h", "th", "h10", "10♥", "ten of hearts", "10 of hearts"])
def test_the_ten_has_many_spellings(text):
    assert Card.parse(text) == Card(10, Suit.HEARTS)


@pytest.mark.parametrize("text", ["", "Q", "1S", "11H", "QX", "QSS", "queen", "\x1b[2J"])
def test_other_text_is_no_card(text):
    with pytest.raises(UnreadableCard, match="is not a card") as error:
        Card.parse(text)
    assert "\x1b" not in str(error.value)


def test_every_form_of_a_card_reads_back():
    for index, card in enumerate(ALL_CARDS):
        assert Card.parse(str(card)) == Card.parse(card.pretty) == Card.parse(card.words) == card
        assert Card.from_index(index) == card
        assert card.index == index


@pytest.mark.parametrize("index", [-1, 52])
def test_an_index_outside_the_deck_is_no_card(index):
    with pytest.raises(UnreadableCard):
        Card.from_index(index)


def test_cards_sort_by_suit_then_rank():
    shuffled = map(Card.parse, ["2S", "AC", "TH", "3C", "2D"])
    assert [str(card) for card in sorted(shuffled)] == ["3C", "AC", "2D", "TH", "2S"]
