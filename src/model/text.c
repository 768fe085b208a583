/* A model's vectorizer and class names. */
#include "model/model.h"
#include "text/vectorizer.h"

static tpk_status check_fit(const tpk_model *model, const tpk_vectorizer *vectorizer) {
    const tpk_node *input = model->inputs[0];
    const int64_t width = tpk_vectorizer_width(vectorizer);
    if (vectorizer->index.size == 0)
        return TPK_FAIL(TPK_ERROR_STATE, "the vectorizer has no vocabulary; adapt it first");
    if (model->input_count != 1)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED,
                        "only a model of one input can have a vectorizer; this one has %d",
                        model->input_count);
    if (input->shape.rank != 2 || (input->shape.dims[1] != TPK_ANY && input->shape.dims[1] != width))
        return TPK_FAIL(TPK_ERROR_SHAPE, "the input \"%s\" has shape %s, but the vectorizer gives %s%s",
                        input->layer->name, tpk_shape_text(&input->shape).text,
                        tpk_shape_text(&TPK_SHAPE(TPK_ANY, width)).text,
                        width == TPK_ANY ? "; give it an output_sequence_length or a maxlen" : "");
    const tpk_layer *embedding =
        vectorizer->mode == OUTPUT_INT ? tpk_strictest_embedding(model, input) : NULL;
    if (embedding && tpk_embedding_vocabulary(embedding) < vectorizer->index.size)
        return TPK_FAIL(TPK_ERROR_SHAPE, "layer \"%s\" takes %lld ids, but the vectorizer has %d",
                        embedding->name, (long long)tpk_embedding_vocabulary(embedding),
                        vectorizer->index.size);
    return TPK_OK;
}

tpk_status tpk_model_set_vectorizer(tpk_model *model, const tpk_vectorizer *vectorizer) {
    tpk_vectorizer *copy = NULL;
    TPK_TRY(check_model(model, __func__));
    if (vectorizer) {
        TPK_TRY(check_fit(model, vectorizer));
        TPK_TRY(tpk_vectorizer_copy(vectorizer, &copy));
    }
    tpk_vectorizer_free(model->vectorizer);
    model->vectorizer = copy;
    return TPK_OK;
}

const tpk_vectorizer *tpk_model_vectorizer(const tpk_model *model) {
    return model ? model->vectorizer : NULL;
}

tpk_status tpk_count_classes(const tpk_model *model, int64_t *classes) {
    const tpk_shape *shape = &model->outputs[0]->shape;
    if (model->output_count != 1)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "only a model of one output has classes; this one has %d",
                        model->output_count);
    if (shape->rank < 2 || shape->dims[shape->rank - 1] == TPK_ANY)
        return TPK_FAIL(TPK_ERROR_SHAPE, "the output has shape %s, which has no classes",
                        tpk_shape_text(shape).text);
    *classes = max64(shape->dims[shape->rank - 1], 2);
    return TPK_OK;
}

static tpk_status list_names(const tpk_model *model, tpk_names names, word_table *table) {
    int64_t classes = 0;
    TPK_TRY(tpk_check_texts(names, "the class names"));
    TPK_TRY(tpk_count_classes(model, &classes));
    if (names.count != (size_t)classes)
        return TPK_FAIL(TPK_ERROR_SHAPE, "the model has %lld classes, but there are %zu names",
                        (long long)classes, names.count);
    for (size_t i = 0; i < names.count; i++) {
        int32_t number = 0;
        TPK_TRY(tpk_word_table_add(table, names.items[i], &number));
        if ((size_t)number != i)
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "classes %d and %zu are both named \"%s\"", number, i,
                            names.items[i]);
    }
    return TPK_OK;
}

tpk_status tpk_model_set_class_names(tpk_model *model, tpk_names names) {
    TPK_TRY(check_model(model, __func__));
    word_table table = {0};
    const tpk_status status = names.count > 0 ? list_names(model, names, &table) : TPK_OK;
    tpk_word_table_clear(status == TPK_OK ? &model->class_names : &table);
    if (status == TPK_OK)
        model->class_names = table;
    return status;
}

tpk_names tpk_model_class_names(const tpk_model *model) {
    return model ? (tpk_names){model->class_names.words, (size_t)model->class_names.count}
                 : (tpk_names){NULL, 0};
}
