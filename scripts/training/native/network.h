/* The network of bots/expert/network.py, with a critic that sees every hand and is not shipped. */

#pragma once

#include "training.h"

/* A layer that a network lacks has no inputs. `weights` and `slope` have the bias as a last row. */
typedef struct {
    int inputs, outputs;
    const float *weights, *transposed;
    float *slope;
} Layer;

typedef struct {
    Layer first, second, third, query, context, key, belief, critic, secret, judgement, value;
} PolicyNetwork;

/* So many decisions at a time stay in the cache. */
enum { LOT = 192, KEY_SIZE = 64, VALUE_SIZE = 32 };
typedef float Rows[LOT * WIDEST];

/* What a run leaves for the way back. The cards of decision n are those from starts[n] on. */
typedef struct {
    _Alignas(64) Rows situation, secret, first, second, third, digest, query, context;
    Rows critic, judgement, value;
    float traits[LOT * MOST_CARDS * TRAIT_SIZE], keys[LOT * MOST_CARDS * KEY_SIZE];
    float logs[LOT * MOST_CARDS];
    int starts[LOT + 1];
    Sight sights[LOT];
} Run;

void linear(const Layer *layer, const float *in, int stride, float *out, int rows);
void run_policy(const PolicyNetwork *net, const Decision *lot, int rows, Run *run);
void run_critic(const PolicyNetwork *net, const Decision *lot, int rows, Run *run);
