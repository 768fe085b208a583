/* The files of an export, and its refusals. What the modules compute is for test_xla.c. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "exported.h"
#include "graph_cases.h"
#include "stablehlo/stablehlo.h"
#include "support/model_process.h"

static char *folder;
static arena memory;

#define EXPORT(model, place, ...) \
    tpk_model_export_stablehlo(model, place, TPK_OPTS(export_stablehlo, __VA_ARGS__))

static tpk_model *compiled_model(sentiment_sizes sizes) {
    tpk_model *model = sentiment_model(sizes, TPK_ANY, 1);
    COMPILE(model, 4, .loss = "binary_crossentropy", .metrics = TPK_NAMES("accuracy", "auc"),
            .check_memory = TPK_SET(false));
    return model;
}

/* A line for each entry: "role name dtype [shape]", with a * if it is per replica, and any argument it
 * updates. */
static const char *entries(const char *place, const char *key) {
    const char *text = "";
    for (const config *own = tpk_config_get(read_signature(&memory, place), key)->first; own;
         own = own->next) {
        text = tpk_arena_format(&memory, "%s%s %s %s [", text, tpk_config_get_string(own, "role"),
                                tpk_config_get_string(own, "name"), tpk_config_get_string(own, "dtype"));
        for (const config *size = tpk_config_get(own, "shape")->first; size; size = size->next)
            text = tpk_arena_format(&memory, "%s%d%s", text, (int)size->integer, size->next ? "," : "");
        text =
            tpk_arena_format(&memory, "%s]%s", text, tpk_config_get(own, "per_replica")->integer ? "*" : "");
        const config *updates = tpk_config_get(own, "updates");
        text = updates ? tpk_arena_format(&memory, "%s %d\n", text, (int)updates->integer)
                       : tpk_arena_format(&memory, "%s\n", text);
    }
    return text;
}

static bool exists(const char *place, const char *name) {
    return access(join_path(place, name).text, F_OK) == 0;
}

TEST(the_signature_describes_each_argument_and_result) {
    const path_text place = join_path(folder, "made/on/the/way");
    tpk_model *model = compiled_model(SMALL_SIZES);
    assert_ok(EXPORT(model, place.text, .batch_size = 32));
    assert_false(exists(place.text, "inputs.npz") || tpk_model_has_weights(model));
    char *text = read_text(place.text, "signature.json");
    assert_contains(text, "\"version\":1,", "\"step\":\"train\"", "\"precision\":\"bf16\"", "\"replicas\":4,",
                    "\"batch_size\":32,");
    free(text);
    assert_contains(entries(place.text, "arguments"),
                    "weight Embedding/embeddings float32 [10,5]\nweight LSTM/kernel",
                    "batch Input int32 [8,6]*\n", "batch Output/target float32 [8,1]*\n",
                    "optimizer LSTM/bias/velocity float32 [12]\n", "step learning_rate float32 []\n");
    const char *results = entries(place.text, "results");
    assert_ptr_equal(results,
                     strstr(results, "loss loss float32 []\naccepted accepted float32 []\n"
                                     "metric_sum accuracy float32 []\nmetric_count accuracy float32 []\n"
                                     "metric_sum auc "));
    assert_contains(results, "weight LSTM/kernel float32 [5,12] 1\n");
    assert_null(strstr(results, "metric_count auc"));

    assert_ok(EXPORT(model, place.text, .step = TPK_STEP_PREDICT, .batch_size = 32));
    assert_string_equal(entries(place.text, "results"), "prediction Output float32 [8,1]*\n");
    assert_ok(EXPORT(model, place.text, .step = TPK_STEP_TEST));
    assert_contains(entries(place.text, "results"), "loss loss float32 []\nmetric_sum accuracy");
    tpk_model_free(model);
}

TEST(the_inputs_have_the_first_batch_and_a_short_one_is_padded) {
    enum { IDS = 6, ROWS = 11 }; /* The first argument after the weights. */
    const path_text place = join_path(folder, "inputs");
    tpk_model *model = compiled_model(SMALL_SIZES);
    labelled_rows reviews = make_reviews(SMALL_SIZES, ROWS);
    for (int64_t batch = 8; batch <= 16; batch += 8) {
        assert_ok(EXPORT(model, place.text, .batch_size = batch, .data = DATA_OF(reviews)));
        const replicated ids = read_argument(&memory, place.text, IDS),
                         table = read_argument(&memory, place.text, 0);
        const int64_t width = SMALL_SIZES.steps;
        assert_true(ids.copies == 4 && ids.count == batch / 4 * width && table.copies == 1);
        for (int64_t i = 0; i < batch * width; i++)
            assert_near(ids.values[i], reviews.ids[min64(i / width, ROWS - 1) * width + i % width], 0);
        assert_memory_equal(table.values, weight_values(model, 0), (size_t)table.count * sizeof(float));
    }
    assert_int_equal(tpk_model_iterations(model), 0);
    const char *warnings = capture_warnings();
    assert_ok(EXPORT(model, place.text, .batch_size = 32));
    assert_contains(warnings, "inputs.npz is from an earlier export");
    free_reviews(&reviews);
    tpk_model_free(model);
}

TEST(a_long_sequence_is_a_loop_and_a_huge_model_needs_no_memory) {
    const path_text place = join_path(folder, "huge");
    tpk_model *model = compiled_model((sentiment_sizes){1000000000, 100000, 1024, 4096});
    assert_ok(EXPORT(model, place.text, .batch_size = 32));
    char *text = read_text(place.text, "module.mlir");
    assert_contains(text, "stablehlo.while", "tensor<1000000000x1024xf32> {tf.aliasing_output = ");
    assert_in_range(strlen(text), 1, 200000);
    free(text);
    tpk_model_free(model);
}

TEST(mistakes_are_named_and_leave_the_files_as_they_were) {
    const path_text place = join_path(folder, "kept");
    const started_graph open = start_graph(TPK_ANY, TPK_SHAPE(TPK_ANY, 2));
    tpk_model *model = finish_model(open, tpk_dense(open.graph, open.input, TPK_OPTS(dense, .units = 1)));
    const tpk_step predict = TPK_STEP_PREDICT;
    assert_fails(tpk_model_export_stablehlo(NULL, place.text, NULL), TPK_ERROR_ARGUMENT, "NULL model");
    assert_fails(tpk_model_export_stablehlo(model, "", NULL), TPK_ERROR_ARGUMENT, "needs a folder");
    assert_fails(tpk_model_export_stablehlo(model, place.text, NULL), TPK_ERROR_STATE, "no loss");
    assert_fails(EXPORT(model, place.text, .step = (tpk_step)3), TPK_ERROR_ARGUMENT, "step is 3");
    assert_fails(EXPORT(model, place.text, .step = predict), TPK_ERROR_ARGUMENT, "open_size");
    assert_fails(EXPORT(model, place.text, .step = predict, .open_size = 3, .batch_size = -1),
                 TPK_ERROR_ARGUMENT, "batch_size");
    const float values[6] = {0};
    assert_fails(EXPORT(model, place.text, .step = predict,
                        .data = TPK_DATA(.x = &TPK_ARRAY(values, TPK_FLOAT32, 0, 3, 2))),
                 TPK_ERROR_SHAPE, "no rows");
    assert_false(exists(folder, "kept"));
    assert_fails(EXPORT(model, write_text(folder, "file", "").text, .step = predict, .open_size = 3),
                 TPK_ERROR_IO, "Not a directory");

    assert_ok(EXPORT(model, place.text, .step = predict, .open_size = 5));
    assert_int_equal(mkdir(join_path(place.text, "inputs.npz").text, S_IRWXU), 0);
    assert_fails(EXPORT(model, place.text, .step = predict,
                        .data = TPK_DATA(.x = &TPK_ARRAY(values, TPK_FLOAT32, 1, 3, 2))),
                 TPK_ERROR_IO, "inputs.npz");
    assert_contains(entries(place.text, "results"), "[32,5,1]");
    assert_string_equal(RUN_PROGRAM(NULL, "ls", "-A", place.text).output,
                        "inputs.npz\nmodule.mlir\nsignature.json\n");
    tpk_model_free(model);
}

static const char *infer_same(const ir_op *op, ir_type *results) {
    results[0] = *operand_type(op, 0);
    return NULL;
}

TEST(every_op_has_a_translation_and_one_without_is_named) {
    char *text = NULL;
    graph_case made;
    for (int i = 0; make_graph_case(i, &made); i++) {
        assert_ok(tpk_write_stablehlo(made.trial.graph, 1, &text));
        tpk_release(text);
        trial_end(&made.trial);
    }
    static const ir_op_def sort = {.name = "sort", .infer = infer_same};
    trial t = trial_begin(1);
    ir_value *x = random_input(&t, BATCH(4, 3));
    give(total(tpk_ir_apply(&sort, NULL, &x, 1)));
    assert_fails(tpk_write_stablehlo(t.graph, 1, &text), TPK_ERROR_UNSUPPORTED, "sort cannot be written");
    trial_end(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_signature_describes_each_argument_and_result),
        cmocka_unit_test(the_inputs_have_the_first_batch_and_a_short_one_is_padded),
        cmocka_unit_test(a_long_sequence_is_a_loop_and_a_huge_model_needs_no_memory),
        cmocka_unit_test(mistakes_are_named_and_leave_the_files_as_they_were),
        cmocka_unit_test(every_op_has_a_translation_and_one_without_is_named),
    };
    folder = make_folder();
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    remove_folder(folder);
    tpk_arena_clear(&memory);
    return failed;
}
