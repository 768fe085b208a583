/* The program's help, exit statuses and messages. */
#include <string.h>
#include <sys/stat.h>

#include "base/sizes.h"
#include "cli/fixtures.h"

#define FIT "fit model.h5 --x x.npy --y y.npy --out new.h5 "

typedef struct {
    const char *line, *message;
} refusal;

static void expect_refusals(int status, const refusal *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const printed *result = run(status, rows[i].line);
        assert_contains(result->errors, "tpukeras: error: ", rows[i].message);
        assert_int_equal(strstr(result->errors, "--help") != NULL, status == 2);
        assert_string_equal(result->out, "");
        assert_int_equal(count_files("new*") + count_files(".tpukeras*"), 0);
    }
}

TEST(help_and_version_go_to_standard_output) {
    assert_string_equal(run(0, "--version")->out, "tpukeras " TPK_VERSION "\n");
    assert_contains(run(0, "--help")->out, "summary", "predict", "evaluate", "fit", "convert");
    assert_contains(run(0, "fit --epochs none --help")->out, "tpukeras fit MODEL --x X.npy --y Y.npy --out",
                    "--freeze LAYER", "--cores N");
    const char *convert = run(0, "convert -h")->out;
    assert_contains(convert, "tpukeras convert IN OUT", "--keras 2|3");
    assert_null(strstr(convert, "--freeze"));
}

TEST(wrong_usage_exits_with_2) {
    static const refusal rows[] = {
        {"", "a command is missing"},
        {"train model.h5", "unknown command \"train\""},
        {"summary", "MODEL is missing"},
        {"summary model.h5 pair.h5", "unexpected argument \"pair.h5\""},
        {"summary model.h5 --js", "unknown flag --js"},
        {"summary model.h5 --epochs 2", "does not take --epochs"},
        {"summary model.h5 --json --dot", "not both"},
        {"summary model.h5 --json=yes", "--json takes no value"},
        {"summary model.h5 --by-name", "--by-name needs --weights"},
        {"summary model.h5 --weights", "--weights needs a value"},
        {"predict model.h5 --x --out new.npy", "--x needs a value"},
        {"predict model.h5 --x x.npy", "--out is missing"},
        {"predict model.h5 --x x.npy --out new.csv", "must end with .npy"},
        {"predict pair.h5 --x x.npy --out new.npy --out new2.npy", "2 inputs:\n  left\n  right\n"},
        {"predict pair.h5 --x x.npy --x x2.npy --out new.npy", "2 outputs:\n  first\n  second\n"},
        {"predict pair.h5 --x x.npy --x x2.npy --out new.npy --out ./new.npy", "twice"},
        {"predict model.h5 --x x.npy --out ./x.npy", "would replace x.npy"},
        {"predict model.h5 --x gs://b/d.npz:x --out gs://b/d.npz", "would replace gs://b/d.npz,"},
        {"evaluate model.h5 --x x.npy --y y.npy --y y.npy", "--y is given 2 times"},
        {"convert model.h5", "OUT is missing"},
        {"convert model.h5 new.onnx", "must end with .h5"},
        {"convert model.h5 new.keras --keras 2", "Keras 3's"},
        {"convert model.h5 new.h5 --keras 23", "takes 2|3"},
        {FIT "--out new2.h5", "--out is given twice"},
        {FIT "--epochs 0", "from 1 to 2147483647"},
        {FIT "--epochs 1.5", "whole number"},
        {FIT "--seed -1", "whole number"},
        {FIT "--seed 18446744073709551616", "whole number"},
        {FIT "--learning-rate nan", "at least 0"},
        {FIT "--learning-rate=0.1x", "\"0.1x\""},
        {FIT "--momentum 1.5", "from 0 to 1"},

        {FIT "--validation-split 1", "no rows"},
        {FIT "--metrics mse,", "empty name"},
        {FIT "--precision f16", "f32|bf16"},
    };
    expect_refusals(2, rows, TPK_COUNT(rows));
}

TEST(a_failure_exits_with_1_and_writes_nothing) {
    static const refusal rows[] = {
        {"summary none.h5", "none.h5"},
        {"summary -- -h", "-h"},
        {"summary x.npy", "x.npy"},
        {"summary model.h5 --weights none.h5", "none.h5"},
        {"predict model.h5 --x model.json --out new.npy", "model.json: not a .npy file"},
        {"predict model.h5 --x x2.npy --out new.npy", "(70, 2)"},
        {"evaluate bare.h5 --x x.npy --y y.npy", "needs --loss"},
        {"fit bare.h5 --x x.npy --y y.npy --out new.h5", "needs --loss"},
        {FIT "--freeze body", "--freeze body"},
        {FIT "--loss nonsense", "nonsense"},
        {FIT "--optimizer nonsense", "nonsense"},
        {FIT "--cores 8 --batch-size 12", "12"},
    };
    expect_refusals(1, rows, TPK_COUNT(rows));
}

/* The model does not exist, so a message about the output shows which was looked at first. */
TEST(outputs_are_checked_before_anything_is_loaded) {
    static const refusal rows[] = {
        {"fit none.h5 --x x.npy --y y.npy --out nowhere/new.h5", "cannot write nowhere/new.h5"},
        {"convert none.h5 folder.h5", "cannot write folder.h5"},
        {"predict none.h5 --x x.npy --out new.npy --out x.npy/new.npy", "cannot write x.npy/new.npy"},
    };
    assert_int_equal(mkdir("folder.h5", 0700), 0);
    expect_refusals(1, rows, TPK_COUNT(rows));
}

TEST(output_that_is_lost_is_a_failure) {
    assert_contains(run_into("/dev/full", 1, "summary model.h5 --json")->errors, "standard output");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version_go_to_standard_output),
        cmocka_unit_test(wrong_usage_exits_with_2),
        cmocka_unit_test(a_failure_exits_with_1_and_writes_nothing),
        cmocka_unit_test(outputs_are_checked_before_anything_is_loaded),
        cmocka_unit_test(output_that_is_lost_is_a_failure),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
