/* Serving the IMDB model in programs that fork, have small stacks, or set a locale. */
#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#include "serving/served.h"
#include "support/model_process.h"

enum { ROWS = 32 };

static struct {
    char *folder;
    path_text path;
    labelled_rows reviews;
    float expected[ROWS];
    tpk_servable *servable;
    tpk_serving_workspace *space;
} saved;

static int save_model(void **state) {
    (void)state;
    tpk_model *model = sentiment_model(IMDB_SIZES, TPK_ANY, 0);
    saved.folder = make_folder();
    saved.path = join_path(saved.folder, "imdb.h5");
    saved.reviews = make_reviews(IMDB_SIZES, ROWS);
    predict_into(model, &saved.reviews.x, 0, saved.expected, ROWS);
    assert_ok(tpk_model_save(model, saved.path.text, NULL));
    tpk_model_free(model);
    return 0;
}

static int remove_model(void **state) {
    (void)state;
    free_reviews(&saved.reviews);
    remove_folder(saved.folder);
    return 0;
}

static bool load(int32_t threads) {
    tpk_model *model = NULL;
    const bool failed =
        tpk_model_load(saved.path.text, NULL, &model) || tpk_servable_new(model, NULL, &saved.servable) ||
        tpk_serving_workspace_new(TPK_OPTS(serving_workspace, .threads = threads), &saved.space);
    tpk_model_free(model);
    return !failed;
}

static void unload(void) {
    tpk_serving_workspace_free(saved.space);
    tpk_servable_free(saved.servable);
    saved.space = NULL;
    saved.servable = NULL;
}

static bool predicts_rightly(void) {
    float got[ROWS];
    return score_rows(saved.servable, saved.space, &saved.reviews, 0, ROWS, got) == TPK_OK &&
           relative_error(got, saved.expected, ROWS) < 1e-6;
}

static int predict_on_one_cpu(void *unused) {
    (void)unused;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    const bool is_right = sched_setaffinity(0, sizeof one, &one) == 0 && predicts_rightly();
    unload();
    return !is_right;
}

/* With two threads, the workspace's other one is running by the time of the fork. */
TEST(case_31_a_forked_child_predicts_on_one_cpu) {
    for (int32_t threads = 1; threads <= 2; threads++) {
        assert_true(load(threads) && predicts_rightly());
        assert_int_equal(run_in_child(predict_on_one_cpu, NULL, 0).status, 0);
        unload();
    }
}

static void *load_and_predict(void *is_right) {
    *(bool *)is_right = load(1) && predicts_rightly();
    unload();
    return NULL;
}

static int serve_on_a_small_stack(void *unused) {
    (void)unused;
    pthread_attr_t attributes;
    pthread_t thread;
    bool is_right = false;
    pthread_attr_init(&attributes);
    if (pthread_attr_setstacksize(&attributes, (size_t)128 << 10) == 0 &&
        pthread_create(&thread, &attributes, load_and_predict, &is_right) == 0)
        pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    return !is_right;
}

TEST(case_32_it_loads_and_predicts_on_a_small_stack_under_decimal_commas) {
    use_decimal_commas(saved.folder);
    const int status = run_in_child(serve_on_a_small_stack, NULL, 0).status;
    setlocale(LC_NUMERIC, "C");
    assert_int_equal(status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(case_31_a_forked_child_predicts_on_one_cpu),
        cmocka_unit_test(case_32_it_loads_and_predicts_on_a_small_stack_under_decimal_commas),
    };
    return cmocka_run_group_tests(tests, save_model, remove_model);
}
