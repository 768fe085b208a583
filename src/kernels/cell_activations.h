/* The activations inside recurrent cells: rational functions, for their few operations and short latency.
 *
 * Each works in place on up to ABREAST vectors, a step at a time for all of them. A CPU's scheduler holds too
 * few instructions to overlap such long chains by itself, and the vectors share each constant's load. */
#ifndef TPK_KERNELS_CELL_ACTIVATIONS_H
#define TPK_KERNELS_CELL_ACTIVATIONS_H

#include "kernels/vector.h"

enum { ABREAST = 4 };

/* The coefficients are listed from the highest power down. If the first is 1, the first step is an addition,
 * which many CPUs run beside their multipliers. */
INLINE void polynomials(vector *y, const vector *x, int count, const float *coefficients, size_t terms,
                        bool monic) {
    const vector first = splat(coefficients[0]), second = splat(coefficients[1]);
    UNROLLED
    for (int i = 0; i < count; i++)
        y[i] = pinned(monic ? x[i] + second : multiply_add(first, x[i], second));
    UNROLLED
    for (size_t term = 2; term < terms; term++) {
        const vector coefficient = splat(coefficients[term]);
        UNROLLED
        for (int i = 0; i < count; i++)
            y[i] = pinned(multiply_add(y[i], x[i], coefficient));
    }
}

/* x P(x^2) / Q(x^2), a minimax fit of the relative error on |x| <= range. Only the square is held to that
 * range. Beyond it the quotient grows with x and crosses the function's limit, so a clamp makes it saturate
 * exactly however the CPU rounds. */
INLINE void odd_rationals(vector *x, int count, float range, const float *p, size_t p_terms, const float *q,
                          size_t q_terms) {
    const bool monic = q[0] == 1;
    /* Left to itself, a compiler keeps the coefficients in registers across the caller's loop, and spills the
     * working values instead. This hides that they are the same each time. */
    __asm__ volatile("" : "+r"(p), "+r"(q));
    vector squares[ABREAST], y[ABREAST];
    UNROLLED
    for (int i = 0; i < count; i++)
        squares[i] = at_most(x[i] * x[i], splat(range * range));
    polynomials(y, squares, count, p, p_terms, false);
    UNROLLED
    for (int i = 0; i < count; i++)
        x[i] = pinned(x[i] * y[i]);
    polynomials(y, squares, count, q, q_terms, monic);
    UNROLLED
    for (int i = 0; i < count; i++)
        x[i] = pinned(x[i] / y[i]);
}

/* tanh, within [-1, 1] and good to 7 ULP. Past 9.02 it rounds to 1. */
INLINE void squash(vector *x, int count) {
    static const float p[] = {1.33842873e-08F, 2.063582e-05F, 0.00349745754F, 0.133826872F, 1};
    static const float q[] = {7.79024776e-07F, 0.000328851712F, 0.0258843604F, 0.467160084F, 1};
    odd_rationals(x, count, 9.02F, p, TPK_COUNT(p), q, TPK_COUNT(q));
    UNROLLED
    for (int i = 0; i < count; i++)
        x[i] = clamp(x[i], -1, 1);
}

/* The logistic function as 1/2 + tanh(x / 2) / 2, within [0, 1]. Its absolute error is under 3e-7, which
 * suits a gate but not a probability near 0. */
INLINE void open_gates(vector *x, int count) {
    static const float p[] = {46.1917753F, 47319.3626F, 8259470.76F, 255336013.0F};
    static const float q[] = {1, 3840.35507F, 1523960.4F, 118149704.0F, 1.02134405e+09F};
    odd_rationals(x, count, 15.8F, p, TPK_COUNT(p), q, TPK_COUNT(q));
    UNROLLED
    for (int i = 0; i < count; i++)
        x[i] = clamp(x[i] + splat(0.5F), 0, 1);
}

#endif
