/* Philox, and the distributions drawn from it. Each tolerance is about five standard errors. */
#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "base/sizes.h"
#include "support/testing.h"

enum { DRAWS = 100000 };

static const random_key KEY = {.seed = 42, .use = RANDOM_WEIGHTS, .stream = 3};

/* The known answers for philox4x32 with 10 rounds that its authors publish with Random123. */
TEST(philox_gives_the_published_answers) {
    struct {
        uint32_t counter[4];
        uint64_t key;
        uint32_t answer[4];
    } vectors[] = {
        {{0, 0, 0, 0}, 0, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
        {{UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX},
         UINT64_MAX,
         {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
        {{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
         0x299f31d0a4093822,
         {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
    };
    for (size_t i = 0; i < TPK_COUNT(vectors); i++) {
        tpk_philox(vectors[i].counter, vectors[i].key);
        assert_memory_equal(vectors[i].counter, vectors[i].answer, sizeof vectors[i].answer);
    }
}

TEST(every_part_of_the_key_and_index_matters) {
    const uint64_t high = UINT64_C(1) << 32;
    const uint64_t bits[] = {
        tpk_random_bits((random_key){0, RANDOM_WEIGHTS, 0}, 0),
        tpk_random_bits((random_key){1, RANDOM_WEIGHTS, 0}, 0),
        tpk_random_bits((random_key){high, RANDOM_WEIGHTS, 0}, 0),
        tpk_random_bits((random_key){0, RANDOM_SHUFFLE, 0}, 0),
        tpk_random_bits((random_key){0, RANDOM_WEIGHTS, 1}, 0),
        tpk_random_bits((random_key){0, RANDOM_WEIGHTS, 0}, 1),
        tpk_random_bits((random_key){0, RANDOM_WEIGHTS, 0}, high),
    };
    for (size_t i = 0; i < TPK_COUNT(bits); i++)
        for (size_t j = 0; j < i; j++)
            assert_int_not_equal(bits[i], bits[j]);
}

TEST(uniform_draws_fill_their_range_evenly_and_independently) {
    enum { BINS = 10 };
    float *draws = allocate(DRAWS, sizeof *draws);
    tpk_random_uniform(KEY, 0.25F, draws, DRAWS);
    int bins[BINS] = {0};
    for (int i = 0; i < DRAWS; i++) {
        if (!(fabsf(draws[i]) < 0.25F))
            fail_test("draw %d is %g", i, (double)draws[i]);
        bins[(int)(((double)draws[i] + 0.25) * 2 * BINS)]++;
    }
    for (int i = 0; i < BINS; i++)
        assert_near(bins[i], (double)DRAWS / BINS, 475);
    for (int lag = 1; lag <= 4; lag++) {
        int same_sign = 0;
        for (int i = lag; i < DRAWS; i++)
            same_sign += (draws[i] < 0) == (draws[i - lag] < 0);
        assert_near(same_sign, DRAWS / 2.0, 800);
    }
    free(draws);
}

TEST(a_draw_does_not_depend_on_how_many_follow) {
    float all[9];
    tpk_random_uniform(KEY, 1, all, 9);
    for (size_t count = 0; count < 9; count++) {
        float some[9] = {0};
        tpk_random_uniform(KEY, 1, some, (int64_t)count);
        assert_memory_equal(some, all, count * sizeof *all);
        assert_near(some[count], 0, 0);
    }
}

TEST(normal_draws_have_the_normal_moments) {
    double moments[4] = {0};
    for (uint64_t i = 0; i < DRAWS; i++)
        for (int power = 1; power <= 4; power++)
            moments[power - 1] += pow(tpk_random_normal(KEY, i), power) / DRAWS;
    assert_near(moments[0], 0, 0.016);
    assert_near(moments[1], 1, 0.023);
    assert_near(moments[2], 0, 0.062);
    assert_near(moments[3], 3, 0.16);
}

TEST(a_permutation_has_each_index_once) {
    int64_t order[1000];
    int seen[1000] = {0};
    tpk_random_permutation(KEY, order, 1000);
    for (int i = 0; i < 1000; i++) {
        assert_in_range(order[i], 0, 999);
        assert_int_equal(++seen[order[i]], 1);
    }
}

TEST(all_permutations_are_equally_likely) {
    int counts[256] = {0}, distinct = 0;
    for (uint32_t stream = 0; stream < 24000; stream++) {
        int64_t order[4];
        tpk_random_permutation((random_key){1, RANDOM_SHUFFLE, stream}, order, 4);
        distinct += counts[order[0] + 4 * order[1] + 16 * order[2] + 64 * order[3]]++ == 0;
    }
    assert_int_equal(distinct, 24);
    for (int i = 0; i < 256; i++)
        if (counts[i])
            assert_near(counts[i], 1000, 155);
}

/* From kat_vectors in Random123: threefry2x32 with 20 rounds. */
TEST(threefry_gives_the_published_answers) {
    static const struct {
        uint32_t counter[2];
        draw_key key, expected;
    } answers[] = {{{0, 0}, {0, 0}, {0x6b200159, 0x99ba4efe}},
                   {{0xffffffff, 0xffffffff}, {0xffffffff, 0xffffffff}, {0x1cb996fc, 0xbb002be7}},
                   {{0x243f6a88, 0x85a308d3}, {0x13198a2e, 0x03707344}, {0xc4923a9c, 0x483df7a0}}};
    for (size_t i = 0; i < sizeof answers / sizeof *answers; i++) {
        const draw_key got = tpk_threefry(answers[i].key, answers[i].counter[0], answers[i].counter[1]);
        assert_int_equal(got.low, answers[i].expected.low);
        assert_int_equal(got.high, answers[i].expected.high);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(philox_gives_the_published_answers),
        cmocka_unit_test(every_part_of_the_key_and_index_matters),
        cmocka_unit_test(uniform_draws_fill_their_range_evenly_and_independently),
        cmocka_unit_test(a_draw_does_not_depend_on_how_many_follow),
        cmocka_unit_test(normal_draws_have_the_normal_moments),
        cmocka_unit_test(a_permutation_has_each_index_once),
        cmocka_unit_test(all_permutations_are_equally_likely),
        cmocka_unit_test(threefry_gives_the_published_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
