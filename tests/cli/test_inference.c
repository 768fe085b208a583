/* tpukeras predict and evaluate, against the library, and --weights. */
#include <signal.h>
#include <sys/resource.h>

#include "base/array.h"
#include "cli/fixtures.h"
#include "support/models.h"

#define PREDICT " --x x.npy --out out.npy "
#define PREDICT_PAIR "predict pair.h5 --x x.npy --x x2.npy --out first.npy --out second.npy"

static double error_of(const char *path, const float *expected, int64_t units) {
    tpk_npy *npy = NULL;
    assert_ok(tpk_npy_load(path, &npy));
    assert_int_equal(tpk_npy_array(npy)->dtype, TPK_FLOAT32);
    assert_true(tpk_shape_equal(&tpk_npy_array(npy)->shape, &TPK_SHAPE(ROWS, units)));
    const double error = relative_error(tpk_npy_array(npy)->data, expected, ROWS * units);
    tpk_npy_free(npy);
    return error;
}

/* How far out.npy is from what the library predicts with a saved model. */
static double prediction_error(const char *path, tpk_precision precision) {
    float expected[ROWS];
    tpk_model *model = load_model(path, 1);
    assert_ok(tpk_model_compile(model, TPK_OPTS(compile, .precision = precision)));
    assert_ok(tpk_model_predict(model, TPK_DATA(.x = inputs), NULL, &(tpk_buffer){expected, ROWS}, 1));
    tpk_model_free(model);
    return error_of("out.npy", expected, 1);
}

TEST(predict_is_float32_on_any_cores_unless_told) {
    const printed *result = run(0, "predict model.h5" PREDICT);
    assert_string_equal(result->out, "");
    assert_string_equal(result->errors, "");
    assert_near(prediction_error("model.h5", TPK_PRECISION_F32), 0, 0);
    run(0, "predict model.h5" PREDICT "--precision bf16");
    assert_near(prediction_error("model.h5", TPK_PRECISION_BF16), 0, 0);
    assert_true(prediction_error("model.h5", TPK_PRECISION_F32) > 1e-5);
    run(0, "predict model.h5" PREDICT "--cores 8 --batch-size 64 --threads 2");
    assert_near(prediction_error("model.h5", TPK_PRECISION_F32), 0, 1e-6);
}

TEST(several_outputs_go_to_their_files_in_order) {
    float first[ROWS], second[ROWS * 3];
    tpk_model *model = load_model("pair.h5", 1);
    const tpk_buffer buffers[] = {{first, ROWS}, {second, ROWS * 3}};
    assert_ok(tpk_model_predict(model, TPK_DATA(.x = inputs, .x_count = 2), NULL, buffers, 2));
    tpk_model_free(model);
    run(0, PREDICT_PAIR);
    assert_near(error_of("first.npy", first, 1), 0, 0);
    assert_near(error_of("second.npy", second, 3), 0, 0);
}

/* The limit on a file's size, which the program inherits, lets the first output through but not the second.
 */
TEST(no_output_is_replaced_if_one_cannot_be_written) {
    assert_ok(tpk_npy_save("first.npy", &targets[0]));
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){700, usual.rlim_max}), 0);
    const printed *result = run(1, PREDICT_PAIR " --no-isolate");
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_contains(result->errors, "second.npy");
    assert_near(error_of("first.npy", targets[0].data, 1), 0, 0);
    assert_int_equal(count_files(".tpukeras*"), 0);
}

TEST(an_architecture_draws_a_warning_until_it_has_weights) {
    assert_contains(run(0, "predict model.json" PREDICT)->errors, "tpukeras: warning: model.json", "random");
    assert_contains(run(0, "evaluate model.json --x x.npy --y y.npy --loss mse")->errors, "random");
    assert_contains(run(0, "convert model.json random.h5")->errors, "random");
    assert_string_equal(run(0, "predict model.json" PREDICT "--weights model.h5")->errors, "");
    assert_near(prediction_error("model.h5", TPK_PRECISION_F32), 0, 0);
}

TEST(layers_that_are_left_out_are_named) {
    save_and_free(make_classifier("renamed", 1, 5), "renamed.h5");
    save_and_free(make_classifier("hidden", 2, 5), "wider.h5");
    assert_string_equal(run(0, "summary model.h5 --weights renamed.h5")->errors, "");
    assert_contains(run(0, "summary model.h5 --weights renamed.h5 --by-name")->errors, "warning", "hidden");
    assert_contains(run(1, "summary model.h5 --weights wider.h5")->errors, "error", "head");
    assert_contains(run(0, "summary model.h5 --weights wider.h5 --skip-mismatch")->errors, "warning", "head");
}

static tpk_logs *evaluate_and_free(tpk_model *model, size_t count) {
    tpk_logs *logs = NULL;
    assert_ok(tpk_model_evaluate(
        model, TPK_DATA(.x = inputs, .x_count = count, .y = targets, .y_count = count), NULL, &logs));
    tpk_model_free(model);
    return logs;
}

TEST(evaluate_prints_the_saved_loss_and_metrics) {
    tpk_logs *logs = evaluate_and_free(load_model("model.h5", 1), 1);
    const double loss = tpk_logs_get(logs, "loss"), accuracy = tpk_logs_get(logs, "accuracy");
    tpk_logs_free(logs);
    char expected[200];
    snprintf(expected, sizeof expected, "loss: %.7g\naccuracy: %.7g\n", loss, accuracy);
    assert_string_equal(run(0, "evaluate model.h5 --x x.npy --y y.npy")->out, expected);
    snprintf(expected, sizeof expected, "{\"loss\": %.17g, \"accuracy\": %.17g}\n", loss, accuracy);
    assert_string_equal(run(0, "evaluate model.h5 --x x.npy --y y.npy --json")->out, expected);
}

TEST(flags_replace_only_the_settings_that_they_give) {
    tpk_model *model = load_model("bare.h5", 1);
    assert_ok(tpk_model_compile(
        model, TPK_OPTS(compile, .loss = "binary_crossentropy", .metrics = TPK_NAMES("mse", "accuracy"))));
    tpk_logs *logs = evaluate_and_free(model, 1);
    const double squared = tpk_logs_get(logs, "mse"), accuracy = tpk_logs_get(logs, "accuracy");
    char expected[200];
    snprintf(expected, sizeof expected, "loss: %.7g\nmse: %.7g\nacc: %.7g\n", tpk_logs_get(logs, "loss"),
             squared, accuracy);
    assert_string_equal(run(0, "evaluate model.h5 --x x.npy --y y.npy --metrics mse,acc")->out, expected);
    snprintf(expected, sizeof expected, "loss: %.7g\naccuracy: %.7g\n", squared, accuracy);
    assert_string_equal(run(0, "evaluate model.h5 --x x.npy --y y.npy --loss mse")->out, expected);
    tpk_logs_free(logs);
}

TEST(evaluate_reports_each_output) {
    tpk_logs *logs = evaluate_and_free(load_model("pair.h5", 1), 2);
    char expected[200];
    snprintf(expected, sizeof expected, "loss: %.7g\nfirst_loss: %.7g\nsecond_loss: %.7g\n",
             tpk_logs_get(logs, "loss"), tpk_logs_get(logs, "first_loss"), tpk_logs_get(logs, "second_loss"));
    assert_string_equal(run(0, "evaluate pair.h5 --x x.npy --x x2.npy --y y.npy --y y2.npy")->out, expected);
    tpk_logs_free(logs);
}

TEST(a_loss_that_is_not_finite_is_null_in_json) {
    const float huge = 1e30F;
    assert_ok(tpk_npy_save("row.npy", &TPK_ARRAY(inputs[0].data, TPK_FLOAT32, 1, 4)));
    assert_ok(tpk_npy_save("huge.npy", &TPK_ARRAY(&huge, TPK_FLOAT32, 1)));
    assert_string_equal(run(0, "evaluate bare.h5 --x row.npy --y huge.npy --loss mse --json")->out,
                        "{\"loss\": null}\n");
}

TEST(an_output_of_open_length_takes_that_of_the_data) {
    const started_graph g = start_graph(TPK_ANY, TPK_SHAPE(TPK_ANY));
    save_and_free(finish_model(g, tpk_dropout(g.graph, g.input, TPK_OPTS(dropout, .rate = 0.5))), "open.h5");
    run(0, "predict open.h5" PREDICT);
    assert_near(error_of("out.npy", inputs[0].data, 4), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(predict_is_float32_on_any_cores_unless_told),
        cmocka_unit_test(several_outputs_go_to_their_files_in_order),
        cmocka_unit_test(an_architecture_draws_a_warning_until_it_has_weights),
        cmocka_unit_test(layers_that_are_left_out_are_named),
        cmocka_unit_test(evaluate_prints_the_saved_loss_and_metrics),
        cmocka_unit_test(flags_replace_only_the_settings_that_they_give),
        cmocka_unit_test(evaluate_reports_each_output),
        cmocka_unit_test(a_loss_that_is_not_finite_is_null_in_json),
        cmocka_unit_test(no_output_is_replaced_if_one_cannot_be_written),
        cmocka_unit_test(an_output_of_open_length_takes_that_of_the_data),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
