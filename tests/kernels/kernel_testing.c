/* Runs tests on every set of kernels, with arrays that end at an unmapped page. */
#include "kernels/kernel_testing.h"

#include <float.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

const kernel_set *kernels;

enum { MAX_ARRAYS = 128, FENCE_FLOATS = 64, FENCE_BYTE = 0xff };

typedef struct {
    unsigned char *mapping;
    size_t size;
    const unsigned char *fence;
} guarded_array;

static guarded_array arrays[MAX_ARRAYS];
static int array_count;
static uint64_t float_mode;

float *guarded_floats(int64_t count) {
    const int64_t page = sysconf(_SC_PAGESIZE), bytes = (FENCE_FLOATS + count) * (int64_t)sizeof(float);
    const size_t usable = (size_t)round_up(bytes, page), size = usable + (size_t)page;
    unsigned char *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (array_count == MAX_ARRAYS || mapping == MAP_FAILED ||
        mprotect(mapping + usable, (size_t)page, PROT_NONE))
        fail_test("cannot map another array");
    void *fence = memset(mapping + usable - bytes, FENCE_BYTE, (size_t)bytes);
    arrays[array_count++] = (guarded_array){mapping, size, fence};
    return (float *)fence + FENCE_FLOATS;
}

float *zero_floats(int64_t count) {
    return memset(guarded_floats(count), 0, (size_t)count * sizeof(float));
}

float *random_floats(int64_t count, float limit, uint64_t *seed) {
    float *x = guarded_floats(count);
    for (int64_t i = 0; i < count; i++)
        x[i] = limit * next_float(seed);
    return x;
}

void release_floats(void) {
    while (array_count > 0) {
        const guarded_array array = arrays[--array_count];
        for (size_t i = 0; i < FENCE_FLOATS * sizeof(float); i++)
            if (array.fence[i] != FENCE_BYTE)
                fail_test("a kernel wrote before the start of array %d", array_count);
        munmap(array.mapping, array.size);
    }
}

uint32_t bits_of(float x) {
    uint32_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

float from_bits(uint32_t bits) {
    float x = 0;
    memcpy(&x, &bits, sizeof x);
    return x;
}

double ulps_between(float got, double exact) {
    const float rounded = (float)exact;
    if (isnan(exact))
        return isnan(got) ? 0 : HUGE_VAL;
    if (!isnormal(rounded))
        return bits_of(got) == bits_of(rounded) ? 0 : HUGE_VAL;
    return ldexp(fabs((double)got - exact), FLT_MANT_DIG - 1 - ilogb(exact));
}

void assert_same_floats(const float *got, const float *expected, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        if (bits_of(got[i]) != bits_of(expected[i]))
            fail_test("element %lld has the bits %08x, not %08x", (long long)i, bits_of(got[i]),
                      bits_of(expected[i]));
}

int start_kernel_test(void **state __attribute__((unused))) {
    float_mode = enter_float_mode();
    return 0;
}

int finish_kernel_test(void **state __attribute__((unused))) {
    restore_float_mode(float_mode);
    release_floats();
    return 0;
}

static int run_on(const kernel_set *set, const struct CMUnitTest *tests, size_t count) {
    kernels = set;
    print_message("Kernels: %s\n", set->name);
    return _cmocka_run_group_tests(set->name, tests, count, NULL, NULL);
}

#if defined(LACKS_SIMDE)
TEST(emulated_avx512) {
    skip_without("SIMDe (libsimde-dev)");
}
#endif

int run_on_every_set(const struct CMUnitTest *tests, size_t count) {
    int failures = 0;
    for (int i = 0; tested_kernels(i); i++)
        failures += run_on(tested_kernels(i), tests, count);
#if defined(LACKS_SIMDE)
    const struct CMUnitTest missing[] = {cmocka_unit_test(emulated_avx512)};
    failures += cmocka_run_group_tests(missing, NULL, NULL);
#endif
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
