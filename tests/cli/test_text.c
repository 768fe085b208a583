/* Models of text: what their files keep, the template, and predict and evaluate on a CSV file. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/file.h"
#include "base/sizes.h"
#include "cli/fixtures.h"
#include "formats/keras_file.h"
#include "support/models.h"

#define COLUMNS " --text-column text --label-column label"
#define TEMPLATE "fit --template text-lstm --out new.keras" COLUMNS " --csv "

static void write_text(const char *path, const char *text) {
    assert_ok(tpk_write_file(path, text, strlen(text)));
}

/* A Dense on the vectorizer's rows. */
static tpk_model *make_linear(const tpk_vectorizer *vectorizer, int64_t units, const char *activation) {
    const started_graph started = start_graph(TPK_ANY, TPK_SHAPE(tpk_vectorizer_width(vectorizer)));
    tpk_model *model =
        finish_model(started, tpk_dense(started.graph, started.input,
                                        TPK_OPTS(dense, .units = units, .activation = activation)));
    assert_ok(tpk_model_set_vectorizer(model, vectorizer));
    return model;
}

/* Its outputs are the counts of "a", "b" and "c"; or with one unit, that of "a" less that of "b". */
static tpk_model *make_counter(int64_t units, const char *activation) {
    static const float one[] = {0, 1, -1, 0}, three[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    tpk_vectorizer *vectorizer = NULL;
    assert_ok(tpk_text_vectorization_new(
        TPK_OPTS(text_vectorization, .output_mode = "count", .vocabulary = TPK_NAMES("a", "b", "c")),
        &vectorizer));
    tpk_model *model = make_linear(vectorizer, units, activation);
    assert_ok(tpk_model_set_weight(model, 0, &TPK_ARRAY(units == 1 ? one : three, TPK_FLOAT32, 4, units)));
    tpk_vectorizer_free(vectorizer);
    return model;
}

/* The line at *at has this number and label. Gives its score. */
static double take_prediction(const char **at, size_t row, const char *label) {
    char start[64], *end = NULL;
    const size_t length = (size_t)snprintf(start, sizeof start, "%zu,%s,", row, label);
    *at = strchr(*at, '\n');
    if (!*at || strncmp(*at + 1, start, length) != 0)
        fail_test("expected %s, not %s", start, *at ? *at : "the end");
    const double score = strtod(*at + 1 + length, &end);
    *at = end;
    return score;
}

static void expect_kept(const tpk_vectorizer *vectorizer, const char *path, int keras) {
    const tpk_names texts = TPK_NAMES("Été, the cat", "dog the the new");
    tpk_model *model = make_linear(vectorizer, 1, "sigmoid");
    tpk_array *rows = NULL, *again = NULL;
    float scores[2];
    assert_ok(tpk_model_set_class_names(model, TPK_NAMES("mauvais", "très bon")));
    assert_ok(tpk_vectorizer_encode(vectorizer, texts, &rows));
    assert_ok(tpk_model_predict(model, TPK_DATA(.x = rows), NULL, &(tpk_buffer){scores, 2}, 1));
    assert_ok(tpk_model_save(model, path, TPK_OPTS(save, .keras = keras)));
    tpk_model_free(model);
    model = load_model(path, 0);
    assert_ok(tpk_vectorizer_encode(tpk_model_vectorizer(model), texts, &again));
    assert_true(tpk_shape_equal(&rows->shape, &again->shape));
    assert_memory_equal(rows->data, again->data, (size_t)tpk_shape_elements(&rows->shape) * sizeof(float));
    char line[128];
    snprintf(line, sizeof line, "predict %s --csv texts.csv --text-column text", path);
    const char *at = run(0, line)->out;
    for (size_t i = 0; i < 2; i++)
        assert_near((float)take_prediction(&at, i + 1, scores[i] > 0.5F ? "très bon" : "mauvais"),
                    fmaxf(scores[i], 1 - scores[i]), 0);
    tpk_array_free(rows);
    tpk_array_free(again);
    tpk_model_free(model);
}

TEST(a_new_process_needs_only_the_model_and_the_text) {
    tpk_vectorizer *vectorizers[3] = {NULL};
    write_text("texts.csv", "id,text\n1,\"Été, the cat\"\n2,dog the the new\n");
    write_text("index.json", "{\"?\": 1, \"the\": 2, \"été\": 3, \"cat\": 4}");
    assert_ok(tpk_text_vectorization_new(TPK_OPTS(text_vectorization, .output_sequence_length = 9,
                                                  .split = "character", .ngram_widths = TPK_NUMBERS(2, 1)),
                                         &vectorizers[0]));
    assert_ok(tpk_text_vectorization_new(TPK_OPTS(text_vectorization, .output_mode = "tf_idf", .ngrams = 2,
                                                  .standardize = "none", .max_tokens = 20,
                                                  .pad_to_max_tokens = true),
                                         &vectorizers[1]));
    assert_ok(tpk_tokenizer_load(
        "index.json",
        TPK_OPTS(tokenizer, .num_words = 4, .oov_token = "?",
                 .pad_sequences = TPK_OPTS(pad_sequences, .maxlen = 3, .truncating = "post")),
        &vectorizers[2]));
    for (size_t i = 0; i < TPK_COUNT(vectorizers); i++) {
        if (i < 2)
            assert_ok(tpk_vectorizer_adapt(vectorizers[i], TPK_NAMES("the cat\n", "Été, the dog")));
        expect_kept(vectorizers[i], "kept.keras", 3);
        expect_kept(vectorizers[i], "kept.h5", 2);
        expect_kept(vectorizers[i], "kept.h5", 3);
        tpk_vectorizer_free(vectorizers[i]);
    }
}

TEST(a_record_of_a_later_version_is_refused) {
    keras_file file;
    tpk_model *model = NULL;
    assert_ok(tpk_read_keras_file((file_source){.path = "model.h5"}, (read_limits){0}, &file));
    file.text_record = "{\"version\": 2}";
    assert_ok(tpk_write_keras_file("later.h5", &file));
    assert_fails(tpk_model_load("later.h5", NULL, &model), TPK_ERROR_UNSUPPORTED, "has version 2",
                 "reads version 1");
    tpk_arena_clear(&file.memory);
}

TEST(what_does_not_fit_the_model_is_refused) {
    tpk_model *counter = make_counter(3, "softmax"),
              *embedded = sentiment_model((sentiment_sizes){3, 5, 2, 2}, TPK_ANY, 1);
    tpk_vectorizer *vectorizer = NULL;
    assert_ok(
        tpk_text_vectorization_new(TPK_OPTS(text_vectorization, .output_sequence_length = 5), &vectorizer));
    assert_fails(tpk_model_set_vectorizer(embedded, vectorizer), TPK_ERROR_STATE, "adapt");
    assert_ok(tpk_vectorizer_adapt(vectorizer, TPK_NAMES("a b")));
    assert_fails(tpk_model_set_vectorizer(embedded, vectorizer), TPK_ERROR_SHAPE, "takes 3 ids", "has 4");
    assert_fails(tpk_model_set_vectorizer(counter, vectorizer), TPK_ERROR_SHAPE, "(None, 4)", "(None, 5)");
    assert_int_equal(tpk_vectorizer_width(tpk_model_vectorizer(counter)), 4);
    assert_fails(tpk_model_set_class_names(counter, TPK_NAMES("a", "b")), TPK_ERROR_SHAPE, "3 classes",
                 "2 names");
    assert_fails(tpk_model_set_class_names(counter, TPK_NAMES("a", "b", "a")), TPK_ERROR_ARGUMENT,
                 "classes 0 and 2");
    assert_int_equal(tpk_model_class_names(counter).count, 0);
    tpk_vectorizer_free(vectorizer);
    tpk_model_free(counter);
    tpk_model_free(embedded);
}

TEST(evaluate_counts_pairs_with_half_for_a_tie) {
    /* The positive rows score 2, 0 and -1, and the negative ones 0 and -2: 4.5 of the 6 pairs are in order.
     */
    write_text("two.csv", "text,label\na a,1\nc,1.0\nb,1\n,0\nb b,0\na,\n");
    save_and_free(make_counter(1, "sigmoid"), "two.keras");
    const printed *result = run(0, "evaluate two.keras --csv two.csv" COLUMNS);
    assert_contains(result->out, "accuracy: 0.6000\nAUC: 0.7500\n", "\n  0  2  0\n  1  2  1\n");
    assert_contains(result->errors, "left out 1 row without a label, the first on line 7");
    /* Against the rest, classes 0 and 1 each have 3.5 of 4 pairs in order. No row is of class 2. */
    write_text("three.csv", "text,label\na a,0\na,0\na,1\nb,1\n");
    save_and_free(make_counter(3, "softmax"), "three.h5");
    assert_string_equal(run(0, "evaluate three.h5 --json --csv three.csv" COLUMNS)->out,
                        "{\"version\": 1, \"rows\": 4, \"accuracy\": 0.75, \"auc\": 0.875, \"classes\": "
                        "[\"0\", \"1\", \"2\"], "
                        "\"confusion_matrix\": [[2, 0, 0], [1, 1, 0], [0, 0, 0]]}\n");
}

TEST(logits_become_probabilities_only_when_they_are_known_for_such) {
    write_text("logits.csv", "text\na a\nb\n");
    tpk_model *model = make_counter(1, NULL);
    assert_ok(tpk_model_save(model, "unsaid.keras", NULL));
    COMPILE(model, 0,
            .losses = TPK_MEASURES(TPK_OPTS(loss, .name = "binary_crossentropy", .from_logits = true)));
    save_and_free(model, "said.keras");
    assert_contains(run(1, "predict unsaid.keras --csv logits.csv --text-column text")->errors,
                    "no sigmoid or softmax", "--from-logits");
    for (int said = 0; said < 2; said++) {
        const char *at =
            run(0, said ? "predict said.keras --csv logits.csv --text-column text"
                        : "predict unsaid.keras --csv logits.csv --text-column text --from-logits")
                ->out;
        assert_near(take_prediction(&at, 1, "1"), 1 / (1 + exp(-2)), 1e-6);
        assert_near(take_prediction(&at, 2, "0"), 1 / (1 + exp(-1)), 1e-6);
    }
}

TEST(the_template_learns_sorted_unbalanced_classes) {
    static const struct {
        const char *label, *word;
        int rows;
    } classes[] = {{"usual", "fine", 400}, {"=1+1", "sums", 40}, {"\"très, rare\"", "étrange", 15}};
    FILE *file = fopen("sorted.csv", "w");
    if (!file)
        fail_test("cannot write sorted.csv");
    uint64_t seed = 1;
    fputs("Label,Text\n", file);
    for (int row = 0; row < 30; row++)
        fputs("usual,\n", file);
    for (size_t i = 0; i < TPK_COUNT(classes); i++)
        for (int row = 0; row < classes[i].rows; row++)
            fprintf(file, "%s,w%d %s w%d\n", classes[i].label, (int)next_between(&seed, 0, 20),
                    classes[i].word, (int)next_between(&seed, 0, 20));
    fclose(file);
    const printed *result = run(0, TEMPLATE "sorted.csv");
    assert_contains(result->out, "3 classes; training on 388 rows, and holding out 97",
                    "accuracy: 1.0000\nAUC: 1.0000", "  très, rare           0           3           0\n");
    assert_contains(result->errors, "30 of the 485 texts are empty");
    write_text("fresh.csv", "text\nw1 étrange w2\nw3 SUMS! unseen\n\nw4 fine w5\n\"\"\n");
    const char *at = run(0, "predict new.keras --csv fresh.csv --text-column text")->out;
    assert_memory_equal(at, "row,label,score", 15);
    assert_true(take_prediction(&at, 1, "\"très, rare\"") > 0.5);
    assert_true(take_prediction(&at, 2, "'=1+1") > 0.5);
    assert_true(take_prediction(&at, 3, "usual") > 0.5);
    take_prediction(&at, 4, "usual");
    remove("new.keras");
}

TEST(a_tiny_file_trains_and_says_what_its_figures_are) {
    write_text("tiny.csv", "text;label\ngood film;10\nbad film;9\nvery good;10\n");
    const printed *result = run(0, TEMPLATE "tiny.csv --cores 8 --plot tiny.svg --tensorboard logs");
    assert_int_equal(count_files("tiny.svg") + count_files("logs"), 2);
    assert_contains(result->errors, "3 rows are too few");
    assert_contains(result->out, "that it was trained on", "\n   9   1   0\n  10   0   2\n");
    remove("new.keras");
}

TEST(unusable_files_and_flags_are_refused) {
    static const struct {
        int status;
        const char *csv, *line, *message;
    } rows[] = {
        {1, "text,label\na,x\nb,x\n", TEMPLATE "bad.csv", "two classes or more"},
        {1, "text,label\n", TEMPLATE "bad.csv", "no rows with a label"},
        {1, "text,label\n?,x\n,y\n", TEMPLATE "bad.csv", "no tokens"},
        {1, "review,label\na,x\n", TEMPLATE "bad.csv", "review"},
        {1, "text,label\na,1\na,2\na,3\na,4\na,5\na,6\na,7\na,8\na,9\na,10\na,11\n", TEMPLATE "bad.csv",
         "11 different labels in 11 rows"},
        {1, "text,label\na,1\nb,2\n", "evaluate one.keras --csv bad.csv" COLUMNS,
         "line 3: the label \"2\" is none"},
        {1, "text\na\n", "predict model.h5 --csv bad.csv --text-column text", "no vectorizer"},
        {2, "text\na\n", "predict one.keras --csv bad.csv --text-column text --out ./bad.csv",
         "would replace bad.csv"},
        {2, "text\na\n", "predict one.keras --csv bad.csv --text-column text --out one.keras",
         "would replace one.keras"},
        {2, "", "predict one.keras --csv=bad.csv", "--text-column is missing"},
        {2, "", "fit --csv bad.csv --out new.keras" COLUMNS, "--template is missing"},
        {2, "", "fit --template text-lstm --csv bad.csv --out new.weights.h5" COLUMNS,
         "neither the vocabulary"},
    };
    save_and_free(make_counter(1, "sigmoid"), "one.keras");
    for (size_t i = 0; i < TPK_COUNT(rows); i++) {
        write_text("bad.csv", rows[i].csv);
        assert_contains(run(rows[i].status, rows[i].line)->errors, rows[i].message);
        assert_int_equal(count_files("new*") + count_files(".tpukeras*"), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_process_needs_only_the_model_and_the_text),
        cmocka_unit_test(a_record_of_a_later_version_is_refused),
        cmocka_unit_test(what_does_not_fit_the_model_is_refused),
        cmocka_unit_test(evaluate_counts_pairs_with_half_for_a_tie),
        cmocka_unit_test(logits_become_probabilities_only_when_they_are_known_for_such),
        cmocka_unit_test(the_template_learns_sorted_unbalanced_classes),
        cmocka_unit_test(a_tiny_file_trains_and_says_what_its_figures_are),
        cmocka_unit_test(unusable_files_and_flags_are_refused),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
