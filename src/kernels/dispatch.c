/* Chooses a set of kernels by what the CPU can run. */
#include <stdlib.h>

#include "base/options.h"
#include "kernels/sets.h"
#include "tpukeras/model.h"

/* __builtin_cpu_supports reads CPUID, and also asks XGETBV whether the operating system saves the
 * registers. */

static const kernel_set *avx2_if_runnable(void) {
#if defined(__x86_64__)
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return &tpk_avx2_kernels;
#endif
    return NULL;
}

static const kernel_set *avx512_if_runnable(void) {
#if defined(__x86_64__)
    if (avx2_if_runnable() && __builtin_cpu_supports("avx512f"))
        return &tpk_avx512_kernels;
#endif
    return NULL;
}

static const kernel_set *avx512_bf16_if_runnable(void) {
#if defined(__x86_64__)
    if (avx512_if_runnable() && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512bf16"))
        return &tpk_avx512_bf16_kernels;
#endif
    return NULL;
}

static const kernel_set *neon_if_runnable(void) {
#if defined(__aarch64__)
    return &tpk_neon_kernels;
#else
    return NULL;
#endif
}

static const kernel_set *generic_if_runnable(void) {
    return tpk_prepare_generic_kernels() == TPK_OK ? &tpk_generic_kernels : NULL;
}

typedef struct {
    const char *name;
    const kernel_set *(*if_runnable)(void);
} instruction_set;

/* Best first. */
static const instruction_set instruction_sets[] = {
    {"avx512_bf16", avx512_bf16_if_runnable},
    {"avx512", avx512_if_runnable},
    {"avx2", avx2_if_runnable},
    {"neon", neon_if_runnable},
    {"generic", generic_if_runnable},
};

const kernel_set *tpk_runnable_kernels(int index) {
    int found = 0;
    for (size_t i = 0; i < TPK_COUNT(instruction_sets); i++) {
        const kernel_set *kernels = instruction_sets[i].if_runnable();
        if (kernels && found++ == index)
            return kernels;
    }
    return NULL;
}

/* The bfloat16 instructions have been measured faster only on AMD's CPUs; elsewhere they must be
 * asked for. */
static const kernel_set *best_kernels(void) {
#if defined(__x86_64__)
    if (avx512_bf16_if_runnable() && !__builtin_cpu_is("amd"))
        return &tpk_avx512_kernels;
#endif
    return tpk_runnable_kernels(0);
}

tpk_status tpk_choose_kernels(const kernel_set **kernels) {
    const kernel_set *best = best_kernels();
    const char *name = getenv("TPUKERAS_ISA");
    if (!best) /* Only the generic set was left, and the message says what it lacks. */
        return TPK_ERROR_UNSUPPORTED;
    if (!name || !*name) {
        *kernels = best;
        return TPK_OK;
    }
    const instruction_set *named = TPK_FIND_ROW(instruction_sets, name, "instruction set");
    if (!named)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "TPUKERAS_ISA: %s", tpk_last_error());
    const kernel_set *chosen = named->if_runnable();
    if (!chosen && named->if_runnable == generic_if_runnable)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "TPUKERAS_ISA: %s", tpk_last_error());
    if (!chosen)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED,
                        "TPUKERAS_ISA asks for %s, which this CPU cannot run; the best that it can is %s",
                        named->name, best->name);
    *kernels = chosen;
    return TPK_OK;
}

tpk_status tpk_kernels_name(const char **name) {
    const kernel_set *kernels = NULL;
    if (!name)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_kernels_name needs a place for the name");
    TPK_TRY(tpk_choose_kernels(&kernels));
    *name = kernels->name;
    return TPK_OK;
}
