/* Saving and loading whole models. tests/parity checks the same files against Keras. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "support/models.h"

enum { ROWS = 16 };

static const struct {
    const char *name;
    int32_t keras;
} whole_formats[] = {{"two.h5", 2}, {"three.h5", 3}, {"model.keras", 0}};

static void train(tpk_model *model, const labelled_rows *reviews, int steps) {
    for (int i = 0; i < steps; i++)
        assert_ok(tpk_model_train_on_batch(model, DATA_OF(*reviews), NULL));
}

static tpk_model *trained_model(const tpk_optimizer_options *optimizer, const labelled_rows *reviews,
                                int steps) {
    tpk_model *model = sentiment_model(SMALL_SIZES, TPK_ANY, 1);
    assert_ok(tpk_layer_set_trainable(tpk_model_find_layer(model, "LSTM"), false));
    COMPILE(model, 0, .optimizer = optimizer, .loss = "binary_crossentropy",
            .metrics = TPK_NAMES("accuracy"));
    train(model, reviews, steps);
    return model;
}

TEST(training_goes_on_from_a_file_with_the_same_bits) {
    const tpk_optimizer_options *optimizers[] = {
        TPK_OPTS(optimizer, .name = "sgd", .momentum = TPK_SET(0.9)),
        TPK_OPTS(optimizer, .momentum = TPK_SET(0.5), .rho = TPK_SET(0.8)),
        TPK_OPTS(optimizer, .variant = TPK_RMSPROP_TF_TRAIN, .learning_rate = TPK_SET(0.01))};
    char *folder = make_folder();
    labelled_rows reviews = make_reviews(SMALL_SIZES, ROWS);
    for (size_t i = 0; i < 9; i++) {
        const path_text path = join_path(folder, whole_formats[i % 3].name);
        tpk_model *model = trained_model(optimizers[i / 3], &reviews, 2), *loaded = NULL;
        assert_ok(tpk_model_save(model, path.text, TPK_OPTS(save, .keras = whole_formats[i % 3].keras)));
        const char *warnings = capture_warnings();
        assert_ok(
            tpk_model_load(path.text, TPK_OPTS(load, .isolation = i % 2 ? TPK_ISOLATED : NULL), &loaded));
        assert_string_equal(warnings, "");
        assert_string_equal(weight_names(loaded).text, weight_names(model).text);
        assert_false(tpk_layer_trainable(tpk_model_find_layer(loaded, "LSTM")));
        assert_ok(tpk_model_compile(loaded, TPK_OPTS(compile, .amend = true, .threads = 1)));
        train(model, &reviews, 2);
        train(loaded, &reviews, 2);
        assert_true(same_weights(loaded, model));
        assert_near(evaluated(loaded, DATA_OF(reviews), 0, "accuracy"),
                    evaluated(model, DATA_OF(reviews), 0, "accuracy"), 0);
        tpk_model_free(model);
        tpk_model_free(loaded);
    }
    free_reviews(&reviews);
    remove_folder(folder);
}

static tpk_status load_within(const char *path, const tpk_isolation_options *limits) {
    tpk_model *loaded = NULL;
    const tpk_status status = tpk_model_load(path, TPK_OPTS(load, .isolation = limits), &loaded);
    tpk_model_free(loaded);
    return status;
}

TEST(an_isolated_load_keeps_to_the_callers_limits) {
    char *folder = make_folder();
    const path_text path = join_path(folder, "model.h5");
    labelled_rows reviews = make_reviews(SMALL_SIZES, ROWS);
    tpk_model *model = trained_model(NULL, &reviews, 1);
    assert_ok(tpk_model_save(model, path.text, NULL));
    assert_fails(load_within(path.text, TPK_OPTS(isolation, .timeout_seconds = 1e-12)), TPK_ERROR_FORMAT,
                 "time limit of 1e-12 seconds");
    assert_fails(load_within(path.text, TPK_OPTS(isolation, .timeout_seconds = -1)), TPK_ERROR_ARGUMENT,
                 "timeout_seconds is -1");
    assert_fails(load_within(path.text, TPK_OPTS(isolation, .max_bytes = -1)), TPK_ERROR_ARGUMENT,
                 "max_bytes is -1");
    tpk_model_free(model);
    free_reviews(&reviews);
    remove_folder(folder);
}

TEST(a_weights_h5_in_memory_restores_the_optimizer) {
    char *folder = make_folder();
    const path_text path = join_path(folder, "model.weights.h5");
    labelled_rows reviews = make_reviews(SMALL_SIZES, ROWS);
    tpk_model *model = trained_model(NULL, &reviews, 2), *other = trained_model(NULL, &reviews, 0);
    assert_ok(tpk_model_save_weights(model, path.text, NULL));
    void *bytes = NULL;
    size_t size = 0;
    assert_ok(tpk_read_file(path.text, &bytes, &size));
    assert_ok(tpk_model_load_weights_from_memory(other, bytes, size, NULL));
    assert_fails(tpk_model_load_from_memory(bytes, size, NULL, &(tpk_model *){NULL}), TPK_ERROR_FORMAT,
                 "weights alone");
    tpk_release(bytes);
    train(model, &reviews, 1);
    train(other, &reviews, 1);
    assert_true(same_weights(model, other));
    tpk_model_free(model);
    tpk_model_free(other);
    free_reviews(&reviews);
    remove_folder(folder);
}

static void count_sentence(const char *sentence, void *count) {
    assert_true(strstr(sentence, "Output") || strstr(sentence, "head"));
    ++*(int *)count;
}

TEST(loading_by_name_or_past_a_mismatch_reports_what_is_left_out) {
    char *folder = make_folder();
    const path_text path = join_path(folder, "base.h5");
    tpk_model *base = sentiment_model(SMALL_SIZES, TPK_ANY, 1),
              *other = sentiment_model(SMALL_SIZES, TPK_ANY, 2), *model = NULL;
    assert_ok(tpk_model_save(base, path.text, NULL));
    tpk_graph *g = tpk_model_graph(other);
    tpk_node *head = tpk_dense(g, tpk_layer_output(tpk_model_find_layer(other, "LSTM")),
                               TPK_OPTS(dense, .name = "head", .units = 3));
    assert_ok(tpk_model_new(g, TPK_OPTS(model, .inputs = tpk_model_inputs(other), .outputs = TPK_NODES(head)),
                            &model));
    assert_fails(tpk_model_load_weights(model, path.text, NULL), TPK_ERROR_SHAPE, "base.h5", "head");
    assert_true(weight_values(model, 0)[0] != weight_values(base, 0)[0]);

    int sentences = 0;
    assert_ok(tpk_model_load_weights(
        model, path.text,
        TPK_OPTS(load_weights, .by_name = true, .left_out = count_sentence, .user_data = &sentences)));
    assert_int_equal(sentences, 2);
    assert_true(weight_values(model, 0)[0] == weight_values(base, 0)[0]);
    const char *warnings = capture_warnings();
    assert_ok(tpk_model_load_weights(model, path.text, TPK_OPTS(load_weights, .skip_mismatch = true)));
    assert_contains(warnings, "base.h5", "head");
    tpk_model_free(base);
    tpk_model_free(other);
    tpk_model_free(model);
    remove_folder(folder);
}

/* A Sequential's JSON with these layers after an input of rows of shape (2, 1). */
static tpk_status load_layers(const char *version, const char *layers, tpk_model **model) {
    char text[2048];
    snprintf(text, sizeof text,
             "{\"class_name\": \"Sequential\", \"keras_version\": \"%s\", \"config\": {\"name\": \"s\", "
             "\"layers\": ["
             "{\"class_name\": \"InputLayer\", \"config\": {\"name\": \"x\", \"%s\": [null, 2, 1]}}, %s]}}",
             version, version[0] == '3' ? "batch_shape" : "batch_input_shape", layers);
    return tpk_model_load_from_memory(text, strlen(text), NULL, model);
}

TEST(case_22_hard_sigmoid_keeps_its_files_meaning) {
    static const char dense[] = "{\"class_name\": \"Dense\", \"config\": {\"name\": \"d\", \"units\": 1, "
                                "\"activation\": \"hard_sigmoid\", \"kernel_initializer\": \"ones\"}}";
    char *folder = make_folder();
    const path_text path = join_path(folder, "model.h5");
    for (int32_t keras = 2; keras <= 3; keras++) {
        tpk_model *model = NULL;
        float scores[2];
        assert_ok(load_layers(keras == 2 ? "2.15.0" : "3.8.0", dense, &model));
        predict_into(model, &TPK_ARRAY(((const float[]){1, -4}), TPK_FLOAT32, 1, 2, 1), 0, scores, 2);
        assert_near(scores[0], keras == 2 ? 0.7 : 2.0 / 3, 1e-7);
        assert_near(scores[1], 0, 0);
        assert_ok(tpk_model_save(model, path.text, TPK_OPTS(save, .keras = keras)));
        assert_fails(tpk_model_save(model, path.text, TPK_OPTS(save, .keras = 5 - keras)),
                     TPK_ERROR_UNSUPPORTED, "hard_sigmoid");
        tpk_model_free(model);
    }
    remove_folder(folder);
}

TEST(case_26_one_error_lists_every_unsupported_part) {
    tpk_model *model = NULL;
    assert_fails(
        load_layers(
            "3.8.0",
            "{\"class_name\": \"Lambda\", \"config\": {\"name\": \"a\"}},"
            "{\"class_name\": \"Mystery\", \"config\": {\"name\": \"b\"}},"
            "{\"class_name\": \"LSTM\", \"config\": {\"name\": \"c\", \"units\": 1, \"time_major\": true}},"
            "{\"class_name\": \"Dense\", \"config\": {\"name\": \"d\", \"units\": 1, \"use_sign\": false, "
            "\"activation\": \"wobble\", \"dtype\": \"float16\", \"later_option\": null}}",
            &model),
        TPK_ERROR_UNSUPPORTED, "Lambda", "Mystery", "\"c\" (LSTM): time_major", "use_sign", "wobble",
        "float16");
    assert_null(strstr(tpk_last_error(), "later_option"));
    assert_null(model);
}

TEST(what_only_training_needs_stops_only_training_and_is_saved_again) {
    char *folder = make_folder();
    const path_text path = join_path(folder, "model.keras");
    const tpk_array x = TPK_ARRAY(((const float[]){1, 2}), TPK_FLOAT32, 1, 2, 1), y = x;
    tpk_model *model = NULL;
    assert_ok(load_layers("3.8.0",
                          "{\"class_name\": \"Dense\", \"config\": {\"name\": \"c\", \"units\": 1, "
                          "\"kernel_constraint\": \"Mine\"}}",
                          &model));
    assert_ok(tpk_model_save(model, path.text, NULL));
    tpk_model_free(model);
    assert_ok(tpk_model_load(path.text, NULL, &model));
    COMPILE(model, 0, .loss = "mse");
    assert_ok(tpk_model_evaluate(model, TPK_DATA(.x = &x, .y = &y), NULL, NULL));
    assert_fails(tpk_model_fit(model, TPK_DATA(.x = &x, .y = &y), NULL, NULL), TPK_ERROR_UNSUPPORTED, "\"c\"",
                 "kernel_constraint \"Mine\"");
    tpk_model_free(model);

    assert_ok(load_layers("3.8.0",
                          "{\"class_name\": \"Dense\", \"config\": {\"name\": \"d\", \"units\": 1, "
                          "\"kernel_initializer\": \"stft\"}}",
                          &model));
    assert_fails(tpk_model_get_weight(model, 0, &(tpk_array){.data = NULL}), TPK_ERROR_UNSUPPORTED, "stft");
    tpk_model_free(model);
    remove_folder(folder);
}

TEST(the_path_decides_the_format) {
    tpk_model *model = scalar_model(TPK_ANY, NULL, 1);
    assert_fails(tpk_model_save(model, "model.onnx", NULL), TPK_ERROR_ARGUMENT, "model.onnx", ".keras");
    assert_fails(tpk_model_save(model, "model.keras", TPK_OPTS(save, .keras = 2)), TPK_ERROR_ARGUMENT,
                 "plain .h5");
    assert_fails(tpk_model_save(model, "model.h5", TPK_OPTS(save, .keras = 1)), TPK_ERROR_ARGUMENT, "2 or 3");
    tpk_model_free(model);
}

TEST(another_optimizers_state_is_not_taken) {
    char *folder = make_folder();
    const path_text path = join_path(folder, "sgd.weights.h5");
    labelled_rows reviews = make_reviews(SMALL_SIZES, ROWS);
    tpk_model *model =
        trained_model(TPK_OPTS(optimizer, .name = "sgd", .momentum = TPK_SET(0.9)), &reviews, 2);
    tpk_model *other = trained_model(NULL, &reviews, 0), *fresh = trained_model(NULL, &reviews, 0);
    assert_ok(tpk_model_save_weights(model, path.text, NULL));
    const char *warnings = capture_warnings();
    assert_ok(tpk_model_load_weights(fresh, path.text,
                                     TPK_OPTS(load_weights, .include_optimizer = TPK_SET(false))));
    assert_string_equal(warnings, "");
    assert_ok(tpk_model_load_weights(other, path.text, NULL));
    assert_contains(warnings, "starts afresh", "not RMSprop's");
    train(other, &reviews, 1);
    train(fresh, &reviews, 1);
    assert_true(same_weights(other, fresh));
    tpk_model_free(model);
    tpk_model_free(other);
    tpk_model_free(fresh);
    free_reviews(&reviews);
    remove_folder(folder);
}

/* A model around one of two Dense layers of the same shape. */
static tpk_model *nested_pair(void) {
    const started_graph inner = start_graph(TPK_ANY, TPK_SHAPE(2)),
                        outer = start_graph(TPK_ANY, TPK_SHAPE(2));
    const tpk_dense_options *options = TPK_OPTS(dense, .units = 2);
    tpk_model *base =
        finish_model(inner, tpk_dense(inner.graph, tpk_dense(inner.graph, inner.input, options), options));
    tpk_model *model = finish_model(outer, tpk_call_model(outer.graph, base, TPK_NODES(outer.input), NULL));
    tpk_model_free(base);
    return model;
}

TEST(weights_load_into_a_nested_model_that_is_frozen_otherwise) {
    char *folder = make_folder();
    const path_text path = join_path(folder, "weights.h5");
    tpk_model *model = nested_pair(), *other = nested_pair(),
              *unrelated = sentiment_model(SMALL_SIZES, TPK_ANY, 1);
    scramble_weights(model);
    assert_ok(tpk_layer_set_trainable(tpk_model_find_layer(model, "functional/dense"), false));
    assert_ok(tpk_model_save_weights(model, path.text, NULL));
    assert_ok(tpk_model_load_weights(other, path.text, NULL));
    assert_true(same_weights(model, other));
    assert_fails(tpk_model_load_weights(unrelated, path.text, TPK_OPTS(load_weights, .by_name = true)),
                 TPK_ERROR_NOT_FOUND, "none of its layers", "Embedding");
    tpk_model_free(model);
    tpk_model_free(other);
    tpk_model_free(unrelated);
    remove_folder(folder);
}

TEST(an_amendment_keeps_the_strategy_and_cannot_change_the_variant) {
    tpk_model *model = scalar_model(TPK_ANY, NULL, 1);
    const float values[8] = {0};
    const tpk_data *data = TPK_DATA(.x = COLUMN(values, 8), .y = COLUMN(values, 8));
    COMPILE(model, 8, .loss = "mse");
    assert_ok(tpk_model_compile(model, TPK_OPTS(compile, .amend = true, .metrics = TPK_NAMES("mse"))));
    assert_fails(tpk_model_fit(model, data, TPK_OPTS(fit, .batch_size = 7), NULL), TPK_ERROR_SHAPE,
                 "8 cores");
    assert_fails(
        tpk_model_compile(model, TPK_OPTS(compile, .amend = true,
                                          .optimizer = TPK_OPTS(optimizer, .variant = TPK_RMSPROP_TF_TRAIN))),
        TPK_ERROR_ARGUMENT, "give its name");
    tpk_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(training_goes_on_from_a_file_with_the_same_bits),
        cmocka_unit_test(an_isolated_load_keeps_to_the_callers_limits),
        cmocka_unit_test(a_weights_h5_in_memory_restores_the_optimizer),
        cmocka_unit_test(loading_by_name_or_past_a_mismatch_reports_what_is_left_out),
        cmocka_unit_test(case_22_hard_sigmoid_keeps_its_files_meaning),
        cmocka_unit_test(case_26_one_error_lists_every_unsupported_part),
        cmocka_unit_test(what_only_training_needs_stops_only_training_and_is_saved_again),
        cmocka_unit_test(the_path_decides_the_format),
        cmocka_unit_test(another_optimizers_state_is_not_taken),
        cmocka_unit_test(weights_load_into_a_nested_model_that_is_frozen_otherwise),
        cmocka_unit_test(an_amendment_keeps_the_strategy_and_cannot_change_the_variant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
