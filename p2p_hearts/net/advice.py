"""What to tell a person whose table cannot be reached: the cause, then the next step."""

from p2p_hearts.net.datagrams import Foreign, Why
from p2p_hearts.net.notice import Nearby

_ALLOW = "Allow p2p-hearts through the firewall on that machine, or let someone else host."


def no_table(number: int, at: str | None) -> str:
    if at is not None:
        return (
            f"Table {number} did not answer at {at}. Check the code, the address and the host's "
            "firewall; `p2p-hearts doctor` looks for the cause."
        )
    return (
        f"Found no table {number} on this network. Check the code and that you are on the host's "
        "Wi-Fi, or add --at and the host's address; `p2p-hearts doctor` looks for the cause."
    )


def refused(number: int, why: Why) -> str:
    return {
        Why.WRONG_CODE: f"Wrong code for table {number}. Ask the host to read it out again.",
        Why.TOO_MANY_TRIES: (
            f"Table {number} has had too many wrong tries. Check the code, and try again in a "
            "minute."
        ),
        Why.CROWDED: f"Table {number} is full: it takes no more machines. Try again later.",
    }[why]


def wrong_kind(table: Nearby) -> str:
    if table.is_open:
        return (
            f"The only table {table.number} here is {table.notice.host}'s, which has no code. "
            f"Check the number, or join that one with just {table.number}."
        )
    return f"Table {table.number} needs its two words too. Ask {table.notice.host} for the code."


def deaf(table: Nearby) -> str:
    return (
        f"Table {table.number} is at {table.address.ip} but does not answer: the host's firewall "
        f"is probably blocking UDP port {table.address.port}. {_ALLOW}"
    )


def unreachable(table: Nearby) -> str:
    return (
        f"Table {table.number} took the code, but the host's firewall at {table.address.ip} is "
        f"blocking TCP port {table.address.port}. {_ALLOW}"
    )


def other_version(who: str, theirs: Foreign) -> str:
    if theirs.is_newer:
        return f"{who} runs a newer version of p2p-hearts. You should upgrade to play together."
    return f"{who} runs an older version of p2p-hearts. They should upgrade to play together."
