/* The risks of bots/expert/sight.py a second time, with its tables; and the same in the true deal. */

#include "holdings.h"

enum { BEATEN, STUCK, TAKING, CERTAIN = 255, EXIT = 77 };

/* Python fills these in. */
uint8_t CHANCES[3][MOST_SEATS][13][13][13], LEVEL[CERTAIN + 1];

Risks risks_of(const Sight *s, int place) {
    int suit = place / 16, k = s->holders[suit];
    unsigned below = (1u << place % 16) - 1, above = -(2u << place % 16);
    unsigned mine = in_suit(s->mine, suit), unseen = in_suit(s->unseen, suit);
    int a = count(unseen & above), b = count(unseen & below);
    return (Risks){
        .beaten = CHANCES[BEATEN][k][a][b][count(mine & above)],
        .stuck = CHANCES[STUCK][k][a][b][count(mine & below)],
        .taking = CHANCES[TAKING][k][a][b][s->to_play - s->voids_behind[suit]],
        .exit = CHANCES[STUCK][k][a][b][0] < EXIT,
    };
}

void sum_risks(Sight *s) {
    for (Cards cards = s->mine; cards; cards &= cards - 1) {
        int suit = lowest(cards) / 16;
        Risks risks = risks_of(s, lowest(cards));
        s->losers[suit] += risks.beaten * (1. / CERTAIN);
        s->winners[suit] += risks.stuck * (1. / CERTAIN);
        s->exits[suit] += risks.exit;
    }
}

/* Each seat's four suits in a row, so that the compiler can work on many at once. */
enum { LANES = 32 };
typedef union {
    Cards by_seat[LANES / 4];
    int16_t by_suit[LANES];
} Holdings;

/* Marks the cards that the rival can beat when they are led from the top, and those that the rival
   has to beat when both play from the bottom. Only the lowest eight of a suit are looked at. */
static void compare(Holdings mine, Holdings rivals, Holdings *lost, Holdings *beaten) {
    int16_t spare[LANES];
    Holdings left = rivals;
    EACH(n, 0, LANES) spare[n] = count(mine.by_suit[n]) - count(rivals.by_suit[n]);
    for (int16_t round = 0; round < 8; round++)
        EACH(n, 0, LANES) {
            int16_t card = mine.by_suit[n] & -mine.by_suit[n];
            int16_t answer = left.by_suit[n] & -left.by_suit[n];
            lost->by_suit[n] |= card & -((round >= spare[n]) & (rivals.by_suit[n] > card));
            beaten->by_suit[n] |= card & -(answer > card);
            mine.by_suit[n] ^= card, left.by_suit[n] ^= answer;
        }
}

/* For each place, eight numbers about its seat with the fewest losers. */
void write_true_risks(const Sight *s, float *out) {
    int fewest[4] = {99, 99, 99, 99};
    Holdings mine = {0}, rivals = {0}, losers = {0}, beaten = {0};
    EACH(seat, 0, s->seats) mine.by_seat[seat] = s->held[seat];
    EACH(step, 1, s->seats) {
        EACH(seat, 0, s->seats) rivals.by_seat[(seat + step) % s->seats] = s->held[seat];
        compare(mine, rivals, &losers, &beaten);
    }
    EACH(n, 0, 32) out[n] = 0;
    EACH(seat, 0, s->seats) {
        Cards lost = losers.by_seat[seat], stuck = s->held[seat] & ~beaten.by_seat[seat];
        int place = place_of(seat, s->seats);
        if (count(lost) >= fewest[place]) continue;
        fewest[place] = count(lost);
        float *to = lengths(out + 8 * place, stuck);
        *to++ = sqrtf(count(lost) * 0.25f);
        *to++ = few(in_suit(lost, 2));
        *to++ = !lost;
        *to++ = !!(stuck & QUEEN);
    }
}
