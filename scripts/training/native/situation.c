/* `situation` of bots/expert/features.py a second time, for speed. The tests compare every number. */

#include "holdings.h"

static float *edges(float *out, unsigned mine, unsigned unseen) {
    unsigned rest = mine;
    EACH(nth, 0, 3) {
        *out++ = few(unseen & under(rest) & -(rest != 0));
        rest &= rest - 1;
    }
    EACH(nth, 0, 2) {
        *out++ = few(unseen & over(mine) & -(mine != 0));
        mine &= ~(1u << top(mine) >> 1);
    }
    return out;
}

static float *cards(const Decision *d, const Sight *s, float *out) {
    Cards played[4], possible[4];
    by_place(s->played, s->seats, played);
    by_place(s->possible, s->seats, possible);
    if (s->seats == 3) possible[2] = s->unseen;
    out = planes(planes(out, s->mine), s->unseen);
    EACH(place, 1, 4) out = summaries(out, played[place]);
    out = summaries(summaries(summaries(out, s->given), s->received), d->high);
    EACH(suit, 0, 4) out = edges(out, in_suit(s->mine, suit), in_suit(s->unseen, suit));
    EACH(suit, 0, 4) EACH(length, 0, 3) *out++ = count(in_suit(s->mine, suit)) == length;
    out = lengths(lengths(out, s->mine), s->unseen);
    EACH(place, 1, 4) out = voids(out, possible[place]);
    EACH(place, 1, 4) *out++ = !!(possible[place] & QUEEN);
    out = lengths(lengths(out, d->trick), s->threats & d->led & -d->high);
    EACH(place, 0, 4) *out++ = (s->position > 0) & (place_of(s->winner, s->seats) == place);
    EACH(place, 0, 4) *out++ = place_of(d->offset, s->seats) == place;
    return out;
}

static float *standing(const Decision *d, const Sight *s, float *out) {
    Cards won[4], gone = d->deck & ~s->mine & ~s->unseen;
    Cards queens[] = {d->trick, s->threats, s->given, s->received};
    Cards jacks[] = {d->trick, s->mine, s->unseen};
    int takers = 0, in_trick = s->position ? 3 - lesser(s->to_play, 2) : 0;
    by_place(s->won, s->seats, won);
    EACH(seat, 0, s->seats) takers += !!(s->won[seat] & d->penalties);
    EACH(place, 0, 4) *out++ = !!(won[place] & d->penalties);
    EACH(place, 0, 4) *out++ = !!(won[place] & d->penalties) & (takers == 1);
    EACH(n, 0, 2) *out++ = takers == n;
    EACH(place, 0, 4) *out++ = count(won[place] & HEARTS) * (1.f / 6);
    EACH(place, 0, 4) *out++ = !!(won[place] & QUEEN);
    EACH(n, 0, 4) *out++ = !!(queens[n] & QUEEN);
    EACH(n, 0, 3) *out++ = !!(jacks[n] & d->jack);
    EACH(place, 0, 4) *out++ = !!(won[place] & d->jack);
    *out++ = !won[0];
    *out++ = !!(s->mine & d->led);
    *out++ = gone & d->breakers || d->lead_hearts_anytime;
    EACH(stage, 0, 7) *out++ = stage == (d->ply < 0 ? 4 + (d->ply + 3 * MOST_SEATS) % 3 : in_trick);
    *out++ = d->ply >= 0 && d->ply < s->seats;
    *out++ = 2.f * count(gone) / count(d->deck);
    return out;
}

static float *signs(const Decision *d, const Sight *s, float *out) {
    Cards played[4], likely[4];
    by_place(s->played, s->seats, played);
    by_place(s->likely, s->seats, likely);
    EACH(place, 1, 4) out = heights(out, played[place] & d->leads);
    EACH(place, 1, 4) out = heights(out, played[place] & d->thrown);
    EACH(place, 1, 4) out = lengths(out, likely[place]);
    out = extremes(out, s->mine, s->unseen);
    EACH(suit, 0, 4) *out++ = s->voids_behind[suit] > 0;
    EACH(suit, 0, 4) *out++ = (s->seats - 1 - s->holders[suit]) * 0.5f;
    return out;
}

static int points(const Decision *d, Cards cards) {
    int sum = count(cards & HEARTS) + !!(cards & QUEEN) * (d->spot_hearts ? 25 : 13);
    if (d->spot_hearts)
        for (unsigned ranks = in_suit(cards, 2); ranks; ranks &= ranks - 1) sum += bottom(ranks);
    return sum + d->black_maria * (10 * !!(cards & QUEEN << 1) + 7 * !!(cards & QUEEN << 2));
}

static float *stakes(const Decision *d, const Sight *s, float *out) {
    Cards won[4], likely = 0, played = 0, piles[] = {d->trick, s->mine, s->unseen, s->won[0]};
    unsigned scored = 0;
    by_place(s->won, s->seats, won);
    EACH(seat, 0, s->seats) scored |= !!(s->won[seat] & d->penalties) << seat;
    if (d->partners) scored = (scored | scored << 2 | scored >> 2) & 15;
    unsigned shooters = count(scored) == 1 + d->partners && !(scored & 1) ? scored : 0;
    EACH(seat, 1, s->seats)
        if (shooters >> seat & 1) likely |= s->likely[seat], played |= s->played[seat];
    float table[] = {
        s->seats == 3, s->seats == 5, s->seats == 6,
        d->partners, d->spot_hearts, d->black_maria, d->shoot_the_sun,
        d->jack != 0, d->no_tricks_bonus,
        s->to_play - lesser(s->to_play, 3),
        (s->seats > 4) * s->position * 0.25f,
        d->ply < s->seats && d->first_trick_points,
    };
    EACH(n, 0, 12) *out++ = table[n];
    EACH(n, 0, 4) *out++ = sqrtf(points(d, piles[n]) * 2.f / d->moon_points);
    EACH(n, 0, 3) *out++ = few(in_suit(piles[n] & d->penalties & ~QUEEN, 3));
    EACH(place, 1, 4) *out++ = !won[place];
    *out++ = d->no_tricks_bonus && !won[0];
    *out++ = d->partners && scored == 5;
    *out++ = d->partners && s->position && s->winner == 2;
    *out++ = shooters != 0;
    *out++ = !!(shooters & ((2u << s->to_play) - 1));
    *out++ = (s->position > 0) & shooters >> s->winner;
    out = heights(lengths(out, likely), played);
    return heights(heights(out, played & d->leads), played & d->thrown);
}

static void prospects(const Decision *d, const Sight *s, float *out) {
    const double *by_suit[] = {s->losers, s->winners, s->exits};
    double sums[3][5] = {0};
    float safe[5], moon_open = 1;
    for (int seat = 1; seat < s->seats; seat += 1 + d->partners)
        moon_open *= !(s->won[seat] & d->penalties);
    EACH(kind, 0, 3) EACH(suit, 0, 4) sums[kind][4] += sums[kind][suit] = by_suit[kind][suit];
    EACH(kind, 0, 3) EACH(n, 0, 5) *out++ = sqrtf(sums[kind][n] * 0.25f);
    EACH(n, 0, 5) safe[n] = expf(-sums[0][n]);
    *out++ = safe[2];
    *out++ = safe[4];
    *out++ = moon_open;
    EACH(n, 0, 5) *out++ = moon_open * safe[n];
    *out++ = moon_open * fmaxf(1 - sums[0][4] * 0.25f, 0);
    EACH(suit, 0, 4)
        *out++ = count(in_suit(s->unseen, suit)) * 0.25f / (s->holders[suit] + !s->holders[suit]);
    EACH(n, 2, 6) *out++ = count(s->mine) == n;
}

void write_situation(const Decision *d, const Sight *s, float *out) {
    prospects(d, s, stakes(d, s, signs(d, s, standing(d, s, cards(d, s, out)))));
}
