/* Elementary functions of a vector.
 *
 * The coefficients are minimax fits of the relative error, by Lawson's reweighted least squares, over the
 * range that each comment gives. They are listed from the highest power down. */
#ifndef TPK_KERNELS_ELEMENTARY_H
#define TPK_KERNELS_ELEMENTARY_H

#include "kernels/vector.h"

/* ln 2 in two parts. The first has 9 bits, so its product with an exponent is exact. */
#define LN2_HIGH 0.693359375F
#define LN2_LOW (-2.12194440e-4F)

INLINE vector polynomial(vector x, const float *coefficients, size_t count) {
    /* A leading 1 needs only an addition, which many CPUs run beside their multipliers. */
    vector sum = coefficients[0] == 1 ? x + splat(coefficients[1])
                                      : multiply_add(splat(coefficients[0]), x, splat(coefficients[1]));
    UNROLLED
    for (size_t i = 2; i < count; i++)
        sum = multiply_add(sum, x, splat(coefficients[i]));
    return sum;
}

/* x P(x^2) / Q(x^2) on |x| <= 9.02, past which tanh rounds to 1. Only the square is held to that range, so
 * the quotient goes on to cross 1, and the clamp makes it saturate exactly however the CPU rounds. */
INLINE vector hyperbolic_tangent(vector x) {
    static const float p[] = {1.33842873e-08F, 2.063582e-05F, 0.00349745754F, 0.133826872F, 1};
    static const float q[] = {7.79024776e-07F, 0.000328851712F, 0.0258843604F, 0.467160084F, 1};
    const vector square = at_most(x * x, splat(9.02F * 9.02F));
    return clamp(x * polynomial(square, p, TPK_COUNT(p)) / polynomial(square, q, TPK_COUNT(q)), -1, 1);
}

/* The logistic function as 1/2 + tanh(x / 2) / 2, in the same way but one degree lower, on |x| <= 15.8. It
 * stays within [0, 1] and its absolute error is under 3e-7, which suits a gate but not a probability near 0.
 */
INLINE vector gate_logistic(vector x) {
    static const float p[] = {46.1917753F, 47319.3626F, 8259470.76F, 255336013.0F};
    static const float q[] = {1, 3840.35507F, 1523960.4F, 118149704.0F, 1.02134405e+09F};
    const vector square = at_most(x * x, splat(15.8F * 15.8F));
    const vector odd_part = x * polynomial(square, p, TPK_COUNT(p)) / polynomial(square, q, TPK_COUNT(q));
    return clamp(odd_part + splat(0.5F), 0, 1);
}

INLINE vector power_of_two(vector_integers exponent) {
    return (vector)(((vector_bits)exponent + 127U) << 23);
}

/* 2^n (1 + r + r^2 P(r)), where x = n ln 2 + r and |r| <= ln 2 / 2. */
INLINE vector exponential(vector x) {
    static const float p[] = {0.0013814566F, 0.00836873726F, 0.0416683899F, 0.166665205F, 0.499999934F};
    x = clamp(x, -89, 89);
    /* Adding 1.5 * 2^23 rounds to a whole number, and leaves it in the low bits. */
    const vector shift = splat(0x1.8p23F);
    const vector shifted = multiply_add(x, splat(1.44269504F), shift);
    const vector n = shifted - shift;
    const vector r = multiply_add(n, splat(-LN2_LOW), multiply_add(n, splat(-LN2_HIGH), x));
    const vector fraction = multiply_add(r * r, polynomial(r, p, TPK_COUNT(p)), r) + splat(1);
    /* In two factors, because 2^n itself may be out of range. */
    const vector_bits exponent = (vector_bits)shifted - (vector_bits)shift;
    const vector_integers half = (vector_integers)exponent >> 1;
    return fraction * power_of_two(half) * power_of_two((vector_integers)(exponent - (vector_bits)half));
}

/* Takes exp only of a negative number, so that neither tail overflows or cancels. */
INLINE vector logistic(vector x) {
    const vector e = exponential(-absolute(x));
    return choose(is_less(x, splat(0)), e, splat(1)) / (splat(1) + e);
}

/* log(x) + correction, as n ln 2 + f - f^2 / 2 + f^3 P(f), where x = 2^n (1 + f) and 1 + f is between the
 * roots of 1/2 and 2. The small terms are added first. */
INLINE vector corrected_logarithm(vector x, vector correction) {
    static const float p[] = {-0.0763453627F, 0.127616399F,  -0.131601974F, 0.142017507F, -0.166233552F,
                              0.200012271F,   -0.250008211F, 0.333333317F,  -0.5F};
    const vector_integers exponent =
        (vector_integers)((vector_bits)x - (vector_bits)splat(0.707106781F)) >> 23;
    const vector n = __builtin_convertvector(exponent, vector);
    const vector f = (vector)((vector_bits)x - ((vector_bits)exponent << 23)) - splat(1);
    const vector small =
        multiply_add(f * f, polynomial(f, p, TPK_COUNT(p)), multiply_add(n, splat(LN2_LOW), correction));
    vector y = multiply_add(n, splat(LN2_HIGH), f + small);
    y = choose(is_less(x, splat(FLT_MIN)), splat(-INFINITY), y);
    y = choose(is_less(x, splat(0)), splat(NAN), y);
    return choose(is_less(x, splat(INFINITY)), y, x);
}

INLINE vector logarithm(vector x) {
    return corrected_logarithm(x, splat(0));
}

/* What rounding 1 + x loses comes back through the logarithm's derivative. */
INLINE vector logarithm_of_one_plus(vector x) {
    const vector sum = splat(1) + x;
    return choose(is_equal(sum, splat(1)), x, corrected_logarithm(sum, (x - (sum - splat(1))) / sum));
}

#endif
