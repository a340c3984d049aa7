"""Every length of time that a peer keeps, in seconds. House rules give the rest."""

# Messages that say how things stand are sent again this often. It is also the most that one step
# adds to a clock, since a longer gap means that the machine was asleep.
BEAT_S = 1
# Without news of a machine for this long, the others are asked to relay it.
RELAY_S = 2
# Without news of a machine for this long, screens show it as absent and turn timers stop.
ABSENT_S = 3
# Silence, or lateness with an entry, for this long is a ground for going on without someone.
GRACE_S = 10
# The longest wait for a machine with which no game is at stake: a table that is gathering, or a
# neighbour who lacks the end of a finished game.
GIVE_UP_S = 20
# A person has this long to answer a poll or a nudge, and a silent visitor to come back.
ANSWER_S = 120
# A screen may lag the game to be readable, but a timer waits no longer than this for it.
MAX_SCREEN_LAG_S = 12
# Before a deal, the first in line has this long to sign for a seat. It halves each time that they
# do not, down to the least.
APPLY_S = 4
LEAST_APPLY_S = 0.5
# The score sheet stays this long before the next deal, or this long if a bot minds the seat.
NEXT_HAND_S = 20
NEXT_HAND_UNATTENDED_S = 4
