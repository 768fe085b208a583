/* What the kernel tests share: running on every set, and arrays that catch a stray access. */
#ifndef TESTS_KERNELS_KERNEL_TESTING_H
#define TESTS_KERNELS_KERNEL_TESTING_H

#include "base/floats.h"
#include "base/sizes.h"
#include "support/kernel_sets.h"
#include "support/testing.h"

/* The unit roundoff of a float. */
#define ROUNDOFF 0x1p-24

/* The set under test. */
extern const kernel_set *kernels;

/* Runs the tests on each runnable set and on the emulated one. Returns an exit status. */
int run_on_every_set(const struct CMUnitTest *tests, size_t count);

/* Puts a test in the mode of enter_float_mode, and releases its arrays afterwards. */
#define kernel_test(name) cmocka_unit_test_setup_teardown(name, start_kernel_test, finish_kernel_test)
int start_kernel_test(void **state);
int finish_kernel_test(void **state);

/* Exactly `count` floats, all NaN. Touching the byte after them faults, and the bytes before them are NaN too
 * and are checked on release. A whole number of vectors is aligned. */
float *guarded_floats(int64_t count);
float *zero_floats(int64_t count);
float *random_floats(int64_t count, float limit, uint64_t *seed);
void release_floats(void);

uint32_t bits_of(float x);
float from_bits(uint32_t bits);

/* The error in units of the last place. A result that is no normal float must be the right zero, infinity or
 * NaN. */
double ulps_between(float got, double exact);

void assert_same_floats(const float *got, const float *expected, int64_t count);

/* An operand of a product. */
static inline double operand(float x, bool bf16) {
    return (double)(bf16 ? round_to_bf16(x) : x);
}

#endif
