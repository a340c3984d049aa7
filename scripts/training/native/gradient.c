/* The losses, and their slopes carried back through the network. */

#include <string.h>

#include "holdings.h"
#include "network.h"

static const float CLIP = 0.2f, VALUE_WEIGHT = 0.5f, BELIEF_WEIGHT = 0.03f, REVIVAL = 0.3f;

static _Thread_local Run run;
/* The slopes of the loss: by the digest, by the layer at hand and by the one before that. */
static _Thread_local _Alignas(64) Rows d_digest, d_layer, d_before;
static _Thread_local _Alignas(64) float d_scores[LOT * MOST_CARDS];
static _Thread_local _Alignas(64) float d_keys[LOT * MOST_CARDS * KEY_SIZE];

static float *cleared(float *numbers, int size) { return memset(numbers, 0, size * sizeof(float)); }

/* Adds to the layer's slope, and to that of its inputs if `d_in` is given. */
static void back(const Layer *layer, const float *in, const float *d_out, float *d_in, int rows) {
    int width = layer->outputs;
    float *d_bias = layer->slope + layer->inputs * width;
    add_transposed_product(in, d_out, layer->slope, rows, layer->inputs, width);
    EACH(row, 0, rows) EACH(n, 0, width) d_bias[n] += d_out[row * width + n];
    if (d_in) add_product(d_out, width, layer->transposed, d_in, rows, width, layer->inputs);
}

/* The same for a rectified layer, whose outputs were `out`. It changes `d_out`. */
static void back_rectified(const Layer *layer, const float *in, const float *out, float *d_out,
                           float *d_in, int rows) {
    EACH(n, 0, rows * layer->outputs) d_out[n] = out[n] > 0 ? d_out[n] : 0;
    back(layer, in, d_out, d_in, rows);
}

/* Proximal policy optimisation; or, to imitate, cross-entropy. Curiosity rewards entropy, and also
   the mean log of the chances, which unlike entropy revives a card that has been given up on. */
static float choice_loss(const Decision *d, const float *logs, float *slopes, float curiosity,
                         int imitating) {
    int size = count(d->moves), choice = count(d->moves & (d->picked - 1));
    float ratio = expf(logs[choice] - d->log_chance), chances[MOST_CARDS], entropy = 0;
    float mean_log = 0;
    float limited = d->advantage > 0 ? fminf(ratio, 1 + CLIP) : fmaxf(ratio, 1 - CLIP);
    float pull = imitating ? 1 : d->advantage * ratio * (limited == ratio);
    EACH(n, 0, size) entropy -= (chances[n] = expf(fmaxf(logs[n], -30))) * logs[n];
    EACH(n, 0, size) {
        float narrowing = chances[n] * (logs[n] + entropy) + REVIVAL * (chances[n] - 1.f / size);
        mean_log += logs[n] / size;
        slopes[n] = d->weight * (pull * (chances[n] - (n == choice)) + curiosity * narrowing);
    }
    float gain = imitating ? logs[choice] : d->advantage * limited;
    return -d->weight * (gain + curiosity * (entropy + REVIVAL * mean_log));
}

static void back_from_scores(const PolicyNetwork *net, int rows) {
    float *d_query = cleared(d_layer, rows * KEY_SIZE);
    float *d_context = cleared(d_before, rows * KEY_SIZE);
    EACH(row, 0, rows) EACH(card, run.starts[row], run.starts[row + 1]) EACH(n, 0, KEY_SIZE) {
        float key = run.keys[card * KEY_SIZE + n], query = run.query[row * KEY_SIZE + n];
        d_query[row * KEY_SIZE + n] += d_scores[card] * key;
        d_keys[card * KEY_SIZE + n] = key > 0 ? d_scores[card] * query : 0;
        d_context[row * KEY_SIZE + n] += d_keys[card * KEY_SIZE + n];
    }
    back(&net->key, run.traits, d_keys, 0, run.starts[rows]);
    back(&net->query, run.digest, d_query, d_digest, rows);
    if (net->context.inputs) back(&net->context, run.digest, d_context, d_digest, rows);
}

/* The squared error of the critic. */
static double back_from_value(const PolicyNetwork *net, const Decision *lot, int rows) {
    double loss = 0;
    run_critic(net, lot, rows, &run);
    cleared(d_layer, rows * VALUE_SIZE);
    EACH(row, 0, rows) {
        float error = run.value[row * VALUE_SIZE] - lot[row].value - lot[row].advantage;
        d_layer[row * VALUE_SIZE] = VALUE_WEIGHT * lot[row].weight * error;
        loss += d_layer[row * VALUE_SIZE] * error / 2;
    }
    back(&net->value, run.judgement, d_layer, cleared(d_before, rows * net->value.inputs), rows);
    cleared(d_layer, rows * net->judgement.inputs);
    back_rectified(&net->judgement, run.critic, run.judgement, d_before, d_layer, rows);
    back_rectified(&net->critic, run.digest, run.critic, d_layer, d_digest, rows);
    const Layer *secret = &net->secret;
    add_transposed_product(run.secret, d_layer, secret->slope, rows, SECRET_SIZE, secret->outputs);
    return loss;
}

/* The cross-entropy of a guess at the place that holds each unseen card, 64 scores to a place. */
static double back_from_belief(const PolicyNetwork *net, const Decision *lot, int rows) {
    int width = net->belief.outputs;
    double loss = 0;
    linear(&net->belief, run.digest, net->belief.inputs, d_before, rows);
    cleared(d_layer, rows * width);
    EACH(row, 0, rows) {
        const Sight *s = &run.sights[row];
        if (lot[row].ply < 0) continue;
        Cards possible[4], held[4];
        by_place(s->possible, s->seats, possible);
        by_place(s->held, s->seats, held);
        float weight = BELIEF_WEIGHT * lot[row].weight, all_right = 1;
        for (Cards cards = s->unseen; cards; cards &= cards - 1) {
            int card = lowest(cards), at = row * width + card;
            float odds[3], sum = 0, right = 0;
            EACH(n, 0, 3)
                sum += odds[n] = (possible[n + 1] >> card & 1) * expf(d_before[at + 64 * n]);
            EACH(n, 0, 3) {
                int holds = held[n + 1] >> card & 1;
                d_layer[at + 64 * n] = weight * (odds[n] / sum - holds);
                right += holds * odds[n] / sum;
            }
            all_right *= right;
        }
        loss -= weight * logf(fmaxf(all_right, 1e-37f));
    }
    back(&net->belief, run.digest, d_layer, d_digest, rows);
    return loss;
}

static void back_from_digest(const PolicyNetwork *net, int rows) {
    if (net->third.inputs) {
        memcpy(d_layer, d_digest, rows * net->third.outputs * sizeof(float));
        back_rectified(&net->third, run.second, run.third, d_layer, d_digest, rows);
    }
    cleared(d_layer, rows * net->first.outputs);
    back_rectified(&net->second, run.first, run.second, d_digest, d_layer, rows);
    back_rectified(&net->first, run.situation, run.first, d_layer, 0, rows);
}

/* Adds the gradient of the summed loss to the layers' slopes, and returns that loss. */
double add_gradient(const PolicyNetwork *net, const Decision *decisions, int size, float curiosity,
                    int imitating) {
    double loss = 0;
    for (const Decision *lot = decisions; lot < decisions + size; lot += LOT) {
        int rows = lesser(LOT, decisions + size - lot);
        run_policy(net, lot, rows, &run);
        cleared(d_digest, rows * net->second.outputs);
        EACH(row, 0, rows) {
            int at = run.starts[row];
            loss += choice_loss(&lot[row], run.logs + at, d_scores + at, curiosity, imitating);
        }
        back_from_scores(net, rows);
        if (!imitating) loss += back_from_value(net, lot, rows) + back_from_belief(net, lot, rows);
        back_from_digest(net, rows);
    }
    return loss;
}
