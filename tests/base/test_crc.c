/* CRC-32C, by the CPU's instruction and by table; and CRC-64/XZ. */
#include "base/crc.h"
#include "support/testing.h"

/* The check value of the catalogues, and the 32 zeros of RFC 3720's appendix B.4. */
TEST(both_ways_give_the_published_values) {
    const char zeros[32] = {0};
    assert_int_equal(tpk_crc32c(0, "123456789", 9), 0xe3069283);
    assert_int_equal(tpk_crc32c_by_table(0, "123456789", 9), 0xe3069283);
    assert_int_equal(tpk_crc32c(0, zeros, sizeof zeros), 0x8a9136aa);
}

TEST(they_agree_at_any_length_and_alignment_and_in_parts) {
    uint8_t bytes[100];
    uint64_t seed = 1;
    next_bytes(&seed, bytes, sizeof bytes);
    for (size_t cut = 0; cut <= sizeof bytes; cut++)
        assert_int_equal(tpk_crc32c(tpk_crc32c(0, bytes, cut), bytes + cut, sizeof bytes - cut),
                         tpk_crc32c_by_table(0, bytes, sizeof bytes));
}

TEST(the_wider_one_gives_its_published_value) {
    assert_int_equal(tpk_crc64("123456789", 9), UINT64_C(0x995dc9bbdf1939fa));
}

/* Its definition, a bit at a time. */
static uint64_t crc64_by_bits(const uint8_t *bytes, size_t size) {
    uint64_t crc = UINT64_MAX;
    for (size_t bit = 0; bit < 8 * size; bit++)
        crc = (crc >> 1) ^
              ((crc ^ ((uint64_t)bytes[bit / 8] >> (bit % 8))) & 1 ? UINT64_C(0xc96c5795d7870f42) : 0);
    return ~crc;
}

TEST(the_wider_one_meets_its_definition_at_any_length_and_alignment) {
    uint8_t bytes[700];
    uint64_t seed = 2;
    next_bytes(&seed, bytes, sizeof bytes);
    for (size_t cut = 0; cut <= sizeof bytes; cut++)
        assert_int_equal(tpk_crc64(bytes + cut, sizeof bytes - cut),
                         crc64_by_bits(bytes + cut, sizeof bytes - cut));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_ways_give_the_published_values),
        cmocka_unit_test(they_agree_at_any_length_and_alignment_and_in_parts),
        cmocka_unit_test(the_wider_one_gives_its_published_value),
        cmocka_unit_test(the_wider_one_meets_its_definition_at_any_length_and_alignment)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
