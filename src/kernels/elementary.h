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
    vector sum = splat(coefficients[0]);
    UNROLLED
    for (size_t i = 1; i < count; i++)
        sum = multiply_add(sum, x, splat(coefficients[i]));
    return sum;
}

INLINE vector power_of_two(vector_integers exponent) {
    return (vector)(((vector_bits)exponent + 127U) << 23);
}

/* Splits exp(x) as 2^n (1 + fraction), for |x| < 350. With x = n ln 2 + r, the fraction is r + r^2 P(r) on
 * |r| <= ln 2 / 2. */
INLINE vector exponential_fraction(vector x, vector_integers *exponent) {
    static const float p[] = {0.0013814566F, 0.00836873726F, 0.0416683899F, 0.166665205F, 0.499999934F};
    /* Adding 1.5 * 2^23 rounds to a whole number, and leaves it in the low bits. */
    const vector shift = splat(0x1.8p23F);
    const vector shifted = multiply_add(x, splat(1.44269504F), shift);
    *exponent = (vector_integers)((vector_bits)shifted - (vector_bits)shift);
    const vector n = shifted - shift;
    const vector r = multiply_add(n, splat(-LN2_LOW), multiply_add(n, splat(-LN2_HIGH), x));
    return multiply_add(r * r, polynomial(r, p, TPK_COUNT(p)), r);
}

INLINE vector exponential(vector x) {
    vector_integers exponent;
    const vector fraction = exponential_fraction(clamp(x, -89, 89), &exponent);
    /* In two factors, because 2^n itself may be out of range. */
    const vector_integers half = exponent >> 1;
    return (fraction + splat(1)) * power_of_two(half) * power_of_two(exponent - half);
}

/* e / (e + 2), where e = exp(2 |x|) - 1. It cannot pass 1, and is 1 once the 2 is rounded away. */
INLINE vector hyperbolic_tangent(vector x) {
    vector_integers exponent;
    const vector fraction = exponential_fraction(at_most(absolute(x + x), splat(20)), &exponent);
    const vector scale = power_of_two(exponent);
    const vector e = multiply_add(fraction, scale, scale - splat(1));
    return (vector)((vector_bits)(e / (e + splat(2))) | ((vector_bits)x & SIGN_BIT));
}

/* Takes exp only of a negative number, so that neither tail overflows or cancels. */
INLINE vector logistic(vector x) {
    const vector e = exponential(-absolute(x));
    return choose(is_less(x, splat(0)), e, splat(1)) / (splat(1) + e);
}

/* x + x P(x^2) for |x| < 1, and 1 - exp(Q(|x| - 1)) from there to 4, where it has rounded to 1. */
INLINE vector error_function(vector x) {
    static const float p[] = {7.85381053e-05F, -0.000801017974F, 0.00518832635F, -0.026853811F,
                              0.112835854F,    -0.37612626F,     0.128379166F};
    static const float q[] = {-1.94495751e-05F, 0.000277731655F, -0.0019892375F, 0.0100262528F,
                              -0.0415549353F,   -0.843108654F,   -2.63896751F,   -1.84960556F};
    const vector size = at_most(absolute(x), splat(4));
    const vector raised = size * splat(16); /* So that x P cannot underflow where x does not. */
    const vector near =
        multiply_add(raised, polynomial(size * size, p, TPK_COUNT(p)), raised) * splat(0.0625F);
    const vector far = splat(1) - exponential(polynomial(size - splat(1), q, TPK_COUNT(q)));
    return (vector)((vector_bits)choose(is_less(size, splat(1)), near, far) | ((vector_bits)x & SIGN_BIT));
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
