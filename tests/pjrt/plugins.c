/* Finding the plugins, and comparing what they train. */
#include "plugins.h"

#include <dlfcn.h>
#include <stdlib.h>

#ifndef SPY_PLUGIN
#define SPY_PLUGIN ""
#endif

void compile_quickly(void) {
    setenv("XLA_FLAGS",
           "--xla_backend_optimization_level=0 --xla_cpu_use_fusion_emitters=false "
           "--xla_cpu_parallel_codegen_split_count=1",
           0);
}

const char *plugin_path(void) {
    const char *path = getenv("TPUKERAS_PJRT_PLUGIN");
    if (!path || !*path || !*SPY_PLUGIN)
        skip_without("a build with PJRT, and TPUKERAS_PJRT_PLUGIN to name OpenXLA's CPU plugin");
    return path;
}

tpk_strategy *spied_strategy(int64_t cores) {
    tpk_strategy *strategy = NULL;
    plugin_path();
    assert_ok(tpk_strategy_new(TPK_OPTS(strategy, .cores = cores, .pjrt_plugin = SPY_PLUGIN), &strategy));
    return strategy;
}

spy_counts *spy(void) {
    plugin_path();
    void *library = dlopen(SPY_PLUGIN, RTLD_NOW);
    spy_counts *record = library ? dlsym(library, "spy_record") : NULL;
    if (!record)
        fail_test("cannot find the spy's record: %s", dlerror());
    return record;
}

static float *change_of(tpk_model *model, tpk_model *start, size_t index) {
    const int64_t count = weight_size(model, index);
    const float *now = weight_values(model, index), *before = weight_values(start, index);
    float *change = allocate(count, sizeof *change);
    for (int64_t i = 0; i < count; i++)
        change[i] = now[i] - before[i];
    return change;
}

void assert_same_changes(tpk_model *got, tpk_model *expected, tpk_model *start, double tolerance) {
    assert_false(same_weights(expected, start));
    for (size_t i = 0; i < tpk_model_weight_count(got); i++) {
        float *a = change_of(got, start, i), *b = change_of(expected, start, i);
        const double error = relative_error(a, b, weight_size(got, i));
        free(a);
        free(b);
        if (!(error <= tolerance))
            fail_test("the change in %s is off by %g of its norm, not %g", tpk_model_weight_name(got, i),
                      error, tolerance);
    }
}
