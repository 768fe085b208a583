/* Data and arguments that a model refuses, and that a refusal changes nothing. */
#include <math.h>

#include "base/sizes.h"
#include "support/models.h"

static void assert_id_refused(int64_t batch, int64_t cores, int32_t id, const char *value) {
    enum { ROWS = 10000 }; /* Enough for the check to be shared among threads. */
    labelled_rows reviews = make_reviews(SMALL_SIZES, ROWS);
    tpk_model *model = sentiment_model(SMALL_SIZES, batch, 1),
              *fresh = sentiment_model(SMALL_SIZES, batch, 1);
    COMPILE(model, cores, .loss = "binary_crossentropy");
    float scores[ROWS] = {0};
    reviews.ids[5037 * SMALL_SIZES.steps + 4] = reviews.ids[(ROWS - 1) * SMALL_SIZES.steps] = id;
    assert_fails(tpk_model_fit(model, DATA_OF(reviews),
                               TPK_OPTS(fit, .batch_size = 16, .validation_split = 0.2), NULL),
                 TPK_ERROR_DATA, value, "row 5037, position 4", "\"Embedding\"", "from 0 to 9");
    assert_fails(tpk_model_evaluate(model, DATA_OF(reviews), NULL, NULL), TPK_ERROR_DATA, value);
    assert_fails(tpk_model_predict(model, DATA_OF(reviews), NULL, &(tpk_buffer){scores, ROWS}, 1),
                 TPK_ERROR_DATA, value);
    assert_near(scores[0], 0, 0);
    assert_true(same_weights(model, fresh));
    tpk_model_free(model);
    tpk_model_free(fresh);
    free_reviews(&reviews);
}

TEST(case_13_an_id_outside_the_vocabulary_is_named) {
    assert_id_refused(TPK_ANY, 0, 10, "the value 10 ");
    assert_id_refused(TPK_ANY, 0, -1, "the value -1 ");
    assert_id_refused(2, 8, 10, "the value 10 ");
    assert_id_refused(2, 8, -1, "the value -1 ");
}

/* The table holds each id's own number. */
static void assert_ids_of_any_type(tpk_dtype input_type, int64_t batch) {
    tpk_graph *graph = tpk_graph_new(NULL);
    tpk_node *input =
        tpk_input(graph, TPK_OPTS(input, .shape = TPK_SHAPE(2), .dtype = input_type, .batch_size = batch));
    tpk_model *model =
        finish_model((started_graph){graph, input},
                     tpk_embedding(graph, input, TPK_OPTS(embedding, .input_dim = 4, .output_dim = 1)));
    set_weight_values(model, 0, (const float[]){0, 1, 2, 3});
    const void *const good[] = {[TPK_FLOAT32] = (const float[]){3, 1},
                                [TPK_FLOAT64] = (const double[]){3, 1},
                                [TPK_INT32] = (const int32_t[]){3, 1},
                                [TPK_INT64] = (const int64_t[]){3, 1},
                                [TPK_UINT8] = (const uint8_t[]){3, 1}};
    float found[2];
    for (size_t type = 0; type < TPK_COUNT(good); type++) {
        predict_into(model, &TPK_ARRAY(good[type], (tpk_dtype)type, 1, 2), 0, found, 2);
        assert_near(found[0], 3, 0);
        assert_near(found[1], 1, 0);
    }
    const struct {
        const void *ids;
        tpk_dtype type;
        const char *value;
    } bad[] = {{(const float[]){0, 2.5F}, TPK_FLOAT32, "value 2.5 "},
               {(const float[]){0, NAN}, TPK_FLOAT32, "value nan "},
               {(const double[]){0, 2 + 0x1p-30}, TPK_FLOAT64, "value 2.0000000009"},
               {(const int64_t[]){0, (INT64_C(1) << 32) + 1}, TPK_INT64, "value 4294967297 "}};
    for (size_t i = 0; i < TPK_COUNT(bad); i++)
        assert_fails(tpk_model_predict(model, TPK_DATA(.x = &TPK_ARRAY(bad[i].ids, bad[i].type, 1, 2)), NULL,
                                       &(tpk_buffer){found, 2}, 1),
                     TPK_ERROR_DATA, bad[i].value, "row 0, position 1", "whole numbers");
    tpk_model_free(model);
}

TEST(case_14_whole_ids_of_any_type_agree_and_others_are_refused) {
    for (int type = TPK_FLOAT32; type <= TPK_UINT8; type++) {
        assert_ids_of_any_type((tpk_dtype)type, TPK_ANY);
        assert_ids_of_any_type((tpk_dtype)type, 4);
    }
}

static const float values[4] = {1, 2, 3, 4};

TEST(data_of_the_wrong_shape_is_described) {
    const tpk_array *column = COLUMN(values, 4), *square = &TPK_ARRAY(values, TPK_FLOAT32, 2, 2);
    const struct {
        const tpk_data *data;
        tpk_status status;
        const char *message;
    } refusals[] = {
        {NULL, TPK_ERROR_ARGUMENT, "x has 0 arrays, but the model has 1 input"},
        {TPK_DATA(.x = column), TPK_ERROR_ARGUMENT, "y has 0 arrays"},
        {TPK_DATA(.x = square, .y = column), TPK_ERROR_SHAPE,
         "x for \"x\" has the shape (2, 2); expected (None, 1)"},
        {TPK_DATA(.x = column, .y = COLUMN(values, 3)), TPK_ERROR_SHAPE, "has 3 rows, but the first x has 4"},
        {TPK_DATA(.x = COLUMN(NULL, 4), .y = column), TPK_ERROR_ARGUMENT,
         "x for \"x\" has a NULL data pointer"},
        {TPK_DATA(.x = COLUMN(values, 0), .y = COLUMN(values, 0)), TPK_ERROR_SHAPE, "no rows"},
        {TPK_DATA(.x = column, .y = column, .sample_weight = square), TPK_ERROR_SHAPE,
         "(2, 2); expected (4,)"},
        {&(tpk_data){.x = column, .y = column}, TPK_ERROR_ARGUMENT, "sizeof(tpk_data)"},
    };
    tpk_model *model = scalar_model(TPK_ANY, NULL, 1);
    COMPILE(model, 0, .loss = "mse");
    for (size_t i = 0; i < TPK_COUNT(refusals); i++) {
        assert_fails(tpk_model_fit(model, refusals[i].data, NULL, NULL), refusals[i].status,
                     refusals[i].message);
        assert_fails(tpk_model_evaluate(model, refusals[i].data, NULL, NULL), refusals[i].status,
                     refusals[i].message);
        assert_fails(tpk_model_train_on_batch(model, refusals[i].data, NULL), refusals[i].status,
                     refusals[i].message);
    }
    assert_near(*weight_values(model, 0), 1, 0);
    tpk_model_free(model);
}

TEST(predict_needs_room_for_every_row_and_takes_no_rows) {
    float scores[4];
    const tpk_data *data = TPK_DATA(.x = COLUMN(values, 4));
    tpk_model *model = scalar_model(TPK_ANY, NULL, 1);
    assert_fails(tpk_model_predict(model, data, NULL, &(tpk_buffer){scores, 3}, 1), TPK_ERROR_SHAPE, "(4, 1)",
                 "holds 3 floats");
    assert_fails(tpk_model_predict_on_batch(model, data, NULL, 1), TPK_ERROR_ARGUMENT, "0 buffers");
    assert_ok(tpk_model_predict(model, TPK_DATA(.x = COLUMN(NULL, 0)), NULL, &(tpk_buffer){NULL, 0}, 1));
    assert_ok(tpk_model_predict_on_batch(model, TPK_DATA(.x = COLUMN(NULL, 0)), &(tpk_buffer){NULL, 0}, 1));
    tpk_model_free(model);
}

TEST(fit_needs_a_loss_and_sound_options) {
    const tpk_data *data = TPK_DATA(.x = COLUMN(values, 4), .y = COLUMN(values, 4));
    const struct {
        const tpk_fit_options *options;
        const char *message;
    } refusals[] = {{TPK_OPTS(fit, .epochs = -1), "epochs is -1"},
                    {TPK_OPTS(fit, .verbose = 3), "verbose is 3"},
                    {TPK_OPTS(fit, .validation_split = 20), "validation_split is 20"},
                    {TPK_OPTS(fit, .validation_split = (double)NAN), "validation_split is nan"},
                    {TPK_OPTS(fit, .validation_split = 0.9), "none of the 4 rows for training"}};
    tpk_model *model = scalar_model(TPK_ANY, NULL, 2);
    assert_fails(tpk_model_fit(model, data, NULL, NULL), TPK_ERROR_STATE, "no loss: compile it");
    assert_ok(tpk_model_compile(model, NULL));
    assert_fails(tpk_model_evaluate(model, data, NULL, NULL), TPK_ERROR_STATE, "no loss");
    COMPILE(model, 0, .loss = "mse");
    for (size_t i = 0; i < TPK_COUNT(refusals); i++)
        assert_fails(tpk_model_fit(model, data, refusals[i].options, NULL), TPK_ERROR_ARGUMENT,
                     refusals[i].message);
    assert_near(*weight_values(model, 0), 2, 0);
    tpk_model_free(model);
}

TEST(a_failed_compile_keeps_the_programs_and_the_optimizers_state) {
    const struct {
        const tpk_compile_options *options;
        const char *message;
    } refusals[] = {
        {TPK_OPTS(compile, .loss = "hinge"), "loss \"hinge\"; the choices are binary_crossentropy"},
        {TPK_OPTS(compile, .loss = "mse", .metrics = TPK_NAMES("f1")), "metric \"f1\""},
        {TPK_OPTS(compile, .loss = "mse", .metrics = TPK_NAMES(NULL)), "metric \"(null)\""},
        {TPK_OPTS(compile, .loss = "mse", .metrics = {NULL, 1}), "metrics has a count of 1, but no items"},
        {TPK_OPTS(compile, .metrics = TPK_NAMES("mse")), "metrics need a loss"},
        {TPK_OPTS(compile, .threads = -1), "threads is -1"},
        {TPK_OPTS(compile, .precision = (tpk_precision)4), "precision is 4"},
        {TPK_OPTS(compile, .disabled_rewrites = TPK_NAMES("all")), "rewrite \"all\""},
    };
    const tpk_data *data = TPK_DATA(.x = COLUMN(values, 4), .y = COLUMN(values, 4));
    tpk_model *model = scalar_model(TPK_ANY, NULL, 2), *twin = scalar_model(TPK_ANY, NULL, 2);
    COMPILE(model, 2, .loss = "mse");
    COMPILE(twin, 2, .loss = "mse");
    for (size_t i = 0; i < TPK_COUNT(refusals); i++) {
        assert_ok(tpk_model_train_on_batch(model, data, NULL));
        assert_ok(tpk_model_train_on_batch(twin, data, NULL));
        assert_true(same_weights(model, twin));
        assert_fails(tpk_model_compile(model, refusals[i].options), TPK_ERROR_ARGUMENT, refusals[i].message);
        assert_int_equal(tpk_model_program_count(model), 1);
    }
    tpk_model_free(model);
    tpk_model_free(twin);
}

TEST(a_null_model_is_named_with_the_call) {
    assert_fails(tpk_model_compile(NULL, NULL), TPK_ERROR_ARGUMENT,
                 "tpk_model_compile was given a NULL model");
    assert_fails(tpk_model_set_learning_rate(NULL, 1), TPK_ERROR_ARGUMENT, "set_learning_rate was");
    assert_fails(tpk_model_fit(NULL, NULL, NULL, NULL), TPK_ERROR_ARGUMENT, "fit was");
    assert_fails(tpk_model_evaluate(NULL, NULL, NULL, NULL), TPK_ERROR_ARGUMENT, "evaluate was");
    assert_fails(tpk_model_predict(NULL, NULL, NULL, NULL, 0), TPK_ERROR_ARGUMENT, "predict was");
    assert_fails(tpk_model_train_on_batch(NULL, NULL, NULL), TPK_ERROR_ARGUMENT, "train_on_batch was");
    assert_fails(tpk_model_predict_on_batch(NULL, NULL, NULL, 0), TPK_ERROR_ARGUMENT, "predict_on_batch was");
    assert_fails(tpk_model_summary(NULL, stdout), TPK_ERROR_ARGUMENT, "summary was");
    assert_fails(tpk_model_print_program(NULL, NULL, stdout), TPK_ERROR_ARGUMENT, "print_program was");
    assert_fails(tpk_model_get_weight(NULL, 0, NULL), TPK_ERROR_ARGUMENT, "get_weight was");
    assert_fails(tpk_model_set_weight(NULL, 0, NULL), TPK_ERROR_ARGUMENT, "set_weight was");
    assert_fails(tpk_model_save_weights(NULL, "a.h5", NULL), TPK_ERROR_ARGUMENT, "save_weights was");
    assert_fails(tpk_model_load_weights(NULL, "a.h5", NULL), TPK_ERROR_ARGUMENT, "load_weights was");
    assert_int_equal(tpk_model_count_params(NULL), 0);
    assert_int_equal(tpk_model_program_count(NULL), 0);
    assert_string_equal(weight_names(NULL).text, "");
    assert_string_equal(log_names(tpk_history_logs(NULL, 0)).text, "");
    assert_int_equal(tpk_history_epoch_count(NULL), 0);
    assert_true(isnan(tpk_logs_get(NULL, "loss")));
    tpk_model_free(NULL);
    tpk_logs_free(NULL);
    tpk_history_free(NULL);
}

TEST(other_missing_arguments_are_named) {
    tpk_model *model = scalar_model(TPK_ANY, NULL, 1);
    assert_fails(tpk_model_summary(model, NULL), TPK_ERROR_ARGUMENT, "stream");
    assert_fails(tpk_model_print_program(model, NULL, NULL), TPK_ERROR_ARGUMENT, "stream");
    assert_fails(tpk_model_print_program(model, TPK_OPTS(print_program, .step = (tpk_step)3), stdout),
                 TPK_ERROR_ARGUMENT, "step is 3");
    assert_fails(tpk_model_get_weight(model, 0, NULL), TPK_ERROR_ARGUMENT, "view");
    assert_fails(tpk_model_set_weight(model, 0, NULL), TPK_ERROR_ARGUMENT, "missing");
    assert_fails(tpk_model_set_weight(model, 1, COLUMN(values, 1)), TPK_ERROR_NOT_FOUND, "no weight 1");
    assert_fails(tpk_model_set_weight(model, 0, COLUMN(values, 2)), TPK_ERROR_SHAPE, "dense/kernel", "(1, 1)",
                 "(2, 1)");
    assert_fails(tpk_model_save_weights(model, NULL, NULL), TPK_ERROR_ARGUMENT, "path");
    assert_fails(tpk_model_load_weights(model, "", NULL), TPK_ERROR_ARGUMENT, "path");
    assert_fails(tpk_vocabulary_load(NULL, NULL, NULL), TPK_ERROR_ARGUMENT, "path");
    assert_fails(tpk_kernels_name(NULL), TPK_ERROR_ARGUMENT, "a place");
    tpk_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(case_13_an_id_outside_the_vocabulary_is_named),
        cmocka_unit_test(case_14_whole_ids_of_any_type_agree_and_others_are_refused),
        cmocka_unit_test(data_of_the_wrong_shape_is_described),
        cmocka_unit_test(predict_needs_room_for_every_row_and_takes_no_rows),
        cmocka_unit_test(fit_needs_a_loss_and_sound_options),
        cmocka_unit_test(a_failed_compile_keeps_the_programs_and_the_optimizers_state),
        cmocka_unit_test(a_null_model_is_named_with_the_call),
        cmocka_unit_test(other_missing_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
