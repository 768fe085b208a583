/* Batch sizes: those that are refused, those that get advice, and the programs that they need. */
#include <math.h>
#include <stdlib.h>

#include "model/printing.h"

static tpk_status fit_at(int64_t static_batch, int64_t cores, int64_t batch_size) {
    static const float zeros[4];
    tpk_model *model = scalar_model(static_batch, NULL, 1);
    COMPILE(model, cores, .loss = "mse");
    const tpk_status status = tpk_model_fit(model, TPK_DATA(.x = COLUMN(zeros, 4), .y = COLUMN(zeros, 4)),
                                            TPK_OPTS(fit, .batch_size = batch_size), NULL);
    tpk_model_free(model);
    return status;
}

TEST(a_batch_must_divide_among_the_cores) {
    assert_fails(fit_at(TPK_ANY, 8, 100), TPK_ERROR_SHAPE, "100 does not divide among 8 cores",
                 "use 96 or 104");
    assert_fails(fit_at(TPK_ANY, 8, 3), TPK_ERROR_SHAPE, "use 8");
    assert_fails(fit_at(TPK_ANY, 8, -8), TPK_ERROR_ARGUMENT, "batch_size is -8");
    assert_ok(fit_at(TPK_ANY, 8, 96));
    assert_ok(fit_at(TPK_ANY, 8, 104));
    assert_ok(fit_at(TPK_ANY, 3, 0));
}

TEST(a_static_size_is_the_global_batch_or_a_cores_share) {
    assert_ok(fit_at(128, 8, 128));
    assert_ok(fit_at(128, 8, 1024));
    assert_ok(fit_at(12, 8, 96));
    assert_ok(fit_at(12, 8, 0));
    assert_fails(fit_at(128, 8, 256), TPK_ERROR_SHAPE, "use 128, or 1024 (128 on each of 8 cores)");
    assert_fails(fit_at(12, 8, 12), TPK_ERROR_SHAPE, "use 96 (12 on each of 8 cores)");
    assert_fails(fit_at(128, 0, 32), TPK_ERROR_SHAPE, "a batch of 32", "use 128");
}

TEST(a_share_that_a_tpu_would_pad_gets_advice) {
    const char *warnings = capture_warnings();
    assert_ok(fit_at(TPK_ANY, 8, 128));
    assert_ok(fit_at(TPK_ANY, 0, 100));
    assert_string_equal(warnings, "");
    assert_ok(fit_at(TPK_ANY, 8, 96));
    assert_contains(warnings, "each core 12 rows", "multiple of 8", "64 or 128");
}

/* A step with the gradient 2 w at rate 1/4 halves w. */
static double steps_over_96_rows(int64_t static_batch, int64_t cores) {
    float ones[96], zeros[96] = {0};
    for (int i = 0; i < 96; i++)
        ones[i] = 1;
    tpk_model *model = scalar_model(static_batch, NULL, 1);
    COMPILE(model, cores, .optimizer = SGD(0.25), .loss = "mse", .precision = TPK_PRECISION_F32);
    assert_ok(tpk_model_fit(model, TPK_DATA(.x = COLUMN(ones, 96), .y = COLUMN(zeros, 96)), NULL, NULL));
    const double steps = -log2((double)*weight_values(model, 0));
    tpk_model_free(model);
    return steps;
}

TEST(the_default_batch_is_32_or_the_static_size) {
    assert_near(steps_over_96_rows(TPK_ANY, 0), 3, 1e-4);
    assert_near(steps_over_96_rows(TPK_ANY, 24), 2, 1e-4);
    assert_near(steps_over_96_rows(16, 8), 6, 1e-4);
    assert_near(steps_over_96_rows(3, 8), 4, 1e-4);
}

TEST(a_single_batch_must_fit_the_static_size) {
    static const float zeros[9];
    tpk_model *model = scalar_model(4, NULL, 1);
    COMPILE(model, 2, .loss = "mse");
    assert_ok(tpk_model_train_on_batch(model, TPK_DATA(.x = COLUMN(zeros, 8), .y = COLUMN(zeros, 8)), NULL));
    assert_fails(
        tpk_model_train_on_batch(model, TPK_DATA(.x = COLUMN(zeros, 9), .y = COLUMN(zeros, 9)), NULL),
        TPK_ERROR_SHAPE, "a batch of 9", "use 4, or 8");
    tpk_model_free(model);
}

static void assert_programs(int64_t batch, int64_t programs) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, 100);
    tpk_model *model = sentiment_model(SMALL_SIZES, batch, 0);
    COMPILE(model, 8, .loss = "binary_crossentropy", .metrics = TPK_NAMES("accuracy"));
    assert_int_equal(tpk_model_program_count(model), 0);
    for (int epoch = 1; epoch <= 3; epoch++) {
        assert_ok(tpk_model_set_learning_rate(model, 0.01 / epoch));
        assert_ok(tpk_model_fit(model, DATA_OF(reviews),
                                TPK_OPTS(fit, .batch_size = 64, .validation_split = 0.2), NULL));
        assert_int_equal(tpk_model_program_count(model), programs);
    }
    tpk_model_free(model);
    free_reviews(&reviews);
}

TEST(case_8_later_epochs_compile_nothing) {
    assert_programs(8, 2);
    assert_programs(TPK_ANY, 3); /* The short last batch has a size of its own. */
}

static int program_lines(int64_t steps, int64_t batch, bool host) {
    tpk_model *model = sentiment_model((sentiment_sizes){10, steps, 5, 3}, batch, 0);
    COMPILE(model, 8, .loss = "binary_crossentropy");
    char *text = program_text(model, TPK_OPTS(print_program, .host = host, .batch_size = 64));
    const int lines = occurrences(text, "\n");
    free(text);
    tpk_model_free(model);
    return lines;
}

TEST(case_8_the_program_does_not_grow_with_the_sequence) {
    assert_in_range(program_lines(500, 8, false), 20, 499);
    assert_int_equal(program_lines(5000, 8, false), program_lines(50, 8, false));
    assert_int_equal(program_lines(5000, TPK_ANY, false), program_lines(50, TPK_ANY, false));
    assert_int_equal(program_lines(5000, 8, true), program_lines(500, 8, true));
}

TEST(a_variable_batch_runs_as_few_sizes) {
    static const float zeros[256];
    float scores[256];
    tpk_model *model = scalar_model(TPK_ANY, NULL, 1);
    for (int64_t rows = 1; rows <= 256; rows++)
        assert_ok(tpk_model_predict_on_batch(model, TPK_DATA(.x = COLUMN(zeros, rows)),
                                             &(tpk_buffer){scores, 256}, 1));
    assert_int_equal(tpk_model_program_count(model), 8 + 4 * 5); /* 1 to 8, then four in each doubling. */
    tpk_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_must_divide_among_the_cores),
        cmocka_unit_test(a_static_size_is_the_global_batch_or_a_cores_share),
        cmocka_unit_test(a_share_that_a_tpu_would_pad_gets_advice),
        cmocka_unit_test(the_default_batch_is_32_or_the_static_size),
        cmocka_unit_test(a_single_batch_must_fit_the_static_size),
        cmocka_unit_test(case_8_later_epochs_compile_nothing),
        cmocka_unit_test(case_8_the_program_does_not_grow_with_the_sequence),
        cmocka_unit_test(a_variable_batch_runs_as_few_sizes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
