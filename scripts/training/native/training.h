/* The trainer's inner loops: describing decisions, running the network, and its gradient. */

#pragma once

#include <stdint.h>

/* These agree with bots/expert/, and the tests hold them to it. */
enum { SITUATION_SIZE = 416, TRAIT_SIZE = 128, SECRET_SIZE = 224 };
enum { MOST_SEATS = 6, MOST_CARDS = 17, WIDEST = SITUATION_SIZE };

/* A set of cards, sixteen bits a suit. */
typedef uint64_t Cards;
#define ONE_SUIT 0x1fffULL
#define DIAMONDS (ONE_SUIT << 16)
#define HEARTS (ONE_SUIT << 32)
#define JACK (1ULL << 25)
#define QUEEN (1ULL << 58)

/* One row of a Batch with its rules, and what was chosen there. decisions.py mirrors it. */
typedef struct {
    Cards held[MOST_SEATS], played[MOST_SEATS], won[MOST_SEATS];
    Cards lack[MOST_SEATS], passed[MOST_SEATS], skipped[MOST_SEATS];
    Cards trick, led, high, leads, thrown, moves, picked;
    Cards deck, penalties, breakers, jack, singular;
    int16_t offset, turn, winner, ply, seats, moon_points, partners, spot_hearts, black_maria;
    int16_t shoot_the_sun, no_tricks_bonus, first_trick_points, lead_hearts_anytime, unused;
    float log_chance, value, advantage, weight, dice;
} Decision;

/* A decision as the seat on turn sees it, like bots/expert/sight.py. Seats count from that one. */
typedef struct {
    Cards mine, unseen, given, received, threats, likely_threats;
    Cards played[MOST_SEATS], won[MOST_SEATS], possible[MOST_SEATS], likely[MOST_SEATS];
    Cards held[MOST_SEATS]; /* Only the critic and the answers for `belief` may use this. */
    int seats, position, to_play, winner, voids_behind[4], holders[4];
    double losers[4], winners[4], exits[4]; /* the Outlook of bots/expert/sight.py */
} Sight;

typedef struct {
    int beaten, stuck, taking, exit;
} Risks;

extern uint8_t LEVEL[256];
Risks risks_of(const Sight *s, int card);
void sum_risks(Sight *s);
void write_true_risks(const Sight *s, float *out);

void look(const Decision *d, Sight *s);
void write_situation(const Decision *d, const Sight *s, float *out);
void write_traits(const Decision *d, const Sight *s, int card, float *flags);
void write_secrets(const Decision *d, const Sight *s, float *out);

/* c (m by n) += a (m by k, its rows `stride` apart) times b (k by n). */
void add_product(const float *a, int stride, const float *b, float *c, int m, int k, int n);
/* c (k by n) += the transpose of a (m by k) times b (m by n). */
void add_transposed_product(const float *a, const float *b, float *c, int m, int k, int n);

static inline unsigned in_suit(Cards cards, int suit) { return cards >> 16 * suit & ONE_SUIT; }
static inline int count(Cards cards) { return __builtin_popcountll(cards); }
static inline int lowest(Cards cards) { return __builtin_ctzll(cards); }
static inline int lesser(int a, int b) { return a < b ? a : b; }

/* The network sees four places: own, left, across and right. */
static inline int place_of(int seat, int seats) { return seat == seats - 1 ? 3 : lesser(seat, 2); }

static inline void by_place(const Cards *by_seat, int seats, Cards *places) {
    places[0] = places[1] = places[2] = places[3] = 0;
    for (int seat = 0; seat < seats; seat++) places[place_of(seat, seats)] |= by_seat[seat];
}
