/* Vectorizers against Keras's TextVectorization and Tokenizer, and text models in both directions. */
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "base/array.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/sizes.h"
#include "python.h"
#include "support/models.h"

#define LAYER(...) \
    { .struct_size = sizeof(tpk_text_vectorization_options), __VA_ARGS__ }
#define PADDING(...) \
    { .struct_size = sizeof(tpk_pad_sequences_options), __VA_ARGS__ }

static const double widths[] = {3, 1}, weights[] = {0.5, 2};
static const char *const three_words[] = {"the", "Été", "cat"}, *const two_words[] = {"the", "cat"};

/* In the order of the tables in text.py. */
static const tpk_text_vectorization_options layers[] = {
    LAYER(.output_sequence_length = 6),
    LAYER(.max_tokens = 12, .standardize = "lower"),
    LAYER(.ngrams = 3, .standardize = "none", .max_tokens = 200, .output_sequence_length = 40),
    LAYER(.ngram_widths = {widths, 2}, .split = "character", .standardize = "strip_punctuation"),
    LAYER(.split = "none", .output_sequence_length = 2),
    LAYER(.output_mode = "multi_hot", .ngrams = 2, .max_tokens = 30),
    LAYER(.output_mode = "count", .max_tokens = 500, .pad_to_max_tokens = true),
    LAYER(.output_mode = "tf_idf", .max_tokens = 20),
    LAYER(.output_mode = "count", .split = "none"),
    LAYER(.vocabulary = {three_words, 3}, .output_sequence_length = 5),
    LAYER(.output_mode = "tf_idf", .vocabulary = {two_words, 2}, .idf_weights = {weights, 2}, .max_tokens = 5,
          .pad_to_max_tokens = true),
};

static const struct {
    tpk_tokenizer_options arguments; /* What a word index does not say. */
    tpk_pad_sequences_options padding;
} tokenizers[] = {
    {{.num_words = 0}, PADDING(.maxlen = 0)},
    {{.num_words = 10, .oov_token = "<OOV>"}, PADDING(.maxlen = 7, .padding = "post")},
    {{.char_level = TPK_SET(true), .num_words = 25}, PADDING(.maxlen = 20, .truncating = "post")},
    {{.lower = TPK_SET(false), .filters = "é!", .split = ", ", .oov_char = TPK_SET(1)},
     PADDING(.maxlen = 4, .value = 1)},
};

typedef struct {
    void *bytes;
    const char *items[1024];
    tpk_names names;
} string_file;

static char *folder;
static pid_t script; /* While it is stopped between its halves, which share one import of TensorFlow. */
static string_file training, fresh;

static path_text case_file(const char *stem, size_t number, const char *ending) {
    char name[64];
    snprintf(name, sizeof name, "%s%zu%s", stem, number, ending);
    return join_path(folder, name);
}

static void read_strings(path_text path, string_file *file) {
    size_t size = 0, count = 0;
    assert_ok(tpk_read_file(path.text, &file->bytes, &size));
    for (const char *at = file->bytes; at < (char *)file->bytes + size && count < TPK_COUNT(file->items);
         at += strlen(at) + 1)
        file->items[count++] = at;
    file->names = (tpk_names){file->items, count};
}

static void expect_and_free(tpk_array *got, path_text path, double tolerance) {
    tpk_npy *file = NULL;
    assert_ok(tpk_npy_load(path.text, &file));
    const tpk_array *expected = tpk_npy_array(file);
    assert_string_equal(tpk_shape_text(&got->shape).text, tpk_shape_text(&expected->shape).text);
    for (int64_t i = 0; i < tpk_shape_elements(&got->shape); i++) {
        const double ours = tpk_element(got->data, got->dtype, i),
                     theirs = tpk_element(expected->data, expected->dtype, i);
        if (!(ours - theirs <= tolerance && theirs - ours <= tolerance))
            fail_test("%s has %g at %lld, and we have %g", path.text, theirs, (long long)i, ours);
    }
    tpk_npy_free(file);
    tpk_array_free(got);
}

static tpk_array *vectorize(const tpk_vectorizer *vectorizer) {
    tpk_array *rows = NULL;
    assert_ok(tpk_vectorizer_encode(vectorizer, fresh.names, &rows));
    return rows;
}

static tpk_array *classify(tpk_model *model) {
    tpk_array *probabilities = NULL;
    assert_ok(tpk_model_classify(model, fresh.names, NULL, &probabilities));
    return probabilities;
}

TEST(vocabularies_and_rows_are_kerass) {
    for (size_t i = 0; i < TPK_COUNT(layers); i++) {
        tpk_vectorizer *vectorizer = NULL;
        string_file expected;
        assert_ok(tpk_text_vectorization_new(&layers[i], &vectorizer));
        if (layers[i].vocabulary.count == 0)
            assert_ok(tpk_vectorizer_adapt(vectorizer, training.names));
        read_strings(case_file("layer", i, ".vocabulary"), &expected);
        const tpk_names got = tpk_vectorizer_vocabulary(vectorizer);
        assert_int_equal(got.count, expected.names.count);
        for (size_t id = 0; id < got.count; id++)
            assert_string_equal(got.items[id], expected.items[id]);
        expect_and_free(vectorize(vectorizer), case_file("layer", i, ".npy"), 1e-5);
        tpk_release(expected.bytes);
        tpk_vectorizer_free(vectorizer);
    }
}

TEST(a_tokenizers_json_and_its_word_index_give_its_rows) {
    for (size_t i = 0; i < 2 * TPK_COUNT(tokenizers); i++) {
        tpk_tokenizer_options options = i % 2 ? tokenizers[i / 2].arguments : (tpk_tokenizer_options){0};
        options.struct_size = sizeof options;
        options.pad_sequences = &tokenizers[i / 2].padding;
        tpk_vectorizer *vectorizer = NULL;
        assert_ok(tpk_tokenizer_load(case_file(i % 2 ? "index" : "tokenizer", i / 2, ".json").text, &options,
                                     &vectorizer));
        expect_and_free(vectorize(vectorizer), case_file("tokenizer", i / 2, ".npy"), 0);
        tpk_vectorizer_free(vectorizer);
    }
}

/* Leaves ours<number>.keras, and beside it what Keras must predict from that. */
static void save_for_keras(tpk_model *model, size_t number) {
    assert_ok(tpk_model_set_class_names(model, TPK_NAMES("a", "b", "c")));
    assert_ok(tpk_model_save(model, case_file("ours", number, ".keras").text, NULL));
    assert_ok(tpk_model_save(model, case_file("ours", number, ".h5").text, NULL));
    tpk_array *probabilities = classify(model);
    assert_ok(tpk_npy_save(case_file("ours", number, ".npy").text, probabilities));
    tpk_array_free(probabilities);
    tpk_model_free(model);
}

/* The template's layers, on an input whose name is the one that the input of strings would take. */
static tpk_model *make_masked_model(void) {
    tpk_vectorizer *vectorizer = NULL;
    tpk_model *model = NULL;
    assert_ok(tpk_text_vectorization_new(&layers[0], &vectorizer));
    assert_ok(tpk_vectorizer_adapt(vectorizer, training.names));
    tpk_graph *g = tpk_graph_new(NULL);
    tpk_node *ids = tpk_input(g, TPK_OPTS(input, .name = "text", .shape = TPK_SHAPE(6), .dtype = TPK_INT32));
    tpk_node *x = tpk_embedding(g, ids,
                                TPK_OPTS(embedding, .input_dim = 100, .output_dim = 4, .mask_zero = true,
                                         .embeddings_initializer = "random_normal(stddev=2)"));
    x = tpk_global_max_pooling_1d(g, tpk_lstm(g, x, TPK_OPTS(lstm, .units = 4, .return_sequences = true)),
                                  NULL);
    x = tpk_dense(g, x, TPK_OPTS(dense, .units = 3, .activation = "softmax"));
    assert_ok(tpk_model_new(g, TPK_OPTS(model, .inputs = TPK_NODES(ids), .outputs = TPK_NODES(x)), &model));
    COMPILE(model, 0, .loss = "sparse_categorical_crossentropy");
    assert_ok(tpk_model_set_vectorizer(model, vectorizer));
    tpk_vectorizer_free(vectorizer);
    tpk_graph_free(g);
    return model;
}

TEST(models_of_strings_predict_the_same_here_and_back_in_keras) {
    enum { MODELS = TPK_COUNT(layers) + 2 }; /* The last two are Keras 2's. */
    for (size_t i = 0; i < MODELS; i++) {
        const path_text path = case_file("keras", i, ".keras");
        tpk_model *model = NULL;
        const char *warnings = capture_warnings();
        assert_ok(tpk_model_load(path.text, TPK_OPTS(load, .isolation = TPK_ISOLATED), &model));
        assert_ok(tpk_model_load_weights(model, path.text, NULL));
        assert_string_equal(warnings, "");
        expect_and_free(classify(model), case_file("keras", i, ".npy"), 1e-5);
        save_for_keras(model, i);
    }
    save_for_keras(make_masked_model(), MODELS);
    const pid_t resumed = script;
    script = 0;
    assert_int_equal(kill(resumed, SIGCONT), 0);
    assert_true(finish_script(resumed));
}

TEST(a_function_of_pythons_is_refused_by_name) {
    tpk_model *model = NULL;
    assert_fails(tpk_model_load(join_path(folder, "custom.keras").text, NULL, &model), TPK_ERROR_UNSUPPORTED,
                 "TextVectorization", "its standardize is a Python function, shout");
}

static int let_keras_save(void **state) {
    (void)state;
    folder = make_folder();
    const pid_t started = start_script("text.py", folder, 3, NULL);
    int status = 0;
    assert_int_equal(waitpid(started, &status, WUNTRACED), started);
    assert_true(WIFSTOPPED(status));
    script = started;
    read_strings(join_path(folder, "training"), &training);
    read_strings(join_path(folder, "new"), &fresh);
    return 0;
}

static int clean_up(void **state) {
    (void)state;
    if (script && kill(script, SIGKILL) == 0)
        waitpid(script, NULL, 0);
    tpk_release(training.bytes);
    tpk_release(fresh.bytes);
    remove_folder(folder);
    return 0;
}

int main(void) {
    if (!has_python())
        return skip_all_without_python();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vocabularies_and_rows_are_kerass),
        cmocka_unit_test(a_tokenizers_json_and_its_word_index_give_its_rows),
        cmocka_unit_test(models_of_strings_predict_the_same_here_and_back_in_keras),
        cmocka_unit_test(a_function_of_pythons_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, let_keras_save, clean_up);
}
