/* Each allocation is made to fail in turn. The linker routes the allocator's callers through this file. */
#include <stdio.h>

#include "data/scene.h"

void *real_allocate(size_t count, size_t size) __asm__("__real_tpk_allocate");
void *real_allocate_aligned(size_t count, size_t size) __asm__("__real_tpk_allocate_aligned");
void *real_reallocate(void *block, size_t count, size_t size) __asm__("__real_tpk_reallocate");
void *failing_allocate(size_t count, size_t size) __asm__("__wrap_tpk_allocate");
void *failing_allocate_aligned(size_t count, size_t size) __asm__("__wrap_tpk_allocate_aligned");
void *failing_reallocate(void *block, size_t count, size_t size) __asm__("__wrap_tpk_reallocate");

/* The allocation that takes this to 0 fails. */
static int64_t countdown;

void *failing_allocate(size_t count, size_t size) {
    return --countdown == 0 ? NULL : real_allocate(count, size);
}

void *failing_allocate_aligned(size_t count, size_t size) {
    return --countdown == 0 ? NULL : real_allocate_aligned(count, size);
}

void *failing_reallocate(void *block, size_t count, size_t size) {
    return --countdown == 0 ? NULL : real_reallocate(block, count, size);
}

static void fail_each_allocation_of_a_load(scene *here, bool cached) {
    write_small_archive(here->archive.text);
    int64_t turn = 0;
    for (bool failed = true; failed;) {
        assert_loads_small_archive(here);
        if (!cached)
            remove(here->cached_reviews.text);
        here->warnings = capture_warnings();
        tpk_imdb *imdb = NULL;
        countdown = ++turn;
        const tpk_status status = load(here, &imdb);
        failed = countdown <= 0;
        countdown = 0;
        if (status != TPK_OK) {
            assert_fails(status, TPK_ERROR_MEMORY, "memory");
            assert_null(imdb);
        } else if (failed) {
            assert_contains(here->warnings, "not cached");
        }
        tpk_imdb_free(imdb);
    }
    assert_true(turn > 10);
}

SCENE_TEST(a_first_load_survives) {
    fail_each_allocation_of_a_load(here, false);
}

SCENE_TEST(a_cached_load_survives) {
    fail_each_allocation_of_a_load(here, true);
}

TEST(encoding_leaves_the_ids_alone) {
    tpk_vocabulary *vocabulary = NULL;
    assert_ok(tpk_vocabulary_new((const char *[]){"known"}, 1, &vocabulary));
    int64_t turn = 0;
    for (tpk_status status = TPK_ERROR_MEMORY; status != TPK_OK;) {
        int32_t id = -1;
        countdown = ++turn;
        status = tpk_vocabulary_encode(vocabulary, "unknown known", &id, 1);
        assert_int_equal(status, countdown <= 0 ? TPK_ERROR_MEMORY : TPK_OK);
        assert_int_equal(id, status == TPK_OK ? 4 : -1);
    }
    countdown = 0;
    assert_true(turn > 1);
    tpk_vocabulary_free(vocabulary);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(a_first_load_survives),
        scene_test(a_cached_load_survives),
        cmocka_unit_test(encoding_leaves_the_ids_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
