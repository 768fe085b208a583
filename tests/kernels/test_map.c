/* Element-wise kernels and reductions against float64 and C's own operators. */
#include <float.h>

#include "kernels/kernel_testing.h"

static double logistic(double x) {
    return 1 / (1 + exp(-x));
}

typedef struct {
    const char *name;
    map_function function;
    double (*exact)(double);
    double ulps;
} elementary_function;

static const elementary_function elementary_functions[] = {
    {"exp", MAP_EXP, exp, 1.5},    {"log", MAP_LOG, log, 1.5},  {"log1p", MAP_LOG1P, log1p, 1.5},
    {"sqrt", MAP_SQRT, sqrt, 0.5}, {"tanh", MAP_TANH, tanh, 4}, {"logistic", MAP_LOGISTIC, logistic, 3},
    {"erf", MAP_ERF, erf, 2},
};

static const float special_values[] = {0,        -0.0F,   1,        -1,       0.5F,      -2.5F,  FLT_MIN,
                                       -FLT_MIN, 1e-20F,  88.7F,    88.8F,    -87.3F,    -87.4F, 1e4F,
                                       -1e4F,    FLT_MAX, -FLT_MAX, INFINITY, -INFINITY, NAN,    -NAN};

static void check_elementary_functions(const float *x, int64_t count) {
    float *y = guarded_floats(count);
    for (size_t j = 0; j < TPK_COUNT(elementary_functions); j++) {
        const elementary_function f = elementary_functions[j];
        kernels->map[f.function](y, x, NULL, NULL, count);
        for (int64_t i = 0; i < count; i++) {
            const double exact = f.exact((double)x[i]), ulps = ulps_between(y[i], exact);
            if (!(ulps <= f.ulps))
                fail_test("%s(%a) is %a, which is %.2f ULP from %a", f.name, (double)x[i], (double)y[i], ulps,
                          exact);
        }
    }
}

TEST(elementary_functions_are_accurate_at_every_exponent) {
    enum { COUNT = 200003 };
    float *x = guarded_floats(COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        x[i] = from_bits(i * (UINT32_MAX / COUNT));
        if (fabsf(x[i]) < FLT_MIN)
            x[i] = 0;
    }
    check_elementary_functions(x, COUNT);
}

TEST(elementary_functions_are_accurate_where_they_bend) {
    enum { COUNT = 50001 };
    uint64_t seed = 1;
    check_elementary_functions(random_floats(COUNT, 1.5F, &seed), COUNT);
    check_elementary_functions(random_floats(COUNT, 10, &seed), COUNT);
    check_elementary_functions(random_floats(COUNT, 100, &seed), COUNT);
}

TEST(elementary_functions_take_special_values) {
    check_elementary_functions(special_values, TPK_COUNT(special_values));
}

static float map_one(map_function function, float x) {
    float y = 0;
    kernels->map[function](&y, &x, NULL, NULL, 1);
    return y;
}

TEST(tanh_is_odd_and_bounded_and_saturates_exactly) {
    for (int i = 0; i < 20000; i++) {
        const float x = (float)i / 1000, y = map_one(MAP_TANH, x);
        assert_true(x >= 9.1F ? y == 1 : y <= 1);
        assert_int_equal(bits_of(map_one(MAP_TANH, -x)), bits_of(-y));
    }
    assert_true(map_one(MAP_TANH, FLT_MAX) == 1 && map_one(MAP_TANH, -INFINITY) == -1);
}

TEST(exact_results_are_exact) {
    assert_true(map_one(MAP_LOGISTIC, 1e4F) == 1 && map_one(MAP_LOGISTIC, INFINITY) == 1);
    assert_true(map_one(MAP_LOGISTIC, 0) == 0.5F && map_one(MAP_EXP, 0) == 1);
}

static float by_operator(map_function function, float a, float b) {
    const bool unordered = isnan(a) || isnan(b);
    const float results[MAP_COUNT] = {
        [MAP_NEGATE] = -a,
        [MAP_ABS] = fabsf(a),
        [MAP_ADD] = a + b,
        [MAP_SUBTRACT] = a - b,
        [MAP_MULTIPLY] = a * b,
        [MAP_DIVIDE] = a / b,
        [MAP_MAXIMUM] = unordered ? NAN : fmaxf(a, b),
        [MAP_MINIMUM] = unordered ? NAN : fminf(a, b),
        [MAP_GREATER] = a > b ? 1 : 0,
        [MAP_EQUAL] = a == b ? 1 : 0,
        [MAP_SELECT] = a != 0 ? b : a,
    };
    return results[function];
}

TEST(arithmetic_matches_c_on_every_pair_of_special_values) {
    const map_function functions[] = {MAP_NEGATE,   MAP_ABS,    MAP_ADD,     MAP_SUBTRACT,
                                      MAP_MULTIPLY, MAP_DIVIDE, MAP_MAXIMUM, MAP_MINIMUM,
                                      MAP_GREATER,  MAP_EQUAL,  MAP_SELECT};
    enum { VALUES = TPK_COUNT(special_values), PAIRS = VALUES * VALUES };
    float *a = guarded_floats(PAIRS), *b = guarded_floats(PAIRS), *got = guarded_floats(PAIRS);
    for (int i = 0; i < PAIRS; i++) {
        a[i] = special_values[i / VALUES];
        b[i] = special_values[i % VALUES];
    }
    for (size_t j = 0; j < TPK_COUNT(functions); j++) {
        kernels->map[functions[j]](got, a, b, a, PAIRS);
        for (int i = 0; i < PAIRS; i++) {
            const float expected = by_operator(functions[j], a[i], b[i]);
            if (isnan(expected) ? !isnan(got[i]) : got[i] != expected)
                fail_test("function %d of %g and %g is %g", (int)functions[j], (double)a[i], (double)b[i],
                          (double)got[i]);
        }
    }
}

TEST(integers_convert_and_saturate) {
    const float x[] = {0.9F, -0.9F, 7.5F, -7.5F, 2147483520.0F, 0x1p31F, -0x1p31F, 1e20F, -INFINITY, NAN};
    const int32_t whole[] = {0, 0, 7, -7, 2147483520, INT32_MAX, INT32_MIN, INT32_MAX, INT32_MIN, 0};
    for (size_t i = 0; i < TPK_COUNT(x); i++) {
        assert_int_equal(bits_of(map_one(MAP_FLOAT_TO_INT, x[i])), (uint32_t)whole[i]);
        assert_true(map_one(MAP_INT_TO_FLOAT, from_bits((uint32_t)whole[i])) == (float)whole[i]);
    }
}

/* Read as floats, these integers are a subnormal and a signalling NaN, which arithmetic would change. */
TEST(select_and_fill_carry_integers) {
    const float truths[] = {1, 0}, integers[] = {from_bits(7), from_bits(0xff800001)};
    float got[2];
    kernels->map[MAP_SELECT](got, truths, integers, integers, 2);
    assert_same_floats(got, integers, 2);
    for (int i = 0; i < 2; i++) {
        kernels->fill(got, integers[i], 1);
        assert_same_floats(got, integers + i, 1);
    }
}

TEST(an_element_has_the_same_bits_at_any_place_and_in_place) {
    uint64_t seed = 2;
    for (int64_t count = 0; count <= 3 * kernels->lanes; count++) {
        const float *a = random_floats(count, 4, &seed), *b = random_floats(count, 4, &seed);
        float *together = guarded_floats(count), *alone = guarded_floats(count);
        for (int function = 0; function < MAP_COUNT; function++) {
            kernels->map[function](together, a, function >= MAP_ADD ? b : NULL,
                                   function == MAP_SELECT ? a : NULL, count);
            memcpy(alone, a, (size_t)count * sizeof *a);
            for (int64_t i = 0; i < count; i++)
                kernels->map[function](alone + i, alone + i, b + i, alone + i, 1);
            assert_same_floats(together, alone, count);
        }
        release_floats();
    }
}

TEST(fill_and_sum_cover_exactly_their_count) {
    for (int64_t count = 0; count < 5000; count += count < 140 ? 1 : 331) {
        float *x = guarded_floats(count);
        kernels->fill(x, 1, count);
        for (int64_t i = 0; i < count; i++)
            x[i] += (float)i;
        assert_near(kernels->sum(x, count), (double)(count * (count + 1)) / 2, 0);
        release_floats();
    }
}

/* No term passes through more than about 32 additions. A running sum would be off by a hundredth. */
TEST(a_long_sum_stays_accurate) {
    enum { COUNT = 1000003 };
    float *x = guarded_floats(COUNT);
    kernels->fill(x, 0.1F, COUNT);
    const double exact = COUNT * (double)0.1F;
    assert_near(kernels->sum(x, COUNT), exact, 32 * ROUNDOFF * exact);
}

TEST(all_finite_finds_a_bad_value_anywhere) {
    const float bad[] = {NAN, INFINITY, -INFINITY};
    for (int64_t count = 0; count <= 3 * kernels->lanes; count++) {
        float *x = guarded_floats(count);
        for (int64_t i = 0; i < count; i++)
            x[i] = i % 3 ? FLT_MAX : -FLT_MAX;
        assert_true(kernels->all_finite(x, count));
        for (int64_t i = 0; i < count; i++) {
            x[i] = bad[(i + count) % 3];
            assert_false(kernels->all_finite(x, count));
            x[i] = -1;
        }
    }
}

TEST(draws_are_those_of_the_scalar_generator_from_any_start) {
    static const int64_t starts[] = {0, 1, 15, 16, 33, 127, 128, 1000, INT64_C(0xffffffff) - 300};
    static const int64_t counts[] = {0, 1, 17, 128, 300};
    const draw_key key = {0x9e3779b9, 0xfffffff0};
    for (size_t i = 0; i < TPK_COUNT(starts) * TPK_COUNT(counts); i++) {
        const int64_t first = starts[i / TPK_COUNT(counts)], count = counts[i % TPK_COUNT(counts)];
        float *got = guarded_floats(count), *expected = guarded_floats(count);
        kernels->draw_uniform(got, key, (uint32_t)i, first, count);
        for (int64_t j = 0; j < count; j++)
            expected[j] = tpk_draw(key, (uint32_t)i, (uint32_t)(first + j));
        assert_same_floats(got, expected, count);
        release_floats();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        kernel_test(elementary_functions_are_accurate_at_every_exponent),
        kernel_test(elementary_functions_are_accurate_where_they_bend),
        kernel_test(elementary_functions_take_special_values),
        kernel_test(tanh_is_odd_and_bounded_and_saturates_exactly),
        kernel_test(exact_results_are_exact),
        kernel_test(arithmetic_matches_c_on_every_pair_of_special_values),
        kernel_test(integers_convert_and_saturate),
        kernel_test(select_and_fill_carry_integers),
        kernel_test(an_element_has_the_same_bits_at_any_place_and_in_place),
        kernel_test(fill_and_sum_cover_exactly_their_count),
        kernel_test(a_long_sum_stays_accurate),
        kernel_test(all_finite_finds_a_bad_value_anywhere),
        kernel_test(draws_are_those_of_the_scalar_generator_from_any_start),
    };
    return run_on_every_set(tests, TPK_COUNT(tests));
}
