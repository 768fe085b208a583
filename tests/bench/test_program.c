/* tpukeras-bench's output and its refusals. No test here depends on how fast anything is. */
#include <regex.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/testing.h"

typedef struct {
    int status;
    char output[4096], errors[4096];
} outcome;

/* Closes the file. Gives the number of bytes read, which are followed by a zero. */
static size_t read_all(FILE *file, char *text, size_t capacity) {
    if (!file || fseek(file, 0, SEEK_SET) != 0)
        fail_test("a file is missing");
    const size_t size = fread(text, 1, capacity - 1, file);
    text[size] = '\0';
    fclose(file);
    return size;
}

/* `words` are split at spaces, and `last`, unless it is NULL, follows them whole. */
static outcome run(const char *words, char *last) {
    char program[] = BENCH_PROGRAM, line[256], *arguments[32] = {program}, *rest = NULL;
    snprintf(line, sizeof line, "%s", words);
    size_t count = 1;
    for (char *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        arguments[count++] = word;
    arguments[count] = last;
    FILE *output = tmpfile(), *errors = tmpfile();
    if (!output || !errors)
        fail_test("cannot make a temporary file");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(errors), STDERR_FILENO);
    pid_t child = 0;
    int status = 0;
    assert_int_equal(posix_spawn(&child, program, &actions, NULL, arguments, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    assert_int_equal(waitpid(child, &status, 0), child);
    outcome result = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1};
    read_all(output, result.output, sizeof result.output);
    read_all(errors, result.errors, sizeof result.errors);
    return result;
}

static void assert_prints_line(const char *words, const char *peer, const char *workload) {
    char form[512];
    snprintf(form, sizeof form,
             "^[{]\"peer\": \"%s\", \"workload\": \"%s\", \"median_ms\": [0-9]+[.][0-9]+, "
             "\"min_ms\": [0-9]+[.][0-9]+, \"first_result_s\": [0-9]+[.][0-9]+, \"peak_mib\": [1-9][0-9]*, "
             "\"kernels\": \"[a-z0-9_]+\"[}]\n$",
             peer, workload);
    const outcome result = run(words, NULL);
    regex_t pattern;
    assert_int_equal(regcomp(&pattern, form, REG_EXTENDED | REG_NOSUB), 0);
    const bool matches = regexec(&pattern, result.output, 0, NULL, 0) == 0;
    regfree(&pattern);
    if (result.status != 0 || !matches)
        fail_test("%s: status %d after\n%s%s", words, result.status, result.output, result.errors);
}

TEST(prints_one_line_of_json) {
    assert_prints_line("imdb-train-full --rows 64 --length 5 --seconds 0", "tpukeras-f32", "imdb-train-full");
    assert_prints_line("--precision bf16 --threads 1 --cores 0 --disable fusion --disable row_groups "
                       "lstm-wide-train --rows 3 --length 2 --seconds 0",
                       "tpukeras-bf16", "lstm-wide-train");
}

TEST(the_dense_workloads_take_their_steps) {
    assert_prints_line("mlp-train --rows 8 --seconds 0", "tpukeras-f32", "mlp-train");
    assert_prints_line("unet-train --rows 8 --length 4 --precision mixed_bf16 --seconds 0",
                       "tpukeras-mixed_bf16", "unet-train");
    assert_prints_line("resnet18-predict-1 --length 8 --seconds 0", "tpukeras-f32", "resnet18-predict-1");
}

TEST(each_encoder_takes_its_steps) {
    const char *data = getenv("TPUKERAS_DATA_DIR");
    if (!data || access(join_path(data, "aclImdb_v1.tar.gz").text, R_OK) != 0)
        skip_without("aclImdb_v1.tar.gz in $TPUKERAS_DATA_DIR");
    assert_prints_line("gru-train --rows 8 --length 4 --seconds 0", "tpukeras-f32", "gru-train");
    assert_prints_line("bilstm-train --rows 8 --length 4 --seconds 0", "tpukeras-f32", "bilstm-train");
    assert_prints_line("transformer-train --rows 8 --length 4 --seconds 0", "tpukeras-f32",
                       "transformer-train");
}

TEST(refuses_with_a_reason) {
    static const struct {
        const char *words;
        int status;
        const char *reason;
    } refusals[] = {
        {"", 2, "name one workload"},
        {"imdb-train imdb-predict", 2, "name one workload"},
        {"imdb", 2, "no workload \"imdb\""},
        {"imdb-train --fast", 2, "usage:"},
        {"imdb-train --threads", 2, "usage:"},
        {"imdb-train --threads 0", 2, "--threads takes a whole number from 1"},
        {"imdb-train --rows 8x", 2, "not \"8x\""},
        {"imdb-train --precision f16", 2, "f32, bf16 or mixed_bf16"},
        /* This one is the library's, and shows that the flag reaches it. */
        {"imdb-train-full --rows 8 --length 2 --disable magic", 1, "magic"},
    };
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        const outcome result = run(refusals[i].words, NULL);
        assert_contains(result.errors, refusals[i].reason);
        assert_int_equal(result.status, refusals[i].status);
        assert_string_equal(result.output, "");
    }
}

static void assert_npy(path_text path, const char *header, const void *start, size_t start_size,
                       size_t size) {
    enum { HEADER_SIZE = 256 };
    char bytes[1024];
    assert_int_equal(read_all(fopen(path.text, "rb"), bytes, sizeof bytes), HEADER_SIZE + size);
    assert_memory_equal(bytes, "\x93NUMPY\1\0\xf6\0", 10);
    assert_memory_equal(bytes + 10, header, strlen(header));
    assert_memory_equal(bytes + HEADER_SIZE, start, start_size);
}

TEST(dumps_the_batches_that_numpy_draws) {
    /* From default_rng(0): integers(0, 10000, (2, 3), int32), then integers(0, 2, (2, 1)), twice. */
    static const int32_t ids[] = {8506, 6369, 5111, 2697, 3078, 409, 1752, 8132, 6494, 9127, 5036, 6066};
    static const float labels[] = {0, 0, 1, 1};
    char *folder = make_folder();
    assert_int_equal(run("imdb-train-full --rows 2 --length 3 --dump", folder).status, 0);
    assert_npy(join_path(folder, "x.npy"), "{'descr': '=i4', 'fortran_order': False, 'shape': (4,2,3,)}", ids,
               sizeof ids, 2 * sizeof ids);
    assert_npy(join_path(folder, "y.npy"), "{'descr': '=f4', 'fortran_order': False, 'shape': (4,2,1,)}",
               labels, sizeof labels, 2 * sizeof labels);
    char text[256];
    read_all(fopen(join_path(folder, "workload.json").text, "r"), text, sizeof text);
    assert_string_equal(text, "{\"name\": \"imdb-train-full\", \"trains\": true, \"rows\": 2, \"length\": 3, "
                              "\"words\": 10000, \"features\": 128, \"units\": 32, \"encoder\": \"lstm\", "
                              "\"optimizer\": \"rmsprop\"}\n");
    remove_folder(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prints_one_line_of_json),
        cmocka_unit_test(the_dense_workloads_take_their_steps),
        cmocka_unit_test(each_encoder_takes_its_steps),
        cmocka_unit_test(refuses_with_a_reason),
        cmocka_unit_test(dumps_the_batches_that_numpy_draws),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
