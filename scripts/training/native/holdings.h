/* Numbers about the holding in one suit, like bots/expert/bits.py. */

#pragma once

#include <math.h>

#include "training.h"

#define EACH(name, from, to) for (int name = from; name < to; name++)

static inline int top(unsigned ranks) { return 31 - __builtin_clz(2 * ranks + 1); }
static inline int bottom(unsigned ranks) { return lowest(ranks | 1 << 13) + 1; }
static inline unsigned over(unsigned ranks) { return ONE_SUIT & -(1u << top(ranks)); }
static inline unsigned under(unsigned ranks) { return (1u << (bottom(ranks) - 1)) - 1; }
static inline float few(unsigned ranks) { return sqrtf(count(ranks) * 0.25f); }

/* Each of these writes its numbers for the four suits, and returns where the next ones go. */

static inline float *planes(float *out, Cards cards) {
    EACH(suit, 0, 4) EACH(rank, 0, 13) *out++ = in_suit(cards, suit) >> rank & 1;
    return out;
}

static inline float *summaries(float *out, Cards cards) {
    EACH(suit, 0, 4) {
        unsigned ranks = in_suit(cards, suit);
        *out++ = count(ranks) * 0.25f;
        *out++ = top(ranks) * (1.f / 13);
        *out++ = (ranks != 0) * bottom(ranks) * (1.f / 13);
    }
    return out;
}

static inline float *heights(float *out, Cards cards) {
    EACH(suit, 0, 4) *out++ = top(in_suit(cards, suit)) * (1.f / 13);
    return out;
}

static inline float *lengths(float *out, Cards cards) {
    EACH(suit, 0, 4) *out++ = few(in_suit(cards, suit));
    return out;
}

static inline float *voids(float *out, Cards cards) {
    EACH(suit, 0, 4) *out++ = !in_suit(cards, suit);
    return out;
}

/* How many of the cards are above all the rest, and then how many below. */
static inline float *extremes(float *out, Cards cards, Cards rest) {
    EACH(suit, 0, 4) *out++ = few(in_suit(cards, suit) & over(in_suit(rest, suit)));
    EACH(suit, 0, 4) *out++ = few(in_suit(cards, suit) & under(in_suit(rest, suit)));
    return out;
}
