/* The program's help, exit statuses and messages. */
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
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
        {"predict model.h5 --weights pair.h5 --csv t.csv --text-column a --out pair.h5", "replace pair.h5"},
        {"profile model.h5 --html ./model.h5", "--html would replace model.h5"},
        {FIT "--trace model.h5", "--trace would replace model.h5"},
        {FIT "--plot y.npy", "--plot would replace y.npy"},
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
        {"summary .", "saved_model.pb"},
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

static void write_architecture(const char *path, const char *shape, const char *layer, const char *compiled) {
    char text[1024];
    snprintf(
        text, sizeof text,
        "{\"class_name\":\"Sequential\",\"keras_version\":\"3.3.0\",\"config\":{\"name\":\"m\",\"layers\":["
        "{\"class_name\":\"InputLayer\",\"config\":{\"name\":\"x\",\"batch_shape\":%s}},"
        "{\"class_name\":\"Dense\",\"config\":{\"name\":\"y\",\"units\":1%s}}]},\"compile_config\":{%s}}",
        shape, layer, compiled);
    assert_ok(tpk_write_file(path, text, strlen(text)));
}

TEST(a_refusal_names_the_flag_that_would_help) {
    static const refusal rows[] = {
        {"fit nadam.json --x x.npy --y y.npy --out new.h5", "needs --optimizer"},
        {"evaluate hinge.json --x x.npy --y y.npy", "needs --loss"},
        {"profile open.json", "needs --open-size"},
        {"export open.json --stablehlo new --step predict", "needs --open-size or --x"},
        {"profile frozen.json", "needs --step predict"},
    };
    write_architecture("nadam.json", "[null,4]", "",
                       "\"loss\":\"mse\",\"optimizer\":{\"class_name\":\"Nadam\",\"config\":{}}");
    write_architecture("hinge.json", "[null,4]", "", "\"loss\":\"hinge\"");
    write_architecture("open.json", "[null,null,4]", "", "");
    write_architecture("frozen.json", "[null,4]", ",\"trainable\":false", "");
    expect_refusals(1, rows, TPK_COUNT(rows));
    assert_contains(run(0, "profile nadam.json")->errors, "rmsprop is assumed");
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
        cmocka_unit_test(a_refusal_names_the_flag_that_would_help),
        cmocka_unit_test(outputs_are_checked_before_anything_is_loaded),
        cmocka_unit_test(output_that_is_lost_is_a_failure),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
