/* Rounding to bfloat16. */
#include <float.h>

#include "base/floats.h"
#include "support/testing.h"

static uint32_t rounded_bits(uint32_t bits) {
    float x = 0;
    memcpy(&x, &bits, sizeof x);
    x = round_to_bf16(x);
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

TEST(values_keep_eight_significant_bits) {
    assert_near(round_to_bf16(3.14159265F), 3.140625, 0);
    assert_near(round_to_bf16(257), 256, 0);
    assert_near(round_to_bf16(-259), -260, 0);
    assert_true(round_to_bf16(FLT_MAX) == INFINITY);
    assert_true(round_to_bf16(-INFINITY) == -INFINITY);
}

TEST(every_gap_is_split_in_the_middle_with_ties_to_even) {
    for (uint32_t magnitude = 0x0080; magnitude < 0x7f80; magnitude++)
        for (uint32_t sign = 0; sign < 2; sign++) {
            const uint32_t below = sign << 31 | magnitude << 16, above = below + 0x10000;
            assert_int_equal(rounded_bits(below), below);
            assert_int_equal(rounded_bits(below + 0x7fff), below);
            assert_int_equal(rounded_bits(below + 0x8000), magnitude % 2 ? above : below);
            assert_int_equal(rounded_bits(below + 0x8001), above);
        }
}

TEST(subnormals_become_zeros_of_their_sign) {
    assert_int_equal(rounded_bits(0x007fffff), 0);
    assert_int_equal(rounded_bits(0x80400000), 0x80000000);
}

TEST(nan_stays_nan_whatever_its_payload) {
    assert_true((rounded_bits(0x7f800001) & 0x7fffffff) > 0x7f800000);
    assert_true((rounded_bits(0xffffffff) & 0x7fffffff) > 0x7f800000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_keep_eight_significant_bits),
        cmocka_unit_test(every_gap_is_split_in_the_middle_with_ties_to_even),
        cmocka_unit_test(subnormals_become_zeros_of_their_sign),
        cmocka_unit_test(nan_stays_nan_whatever_its_payload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
