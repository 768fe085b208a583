/* Converts the convolution kernels of Keras 1 and of Theano to the layout of later versions. */
#include "base/array.h"
#include "base/sizes.h"
#include "formats/image_dialects.h"

enum { RANK = 4 };

/* Of a kernel of rank 3 or 4, which is given the latter: a sequence's has a width of 1. */
static tpk_shape with_width(tpk_shape shape) {
    return shape.rank == 3 ? TPK_SHAPE(shape.dims[0], 1, shape.dims[1], shape.dims[2]) : shape;
}

/* For each of today's axes, where Keras 1 has it. A Conv1D's changed within Keras 1, so its shape has to
 * tell. */
static const int *keras1_order(placed_weight place, const tpk_shape *stored) {
    static const int same[] = {0, 1, 2, 3}, filters_first[] = {2, 3, 1, 0};
    static const int transposed[2][RANK] = {{0, 1, 3, 2}, {2, 3, 0, 1}};
    const tpk_shape wanted = with_width(place.weight->shape);
    const bool first = text_is(tpk_config_get_string(place.layer->options, "data_format"), "channels_first");
    if (text_is(place.layer->class_name, "Conv2DTranspose"))
        return transposed[first];
    return (text_is(place.layer->class_name, "Conv1D") ? !tpk_shape_equal(stored, &wanted) : first)
               ? filters_first
               : same;
}

/* `order` is NULL if the axes stay. */
static tpk_status rearrange(arena *memory, weight_spec *weight, const int *order, bool flipped,
                            stored_weight *stored) {
    const tpk_shape from = with_width(stored->shape), to = with_width(weight->shape);
    int64_t strides[RANK];
    for (int axis = 0; axis < RANK; axis++) {
        const int source = order ? order[axis] : axis;
        if (from.dims[source] != to.dims[axis])
            return TPK_OK;
        strides[axis] = checked_product(from.dims + source + 1, RANK - 1 - source);
    }
    const int64_t count = tpk_shape_elements(&to);
    float *values = tpk_arena_allocate(memory, (size_t)count, sizeof *values);
    if (!values)
        return TPK_OUT_OF_MEMORY();
    for (int64_t i = 0; i < count; i++) {
        int64_t source = 0;
        for (int64_t axis = RANK - 1, rest = i; axis >= 0; rest /= to.dims[axis--]) {
            const int64_t at = rest % to.dims[axis];
            source += strides[axis] * (flipped && axis < 2 ? to.dims[axis] - 1 - at : at);
        }
        values[i] = stored->values[source];
        weight->is_rearranged |= source != i;
    }
    *stored = (stored_weight){stored->name, weight->shape, .values = values};
    return TPK_OK;
}

/* Theano convolves where TensorFlow correlates. Keras made up for that in its depthwise kernels alone. */
tpk_status tpk_convert_kernel(keras_file *file, placed_weight place, stored_weight *stored, notes *warnings) {
    if (file->container != CONTAINER_H5 || !stored->values || place.weight != place.layer->weights ||
        (stored->shape.rank != RANK && stored->shape.rank != place.weight->shape.rank) ||
        !tpk_is_among(" Conv1D Conv2D Conv2DTranspose ", place.layer->class_name))
        return TPK_OK;
    const bool is_keras1 = tpk_keras_version(file, NULL) < KERAS_2 && stored->shape.rank == RANK;
    const bool flipped = text_is(file->backend, "theano");
    if (is_keras1 && !file->backend && !strchr(stored->name, ':'))
        tpk_note(warnings,
                 "the file does not name its backend, and its kernels are not named as TensorFlow's are; "
                 "if they were trained on Theano they need flipping, which is not done");
    return is_keras1 || flipped
               ? rearrange(&file->memory, place.weight,
                           is_keras1 ? keras1_order(place, &stored->shape) : NULL, flipped, stored)
               : TPK_OK;
}

/* Whether the option's sizes are all odd and at most `most`. */
static bool is_odd(const config *options, const char *key, int64_t most) {
    const config *value = tpk_config_get(options, key);
    for (const config *size = config_is(value, CONFIG_LIST) ? value->first : value; size;
         size = size == value ? NULL : size->next)
        if (size->integer % 2 == 0 || size->integer > most)
            return false;
    return true;
}

void tpk_warn_of_theano_padding(const keras_file *file, const model_spec *model, notes *warnings) {
    for (int i = 0; text_is(file->backend, "theano") && i < model->layer_count; i++) {
        const layer_spec *layer = &model->layers[i];
        if (layer->nested)
            tpk_warn_of_theano_padding(file, layer->nested, warnings);
        else if (text_is(tpk_config_get_string(layer->options, "padding"), "same") &&
                 !(is_odd(layer->options, "strides", 1) && is_odd(layer->options, "kernel_size", INT64_MAX) &&
                   is_odd(layer->options, "pool_size", 3)))
            tpk_note(warnings,
                     "layer \"%s\" was trained on Theano, which may place its \"same\" padding differently",
                     layer->name);
    }
}
