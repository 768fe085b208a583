/* The allocator and the arena. */
#include <string.h>

#include "base/arena.h"
#include "base/memory.h"
#include "support/testing.h"

TEST(sizes_that_overflow_give_null) {
    const size_t wraps_to_zero = SIZE_MAX / 2 + 1;
    arena memory = {0};
    assert_null(tpk_allocate(wraps_to_zero, 2));
    assert_null(tpk_allocate_aligned(wraps_to_zero, 2));
    assert_null(tpk_reallocate(NULL, wraps_to_zero, 2));
    assert_null(tpk_arena_allocate(&memory, wraps_to_zero, 2));
    assert_null(tpk_arena_allocate(&memory, SIZE_MAX, 1));
}

TEST(blocks_are_counted_aligned_and_never_null_for_size_zero) {
    const uint64_t before = tpk_allocation_count();
    void *blocks[] = {tpk_allocate_aligned(0, 4), tpk_allocate_aligned(3, 4), tpk_allocate(0, 4),
                      tpk_reallocate(NULL, 0, 4)};
    assert_int_equal(tpk_allocation_count() - before, 4);
    assert_int_equal(((uintptr_t)blocks[0] | (uintptr_t)blocks[1]) % ALIGNMENT, 0);
    for (int i = 0; i < 4; i++) {
        assert_non_null(blocks[i]);
        tpk_release(blocks[i]);
    }
}

TEST(arena_objects_are_zeroed_aligned_and_apart) {
    enum { OBJECTS = 250 };
    static const uint8_t zeros[40000];
    arena memory = {0};
    uint8_t *objects[OBJECTS];
    size_t sizes[OBJECTS];
    uint64_t seed = 1;
    for (int i = 0; i < OBJECTS; i++) {
        sizes[i] = i % 50 == 49 ? sizeof zeros : i % 50 == 0 ? 0 : (size_t)next_between(&seed, 1, 900);
        objects[i] = tpk_arena_allocate(&memory, sizes[i], 1);
        assert_non_null(objects[i]);
        assert_int_equal((uintptr_t)objects[i] % _Alignof(max_align_t), 0);
        assert_memory_equal(objects[i], zeros, sizes[i]);
        memset(objects[i], i, sizes[i]);
    }
    for (int i = 0; i < OBJECTS; i++)
        for (size_t j = 0; j < sizes[i]; j++)
            assert_int_equal(objects[i][j], i);
    tpk_arena_clear(&memory);
    assert_null(memory.newest);
}

TEST(arrays_that_grow_side_by_side_keep_their_items) {
    enum { ITEMS = 5000 };
    arena memory = {0};
    size_t *arrays[2] = {NULL, NULL};
    int moves = 0;
    for (size_t i = 0; i < ITEMS; i++)
        for (size_t which = 0; which < 2; which++) {
            size_t *grown = tpk_arena_grow(&memory, arrays[which], i, sizeof *grown);
            if (!grown)
                fail_test("out of memory");
            moves += grown != arrays[which];
            grown[i] = 2 * i + which;
            arrays[which] = grown;
        }
    for (size_t i = 0; i < (size_t)2 * ITEMS; i++)
        assert_int_equal(arrays[i % 2][i / 2], i);
    assert_in_range(moves, 2, 30);
    tpk_arena_clear(&memory);
}

TEST(formatted_strings_have_any_length) {
    arena memory = {0};
    assert_string_equal(tpk_arena_format(&memory, "%s_%d", "dense", 12), "dense_12");
    assert_int_equal(strlen(tpk_arena_format(&memory, "%50000d", 1)), 50000);
    tpk_arena_clear(&memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_that_overflow_give_null),
        cmocka_unit_test(blocks_are_counted_aligned_and_never_null_for_size_zero),
        cmocka_unit_test(arena_objects_are_zeroed_aligned_and_apart),
        cmocka_unit_test(arrays_that_grow_side_by_side_keep_their_items),
        cmocka_unit_test(formatted_strings_have_any_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
