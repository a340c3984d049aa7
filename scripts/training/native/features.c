/* bots/expert/sight.py and features.py a second time, for speed; and what the critic is told. */

#include <string.h>

#include "holdings.h"

void look(const Decision *d, Sight *s) {
    int seats = d->seats;
    *s = (Sight){.seats = seats, .mine = d->held[d->turn], .unseen = d->deck & ~d->held[d->turn]};
    EACH(seat, 0, seats) s->unseen &= ~d->played[seat];
    s->given = d->passed[d->turn] & s->unseen;
    s->received = d->ply < 0 ? 0 : d->passed[(d->turn + seats - d->offset) % seats];
    s->position = d->ply < 0 ? 0 : d->ply % seats;
    s->to_play = seats - 1 - s->position;
    s->winner = (d->winner + seats - d->turn) % seats;
    EACH(seat, 0, seats) {
        int chair = d->turn + seat - seats * (d->turn + seat >= seats);
        s->held[seat] = d->held[chair];
        s->played[seat] = d->played[chair];
        s->won[seat] = d->won[chair];
        s->possible[seat] = s->unseen & ~d->lack[chair] & ~(seat == d->offset ? 0 : s->given);
        s->likely[seat] = s->possible[seat] & ~d->skipped[chair];
    }
    EACH(seat, 1, s->to_play + 1) {
        s->threats |= s->possible[seat];
        s->likely_threats |= s->likely[seat];
        EACH(suit, 0, 4) s->voids_behind[suit] += !in_suit(s->possible[seat], suit);
    }
    EACH(seat, 1, seats) EACH(suit, 0, 4) s->holders[suit] += !!in_suit(s->possible[seat], suit);
    sum_risks(s);
}

void write_traits(const Decision *d, const Sight *s, int place, float *flags) {
    int suit = place / 16, rank = place % 16;
    Cards card = 1ULL << place;
    unsigned below = (1u << rank) - 1, above = -(2u << rank);
    unsigned mine = in_suit(s->mine, suit), unseen = in_suit(s->unseen, suit);
    unsigned threats = in_suit(s->threats, suit), likely = in_suit(s->likely_threats, suit);
    unsigned given = in_suit(s->given, suit);
    int on_top = !s->position | !!(card & d->led & -d->high);
    int over_queen = (card > QUEEN) & !!((s->mine | s->unseen) & QUEEN);
    int over_jack = (s->unseen | d->trick) & d->jack && card & DIAMONDS && card > JACK;
    Risks risks = risks_of(s, place);
    int exits = s->exits[0] + s->exits[1] + s->exits[2] + s->exits[3];
    /* Each trait, and how many values it has. */
    const int traits[][2] = {
        {suit, 4},
        {rank, 13},
        {(card == QUEEN) + 2 * over_queen + 3 * (card == d->jack) + 4 * over_jack, 5},
        {count(unseen & below), 7},
        {count(unseen & above), 6},
        {count(mine & below), 4},
        {count(mine & above), 3},
        {count(mine) - 1, 6},
        {count(unseen), 9},
        {on_top * (1 + !(threats & above) + 2 * (!(threats & below) & (threats != 0))), 4},
        {s->voids_behind[suit], 3},
        {!!(card & s->received), 2},
        {count(given & above), 3},
        {(d->ply < 0) | (!(card & d->led) & (s->position > 0)), 2},
        {on_top * count(likely & above), 4},
        {count(given & below), 3},
        {!!(card & d->singular & ~QUEEN & ~JACK), 2},
        {on_top * count(likely & below), 4},
        {count(unseen & above & under(mine & above)), 4},
        {count(unseen & below & over(mine & below)), 4},
        {count(mine & above & under(unseen & above)), 4},
        {LEVEL[risks.beaten], 8},
        {LEVEL[risks.stuck], 8},
        {LEVEL[risks.taking], 8},
        {exits - risks.exit, 4},
        {s->holders[suit], 4},
    };
    memset(flags, 0, TRAIT_SIZE * sizeof(float));
#pragma GCC unroll 26
    EACH(n, 0, 26) {
        flags[lesser(traits[n][0], traits[n][1] - 1)] = 1;
        flags += traits[n][1];
    }
}

/* The other seats' cards. Those across follow from the rest, so a summary will do. */
void write_secrets(const Decision *d, const Sight *s, float *out) {
    Cards held[4], with_queen = 0;
    int voids_behind[4] = {0}, dangers[5] = {0};
    by_place(s->held, s->seats, held);
    out = planes(planes(out, held[1]), held[3]);
    EACH(place, 1, 4) {
        Cards rest = (held[0] | held[1] | held[2] | held[3]) & ~held[place];
        out = extremes(voids(summaries(out, held[place]), held[place]), held[place], rest);
        *out++ = !!(held[place] & QUEEN);
    }
    EACH(seat, 1, s->seats) with_queen |= s->held[seat] & QUEEN ? s->held[seat] : 0;
    EACH(seat, 1, s->to_play + 1) {
        Cards cards = s->held[seat], following = cards & d->led;
        EACH(suit, 0, 4) voids_behind[suit] |= !in_suit(cards, suit);
        dangers[0] |= (following != 0) & !(following & (d->high - 1));
        dangers[1] |= !following;
        dangers[2] |= !following & !!(cards & QUEEN);
        dangers[3] |= !following & !!(cards & HEARTS);
        dangers[4] |= following == QUEEN;
    }
    EACH(suit, 0, 4) *out++ = voids_behind[suit];
    out = voids(out, with_queen);
    EACH(n, 0, 5) *out++ = dangers[n];
    write_true_risks(s, out);
}
