/* libFuzzer's entry points. The flags that start with two dashes are ours, and libFuzzer passes over them:
 *
 *     --list          prints the targets' names
 *     --target=NAME   chooses one
 *     --seed=FOLDER   writes its seeds into FOLDER/corpus and its words into FOLDER/dictionary, and stops
 */
#include <stdio.h>

#include "base/file.h"
#include "fuzz/libfuzzer/json_mutation.h"

int LLVMFuzzerInitialize(const int *count, char **const *arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

static const fuzz_target *chosen;

static const char *flag_value(char *const *arguments, const char *flag) {
    for (; *arguments; arguments++)
        if (strncmp(*arguments, flag, strlen(flag)) == 0)
            return *arguments + strlen(flag);
    return NULL;
}

static void write_seeds(const char *corpus) {
    const pile seeds = make_seeds(chosen);
    slice rest = slice_over(seeds);
    for (int count = 0; rest.size > 0; count++) {
        const slice seed = take_part(&rest);
        char name[32];
        snprintf(name, sizeof name, "seed-%d", count);
        assert_ok(tpk_write_file(join_path(corpus, name).text, seed.bytes, seed.size));
    }
    free(seeds.bytes);
}

static void write_dictionary(const char *path) {
    FILE *file = fopen(path, "w");
    if (!file)
        fail_test("cannot write %s", path);
    for (slice words = slice_of(chosen->dictionary); words.size > 0;) {
        fputc('"', file);
        for (slice word = take_until(&words, ' '); word.size > 0;)
            fprintf(file, "\\x%02x", take_byte(&word));
        fputs("\"\n", file);
    }
    assert_int_equal(fclose(file), 0);
}

int LLVMFuzzerInitialize(const int *count, char **const *arguments) {
    (void)count;
    const char *name = flag_value(*arguments, "--target="), *folder = flag_value(*arguments, "--seed=");
    const bool lists = flag_value(*arguments, "--list") != NULL;
    for (size_t i = 0; fuzz_target_at(i); i++) {
        if (lists)
            puts(fuzz_target_at(i)->name);
        else if (name && strcmp(name, fuzz_target_at(i)->name) == 0)
            chosen = fuzz_target_at(i);
    }
    if (!chosen) {
        fputs(lists ? "" : "--target= must be one of the names that --list prints\n", stderr);
        exit(lists ? 0 : 2);
    }
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    begin_fuzzing();
    atexit(end_fuzzing);
    if (folder) {
        write_seeds(join_path(folder, "corpus").text);
        write_dictionary(join_path(folder, "dictionary").text);
        exit(0);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    run_input(chosen, (slice){(const char *)bytes, size});
    return 0;
}

/* Returns the size of the result, or 0 if there is none that fits. */
static size_t change_value(slice input, slice donor, uint8_t *out, size_t room, unsigned seed) {
    const pile made = chosen->holds_json ? mutate_json(input, donor, chosen->dictionary, seed) : (pile){0};
    const size_t size = made.size <= room ? made.size : 0;
    if (size > 0)
        memcpy(out, made.bytes, size);
    free(made.bytes);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    const slice input = {(const char *)bytes, size};
    const size_t changed = seed % 4 ? change_value(input, input, bytes, room, seed) : 0;
    return changed ? changed : LLVMFuzzerMutate(bytes, size, room);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t room, unsigned seed) {
    return change_value((slice){(const char *)first, first_size}, (slice){(const char *)second, second_size},
                        out, room, seed);
}
