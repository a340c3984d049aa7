/* Products of matrices whose widths are multiples of 32.

   Two in three of the network's inputs and rectified numbers are zero. Passing over those makes
   this faster than a library's dense product. */

#include "holdings.h"

/* The compiler's own vectors, which it maps onto whatever the processor has. */
typedef float Eight __attribute__((vector_size(32), aligned(4)));

/* A strip of b, DEPTH rows of WIDE vectors, fits the nearest cache, and one row the registers. */
enum { DEPTH = 64, WIDE = 12 };

/* A part of the left matrix: its rows and columns are so many numbers apart. */
typedef struct {
    const float *numbers;
    int rows, depth, row_step, depth_step;
    const uint64_t *nonzero; /* for each row, a bit for each column */
} Part;

static inline __attribute__((always_inline)) void add_strip(int wide, Part a, const float *b,
                                                            float *c, int n) {
    _Alignas(64) Eight strip[DEPTH * WIDE];
    EACH(p, 0, a.depth) EACH(j, 0, wide) strip[p * wide + j] = ((const Eight *)(b + p * n))[j];
    EACH(i, 0, a.rows) {
        if (!a.nonzero[i]) continue;
        Eight sums[WIDE], *out = (Eight *)(c + i * n);
        const float *row = a.numbers + i * a.row_step;
#pragma GCC unroll 12
        EACH(j, 0, wide) sums[j] = out[j];
        for (uint64_t left = a.nonzero[i]; left; left &= left - 1) {
            long p = lowest(left);
            float factor = row[p * a.depth_step];
            const Eight *from = strip + p * wide;
#pragma GCC unroll 12
            EACH(j, 0, wide) sums[j] += factor * from[j];
        }
#pragma GCC unroll 12
        EACH(j, 0, wide) out[j] = sums[j];
    }
}

static void add_part(Part a, const float *b, float *c, int n) {
    int j = 0;
    for (; n - j >= 96 && n - j != 128; j += 96) add_strip(12, a, b + j, c + j, n);
    for (; n - j >= 64; j += 64) add_strip(8, a, b + j, c + j, n);
    if (j < n) add_strip(4, a, b + j, c + j, n);
}

static inline uint64_t nonzero_of_32(const float *numbers) {
    uint32_t flags = 0;
#pragma GCC unroll 1
    EACH(p, 0, 32) flags |= (uint32_t)(numbers[p] != 0) << p;
    return flags;
}

void add_product(const float *a, int stride, const float *b, float *c, int m, int k, int n) {
    uint64_t nonzero[m + 1];
    for (int p = 0; p < k; p += DEPTH) {
        int depth = lesser(DEPTH, k - p);
        EACH(i, 0, m) {
            const float *row = a + i * stride + p;
            nonzero[i] = nonzero_of_32(row) | (depth > 32 ? nonzero_of_32(row + 32) << 32 : 0);
        }
        add_part((Part){a + p, m, depth, stride, 1, nonzero}, b + p * n, c, n);
    }
}

void add_transposed_product(const float *a, const float *b, float *c, int m, int k, int n) {
    uint64_t nonzero[k];
    for (int p = 0; p < m; p += DEPTH) {
        int depth = lesser(DEPTH, m - p);
        EACH(i, 0, k) nonzero[i] = 0;
        EACH(q, 0, depth) EACH(i, 0, k) nonzero[i] |= (uint64_t)(a[(p + q) * k + i] != 0) << q;
        add_part((Part){a + p * k, k, depth, 1, k, nonzero}, b + p * n, c, n);
    }
}
