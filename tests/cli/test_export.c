/* tpukeras export, against the library. */
#include "cli/fixtures.h"
#include "support/model_process.h"
#include "support/models.h"

static void expect_same_files(const char *a, const char *b, size_t count) {
    assert_int_equal(count_files(join_path(a, "*").text), count);
    const child_result compared = RUN_PROGRAM(NULL, "diff", "--brief", a, b);
    assert_string_equal(compared.output, "");
    assert_int_equal(compared.status, 0);
}

TEST(it_writes_what_the_library_does) {
    const printed *result = run(0, "export model.h5 --stablehlo train --step train --batch-size 64 --cores 8 "
                                   "--x x.npy --y y.npy --precision bf16 --learning-rate 0.5");
    assert_string_equal(result->errors, "");
    tpk_model *model = load_model("model.h5", 1);
    COMPILE(model, 8, .amend = true, .optimizer = TPK_OPTS(optimizer, .learning_rate = TPK_SET(0.5)));
    assert_ok(tpk_model_export_stablehlo(
        model, "own_train",
        TPK_OPTS(export_stablehlo, .batch_size = 64, .data = TPK_DATA(.x = inputs, .y = targets))));
    expect_same_files("train", "own_train", 3);

    result = run(0, "export model.h5 --stablehlo predict --step predict --batch-size 64 --cores 8");
    assert_string_equal(result->errors, "");
    COMPILE(model, 8, .precision = TPK_PRECISION_F32);
    assert_ok(tpk_model_export_stablehlo(
        model, "own_predict", TPK_OPTS(export_stablehlo, .step = TPK_STEP_PREDICT, .batch_size = 64)));
    expect_same_files("predict", "own_predict", 2);
    tpk_model_free(model);
}

TEST(mistakes_are_named_and_write_nothing) {
    static const struct {
        int status;
        const char *flags, *complaint;
    } mistakes[] = {
        {2, "model.h5", "--step"},
        {2, "model.h5 --step fit", "train"},
        {2, "model.h5 --step train --x x.npy", "needs --y"},
        {2, "model.h5 --step train --y y.npy", "--y needs --x"},
        {2, "model.h5 --step predict --x x.npy --open-size 3", "--open-size"},
        {2, "pair.h5 --step predict --x x.npy", "2 inputs"},
        {1, "bare.h5 --step train", "needs --loss"},
        {1, "model.h5 --step predict --x x2.npy", "shape"},
        {1, "model.h5 --step predict --cores 8 --batch-size 12", "does not divide"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        char line[256];
        snprintf(line, sizeof line, "export --stablehlo nowhere %s", mistakes[i].flags);
        assert_contains(run(mistakes[i].status, line)->errors, mistakes[i].complaint);
    }
    assert_int_equal(count_files("nowhere"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_writes_what_the_library_does),
        cmocka_unit_test(mistakes_are_named_and_write_nothing),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
