/* Samples of models' files. Their weights are a function of their names, and their optimizer's state shows in
 * the next step. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/sizes.h"
#include "stored/families.h"
#include "stored/ledger.h"
#include "support/model_process.h"

enum { WORDS = 7, CLASSES = 3, STEPS_TAKEN = 3 };

static const char *const WORD_LIST[] = {"größe", "film", "good"}, *const CLASS_NAMES[] = {"no", "été", "yes"};

static const struct model_file {
    const char *name;
    int32_t keras;
    bool is_whole, has_optimizer;
} FILES[] = {{"keras2.h5", 2, true, true},
             {"keras3.h5", 3, true, true},
             {"model.keras", 3, true, true},
             {"model.weights.h5", 3, false, true},
             {"keras2-weights.h5", 2, false, false}};

const tpk_array *sample_ids(void) {
    static int32_t ids[SAMPLE_ROWS * SAMPLE_STEPS];
    static const tpk_array array = {ids, TPK_INT32, {2, {SAMPLE_ROWS, SAMPLE_STEPS}}};
    for (int i = 0; i < SAMPLE_ROWS * SAMPLE_STEPS; i++)
        ids[i] = (i * i + i / 5) % WORDS;
    return &array;
}

const tpk_array *sample_classes(void) {
    static const int32_t classes[SAMPLE_ROWS] = {0, 2, 1, 1, 0, 2, 2, 0};
    static const tpk_array array = {classes, TPK_INT32, {1, {SAMPLE_ROWS}}};
    return &array;
}

/* Exact in any arithmetic, and positive for a variance. */
static float stored_value(const char *name, int64_t index) {
    uint64_t sum = (uint64_t)index * 37;
    for (const char *letter = name; *letter; letter++)
        sum += (uint8_t)*letter;
    return (float)(sum * 29 % 127) / 64 + (strstr(name, "variance") ? 0.5F : -1);
}

static void set_stored_values(tpk_model *model) {
    for (size_t i = 0; i < tpk_model_weight_count(model); i++) {
        float *values = allocate(weight_size(model, i), sizeof *values);
        for (int64_t j = 0; j < weight_size(model, i); j++)
            values[j] = stored_value(tpk_model_weight_name(model, i), j);
        set_weight_values(model, i, values);
        free(values);
    }
}

static void expect_stored_values(tpk_model *model) {
    for (size_t i = 0; i < tpk_model_weight_count(model); i++)
        for (int64_t j = 0; j < weight_size(model, i); j++)
            assert_near(weight_values(model, i)[j], stored_value(tpk_model_weight_name(model, i), j), 0);
}

/* Takes the steps of a text as the rows of an image. It is normalized only when flat, since on an image Keras
 * 2's dialect would mean another variance. */
static tpk_node *add_nested_model(tpk_graph *g, tpk_node *x) {
    const started_graph s = start_graph(0, TPK_SHAPE(SAMPLE_STEPS, 4));
    tpk_node *y =
        tpk_reshape(s.graph, s.input, TPK_OPTS(reshape, .target_shape = TPK_SHAPE(SAMPLE_STEPS, 2, 2)));
    y = tpk_conv_2d(s.graph, y,
                    TPK_OPTS(conv_2d, .filters = 2, .kernel_size = TPK_SHAPE(3, 2), .padding = "same",
                             .activation = "tanh"));
    y = tpk_flatten(s.graph, tpk_average_pooling_2d(s.graph, y, NULL), NULL);
    y = tpk_batch_normalization(s.graph, y, TPK_OPTS(batch_normalization, .momentum = TPK_SET(0.9)));
    tpk_model *inner = finish_model(s, y);
    x = tpk_call_model(g, inner, TPK_NODES(x), NULL);
    tpk_model_free(inner);
    return x;
}

static tpk_model *make_model(void) {
    tpk_graph *g = tpk_graph_new(TPK_OPTS(graph, .seed = 1));
    tpk_node *ids = tpk_input(g, TPK_OPTS(input, .shape = TPK_SHAPE(SAMPLE_STEPS), .dtype = TPK_INT32));
    tpk_node *x = tpk_embedding(g, ids, TPK_OPTS(embedding, .input_dim = WORDS, .output_dim = 4));
    tpk_node *image = add_nested_model(g, x);
    x = tpk_bidirectional(g, x,
                          TPK_OPTS(bidirectional, .cell = "GRU",
                                   .layer = TPK_OPTS(recurrent, .units = 2, .return_sequences = true)));
    tpk_node *heeded = tpk_multi_head_attention(
        g, TPK_NODES(x, x),
        TPK_OPTS(multi_head_attention, .num_heads = 2, .key_dim = 2, .use_bias = TPK_SET(false)),
        TPK_OPTS(call, .use_causal_mask = true));
    x = tpk_layer_normalization(g, tpk_add(g, TPK_NODES(x, heeded), NULL),
                                TPK_OPTS(layer_normalization, .name = "frozen"));
    x = tpk_concatenate(g, TPK_NODES(tpk_lstm(g, x, TPK_OPTS(lstm, .units = 2)), image), NULL);
    x = tpk_dense(g, x,
                  TPK_OPTS(dense, .units = CLASSES, .activation = "softmax", .kernel_regularizer = "l2"));
    tpk_model *model = finish_model((started_graph){g, ids}, x);
    assert_ok(tpk_layer_set_trainable(tpk_model_find_layer(model, "frozen"), false));
    const tpk_schedule_options *decay = TPK_OPTS(schedule, .name = "cosine_decay", .decay_steps = 20);
    COMPILE(model, 0, .loss = "sparse_categorical_crossentropy", .metrics = TPK_NAMES("accuracy"),
            .optimizer = TPK_OPTS(optimizer, .name = "adam", .learning_rate = TPK_SET(0.05),
                                  .schedule = decay, .epsilon = TPK_SET(1e-3), .beta_1 = TPK_SET(0.8)));
    return model;
}

static void take_step(tpk_model *model) {
    assert_ok(tpk_model_fit(model, TPK_DATA(.x = sample_ids(), .y = sample_classes()),
                            TPK_OPTS(fit, .batch_size = SAMPLE_ROWS), NULL));
}

static void note_behaviour(tpk_model *model, bool has_optimizer) {
    float scores[SAMPLE_ROWS * CLASSES];
    const tpk_data *data = TPK_DATA(.x = sample_ids(), .y = sample_classes());
    predict_into(model, sample_ids(), SAMPLE_ROWS, scores, TPK_COUNT(scores));
    note_values("model", "predictions", scores, TPK_COUNT(scores), 1e-4);
    const float measures[] = {(float)evaluated(model, data, SAMPLE_ROWS, "loss"),
                              (float)evaluated(model, data, SAMPLE_ROWS, "accuracy")};
    note_values("model", "loss-and-accuracy", measures, TPK_COUNT(measures), 1e-4);
    assert_int_equal(tpk_model_iterations(model), has_optimizer ? STEPS_TAKEN : 0);
    if (!has_optimizer)
        return;
    take_step(model);
    note_weights("next-step", model, stored_value, 1e-3);
}

static void give_text_parts(tpk_model *model, tpk_vectorizer *vectorizer, tpk_names class_names) {
    assert_ok(tpk_model_set_vectorizer(model, vectorizer));
    assert_ok(tpk_model_set_class_names(model, class_names));
    tpk_vectorizer_free(vectorizer);
}

static void write_with_vectorizer(const char *path, tpk_vectorizer *vectorizer) {
    const started_graph s = start_graph(0, TPK_SHAPE(tpk_vectorizer_width(vectorizer)));
    tpk_model *model = finish_model(s, tpk_dense(s.graph, s.input, TPK_OPTS(dense, .units = 1)));
    set_stored_values(model);
    give_text_parts(model, vectorizer, (tpk_names){0});
    assert_ok(tpk_model_save(model, path, NULL));
    tpk_model_free(model);
}

static void write_other_vectorizers(void) {
    tpk_vectorizer *made = NULL;
    assert_ok(tpk_text_vectorization_new(TPK_OPTS(text_vectorization, .output_mode = "tf_idf",
                                                  .vocabulary = TPK_NAMES("[UNK]", "film", "good"),
                                                  .idf_weights = TPK_NUMBERS(0.5, 2, 3)),
                                         &made));
    write_with_vectorizer("tf-idf.keras", made);
    const path_text index = write_text(".", "index.json", "{\"film\": 1, \"good\": 2}");
    assert_ok(tpk_tokenizer_load(index.text,
                                 TPK_OPTS(tokenizer, .pad_sequences = TPK_OPTS(pad_sequences, .maxlen = 6),
                                          .index_from = 3, .start_char = TPK_SET(1), .oov_char = TPK_SET(2)),
                                 &made));
    assert_int_equal(unlink(index.text), 0);
    write_with_vectorizer("tokenizer.h5", made);
}

void write_models(void) {
    tpk_model *model = make_model();
    tpk_vectorizer *vectorizer = NULL;
    tpk_vocabulary *words = NULL;
    assert_ok(tpk_vocabulary_new((tpk_names){WORD_LIST, TPK_COUNT(WORD_LIST)}, &words));
    assert_ok(tpk_text_vectorization_new(TPK_OPTS(text_vectorization, .output_sequence_length = SAMPLE_STEPS,
                                                  .vocabulary = {WORD_LIST, TPK_COUNT(WORD_LIST)}),
                                         &vectorizer));
    give_text_parts(model, vectorizer, (tpk_names){CLASS_NAMES, CLASSES});
    for (int step = 0; step < STEPS_TAKEN; step++)
        take_step(model);
    set_stored_values(model);
    for (const struct model_file *file = FILES; file < FILES + TPK_COUNT(FILES); file++)
        assert_ok(
            file->is_whole
                ? tpk_model_save(model, file->name, TPK_OPTS(save, .keras = file->keras, .vocabulary = words))
                : tpk_model_save_weights(model, file->name, TPK_OPTS(save_weights, .vocabulary = words)));
    note_behaviour(model, true);
    tpk_vocabulary_free(words);
    tpk_model_free(model);
    write_other_vectorizers();
}

static void expect_row(const tpk_model *model, const void *expected, size_t bytes) {
    tpk_array *row = NULL;
    assert_ok(tpk_vectorizer_encode(tpk_model_vectorizer(model), TPK_NAMES("Good, good größe film!"), &row));
    assert_int_equal(tpk_shape_elements(&row->shape) * 4, bytes);
    assert_memory_equal(row->data, expected, bytes);
    tpk_array_free(row);
}

static void check_file(const struct model_file *file) {
    tpk_model *model = file->is_whole ? NULL : make_model();
    assert_ok(model ? tpk_model_load_weights(model, file->name, NULL)
                    : tpk_model_load(file->name, NULL, &model));
    expect_stored_values(model);
    note_behaviour(model, file->has_optimizer);
    if (file->is_whole) {
        expect_row(model, (int32_t[]){4, 4, 2, 3, 0, 0}, 6 * sizeof(int32_t));
        assert_int_equal(tpk_model_class_names(model).count, CLASSES);
        for (size_t i = 0; i < CLASSES; i++)
            assert_string_equal(tpk_model_class_names(model).items[i], CLASS_NAMES[i]);
    }
    tpk_model_free(model);
    tpk_vocabulary *words = NULL;
    assert_ok(tpk_vocabulary_load(file->name, NULL, &words));
    assert_int_equal(tpk_vocabulary_size(words), WORDS);
    for (size_t i = 0; i < TPK_COUNT(WORD_LIST); i++)
        assert_string_equal(tpk_vocabulary_word(words, 4 + (int64_t)i), WORD_LIST[i]);
    tpk_vocabulary_free(words);
}

static void check_vectorizer(const char *path, const void *expected, size_t bytes) {
    tpk_model *model = NULL;
    assert_ok(tpk_model_load(path, NULL, &model));
    expect_stored_values(model);
    expect_row(model, expected, bytes);
    tpk_model_free(model);
}

void check_models(void) {
    const char *warnings = capture_warnings();
    for (size_t i = 0; i < TPK_COUNT(FILES); i++)
        check_file(&FILES[i]);
    check_vectorizer("tf-idf.keras", (float[]){0.5F, 2, 6}, 3 * sizeof(float));
    check_vectorizer("tokenizer.h5", (int32_t[]){0, 1, 5, 5, 2, 4}, 6 * sizeof(int32_t));
    assert_string_equal(warnings, ""); /* So each had its checksum, and nothing was left out. */
}
