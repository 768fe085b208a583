/* Every target on its seeds, which it must accept, and on each input that once showed a fault. */
#include <glob.h>

#include "fuzz/harness.h"

static void check_seeds(const fuzz_target *target) {
    const pile seeds = make_seeds(target);
    int counts[MAX_READERS] = {0};
    for (slice rest = slice_over(seeds); rest.size > 0;) {
        const slice seed = take_part(&rest);
        const int reader = (uint8_t)seed.bytes[0];
        if (!run_input(target, seed))
            fail_test("%s: reader %d refused its seed %d: %s", target->name, reader, counts[reader],
                      tpk_last_error());
        counts[reader]++;
    }
    free(seeds.bytes);
    for (int reader = 0; reader < MAX_READERS; reader++)
        if (target->readers[reader] && counts[reader] == 0)
            fail_test("%s: reader %d has no seed", target->name, reader);
}

TEST(every_reader_has_seeds_and_accepts_them) {
    for (size_t i = 0; fuzz_target_at(i); i++)
        check_seeds(fuzz_target_at(i));
}

/* A finding is findings/TARGET/NAME. */
static const fuzz_target *target_of(const char *path) {
    slice rest = slice_of(path + strlen(FINDINGS "/"));
    const slice name = take_until(&rest, '/');
    for (size_t i = 0; fuzz_target_at(i); i++)
        if (strlen(fuzz_target_at(i)->name) == name.size &&
            memcmp(fuzz_target_at(i)->name, name.bytes, name.size) == 0)
            return fuzz_target_at(i);
    fail_test("%s belongs to no target", path);
}

TEST(no_finding_shows_its_fault_again) {
    glob_t found;
    assert_int_equal(glob(FINDINGS "/*/*", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        print_message("%s\n", found.gl_pathv[i] + strlen(FINDINGS "/"));
        pile input = {0};
        append_file(&input, found.gl_pathv[i]);
        run_input(target_of(found.gl_pathv[i]), slice_over(input));
        free(input.bytes);
    }
    globfree(&found);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_reader_has_seeds_and_accepts_them),
        cmocka_unit_test(no_finding_shows_its_fault_again),
    };
    begin_fuzzing();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    end_fuzzing();
    return failures;
}
