/* What every test includes: cmocka, and the checks that the tests share. */
#ifndef TESTS_SUPPORT_TESTING_H
#define TESTS_SUPPORT_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tpukeras/status.h"

/* Starts a cmocka test that needs no fixture. */
#define TEST(name) static void name(void **state __attribute__((unused)))

/* Fails the test with a message. Unlike fail_msg, the compiler and static analysis know that it does not
 * return. */
#define fail_test(...) fail_test_at(__FILE__, __LINE__, __VA_ARGS__)
_Noreturn void fail_test_at(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define assert_ok(call) ((call) == TPK_OK ? (void)0 : fail_test("%s: %s", #call, tpk_last_error()))

/* The call gives `status`, and its message contains each of the strings that follow. */
#define assert_fails(call, status, ...) \
    check_failure(__FILE__, __LINE__, (call), (status), (const char *const[]){__VA_ARGS__, NULL})
void check_failure(const char *file, int line, tpk_status got, tpk_status expected, const char *const *parts);

/* `text` contains each of the strings that follow. */
#define assert_contains(text, ...) \
    check_contains(__FILE__, __LINE__, (text), (const char *const[]){__VA_ARGS__, NULL})
void check_contains(const char *file, int line, const char *text, const char *const *parts);

/* |got - expected| <= tolerance. NaN fails. */
#define assert_near(got, expected, tolerance) \
    check_near(__FILE__, __LINE__, (double)(got), (double)(expected), (tolerance))
void check_near(const char *file, int line, double got, double expected, double tolerance);

/* The norm of got - expected as a share of the norm of expected; 0 if both are zero, NaN if either has one.
 */
double relative_error(const float *got, const float *expected, int64_t count);

/* A seeded sequence for making test data. Any value of the state is a seed. */
uint64_t next_bits(uint64_t *state);
int64_t next_between(uint64_t *state, int64_t low, int64_t high); /* Both ends included. */
float next_float(uint64_t *state);                                /* In [-1, 1). */
void next_bytes(uint64_t *state, uint8_t *bytes, size_t size);

/* Zeroed memory for free(). Fails the test if there is none. */
void *allocate(int64_t count, size_t size) __attribute__((returns_nonnull));

/* Makes an empty folder, and removes one with all that it holds. remove_folder frees the path. */
char *make_folder(void);
void remove_folder(char *path);

/* folder/name, returned by value for use as join_path(folder, "a.h5").text. */
typedef struct {
    char text[1024];
} path_text;
path_text join_path(const char *folder, const char *name);

/* Skips the test, saying what is missing; in CI (where $CI is set) fails it. */
_Noreturn void skip_without(const char *what);

/* Collects the library's warnings, one a line, from this call on. The text lasts until the next call. */
const char *capture_warnings(void);

#endif
