/* The library as a guest in another program: its memory, threads, stack, locale and floating-point mode. */
#include <dirent.h>
#include <fenv.h>
#include <float.h>
#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "base/floats.h"
#include "base/memory.h"
#include "support/model_process.h"
#include "support/models.h"

enum { ROWS = 64 };

/* A file of the IMDB model's weights, and what they predict for some reviews. */
static struct {
    char *folder;
    path_text file;
    labelled_rows reviews;
    float expected[ROWS];
} saved;

static int save_model(void **state) {
    (void)state;
    saved.folder = make_folder();
    saved.file = join_path(saved.folder, "weights.h5");
    saved.reviews = make_reviews(IMDB_SIZES, ROWS);
    tpk_model *model = sentiment_model(IMDB_SIZES, TPK_ANY, 1);
    assert_ok(tpk_model_save_weights(model, saved.file.text, NULL));
    predict_into(model, &saved.reviews.x, 0, saved.expected, ROWS);
    tpk_model_free(model);
    return 0;
}

static int remove_model(void **state) {
    (void)state;
    free_reviews(&saved.reviews);
    remove_folder(saved.folder);
    return 0;
}

static tpk_model *unloaded_model(void) {
    tpk_model *model = sentiment_model(IMDB_SIZES, TPK_ANY, 2);
    COMPILE(model, 0, .threads = 2);
    return model;
}

/* These three return an exit code, for use in a child. */
static int load(tpk_model *model) {
    return (int)tpk_model_load_weights(model, saved.file.text, NULL);
}

static int predict(tpk_model *model) {
    float scores[ROWS];
    const tpk_status status =
        tpk_model_predict(model, TPK_DATA(.x = &saved.reviews.x), NULL, &(tpk_buffer){scores, ROWS}, 1);
    return status != TPK_OK || relative_error(scores, saved.expected, ROWS) != 0;
}

static int load_and_predict(tpk_model *model) {
    return load(model) || predict(model);
}

static int thread_count(void) {
    DIR *tasks = opendir("/proc/self/task");
    if (!tasks)
        skip_without("/proc");
    int count = 0;
    for (const struct dirent *entry = NULL; (entry = readdir(tasks));)
        count += entry->d_name[0] != '.';
    closedir(tasks);
    return count;
}

TEST(a_prediction_for_one_row_starts_no_thread) {
    tpk_model *model = unloaded_model();
    assert_int_equal(load(model), 0);
    const int before = thread_count();
    for (int64_t row = 0; row < 8; row++) {
        float score = 0;
        const int32_t *ids = saved.reviews.ids + row * IMDB_SIZES.steps;
        predict_into(model, &TPK_ARRAY(ids, TPK_INT32, 1, IMDB_SIZES.steps), 0, &score, 1);
    }
    assert_int_equal(thread_count(), before);
    assert_int_equal(predict(model), 0);
    assert_int_equal(thread_count(), before + 1);
    tpk_model_free(model);
}

static void assert_steps_allocate_nothing(int64_t batch, int64_t cores) {
    labelled_rows reviews = make_reviews(THREADED_SIZES, 4 * ROWS);
    tpk_model *model = sentiment_model(THREADED_SIZES, batch, 0);
    COMPILE(model, cores, .loss = "binary_crossentropy", .metrics = TPK_NAMES("accuracy"), .threads = 2);
    for (int64_t step = 0; step < 4; step++) {
        const int64_t rows = ROWS - step % 2; /* Training pads 63 rows to 64, but has a size for 62. */
        const int32_t *ids = reviews.ids + step * ROWS * THREADED_SIZES.steps;
        const tpk_data *data = TPK_DATA(.x = &TPK_ARRAY(ids, TPK_INT32, rows, THREADED_SIZES.steps),
                                        .y = COLUMN(reviews.labels, rows));
        float scores[ROWS];
        const uint64_t before = tpk_allocation_count();
        assert_ok(tpk_model_train_on_batch(model, data, NULL));
        assert_ok(tpk_model_predict_on_batch(model, data, &(tpk_buffer){scores, ROWS}, 1));
        assert_int_equal(tpk_allocation_count() > before, step == 0);
    }
    tpk_model_free(model);
    free_reviews(&reviews);
}

TEST(steps_after_the_first_allocate_nothing) {
    assert_steps_allocate_nothing(8, 8);
    assert_steps_allocate_nothing(TPK_ANY, 0);
}

static uint64_t float_mode(void) {
    feclearexcept(FE_ALL_EXCEPT);
    const uint64_t mode = enter_float_mode();
    restore_float_mode(mode);
    return mode;
}

static tpk_model *fit_while_rounding(int direction, const labelled_rows *reviews) {
    const tpk_optimizer_options *rmsprop = TPK_OPTS(optimizer, .learning_rate = TPK_SET(0.01));
    fesetround(direction);
    const uint64_t before = float_mode();
    tpk_model *model = sentiment_model(THREADED_SIZES, TPK_ANY, 1);
    COMPILE(model, 2, .optimizer = rmsprop, .loss = "binary_crossentropy", .threads = 2);
    const tpk_status status = tpk_model_fit(model, DATA_OF(*reviews), NULL, NULL);
    const uint64_t after = float_mode();
    fesetround(FE_TONEAREST);
    assert_ok(status);
    assert_int_equal(after, before);
    return model;
}

TEST(the_callers_floating_point_mode_is_kept_and_changes_no_weight) {
    labelled_rows reviews = make_reviews(THREADED_SIZES, ROWS);
    tpk_model *nearest = fit_while_rounding(FE_TONEAREST, &reviews),
              *upward = fit_while_rounding(FE_UPWARD, &reviews);
    volatile float smallest_normal = FLT_MIN;
    assert_true(smallest_normal / 2 > 0);
    assert_true(same_weights(nearest, upward));
    tpk_model_free(nearest);
    tpk_model_free(upward);
    free_reviews(&reviews);
}

static int predict_on_one_cpu(void *model) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    const int failed = sched_setaffinity(0, sizeof one, &one) || predict(model);
    tpk_model_free(model);
    return failed;
}

TEST(case_31_a_forked_child_predicts_on_one_cpu) {
    tpk_model *model = unloaded_model();
    assert_int_equal(load(model), 0);
    assert_int_equal(run_in_child(predict_on_one_cpu, model, 0).status, 0);
    assert_int_equal(predict(model), 0); /* This starts a worker, which the next child lacks. */
    assert_int_equal(run_in_child(predict_on_one_cpu, model, 0).status, 0);
    assert_int_equal(predict(model), 0);
    tpk_model_free(model);
}

static void *return_null_if_right(void *model) {
    return load_and_predict(model) == 0 ? NULL : model;
}

TEST(case_32_the_imdb_model_predicts_on_a_small_stack) {
    pthread_attr_t attributes;
    pthread_t thread;
    void *wrong = NULL;
    tpk_model *model = unloaded_model();
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, 128 * 1024), 0);
    assert_int_equal(pthread_create(&thread, &attributes, return_null_if_right, model), 0);
    assert_int_equal(pthread_join(thread, &wrong), 0);
    assert_null(wrong);
    pthread_attr_destroy(&attributes);
    tpk_model_free(model);
}

static int predict_with_decimal_commas(void *model) {
    setenv("LOCPATH", saved.folder, 1);
    if (!setlocale(LC_NUMERIC, "commas"))
        return 127;
    printf("%.1f", 0.5);
    return load_and_predict(model);
}

/* Few machines have such a locale installed, so the test compiles one. */
TEST(case_32_the_imdb_model_predicts_under_decimal_commas) {
    const path_text characters =
        write_text(saved.folder, "characters", "CHARMAP\n<U002C> \\x2c\n<U002E> \\x2e\nEND CHARMAP\n");
    const path_text source = write_text(
        saved.folder, "source",
        "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"<U002E>\"\ngrouping 3\nEND LC_NUMERIC\n");
    RUN_PROGRAM(NULL, "localedef", "-c", "-f", characters.text, "-i", source.text,
                join_path(saved.folder, "commas").text);
    tpk_model *model = unloaded_model();
    const child_result child = run_in_child(predict_with_decimal_commas, model, 0);
    tpk_model_free(model);
    if (child.status == 127)
        skip_without("localedef");
    assert_int_equal(child.status, 0);
    assert_string_equal(child.output, "0,5");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_prediction_for_one_row_starts_no_thread),
        cmocka_unit_test(steps_after_the_first_allocate_nothing),
        cmocka_unit_test(the_callers_floating_point_mode_is_kept_and_changes_no_weight),
        cmocka_unit_test(case_31_a_forked_child_predicts_on_one_cpu),
        cmocka_unit_test(case_32_the_imdb_model_predicts_on_a_small_stack),
        cmocka_unit_test(case_32_the_imdb_model_predicts_under_decimal_commas),
    };
    return cmocka_run_group_tests(tests, save_model, remove_model);
}
