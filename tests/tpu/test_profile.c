/* Profiles, and the refusal of what would not fit, against figures worked out by hand. */
#include <math.h>
#include <string.h>

#include "model/model.h"
#include "support/models.h"

#define PROFILE(model, ...) profile_with(model, TPK_OPTS(profile, __VA_ARGS__))

static tpk_profile *profile_with(tpk_model *model, const tpk_profile_options *options) {
    tpk_profile *profile = NULL;
    assert_ok(tpk_model_profile(model, options, &profile));
    return profile;
}

/* Its texts are not to be read. */
#define SUMMARY(model, ...) summary_with(model, TPK_OPTS(profile, __VA_ARGS__))

static tpk_modelled_summary summary_with(tpk_model *model, const tpk_profile_options *options) {
    tpk_profile *profile = profile_with(model, options);
    const tpk_modelled_summary all = *tpk_profile_summary(profile);
    tpk_profile_free(profile);
    return all;
}

/* Layers "a" and "b" of that width, and a "head" of 128. None has a bias. Not compiled. */
static tpk_model *stack_of(int64_t batch, int64_t features, int64_t width) {
    const started_graph started = start_graph(batch, TPK_SHAPE(features));
    const char *const names[] = {"a", "b", "head"};
    tpk_node *x = started.input;
    for (int i = 0; i < 3; i++)
        x = tpk_dense(started.graph, x,
                      TPK_OPTS(dense, .name = names[i], .units = i < 2 ? width : 128, .activation = "relu",
                               .use_bias = TPK_SET(false)));
    return finish_model(started, x);
}

static tpk_model *compiled_stack(int64_t features, int64_t width) {
    tpk_model *model = stack_of(0, features, width);
    COMPILE(model, 0, .loss = "mse");
    return model;
}

static void assert_no_weights(const tpk_model *model) {
    for (int i = 0; i < model->weight_count; i++)
        assert_null(model->weights[i].weight->values);
}

TEST(products_are_padded_and_counted_by_layer) {
    tpk_model *model = compiled_stack(200, 130);
    tpk_profile *profile = PROFILE(model, .batch_size = 80);
    /* 10 rows pad to 16, but to 128 where they are contracted. The input needs no gradient. */
    const struct {
        const char *name;
        double flops, padded;
    } expected[] = {{"a", 2 * 10 * 200 * 130, 16 * 256 * 256 + 200 * 128 * 256},
                    {"b", 3 * 10 * 130 * 130, 2 * 16 * 256 * 256 + 136 * 128 * 256},
                    {"head", 3 * 10 * 130 * 128, 2 * 16 * 256 * 128 + 136 * 128 * 128}};
    for (size_t i = 0; i < 3; i++) {
        const tpk_modelled_layer *layer = tpk_profile_layer(profile, i);
        assert_string_equal(layer->name, expected[i].name);
        assert_near(layer->flops, 2 * expected[i].flops, 0);
        assert_near(layer->padded_flops, 2 * expected[i].padded, 0);
    }
    /* The 200 go on the side of 128, or the 130 do: 256 x 136 is less than 200 x 256. */
    const tpk_modelled_buffer *largest = tpk_profile_buffer(profile, 0);
    assert_string_equal(largest->name, "a/kernel");
    assert_string_equal(largest->shape, "f32[200,130]");
    assert_near(largest->bytes, 4 * 256 * 136, 0);
    assert_near(largest->unpadded_bytes, 4 * 200 * 130, 0);
    const tpk_modelled_summary *all = tpk_profile_summary(profile);
    assert_near(all->mxu_percent, 100 * all->padded_flops / 23e12 / (all->step_ms / 1e3), 1e-9);
    assert_near(SUMMARY(model, .tpu = "v6e-8", .batch_size = 64, .step = TPK_STEP_PREDICT).padded_flops,
                3 * 2 * 8 * 256 * 256, 0);
    tpk_profile_free(profile);
    tpk_model_free(model);
}

TEST(memory_follows_the_optimizer_the_batch_and_the_precision) {
    tpk_model *model = stack_of(0, 1024, 1024);
    const double matrix = 4 * 1024 * 1024, weights = matrix * 2.125;
    const struct {
        const char *optimizer;
        int copies;
    } cases[] = {{"sgd", 1}, {"rmsprop", 2}, {"adam", 3}};
    for (size_t i = 0; i < 3; i++) { /* One gradient at a time, before and after its sum over the cores. */
        COMPILE(model, 0, .loss = "mse", .optimizer = TPK_OPTS(optimizer, .name = cases[i].optimizer));
        assert_near(SUMMARY(model, .batch_size = 64).hbm_bytes, cases[i].copies * weights + 2 * matrix, 2e5);
    }
    /* A row has its input, and at the peak two layers' outputs and a gradient, and a few of the head's width.
     * Only products read the input and the gradient, so bf16 keeps those in two bytes. */
    const int widths[] = {[TPK_PRECISION_F32] = 4 + 4 + 4 + 4,
                          [TPK_PRECISION_BF16] = 2 + 4 + 4 + 2,
                          [TPK_PRECISION_MIXED_BF16] = 2 + 2 + 2 + 2};
    for (tpk_precision p = TPK_PRECISION_F32; p <= TPK_PRECISION_MIXED_BF16; p++)
        assert_in_range(SUMMARY(model, .batch_size = 8 << 20, .precision = p).hbm_bytes / (1 << 20),
                        widths[p] * 1024, widths[p] * 1024 + 4 * 4 * 128);
    const int64_t largest = SUMMARY(model, .cores = 1).largest_batch_size;
    assert_true(SUMMARY(model, .cores = 1, .batch_size = largest).fits);
    assert_false(SUMMARY(model, .cores = 1, .batch_size = largest + 1).fits);
    assert_near(SUMMARY(model, .tpu = "v3-8").hbm_capacity_bytes / 0x1p30, 15.48, 1e-6);
    tpk_model_free(model);
}

TEST(time_follows_the_topology_and_the_options) {
    tpk_model *model = compiled_stack(4096, 4096);
    const double floats = (double)tpk_model_count_params(model);
    assert_near(SUMMARY(model, .tpu = "v2-8").interconnect_ms * 1e6 / floats, 0.10, 0.005);
    assert_near(SUMMARY(model, .cores = 1).interconnect_ms, 0, 0);
    assert_near(SUMMARY(model, .steps_per_execution = 10).dispatch_ms * 10,
                SUMMARY(model, .cores = 8).dispatch_ms, 1e-9);
    const tpk_modelled_summary exact = SUMMARY(model, .precision = TPK_PRECISION_F32),
                               rounded = SUMMARY(model, .cores = 8);
    assert_near(exact.mxu_percent * exact.step_ms / (rounded.mxu_percent * rounded.step_ms), 6, 1e-9);
    assert_near(SUMMARY(model, .precision = TPK_PRECISION_MIXED_BF16).input_ms, rounded.input_ms, 0);
    const char *const ladder[] = {"v2-8", "v3-8", "v4-8", "v5p-8", "v6e-8"};
    for (size_t i = 1; i < 5; i++)
        assert_true(SUMMARY(model, .tpu = ladder[i], .batch_size = 1 << 16).compute_ms <
                    SUMMARY(model, .tpu = ladder[i - 1], .batch_size = 1 << 16).compute_ms);
    tpk_profile *pod = PROFILE(model, .tpu = "v3-2048", .batch_size = 2048 << 7);
    assert_contains(tpk_profile_summary(pod)->evidence, "No measurement");
    const tpk_modelled_scale *eight = tpk_profile_scale(pod, 3);
    assert_near(eight->examples_per_second,
                SUMMARY(model, .tpu = "v3-8", .batch_size = 1024).examples_per_second, 0);
    assert_near(eight->same_batch_examples_per_second,
                SUMMARY(model, .tpu = "v3-8", .batch_size = 2048 << 7).examples_per_second, 0);
    assert_int_equal(tpk_profile_scale(pod, 11)->cores, 2048);
    assert_null(tpk_profile_scale(pod, 12));
    tpk_profile_free(pod);
    tpk_model_free(model);
}

TEST(a_loop_costs_each_of_its_steps_in_a_nested_model) {
    const started_graph inner = start_graph(0, TPK_SHAPE(TPK_ANY, 128));
    tpk_model *base = finish_model(
        inner, tpk_simple_rnn(inner.graph, inner.input, TPK_OPTS(simple_rnn, .name = "rnn", .units = 128)));
    const started_graph outer = start_graph(0, TPK_SHAPE(TPK_ANY, 128));
    tpk_model *model = finish_model(outer, tpk_call_model(outer.graph, base, TPK_NODES(outer.input), NULL));
    tpk_profile *profile = NULL;
    assert_fails(tpk_model_profile(model, TPK_OPTS(profile, .step = TPK_STEP_PREDICT), &profile),
                 TPK_ERROR_ARGUMENT, "open_size");
    profile = PROFILE(model, .step = TPK_STEP_PREDICT, .open_size = 1000, .batch_size = 64);
    assert_string_equal(tpk_profile_layer(profile, 0)->name, "functional/rnn");
    assert_near(tpk_profile_layer(profile, 0)->flops, 1000.0 * 2 * 2 * 8 * 128 * 128, 0);
    assert_near(SUMMARY(model, .step = TPK_STEP_PREDICT, .open_size = 2000, .batch_size = 64).launch_ms /
                    tpk_profile_summary(profile)->launch_ms,
                2, 0.01);
    tpk_profile_free(profile);
    tpk_model_free(model);
    tpk_model_free(base);
}

/* The step is costed again as a user who took the advice would have it. */
TEST(advice_is_what_the_change_then_costs) {
    static const struct {
        int64_t features, width, batch;
        const char *kind, *words;
    } cases[] = {{4096, 4096, 64, "batch_size", "still learns"},
                 {4096, 4096, 520, "batch_size", "1024"},
                 {4096, 4096, 8 << 20, "batch_size", "it fits"},
                 {128, 128, 64, "steps_per_execution", "32"},
                 {128, 4096, 8 * 200000, "precision", "mixed_bf16"},
                 {128, 100, 64, "width", "Widen the 2 layers of width 100 to 128"},
                 {8, 3080, 1 << 17, "width", "Narrow the 2 layers of width 3080 to 3072"},
                 {128, 24000, 64, "tpu", "v3-8"}};
    for (size_t i = 0; i < TPK_COUNT(cases); i++) {
        tpk_model *model = compiled_stack(cases[i].features, cases[i].width);
        tpk_profile *profile = PROFILE(model, .batch_size = cases[i].batch);
        const tpk_modelled_advice *advice = NULL;
        size_t index = 0;
        while ((advice = tpk_profile_advice(profile, index)) && strcmp(advice->kind, cases[i].kind) != 0)
            index++;
        if (!advice)
            fail_test("case %zu has no advice on %s", i, cases[i].kind);
        assert_contains(advice->text, cases[i].words);
        tpk_model *changed =
            compiled_stack(cases[i].features, advice->new_width ? advice->new_width : cases[i].width);
        const tpk_modelled_summary then =
            SUMMARY(changed, .tpu = advice->tpu, .batch_size = advice->batch_size,
                    .steps_per_execution = advice->steps_per_execution, .precision = advice->precision);
        assert_true(then.fits);
        assert_near(then.step_ms, advice->step_ms, 0);
        assert_near(then.hbm_bytes, advice->hbm_bytes, 0);
        tpk_profile_free(profile);
        tpk_model_free(changed);
        tpk_model_free(model);
    }
}

TEST(a_model_of_terabytes_is_loaded_and_profiled_without_weights) {
    static const char json[] =
        "{\"class_name\":\"Sequential\",\"keras_version\":\"3.3.0\",\"config\":{\"name\":\"m\",\"layers\":["
        "{\"class_name\":\"InputLayer\",\"config\":{\"name\":\"x\",\"batch_shape\":[null,1000000]}},"
        "{\"class_name\":\"Dense\",\"config\":{\"name\":\"y\",\"units\":1000000}}]}}";
    tpk_model *model = NULL;
    assert_ok(tpk_model_load_from_memory(json, sizeof json - 1, NULL, &model));
    COMPILE(model, 0, .loss = "mse");
    const tpk_modelled_summary all = SUMMARY(model, .tpu = "v3-2048", .batch_size = 1 << 30);
    assert_false(all.fits);
    assert_int_equal(all.largest_batch_size, 0);
    assert_true(all.hbm_bytes > 8e12 && isfinite(all.step_ms));
    assert_no_weights(model);
    assert_int_equal(tpk_model_program_count(model), 0);
    tpk_model_free(model);
}

TEST(bad_options_are_refused) {
    tpk_model *model = stack_of(0, 4, 4);
    tpk_profile *profile = NULL;
    assert_fails(tpk_model_profile(model, NULL, &profile), TPK_ERROR_STATE, "no loss");
    COMPILE(model, 0, .loss = "mse");
    assert_fails(tpk_model_profile(model, TPK_OPTS(profile, .tpu = "v9-8"), &profile), TPK_ERROR_ARGUMENT,
                 "v9");
    assert_fails(tpk_model_profile(model, TPK_OPTS(profile, .batch_size = 12), &profile), TPK_ERROR_SHAPE,
                 "8 or 16");
    assert_fails(tpk_model_profile(model, TPK_OPTS(profile, .cores = -1), &profile), TPK_ERROR_ARGUMENT,
                 "cores");
    assert_fails(tpk_model_profile(model, TPK_OPTS(profile, .steps_per_execution = -1), &profile),
                 TPK_ERROR_ARGUMENT, "steps_per_execution");
    assert_fails(tpk_model_profile(model, NULL, NULL), TPK_ERROR_ARGUMENT, "a place");
    assert_null(profile);
    assert_null(tpk_profile_summary(NULL));
    tpk_model_free(model);
}

TEST(what_no_batch_would_fit_fails_to_compile) {
    tpk_strategy *tpu = NULL;
    assert_ok(tpk_strategy_new(NULL, &tpu));
    const tpk_compile_options *options = TPK_OPTS(compile, .loss = "mse", .strategy = tpu);
    tpk_model *wide = stack_of(0, 100, 40000), *tall = stack_of(8 << 20, 1024, 1024);
    assert_fails(tpk_model_compile(wide, options), TPK_ERROR_MEMORY, "HBM on a v2-8", "bytes", "7.48 GiB",
                 "No batch fits",
                 "layers:\n  b: ", "b/kernel, f32[40000,40000]: 5.97 GiB padded, 5.96 GiB unpadded");
    assert_null(wide->compiled);
    assert_fails(tpk_model_compile(tall, options), TPK_ERROR_MEMORY, "batch of 8388608",
                 "largest batch that fits is");
    COMPILE(wide, 0, .loss = "mse");
    COMPILE(wide, 8, .loss = "mse", .check_memory = TPK_SET(false));
    COMPILE(wide, 4, .amend = true);
    assert_fails(tpk_model_compile(wide, TPK_OPTS(compile, .amend = true, .check_memory = TPK_SET(true))),
                 TPK_ERROR_MEMORY, "v2-4");
    assert_no_weights(wide);
    tpk_model_free(wide);
    tpk_model_free(tall);
    tpk_strategy_free(tpu);
}

/* Each row of one value becomes 2 MiB, and its gradient 4. */
TEST(a_batch_too_large_fails_and_a_smaller_one_then_works) {
    enum { ROWS = 4096 };
    static const float values[ROWS] = {1};
    const started_graph started = start_graph(0, TPK_SHAPE(1));
    tpk_node *x = tpk_dense(started.graph, started.input, TPK_OPTS(dense, .name = "fat", .units = 1 << 20));
    tpk_model *model = finish_model(started, tpk_dense(started.graph, x, TPK_OPTS(dense, .units = 1)));
    COMPILE(model, 1, .loss = "mse");
    const tpk_data *data = TPK_DATA(.x = COLUMN(values, ROWS), .y = COLUMN(values, ROWS));
    char largest[64];
    snprintf(largest, sizeof largest, "The largest batch that fits is %lld.",
             (long long)SUMMARY(model, .batch_size = ROWS).largest_batch_size);
    assert_fails(tpk_model_fit(model, data, TPK_OPTS(fit, .batch_size = ROWS), NULL), TPK_ERROR_MEMORY,
                 largest, "fat (add), bf16[4096,1048576]: 8.00 GiB");
    assert_no_weights(model);
    assert_ok(tpk_model_fit(model, data, TPK_OPTS(fit, .batch_size = 2, .steps_per_epoch = 1), NULL));
    assert_int_equal(tpk_model_iterations(model), 1);
    tpk_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_are_padded_and_counted_by_layer),
        cmocka_unit_test(memory_follows_the_optimizer_the_batch_and_the_precision),
        cmocka_unit_test(time_follows_the_topology_and_the_options),
        cmocka_unit_test(a_loop_costs_each_of_its_steps_in_a_nested_model),
        cmocka_unit_test(advice_is_what_the_change_then_costs),
        cmocka_unit_test(a_model_of_terabytes_is_loaded_and_profiled_without_weights),
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(what_no_batch_would_fit_fails_to_compile),
        cmocka_unit_test(a_batch_too_large_fails_and_a_smaller_one_then_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
