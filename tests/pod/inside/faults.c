/* Ranks that differ or fail. Every rank gets the same error, and the pod goes on working. */
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "pod/inside/inside.h"

enum { ODD_RANK = 2, ROWS = 64, BATCH = 16 };

static bool is_odd(void) {
    return world_rank() == ODD_RANK;
}

typedef struct {
    tpk_model *model;
    labelled_rows reviews;
} job;

static job start_job(sentiment_sizes sizes, uint64_t seed) {
    job made = {sentiment_model(sizes, TPK_ANY, seed), make_reviews(SMALL_SIZES, ROWS)};
    COMPILE_ON_RANKS(made.model, WORLD, 8, .loss = "binary_crossentropy", .optimizer = SGD(0.1));
    return made;
}

static void end_job(job *ended) {
    tpk_model_free(ended->model);
    free_reviews(&ended->reviews);
}

#define FIT(work, ...)                                                                                    \
    tpk_model_fit((work).model, DATA_OF((work).reviews), TPK_OPTS(fit, .batch_size = BATCH, __VA_ARGS__), \
                  NULL)

TEST(different_models_are_refused) {
    sentiment_sizes sizes = SMALL_SIZES;
    sizes.units += is_odd();
    job work = start_job(sizes, 1);
    assert_fails(FIT(work, .epochs = 1), TPK_ERROR_STATE, "ranks 0 and 2 differ in the model");
    assert_int_equal(tpk_model_iterations(work.model), 0);
    end_job(&work);
}

TEST(different_weights_are_refused_whenever_they_change) {
    job work = start_job(SMALL_SIZES, 1);
    const size_t last = tpk_model_weight_count(work.model) - 1;
    assert_ok(FIT(work, .epochs = 1));
    const float bias = weight_values(work.model, last)[0];
    if (is_odd())
        set_weight_values(work.model, last, &(float){bias + 1});
    assert_fails(FIT(work, .epochs = 1), TPK_ERROR_STATE, "ranks 0 and 2 differ in their weights");
    if (is_odd())
        set_weight_values(work.model, last, &bias);
    assert_ok(FIT(work, .epochs = 1));
    end_job(&work);
}

TEST(different_options_are_refused) {
    job work = start_job(SMALL_SIZES, 1);
    assert_fails(FIT(work, .epochs = 2 + is_odd()), TPK_ERROR_STATE,
                 "epochs: rank 0 has 2, and rank 2 has 3");
    assert_fails(FIT(work, .shuffle = TPK_SET(is_odd())), TPK_ERROR_STATE, "differ in shuffling");
    assert_ok(tpk_model_set_learning_rate(work.model, is_odd() ? 0.2 : 0.1));
    assert_fails(FIT(work, .epochs = 1), TPK_ERROR_STATE, "differ in the learning rate");
    end_job(&work);
}

static tpk_status keep_most(const tpk_item *row, bool *keep, void *seen) {
    (void)row;
    *keep = ++*(int *)seen <= ROWS - BATCH || !is_odd();
    return TPK_OK;
}

TEST(different_amounts_of_data_are_refused) {
    job work = start_job(SMALL_SIZES, 1);
    int seen = 0;
    tpk_dataset *rows = tpk_dataset_from_arrays((tpk_array[]){work.reviews.x, work.reviews.y}, 2, NULL);
    rows = tpk_dataset_filter(rows, keep_most, TPK_OPTS(map, .user_data = &seen, .one_at_a_time = true));
    rows = tpk_dataset_batch(rows, BATCH, NULL);
    assert_fails(tpk_model_fit(work.model, TPK_DATA(.dataset = rows), NULL, NULL), TPK_ERROR_STATE,
                 "rank 0 is at a training step, and rank 2 at", "amount of data");
    tpk_dataset_free(rows);
    work.reviews.x.shape.dims[0] = work.reviews.y.shape.dims[0] = ROWS - is_odd();
    assert_fails(FIT(work, .epochs = 1), TPK_ERROR_STATE, "rank 0 has 64, and rank 2 has 63");
    assert_fails(tpk_model_evaluate(work.model, DATA_OF(work.reviews), NULL, NULL), TPK_ERROR_STATE,
                 "rank 0 has 64, and rank 2 has 63");
    end_job(&work);
}

TEST(a_bad_id_or_a_nan_on_one_rank_ends_fit_on_all) {
    job work = start_job(SMALL_SIZES, 1);
    work.reviews.ids[7] = is_odd() ? 99 : 0;
    assert_fails(FIT(work, .epochs = 1), TPK_ERROR_DATA, "rank 2: ", "the value 99 at row 1");
    work.reviews.ids[7] = 0;
    work.reviews.labels[2 * BATCH + ODD_RANK * BATCH / WORLD] = is_odd() ? NAN : 1;
    assert_fails(FIT(work, .shuffle = TPK_SET(false)), TPK_ERROR_NUMERIC, "step 3: the loss is NaN");
    assert_int_equal(tpk_model_iterations(work.model), 2);
    end_job(&work);
}

static tpk_status fail_on_odd_rank(tpk_fit_event *event) {
    event->error = "the sky fell";
    return is_odd() && event->batch == 1 ? TPK_ERROR_IO : TPK_OK;
}

static tpk_status stop_on_odd_rank(tpk_fit_event *event) {
    event->stop_training = is_odd() && event->batch == 2;
    return TPK_OK;
}

static tpk_status fit_with_hook(job work, tpk_fit_hook hook) {
    tpk_callback *callback = NULL;
    assert_ok(tpk_callback_new(TPK_OPTS(callback, .on_train_batch_end = hook), &callback));
    const tpk_status status = FIT(work, .epochs = 2, .callbacks = TPK_CALLBACKS(callback));
    tpk_callback_free(callback);
    return status;
}

TEST(a_hook_on_one_rank_fails_or_stops_all) {
    job work = start_job(SMALL_SIZES, 1);
    assert_fails(fit_with_hook(work, fail_on_odd_rank), TPK_ERROR_IO, "rank 2: ", "the sky fell");
    assert_int_equal(tpk_model_iterations(work.model), 2);
    assert_ok(fit_with_hook(work, stop_on_odd_rank));
    assert_int_equal(tpk_model_iterations(work.model), 5);
    end_job(&work);
}

/* Only rank 0's paths count. */
TEST(one_rank_writes_and_a_full_disk_ends_fit_on_all) {
    job work = start_job(SMALL_SIZES, 1);
    const path_text own = join_path(shared_folder(), world_rank() == 0 ? "chief.h5" : "other.h5");
    tpk_callback *saver = NULL, *logger = NULL;
    assert_ok(tpk_model_checkpoint_new(TPK_OPTS(model_checkpoint, .filepath = own.text), &saver));
    assert_ok(tpk_csv_logger_new(TPK_OPTS(csv_logger, .filename = "/dev/full"), &logger));
    assert_ok(FIT(work, .callbacks = TPK_CALLBACKS(saver)));
    assert_ok(tpk_model_save(work.model, own.text, NULL));
    assert_int_equal(access(join_path(shared_folder(), "chief.h5").text, F_OK), 0);
    assert_int_not_equal(access(join_path(shared_folder(), "other.h5").text, F_OK), 0);
    assert_fails(FIT(work, .epochs = 3, .callbacks = TPK_CALLBACKS(logger)), TPK_ERROR_IO,
                 "rank 0: ", "/dev/full");
    assert_fails(tpk_model_save(work.model, "/dev/null/model.h5", NULL), TPK_ERROR_IO, "rank 0: ");
    tpk_callback_free(saver);
    tpk_callback_free(logger);
    end_job(&work);
}

static tpk_status interrupt_on_odd_rank(tpk_fit_event *event) {
    if (is_odd() && tpk_model_iterations(event->model) == 6)
        tpk_model_request_stop(event->model);
    return TPK_OK;
}

static tpk_status fit_with_checkpoints(job work) {
    const char *top = world_rank() == 0 ? shared_folder() : "/dev/null";
    tpk_callback *all[4] = {NULL};
    assert_ok(tpk_callback_new(TPK_OPTS(callback, .on_train_batch_end = interrupt_on_odd_rank), &all[0]));
    assert_ok(tpk_tensorboard_new(TPK_OPTS(tensorboard, .log_dir = join_path(top, "logs").text), &all[1]));
    assert_ok(tpk_reduce_lr_on_plateau_new(
        TPK_OPTS(reduce_lr_on_plateau, .monitor = "loss", .patience = 1, .min_delta = TPK_SET(10)), &all[2]));
    assert_ok(tpk_backup_and_restore_new(
        TPK_OPTS(backup_and_restore, .backup_dir = join_path(top, "run").text), &all[3]));
    const tpk_status status = FIT(work, .epochs = 4, .callbacks = {all, 4});
    for (int i = 0; i < 4; i++)
        tpk_callback_free(all[i]);
    return status;
}

/* The other ranks could not use the folders that they are given. */
TEST(a_stop_on_one_rank_saves_and_all_resume_from_rank_0) {
    job broken = start_job(SMALL_SIZES, 1), resumed = start_job(SMALL_SIZES, 1),
        whole = start_job(SMALL_SIZES, 1);
    assert_fails(fit_with_checkpoints(broken), TPK_ERROR_INTERRUPTED, "after step 2 of epoch 2");
    assert_ok(fit_with_checkpoints(resumed));
    tpk_callback *plateau = NULL;
    assert_ok(tpk_reduce_lr_on_plateau_new(
        TPK_OPTS(reduce_lr_on_plateau, .monitor = "loss", .patience = 1, .min_delta = TPK_SET(10)),
        &plateau));
    assert_ok(FIT(whole, .epochs = 4, .callbacks = TPK_CALLBACKS(plateau)));
    assert_true(same_weights(resumed.model, whole.model));
    tpk_callback_free(plateau);
    end_job(&broken);
    end_job(&resumed);
    end_job(&whole);
}

TEST(gradients_that_one_rank_has_changed_are_refused) {
    job work = start_job(SMALL_SIZES, 1);
    tpk_buffer gradient;
    tpk_array part;
    assert_ok(tpk_model_compute_gradients(work.model, DATA_OF(work.reviews), NULL));
    assert_ok(tpk_model_replica_gradient(work.model, 0, 2 * world_rank() + 1, &part));
    assert_fails(tpk_model_replica_gradient(work.model, 0, (2 * world_rank() + 2) % 8, &part),
                 TPK_ERROR_ARGUMENT, "on another rank");
    assert_ok(tpk_model_reduce_gradients(work.model));
    assert_ok(tpk_model_gradient(work.model, 0, &gradient));
    gradient.data[0] += (float)is_odd();
    assert_fails(tpk_model_apply_gradients(work.model), TPK_ERROR_STATE, "differ in the gradients");
    end_job(&work);
}

TEST(cores_must_divide_among_the_ranks) {
    tpk_strategy *strategy = NULL;
    assert_fails(tpk_strategy_new(TPK_OPTS(strategy, .cores = 6), &strategy), TPK_ERROR_ARGUMENT,
                 "6 cores do not divide among 4 ranks");
}

static tpk_status predict_on_odd_rank(tpk_fit_event *event) {
    const int32_t ids[6] = {0};
    float score = 0;
    return is_odd()
               ? tpk_model_predict_on_batch(event->model, TPK_DATA(.x = &TPK_ARRAY(ids, TPK_INT32, 1, 6)),
                                            &(tpk_buffer){&score, 1}, 1)
               : TPK_OK;
}

TEST(a_call_that_one_rank_makes_in_a_hook_is_refused) {
    job work = start_job(SMALL_SIZES, 1);
    assert_fails(fit_with_hook(work, predict_on_odd_rank), TPK_ERROR_STATE,
                 "rank 2 at a prediction within a callback");
    assert_ok(FIT(work, .epochs = 1));
    end_job(&work);
}

/* It takes no notice of a failure. */
static tpk_status evaluate_twice(tpk_fit_event *event) {
    const job *work = event->user_data;
    for (int i = 0; i < 2; i++)
        (void)tpk_model_evaluate(event->model, DATA_OF(work->reviews), NULL, NULL);
    return TPK_OK;
}

TEST(a_failure_reaches_ranks_that_are_inside_a_hook) {
    job work = start_job(SMALL_SIZES, 1);
    tpk_callback *failing = NULL, *evaluating = NULL;
    assert_ok(tpk_callback_new(TPK_OPTS(callback, .on_train_batch_end = fail_on_odd_rank), &failing));
    assert_ok(tpk_callback_new(TPK_OPTS(callback, .on_train_batch_end = evaluate_twice, .user_data = &work),
                               &evaluating));
    assert_fails(FIT(work, .callbacks = TPK_CALLBACKS(failing, evaluating)), TPK_ERROR_IO, "the sky fell");
    assert_ok(FIT(work, .epochs = 1));
    tpk_callback_free(failing);
    tpk_callback_free(evaluating);
    end_job(&work);
}

TEST(different_seeds_class_weights_or_callbacks_of_a_checkpoint_are_refused) {
    job work = start_job(SMALL_SIZES, 1);
    tpk_dataset *rows = tpk_dataset_from_arrays((tpk_array[]){work.reviews.x, work.reviews.y}, 2, NULL);
    rows =
        tpk_dataset_batch(tpk_dataset_shuffle(rows, ROWS, TPK_OPTS(shuffle, .seed = is_odd())), BATCH, NULL);
    assert_fails(tpk_model_fit(work.model, TPK_DATA(.dataset = rows), NULL, NULL), TPK_ERROR_STATE, "seeds");
    assert_fails(tpk_model_evaluate(work.model, TPK_DATA(.dataset = rows), NULL, NULL), TPK_ERROR_STATE,
                 "seeds");
    tpk_dataset_free(rows);
    const tpk_data *weighted =
        TPK_DATA(.x = &work.reviews.x, .y = &work.reviews.y, .class_weight = TPK_NUMBERS(1, 2 + is_odd()));
    assert_fails(tpk_model_train_on_batch(work.model, weighted, NULL), TPK_ERROR_STATE,
                 "differ in class_weight");
    tpk_callback *all[2] = {NULL};
    assert_ok(
        tpk_backup_and_restore_new(TPK_OPTS(backup_and_restore, .backup_dir = "/dev/null/unused"), &all[0]));
    assert_ok(tpk_callback_new(NULL, &all[1]));
    assert_fails(FIT(work, .callbacks = {all, is_odd() ? 2 : 1}), TPK_ERROR_STATE,
                 "differ in their callbacks");
    tpk_callback_free(all[0]);
    tpk_callback_free(all[1]);
    end_job(&work);
}

int test_faults(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(different_models_are_refused),
        cmocka_unit_test(different_weights_are_refused_whenever_they_change),
        cmocka_unit_test(different_options_are_refused),
        cmocka_unit_test(different_amounts_of_data_are_refused),
        cmocka_unit_test(a_bad_id_or_a_nan_on_one_rank_ends_fit_on_all),
        cmocka_unit_test(a_hook_on_one_rank_fails_or_stops_all),
        cmocka_unit_test(one_rank_writes_and_a_full_disk_ends_fit_on_all),
        cmocka_unit_test(a_stop_on_one_rank_saves_and_all_resume_from_rank_0),
        cmocka_unit_test(gradients_that_one_rank_has_changed_are_refused),
        cmocka_unit_test(cores_must_divide_among_the_ranks),
        cmocka_unit_test(a_call_that_one_rank_makes_in_a_hook_is_refused),
        cmocka_unit_test(a_failure_reaches_ranks_that_are_inside_a_hook),
        cmocka_unit_test(different_seeds_class_weights_or_callbacks_of_a_checkpoint_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Here the library starts MPI. */
int lose_a_rank(const char *how) {
    job work = {sentiment_model(SMALL_SIZES, TPK_ANY, 1), make_reviews(SMALL_SIZES, ROWS)};
    COMPILE(work.model, 8, .loss = "mse");
    assert_ok(FIT(work, .epochs = 1));
    if (tpk_launched_ranks().rank == 1) {
        if (strcmp(how, "return") != 0)
            raise(strcmp(how, "kill") == 0 ? SIGKILL : SIGSTOP);
        end_job(&work);
        return 0;
    }
    if (strcmp(how, "stop") == 0) {
        setenv("TPUKERAS_MPI_TIMEOUT", "1", 1);
        COMPILE(work.model, 8, .loss = "mse");
    }
    const tpk_status status = FIT(work, .epochs = 1);
    printf("%s\n", tpk_last_error());
    assert_ok(tpk_model_save(work.model, "rescued.h5", NULL));
    end_job(&work);
    return status != TPK_OK;
}
