/* Classifying raw text with a model's vectorizer. */
#include <math.h>

#include "formats/dialect.h"
#include "model/batching.h"
#include "model/compile.h"
#include "text/vectorizer.h"
#include "tpukeras/fit.h"
#include "tpukeras/structure.h"

/* About how many values of rows are held at once. */
enum { PART_VALUES = 1 << 22 };

static bool gives_probabilities(const tpk_node *node) {
    const tpk_layer *layer = node->layer;
    if (layer->nested)
        return gives_probabilities(layer->nested->outputs[node - node->call->outputs]);
    const char *activation = tpk_config_get_string(layer->options, "activation");
    return text_is(activation, "sigmoid") || text_is(activation, "softmax") ||
           text_is(tpk_layer_class_name(layer), "Softmax");
}

static tpk_status find_logits(const tpk_model *model, bool *from_logits) {
    const tpk_measures losses = model->compiled ? model->compiled->losses : (tpk_measures){NULL, 0};
    const bool squashed = gives_probabilities(model->outputs[0]);
    if (squashed && *from_logits)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "from_logits is set, but the model ends in a sigmoid or a softmax");
    *from_logits |= !squashed && losses.count > 0 && losses.items[0] && losses.items[0]->from_logits;
    if (squashed || *from_logits)
        return TPK_OK;
    return TPK_FAIL(
        TPK_ERROR_STATE,
        "the model ends in no sigmoid or softmax, and neither its loss nor the options have from_logits");
}

static void softmax(float *row, int64_t classes) {
    double highest = row[0], sum = 0;
    for (int64_t i = 1; i < classes; i++)
        highest = fmax(highest, row[i]);
    for (int64_t i = 0; i < classes; i++)
        sum += exp((double)row[i] - highest);
    for (int64_t i = 0; i < classes; i++)
        row[i] = (float)(exp((double)row[i] - highest) / sum);
}

/* In place. One unit becomes two, so the rows move from the last to the first. */
static void make_probabilities(float *values, int64_t rows, int64_t units, bool from_logits) {
    for (int64_t row = rows - 1; units == 1 && row >= 0; row--) {
        values[2 * row + 1] = values[row];
        values[2 * row] = from_logits ? 0 : 1 - values[2 * row + 1];
    }
    for (int64_t row = 0; from_logits && row < rows; row++)
        softmax(values + row * max64(units, 2), max64(units, 2));
}

/* Rows of an open length are padded a batch at a time, as in Keras, since padding counts where nothing masks
 * it. */
static tpk_status predict_parts(tpk_model *model, tpk_names texts, int64_t batch_size, tpk_array *made) {
    const int64_t width = tpk_vectorizer_width(model->vectorizer), units = model->outputs[0]->shape.dims[1];
    const int64_t batch = batch_size > 0        ? batch_size
                          : model->static_batch ? model->static_batch
                                                : KERAS_BATCH_SIZE;
    const size_t part = (size_t)(width == TPK_ANY ? batch : round_up(ceil_div(PART_VALUES, width), batch));
    for (size_t first = 0; first < texts.count; first += part) {
        const size_t count = texts.count - first < part ? texts.count - first : part;
        const tpk_buffer room = {(float *)made_values(made) + first * (size_t)units, count * (size_t)units};
        tpk_array *rows = NULL;
        TPK_TRY(tpk_vectorizer_encode(model->vectorizer, (tpk_names){texts.items + first, count}, &rows));
        const tpk_status status = tpk_model_predict(model, TPK_DATA(.x = rows),
                                                    TPK_OPTS(predict, .batch_size = batch_size), &room, 1);
        tpk_array_free(rows);
        TPK_TRY(status);
    }
    return TPK_OK;
}

tpk_status tpk_model_classify(tpk_model *model, tpk_names texts, const tpk_classify_options *options,
                              tpk_array **probabilities) {
    tpk_classify_options given;
    int64_t classes = 0;
    TPK_TRY(check_model(model, __func__));
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_classify_options"));
    if (!probabilities)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_model_classify needs a place for the probabilities");
    if (!model->vectorizer)
        return TPK_FAIL(TPK_ERROR_STATE, "the model has no vectorizer, so it cannot take text");
    TPK_TRY(tpk_count_classes(model, &classes));
    const tpk_shape *shape = &model->outputs[0]->shape;
    if (shape->rank != 2)
        return TPK_FAIL(TPK_ERROR_SHAPE, "the output has shape %s, which is not a class for each text",
                        tpk_shape_text(shape).text);
    TPK_TRY(find_logits(model, &given.from_logits));
    TPK_TRY(tpk_check_texts(texts, "texts"));
    tpk_array *made = NULL;
    TPK_TRY(tpk_array_new(TPK_FLOAT32, TPK_SHAPE((int64_t)texts.count, classes), &made));
    const tpk_status status = predict_parts(model, texts, given.batch_size, made);
    if (status != TPK_OK) {
        tpk_array_free(made);
        return status;
    }
    make_probabilities(made_values(made), (int64_t)texts.count, shape->dims[1], given.from_logits);
    *probabilities = made;
    return TPK_OK;
}
