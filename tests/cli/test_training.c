/* tpukeras fit and convert, against the library. */
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "cli/fixtures.h"

#define DATA " --x x.npy --y y.npy "
#define FIT "fit model.h5" DATA "--out new.h5 "

static tpk_model *trained(tpk_model *model, const tpk_fit_options *options) {
    assert_ok(tpk_model_fit(model, TPK_DATA(.x = inputs, .y = targets), options, NULL));
    return model;
}

static tpk_model *compiled(const char *loss, const tpk_optimizer_options *optimizer) {
    tpk_model *model = load_model("bare.h5", 1);
    assert_ok(tpk_model_compile(model, TPK_OPTS(compile, .loss = loss, .optimizer = optimizer)));
    return model;
}

static bool file_holds(const char *path, const char *text) {
    void *bytes = NULL;
    size_t size = 0;
    assert_ok(tpk_read_file(path, &bytes, &size));
    const bool found = memmem(bytes, size, text, strlen(text)) != NULL;
    tpk_release(bytes);
    return found;
}

TEST(fit_trains_as_the_library_does) {
    const printed *result = run(0, FIT "--epochs 3 --batch-size 16 --seed 7 --validation-split 0.2");
    assert_contains(result->out, "3/3", "val_accuracy");
    assert_string_equal(result->errors, "");
    const tpk_fit_options *options = TPK_OPTS(fit, .epochs = 3, .batch_size = 16, .validation_split = 0.2);
    expect_weights_and_free("new.h5", trained(load_model("model.h5", 7), options), 1);
    assert_int_equal(count_files(".tpukeras*"), 0);
}

TEST(flags_replace_only_the_settings_that_they_give) {
    const tpk_optimizer_options *rmsprop = TPK_OPTS(optimizer, .learning_rate = TPK_SET(0.125));
    run(0, FIT "--learning-rate 0.125");
    expect_weights_and_free("new.h5", trained(compiled("binary_crossentropy", rmsprop), NULL), 0);
    const tpk_optimizer_options *sgd = TPK_OPTS(optimizer, .name = "sgd", .momentum = TPK_SET(0.5));
    run(0, FIT "--optimizer sgd --momentum 0.5 --loss mse");
    expect_weights_and_free("new.h5", trained(compiled("mse", sgd), NULL), 0);
    run(0, "fit bare.h5" DATA "--out new.h5 --loss mse");
    expect_weights_and_free("new.h5", trained(compiled("mse", NULL), NULL), 0);
}

TEST(the_optimizers_state_lasts_through_fit_and_convert) {
    run(0, FIT "--no-shuffle");
    run(0, "convert new.h5 new.keras");
    run(0, "fit new.keras" DATA "--out new.h5 --no-shuffle --learning-rate 0.02");
    const tpk_fit_options *options = TPK_OPTS(fit, .epochs = 2, .shuffle = TPK_SET(false));
    expect_weights_and_free("new.h5", trained(load_model("model.h5", 1), options), 1e-6);
}

TEST(eight_cores_train_as_one_does) {
    run(0, FIT "--epochs 2 --batch-size 64 --cores 8");
    expect_weights_and_free(
        "new.h5", trained(load_model("model.h5", 1), TPK_OPTS(fit, .epochs = 2, .batch_size = 64)), 1e-4);
}

TEST(a_frozen_layer_keeps_its_weights) {
    run(0, FIT "--freeze hidden");
    tpk_model *before = load_model("model.h5", 0), *after = load_model("new.h5", 1);
    assert_near(weight_error(after, before, 0), 0, 0);
    assert_near(weight_error(after, before, 1), 0, 0);
    assert_true(weight_error(after, before, 2) > 1e-3);
    assert_false(tpk_layer_trainable(tpk_model_find_layer(after, "hidden")));
    tpk_model_free(before);
    tpk_model_free(after);
}

TEST(fit_takes_several_inputs_and_outputs) {
    run(0, "fit pair.h5 --x x.npy --x x2.npy --y y.npy --y y2.npy --out pair.keras");
    tpk_model *model = load_model("pair.h5", 1);
    assert_ok(
        tpk_model_fit(model, TPK_DATA(.x = inputs, .x_count = 2, .y = targets, .y_count = 2), NULL, NULL));
    expect_weights_and_free("pair.keras", model, 0);
}

/* Keras 2 calls an input's shape batch_input_shape, and Keras 3 batch_shape. */
TEST(an_h5_is_in_keras_2s_dialect_unless_told) {
    run(0, "convert model.h5 three.h5 --keras 3");
    run(0, "convert three.h5 two.h5");
    run(0, FIT "--keras 3");
    assert_true(file_holds("two.h5", "batch_input_shape"));
    assert_false(file_holds("three.h5", "batch_input_shape"));
    assert_false(file_holds("new.h5", "batch_input_shape"));
    expect_weights_and_free("two.h5", load_model("model.h5", 0), 1);
}

TEST(convert_splits_off_the_weights_and_joins_them_to_an_architecture) {
    run(0, "convert model.h5 model.weights.h5");
    run(0, "convert model.json joined.keras --weights model.weights.h5");
    expect_weights_and_free("joined.keras", load_model("model.h5", 0), 1);
}

/* Keras 2 and Keras 3 give hard_sigmoid different slopes. */
TEST(a_model_that_could_not_be_saved_is_not_trained) {
    static const char architecture[] =
        "{\"class_name\": \"Sequential\", \"keras_version\": \"2.15.0\", \"config\": {\"layers\": ["
        "{\"class_name\": \"Dense\", \"config\": {\"name\": \"gate\", \"units\": 1,"
        " \"activation\": \"hard_sigmoid\", \"batch_input_shape\": [null, 4]}}]}}";
    assert_ok(tpk_write_file("hard.json", architecture, strlen(architecture)));
    const printed *result = run(1, "fit hard.json" DATA "--loss mse --out hard.keras");
    assert_contains(result->errors, "hard.keras", "hard_sigmoid");
    assert_null(strstr(result->errors, ".tpukeras"));
    assert_string_equal(result->out, "");
    assert_int_equal(count_files("hard.keras") + count_files(".tpukeras*"), 0);
    run(0, "fit hard.json" DATA "--loss mse --out hard.h5");
}

TEST(optimizers_losses_and_metrics_are_chosen_by_name) {
    const printed *result = run(0, FIT "--optimizer AdamW --loss huber --metrics auc,precision,mae");
    assert_contains(result->out, "auc: ", "precision: ", "mae: ");
    expect_weights_and_free("new.h5", trained(compiled("huber", TPK_OPTS(optimizer, .name = "adamw")), NULL),
                            0);
    assert_contains(run(0, "evaluate new.h5" DATA "--json")->out,
                    "\"auc\": ", "\"precision\": ", "\"mae\": ");
    run(0, FIT "--loss binary_crossentropy --from-logits");
    assert_true(file_holds("new.h5", "\"from_logits\":true"));
    assert_contains(run(2, FIT "--from-logits")->errors, "needs --loss");
    assert_contains(run(1, FIT "--optimizer adam --momentum 0.5")->errors, "Adam has no option momentum");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fit_trains_as_the_library_does),
        cmocka_unit_test(flags_replace_only_the_settings_that_they_give),
        cmocka_unit_test(the_optimizers_state_lasts_through_fit_and_convert),
        cmocka_unit_test(eight_cores_train_as_one_does),
        cmocka_unit_test(a_frozen_layer_keeps_its_weights),
        cmocka_unit_test(fit_takes_several_inputs_and_outputs),
        cmocka_unit_test(an_h5_is_in_keras_2s_dialect_unless_told),
        cmocka_unit_test(convert_splits_off_the_weights_and_joins_them_to_an_architecture),
        cmocka_unit_test(a_model_that_could_not_be_saved_is_not_trained),
        cmocka_unit_test(optimizers_losses_and_metrics_are_chosen_by_name),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
