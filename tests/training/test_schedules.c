/* Learning-rate schedules: their rates, the programs that they leave alone, and their way through files. */
#include <math.h>

#include "base/sizes.h"
#include "support/models.h"

enum { STEPS = 6 };

static double listed_rate(int64_t step, void *user_data) {
    return ((const double *)user_data)[step % STEPS];
}

/* The mean absolute error against a far target has a slope of -1, so SGD moves the weight by the rate. */
static double next_move(tpk_model *model) {
    const float x = 1, y = 1000, before = *weight_values(model, 0);
    assert_ok(tpk_model_train_on_batch(model, TPK_DATA(.x = COLUMN(&x, 1), .y = COLUMN(&y, 1)), NULL));
    return (double)(*weight_values(model, 0) - before);
}

static tpk_model *scheduled_model(const tpk_schedule_options *schedule, double rate, int64_t cores) {
    tpk_model *model = scalar_model(TPK_ANY, NULL, 0);
    COMPILE(model, cores, .loss = "mae", .precision = TPK_PRECISION_F32,
            .optimizer = TPK_OPTS(optimizer, .name = "sgd", .learning_rate = {rate, false},
                                  .schedule = schedule, .scale_with_replicas = true));
    return model;
}

static tpk_model *through_file(tpk_model *model, const char *folder, const char *name) {
    assert_ok(tpk_model_save(model, join_path(folder, name).text, NULL));
    tpk_model_free(model);
    assert_ok(tpk_model_load(join_path(folder, name).text, NULL, &model));
    return model;
}

TEST(each_schedule_gives_its_rates_scaled_by_the_replicas_before_and_after_saving) {
    static double own[STEPS] = {3, 1, 4, 1, 5, 9};
    const struct {
        const tpk_schedule_options *schedule;
        double rate, rates[STEPS];
        bool not_in_keras;
    } cases[] = {
        {NULL, 2, {2, 2, 2, 2, 2, 2}, false},
        {TPK_OPTS(schedule, .warmup_steps = 4), 2, {0, 0.5, 1, 1.5, 2, 2}, false},
        {TPK_OPTS(schedule, .name = "ExponentialDecay", .decay_steps = 2, .decay_rate = TPK_SET(0.25)),
         8,
         {8, 4, 2, 1, 0.5, 0.25},
         false},
        {TPK_OPTS(schedule, .name = "inverse_time_decay", .decay_steps = 2, .decay_rate = TPK_SET(1),
                  .staircase = true),
         6,
         {6, 6, 3, 3, 2, 2},
         false},
        {TPK_OPTS(schedule, .name = "polynomial_decay", .decay_steps = 4, .end_learning_rate = TPK_SET(1),
                  .power = 2),
         17,
         {17, 10, 5, 2, 1, 1},
         false},
        {TPK_OPTS(schedule, .name = "cosine_decay", .decay_steps = 3, .alpha = 0.2, .warmup_steps = 1,
                  .warmup_target = TPK_SET(5)),
         1,
         {1, 5, 4, 2, 1, 1},
         false},
        {TPK_OPTS(schedule, .name = "piecewise_constant_decay", .boundaries = TPK_NUMBERS(1, 3),
                  .values = TPK_NUMBERS(3, 2, 1)),
         0,
         {3, 3, 2, 2, 1, 1},
         false},
        {TPK_OPTS(schedule, .name = "exponential_decay", .decay_steps = 1, .decay_rate = TPK_SET(0.5),
                  .warmup_steps = 2),
         8,
         {0, 4, 8, 4, 2, 1},
         true},
        {TPK_OPTS(schedule, .function = listed_rate, .user_data = own), 0, {3, 1, 4, 1, 5, 9}, true},
    };
    char *folder = make_folder();
    for (size_t i = 0; i < TPK_COUNT(cases); i++) {
        tpk_model *model = scheduled_model(cases[i].schedule, cases[i].rate, 4);
        const char *warnings = capture_warnings();
        for (int step = 0; step < STEPS; step++) {
            if (step == 2 || step == 4)
                model = through_file(model, folder, step == 2 ? "model.h5" : "model.keras");
            assert_near(tpk_model_learning_rate(model), 4 * cases[i].rates[step], 1e-12);
            if (cases[i].not_in_keras && (step == 2 || step == 4)) {
                assert_contains(warnings, "the present rate");
                COMPILE(model, 4, .amend = true, .precision = TPK_PRECISION_F32,
                        .optimizer = TPK_OPTS(optimizer, .learning_rate = {cases[i].rate, false},
                                              .schedule = cases[i].schedule, .scale_with_replicas = true));
            }
            assert_near(next_move(model), 4 * cases[i].rates[step], 1e-5);
        }
        assert_true(cases[i].not_in_keras || !*warnings);
        assert_int_equal(tpk_model_iterations(model), STEPS);
        tpk_model_free(model);
    }
    remove_folder(folder);
}

TEST(case_8_a_schedule_compiles_nothing_after_the_first_epoch) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, 50);
    tpk_model *model = sentiment_model(SMALL_SIZES, 0, 1);
    COMPILE(model, 2, .loss = "binary_crossentropy",
            .optimizer = TPK_OPTS(
                optimizer, .name = "adam",
                .schedule = TPK_OPTS(schedule, .name = "cosine_decay", .decay_steps = 9, .warmup_steps = 3)));
    assert_ok(tpk_model_fit(model, DATA_OF(reviews), TPK_OPTS(fit, .batch_size = 16, .validation_split = 0.2),
                            NULL));
    const int64_t programs = tpk_model_program_count(model);
    assert_near(tpk_model_learning_rate(model), 0.001, 1e-15);
    assert_ok(tpk_model_fit(model, DATA_OF(reviews),
                            TPK_OPTS(fit, .batch_size = 16, .validation_split = 0.2, .epochs = 2), NULL));
    assert_near(tpk_model_learning_rate(model), 0.00025, 1e-15);
    assert_int_equal(tpk_model_program_count(model), programs);
    tpk_model_free(model);
    free_reviews(&reviews);
}

TEST(the_rate_that_is_set_is_the_one_that_is_used) {
    tpk_model *model = scheduled_model(NULL, 1, 4);
    assert_ok(tpk_model_set_learning_rate(model, tpk_model_learning_rate(model) / 2));
    assert_near(next_move(model), 2, 0);
    COMPILE(model, 4, .amend = true,
            .optimizer = TPK_OPTS(optimizer, .schedule = TPK_OPTS(schedule, .warmup_steps = 2)));
    assert_fails(tpk_model_set_learning_rate(model, 1), TPK_ERROR_STATE, "follows a schedule");
    assert_near(next_move(model), 1, 0);
    tpk_model_free(model);
}

TEST(bad_schedules_are_refused) {
    const struct {
        const tpk_schedule_options *schedule;
        const char *message;
    } refusals[] = {
        {TPK_OPTS(schedule, .name = "linear"), "schedule \"linear\"; the choices are constant"},
        {TPK_OPTS(schedule, .name = "cosine_decay"), "cosine_decay needs decay_steps"},
        {TPK_OPTS(schedule, .name = "cosine_decay", .decay_steps = -1), "decay_steps is -1"},
        {TPK_OPTS(schedule, .decay_steps = 3), "constant has no option decay_steps"},
        {TPK_OPTS(schedule, .name = "function"), "needs a function"},
        {TPK_OPTS(schedule, .function = listed_rate), "takes no learning_rate"},
        {TPK_OPTS(schedule, .name = "piecewise_constant_decay", .boundaries = TPK_NUMBERS(1),
                  .values = TPK_NUMBERS(1)),
         "needs 2 values"},
        {TPK_OPTS(schedule, .name = "piecewise_constant_decay", .boundaries = TPK_NUMBERS(2, 1),
                  .values = TPK_NUMBERS(1, 1, 1)),
         "boundary 1 after 2"},
    };
    double rates[STEPS] = {(double)NAN};
    const float zero = 0;
    tpk_model *model = scheduled_model(TPK_OPTS(schedule, .function = listed_rate, .user_data = rates), 0, 0);
    for (size_t i = 0; i < TPK_COUNT(refusals); i++)
        assert_fails(tpk_model_compile(model, TPK_OPTS(compile, .optimizer = TPK_OPTS(
                                                                    optimizer, .learning_rate = TPK_SET(1),
                                                                    .schedule = refusals[i].schedule))),
                     TPK_ERROR_ARGUMENT, refusals[i].message);
    assert_fails(
        tpk_model_train_on_batch(model, TPK_DATA(.x = COLUMN(&zero, 1), .y = COLUMN(&zero, 1)), NULL),
        TPK_ERROR_ARGUMENT, "rate is nan");
    assert_near(*weight_values(model, 0), 0, 0);
    tpk_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_schedule_gives_its_rates_scaled_by_the_replicas_before_and_after_saving),
        cmocka_unit_test(case_8_a_schedule_compiles_nothing_after_the_first_epoch),
        cmocka_unit_test(the_rate_that_is_set_is_the_one_that_is_used),
        cmocka_unit_test(bad_schedules_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
