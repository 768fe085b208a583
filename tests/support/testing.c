/* The checks that the tests share. */
#include "support/testing.h"

#include <ftw.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fail_test_at(const char *file, int line, const char *format, ...) {
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    print_error("%s\n", message);
    _fail(file, line);
    abort();
}

void check_contains(const char *file, int line, const char *text, const char *const *parts) {
    for (; *parts; parts++)
        if (!text || !strstr(text, *parts))
            fail_test_at(file, line, "\"%s\" is not in: %s", *parts, text ? text : "(null)");
}

void check_failure(const char *file, int line, tpk_status got, tpk_status expected,
                   const char *const *parts) {
    if (got != expected)
        fail_test_at(file, line, "status %d, not %d: %s", got, expected, got ? tpk_last_error() : "");
    check_contains(file, line, tpk_last_error(), parts);
}

void check_near(const char *file, int line, double got, double expected, double tolerance) {
    if (!(fabs(got - expected) <= tolerance))
        fail_test_at(file, line, "%.9g is not within %g of %.9g", got, tolerance, expected);
}

double relative_error(const float *got, const float *expected, int64_t count) {
    double error = 0, norm = 0;
    for (int64_t i = 0; i < count; i++) {
        const double want = (double)expected[i], difference = (double)got[i] - want;
        error += difference * difference;
        norm += want * want;
    }
    return error == 0 ? 0 : sqrt(error / norm);
}

uint64_t next_bits(uint64_t *state) {
    uint64_t z = *state += UINT64_C(0x9e3779b97f4a7c15); /* SplitMix64 */
    z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
    return z ^ (z >> 31);
}

void next_bytes(uint64_t *state, uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)next_bits(state);
}

int64_t next_between(uint64_t *state, int64_t low, int64_t high) {
    return low + (int64_t)(next_bits(state) % (uint64_t)(high - low + 1));
}

float next_float(uint64_t *state) {
    return (float)(next_bits(state) >> 40) * 0x1p-23F - 1;
}

void *allocate(int64_t count, size_t size) {
    void *block = calloc(count > 0 ? (size_t)count : 1, size);
    if (!block)
        fail_test("out of memory");
    return block;
}

path_text join_path(const char *folder, const char *name) {
    path_text path;
    if ((size_t)snprintf(path.text, sizeof path.text, "%s/%s", folder, name) >= sizeof path.text)
        fail_test("the path is too long: %s/%s", folder, name);
    return path;
}

char *make_folder(void) {
    const char *parent = getenv("TMPDIR");
    char *path = strdup(join_path(parent ? parent : "/tmp", "tpukeras-test-XXXXXX").text);
    if (!path || !mkdtemp(path))
        fail_test("cannot make a temporary folder");
    return path;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk) {
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

void remove_folder(char *path) {
    assert_int_equal(nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS), 0);
    free(path);
}

void skip_without(const char *what) {
    if (getenv("CI"))
        fail_test("CI needs %s", what);
    print_message("skipped: this test needs %s\n", what);
    skip();
    abort();
}

static char warnings[8192];

static void keep_warning(const char *message, void *user_data) {
    (void)user_data;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    const size_t used = strlen(warnings);
    snprintf(warnings + used, sizeof warnings - used, "%s\n", message);
    pthread_mutex_unlock(&lock);
}

const char *capture_warnings(void) {
    warnings[0] = '\0';
    tpk_set_warning_sink(keep_warning, NULL);
    return warnings;
}
