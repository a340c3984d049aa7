/* Running the network, and choosing cards with it. */

#include "network.h"

#include <string.h>

#include "holdings.h"

void linear(const Layer *layer, const float *in, int stride, float *out, int rows) {
    int width = layer->outputs;
    const float *bias = layer->weights + layer->inputs * width;
    EACH(row, 0, rows) memcpy(out + row * width, bias, width * sizeof(float));
    add_product(in, stride, layer->weights, out, rows, layer->inputs, width);
}

static void rectify(float *numbers, int size) {
    EACH(n, 0, size) numbers[n] = numbers[n] > 0 ? numbers[n] : 0;
}

static void rectified(const Layer *layer, const float *in, int stride, float *out, int rows) {
    linear(layer, in, stride, out, rows);
    rectify(out, rows * layer->outputs);
}

static void describe(const Decision *lot, int rows, Run *run) {
    int cards = 0;
    EACH(row, 0, rows) {
        Sight *sight = &run->sights[row];
        look(&lot[row], sight);
        write_situation(&lot[row], sight, run->situation + row * SITUATION_SIZE);
        for (Cards moves = lot[row].moves; moves; moves &= moves - 1)
            write_traits(&lot[row], sight, lowest(moves), run->traits + cards++ * TRAIT_SIZE);
        run->starts[row + 1] = cards;
    }
}

static void log_softmax(float *scores, int size) {
    float best = scores[0], sum = 0;
    EACH(n, 1, size) best = scores[n] > best ? scores[n] : best;
    EACH(n, 0, size) sum += expf(scores[n] - best);
    best += logf(sum);
    EACH(n, 0, size) scores[n] -= best;
}

void run_policy(const PolicyNetwork *net, const Decision *lot, int rows, Run *run) {
    int width = net->second.outputs;
    describe(lot, rows, run);
    rectified(&net->first, run->situation, SITUATION_SIZE, run->first, rows);
    rectified(&net->second, run->first, net->first.outputs, run->second, rows);
    memcpy(run->digest, run->second, rows * width * sizeof(float));
    memset(run->context, 0, rows * KEY_SIZE * sizeof(float));
    if (net->third.inputs) {
        rectified(&net->third, run->second, width, run->third, rows);
        EACH(n, 0, rows * width) run->digest[n] += run->third[n];
        linear(&net->context, run->digest, width, run->context, rows);
    }
    linear(&net->query, run->digest, width, run->query, rows);
    linear(&net->key, run->traits, TRAIT_SIZE, run->keys, run->starts[rows]);
    EACH(row, 0, rows) {
        EACH(card, run->starts[row], run->starts[row + 1]) {
            float *key = run->keys + card * KEY_SIZE, score = 0;
            EACH(n, 0, KEY_SIZE) key[n] += run->context[row * KEY_SIZE + n];
            rectify(key, KEY_SIZE);
            EACH(n, 0, KEY_SIZE) score += key[n] * run->query[row * KEY_SIZE + n];
            run->logs[card] = score;
        }
        log_softmax(run->logs + run->starts[row], count(lot[row].moves));
    }
}

void run_critic(const PolicyNetwork *net, const Decision *lot, int rows, Run *run) {
    int width = net->critic.outputs;
    EACH(row, 0, rows) write_secrets(&lot[row], &run->sights[row], run->secret + row * SECRET_SIZE);
    linear(&net->critic, run->digest, net->critic.inputs, run->critic, rows);
    const float *weights = net->secret.weights;
    add_product(run->secret, SECRET_SIZE, weights, run->critic, rows, SECRET_SIZE, width);
    rectify(run->critic, rows * width);
    rectified(&net->judgement, run->critic, width, run->judgement, rows);
    linear(&net->value, run->judgement, net->judgement.outputs, run->value, rows);
}

/* By the decision's dice, or else the favourite. */
static void pick(Decision *d, const float *logs, int exploring) {
    int choice = 0, size = count(d->moves);
    if (exploring)
        for (float left = d->dice; choice < size - 1 && (left -= expf(logs[choice])) > 0;) choice++;
    else
        EACH(n, 1, size) choice = logs[n] > logs[choice] ? n : choice;
    Cards moves = d->moves;
    EACH(n, 0, choice) moves &= moves - 1;
    d->picked = moves & -moves;
    d->log_chance = logs[choice];
}

/* Fills in `picked` and `log_chance`, and for a network that is exploring `value` too. */
void choose(const PolicyNetwork *net, Decision *decisions, int size, int exploring) {
    static _Thread_local Run run;
    for (Decision *lot = decisions; lot < decisions + size; lot += LOT) {
        int rows = lesser(LOT, decisions + size - lot);
        run_policy(net, lot, rows, &run);
        EACH(row, 0, rows) pick(&lot[row], run.logs + run.starts[row], exploring);
        if (!exploring) continue;
        run_critic(net, lot, rows, &run);
        EACH(row, 0, rows) lot[row].value = run.value[row * VALUE_SIZE];
    }
}
