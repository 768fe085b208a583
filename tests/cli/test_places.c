/* Where the program's files can be: in .npz archives and in a bucket; and the curves that it leaves. */
#include <string.h>

#include "base/sizes.h"
#include "cli/fixtures.h"
#include "support/mock_bucket.h"

TEST(arrays_are_found_in_an_archive) {
    assert_ok(tpk_npz_save("all.npz", TPK_NAMES("features", "y", "other"),
                           (const tpk_array[]){inputs[0], targets[0], inputs[1]}, NULL));
    assert_ok(tpk_npz_save("one.npz", TPK_NAMES("arr_0"), inputs, NULL));
    assert_ok(tpk_npz_save("two.npz", TPK_NAMES("a", "b"), inputs, NULL));
    const printed expected = *run(0, "evaluate model.h5 --x x.npy --y y.npy");
    assert_string_equal(run(0, "evaluate model.h5 --x all.npz --y all.npz")->out, expected.out);
    assert_string_equal(run(0, "evaluate model.h5 --x one.npz --y all.npz:y")->out, expected.out);
    assert_contains(run(1, "evaluate model.h5 --x two.npz --y y.npy")->errors, "a, b", "--x two.npz:NAME");
    assert_contains(run(1, "evaluate model.h5 --x two.npz:c --y y.npy")->errors, "no array \"c\"");
    run(0, "predict model.h5 --x two.npz:a --out out.npz");
    assert_contains(run(0, "evaluate model.h5 --x x.npy --y out.npz:head --loss mse")->out, "loss: 0\n");
}

TEST(a_whole_run_can_be_in_a_bucket) {
    mock_bucket *bucket = start_bucket();
    size_t size = 0;
    assert_ok(tpk_npy_save("gs://bucket/x.npy", &inputs[0]));
    assert_ok(tpk_npz_save("gs://bucket/y.npz", TPK_NAMES("y"), targets, NULL));
    run(0, "convert model.h5 gs://bucket/model.keras");
    run(0, "fit gs://bucket/model.keras --x gs://bucket/x.npy --y gs://bucket/y.npz --epochs 3 --out "
           "gs://bucket/new.weights.h5 "
           "--plot gs://bucket/curves.svg --tensorboard gs://bucket/logs");
    run(0, "fit model.h5 --x x.npy --y y.npy --epochs 3 --out new.h5 --plot curves.svg --tensorboard logs");
    run(0, "predict model.h5 --weights gs://bucket/new.weights.h5 --x x.npy --out gs://bucket/out.npy");
    assert_contains(run(0, "evaluate new.h5 --x x.npy --y gs://bucket/out.npy --loss mse")->out, "loss: 0\n");
    assert_contains(object_bytes(bucket, "curves.svg", &size), ">loss<", ">accuracy<", ">3</text>");
    assert_int_equal(count_files("curves.svg") + count_files("logs/train/events.out.tfevents.*"), 2);
    assert_int_equal(bucket->open_uploads, 0);

    const printed *result = run(1, "fit model.h5 --x x.npy --y y.npy --out gs://other/new.h5");
    assert_contains(result->errors, "gs://other/new.h5", "bucket does not exist");
    assert_string_equal(result->out, "");
    stop_bucket(bucket);
}

TEST(a_bad_place_for_the_curves_costs_no_training) {
    static const char *const cases[][2] = {{"--plot curves.png", "must end with .svg"},
                                           {"--plot none/a.svg", "none/a.svg"},
                                           {"--tensorboard x.npy", "x.npy/train"}};
    for (size_t i = 0; i < TPK_COUNT(cases); i++) {
        char line[256];
        snprintf(line, sizeof line, "fit model.h5 --x x.npy --y y.npy --out unused.h5 %s", cases[i][0]);
        const printed *result = run(1, line);
        assert_contains(result->errors, cases[i][1]);
        assert_null(strstr(result->out, "loss"));
    }
}

static tpk_status fail_in_fourth_epoch(tpk_fit_event *event) {
    event->error = "it broke";
    return event->epoch == 3 ? TPK_ERROR_NUMERIC : TPK_OK;
}

TEST(a_failed_fit_leaves_its_checkpoints_and_curves_in_the_bucket) {
    mock_bucket *bucket = start_bucket();
    tpk_model *model = load_model("model.h5", 1);
    tpk_callback *callbacks[3] = {0};
    size_t size = 0;
    assert_ok(tpk_model_checkpoint_new(
        TPK_OPTS(model_checkpoint, .filepath = "gs://bucket/run/{epoch}.keras"), &callbacks[0]));
    assert_ok(tpk_live_plot_new(TPK_OPTS(live_plot, .path = "gs://bucket/run.svg"), &callbacks[1]));
    assert_ok(tpk_callback_new(TPK_OPTS(callback, .on_epoch_begin = fail_in_fourth_epoch), &callbacks[2]));
    assert_fails(tpk_model_fit(model, TPK_DATA(.x = inputs, .y = targets),
                               TPK_OPTS(fit, .epochs = 9, .callbacks = {callbacks, 3}), NULL),
                 TPK_ERROR_NUMERIC, "it broke");
    assert_contains(object_bytes(bucket, "run.svg", &size), "\"middle\">3</text>");
    assert_int_equal(count_files("gs:"), 0);
    expect_weights_and_free("gs://bucket/run/3.keras", model, 0);
    for (size_t i = 0; i < TPK_COUNT(callbacks); i++)
        tpk_callback_free(callbacks[i]);
    stop_bucket(bucket);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_are_found_in_an_archive),
        cmocka_unit_test(a_whole_run_can_be_in_a_bucket),
        cmocka_unit_test(a_bad_place_for_the_curves_costs_no_training),
        cmocka_unit_test(a_failed_fit_leaves_its_checkpoints_and_curves_in_the_bucket),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
