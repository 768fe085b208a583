/* Using a model or a vectorizer that was loaded. */
#include "base/array.h"
#include "fuzz/sample_models.h"

/* A larger model is only looked at: that it is slow to run would be no fault. */
enum { MOST_VALUES = 4096, MOST_ENDS = 4, OPEN_SIZE = 3, MOST_WIDTH = 1 << 16 };

void use_vectorizer(const tpk_vectorizer *vectorizer) {
    const tpk_names tokens = tpk_vectorizer_vocabulary(vectorizer);
    for (size_t i = 0; i < tokens.count && i < MOST_VALUES; i++)
        read_string(tokens.items[i]);
    if (tpk_vectorizer_width(vectorizer) > MOST_WIDTH)
        return;
    tpk_array *rows = NULL;
    const tpk_names texts = TPK_NAMES("A b, c a\tb!", "", "\u0130\u00df\u03a3 \U0001f600");
    if (succeeded(tpk_vectorizer_encode(vectorizer, texts, &rows)))
        read_array(rows);
    tpk_array_free(rows);
}

static tpk_shape fixed_shape(const tpk_node *node) {
    tpk_shape shape = tpk_node_shape(node);
    for (int axis = 0; axis < shape.rank; axis++)
        shape.dims[axis] = shape.dims[axis] == TPK_ANY ? OPEN_SIZE : shape.dims[axis];
    return shape;
}

static bool is_small_shape(tpk_shape shape) {
    const int64_t count = tpk_shape_elements(&shape);
    return count >= 0 && count <= MOST_VALUES;
}

static bool is_small(const tpk_model *model) {
    const tpk_nodes nodes = tpk_model_nodes(model);
    for (size_t i = 0; i < nodes.count; i++)
        if (!is_small_shape(fixed_shape(nodes.items[i])))
            return false;
    return tpk_model_count_params(model) <= MOST_VALUES && tpk_model_inputs(model).count <= MOST_ENDS &&
           tpk_model_outputs(model).count <= MOST_ENDS;
}

static bool run_on_zeros(tpk_model *model) {
    static const double zeros[MOST_VALUES];
    static float results[MOST_ENDS][MOST_VALUES];
    const tpk_nodes inputs = tpk_model_inputs(model);
    const size_t outputs = tpk_model_outputs(model).count;
    tpk_array x[MOST_ENDS], y[MOST_ENDS];
    tpk_buffer buffers[MOST_ENDS];
    for (size_t i = 0; i < inputs.count; i++)
        x[i] = (tpk_array){zeros, tpk_node_dtype(inputs.items[i]), fixed_shape(inputs.items[i])};
    const tpk_data *rows = TPK_DATA(.x = x, .x_count = inputs.count);
    for (size_t i = 0; i < outputs; i++) {
        y[i] = (tpk_array){.data = zeros};
        if (!succeeded(tpk_model_output_shape(model, rows, i, &y[i].shape)) || !is_small_shape(y[i].shape))
            return false;
        buffers[i] = (tpk_buffer){results[i], MOST_VALUES};
    }
    if (!succeeded(tpk_model_compile(model, TPK_OPTS(compile, .amend = true, .threads = 1))) ||
        !succeeded(tpk_model_predict_on_batch(model, rows, buffers, outputs)))
        return false;
    const tpk_data *labelled = TPK_DATA(.x = x, .x_count = inputs.count, .y = y, .y_count = outputs);
    succeeded(tpk_model_train_on_batch(model, labelled, NULL));
    return true;
}

bool use_model(tpk_model *model) {
    static char table[4096];
    FILE *stream = fmemopen(table, sizeof table, "w");
    assert_non_null(stream);
    succeeded(tpk_model_summary(model, stream));
    fclose(stream);
    for (size_t i = 0; i < tpk_model_weight_count(model); i++)
        read_string(tpk_model_weight_name(model, i));
    const tpk_names classes = tpk_model_class_names(model);
    for (size_t i = 0; i < classes.count; i++)
        read_string(classes.items[i]);
    if (tpk_model_vectorizer(model))
        use_vectorizer(tpk_model_vectorizer(model));
    return is_small(model) && run_on_zeros(model);
}

bool use_and_free_model(tpk_status status, tpk_model *const *model) {
    const bool accepted = succeeded(status) && use_model(*model);
    tpk_model_free(*model);
    return accepted;
}
