/* Reading and setting a model's weights. */
#include "tpukeras/weights.h"

#include "model/model.h"

size_t tpk_model_weight_count(const tpk_model *model) {
    return model ? (size_t)model->weight_count : 0;
}

const char *tpk_model_weight_name(const tpk_model *model, size_t index) {
    return model && index < (size_t)model->weight_count ? model->weights[index].name : NULL;
}

bool tpk_model_has_weights(const tpk_model *model) {
    for (int i = 0; model && i < model->weight_count; i++)
        if (model->weights[i].weight->version == 0)
            return false;
    return model != NULL;
}

static tpk_status check_index(const tpk_model *model, size_t index) {
    if (index < (size_t)model->weight_count)
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_NOT_FOUND, "there is no weight %zu: the model has %d", index,
                    model->weight_count);
}

tpk_status tpk_model_get_weight(tpk_model *model, size_t index, tpk_array *view) {
    TPK_TRY(check_model(model, __func__));
    TPK_TRY(check_index(model, index));
    if (!view)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_model_get_weight needs a place for the view");
    weight *found = model->weights[index].weight;
    TPK_TRY(tpk_weight_initialize(found));
    *view = (tpk_array){found->values, TPK_FLOAT32, found->shape};
    return TPK_OK;
}

tpk_status tpk_model_set_weight(tpk_model *model, size_t index, const tpk_array *values) {
    TPK_TRY(check_model(model, __func__));
    TPK_TRY(check_index(model, index));
    TPK_TRY(tpk_check_array(values, "the array of values"));
    weight *found = model->weights[index].weight;
    if (!tpk_shape_equal(&values->shape, &found->shape))
        return TPK_FAIL(TPK_ERROR_SHAPE, "\"%s\" has the shape %s, but the values have %s",
                        model->weights[index].name, tpk_shape_text(&found->shape).text,
                        tpk_shape_text(&values->shape).text);
    TPK_TRY(tpk_weight_allocate(found));
    tpk_to_float32(found->values, values->data, values->dtype, tpk_shape_elements(&found->shape));
    found->version++;
    return TPK_OK;
}
