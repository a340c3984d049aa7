"""protocol/log.md: which logs count, and the verdict on a file that was read to its end."""

from itertools import takewhile

NOTHING = None, [], None, [], [], False


def voice(player):
    return player.lender[1] if player.lender else player.key


def people(log):
    return {seat: player for seat, player in enumerate(log.players) if not player.bot}


def person_of(log, seat):
    return next(s for s, each in people(log).items() if each.machine == log.players[seat].machine)


def voices(log, seats=None):
    return {voice(each) for seat, each in people(log).items() if seats is None or seat in seats}


def keys(log):
    return {each.key for each in people(log).values()}


def conclude(logs, cut):
    if not logs:
        return "unfinished", *NOTHING
    last, culprits, known, before_break = logs[0], list(logs[0].convicted), None, None
    sat = set()
    for place, log in enumerate(logs[1:], start=1):
        sat |= keys(last)
        staying, began = voices(last, log.stayers), voices(logs[0]) & voices(last)
        has_majority = 2 * len(staying) > len(voices(last))
        has_quorum = has_majority and (not began or 2 * len(staying & began) > len(began))
        if known is None and not has_majority:
            known = set(sat)
        convicted = log.convicted
        if known is not None:
            witnesses = {seat for seat, each in people(log).items() if each.key in known}
            convicted = [person_of(log, seat) for seat in convicted]
            convicted = [seat for seat in convicted if seat in witnesses]
            unbroken = takewhile(lambda each: each.stayers, logs[place:])
            if not any(keys(each) & known for each in unbroken):
                break
        if before_break is None and not has_quorum:
            before_break = keys(last)
        last, culprits = log, culprits + convicted
    signers = [s for s, each in people(last).items() if each.key in (before_break or keys(last))]
    signers = [] if last.winner is None else signers
    confirmers = [seat for seat in signers if last.hand.round == "done" or seat in last.entered]
    result = last.totals, last.winner, signers, confirmers, before_break is not None
    if culprits:
        return "cheating", culprits[0], *result
    return "unfinished" if cut or last.winner is None else "fair", None, *result
