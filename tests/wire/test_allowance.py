from p2p_hearts.wire.allowance import MAX_SENDERS, Allowance, Rate


def test_a_burst_and_then_the_rate():
    allowance = Allowance(Rate(10, 0.5))
    assert allowance.take(0, "Ada", 7) and not allowance.take(0, "Ada", 4)
    assert [allowance.left(now, "Ada") for now in (0, 1, 60)] == [3, 5, 10]
    assert allowance.left(0, "Bo") == 10


def test_an_allowance_remembers_a_bounded_number_of_senders():
    allowance = Allowance(Rate(1, 60))
    assert all(allowance.take(0, sender) for sender in range(MAX_SENDERS + 1))
    assert (allowance.left(0, 0), allowance.left(0, 1)) == (1, 0)
