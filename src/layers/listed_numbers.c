/* Options that are a number or a list of them. */
#include "layers/listed_numbers.h"

#include <math.h>

#include "layers/axes.h"
#include "ops/image.h"

tpk_status tpk_write_numbers(config_builder *builder, const char *key, tpk_numbers *numbers, config **value) {
    if (!numbers->items || numbers->count < 1 || numbers->count > INT32_MAX)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s needs one or more numbers", key);
    double *copy = tpk_arena_allocate(builder->memory, numbers->count, sizeof *copy);
    if (!copy)
        return TPK_OUT_OF_MEMORY();
    *value = numbers->count == 1 ? tpk_config_real(builder, numbers->items[0])
                                 : tpk_config_new(builder, CONFIG_LIST);
    for (size_t i = 0; i < numbers->count; i++) {
        copy[i] = numbers->items[i];
        if (!isfinite(copy[i]))
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s has %g; it must be finite", key, copy[i]);
        if (numbers->count > 1)
            tpk_config_append(*value, tpk_config_real(builder, copy[i]));
    }
    numbers->items = copy;
    return TPK_OK;
}

/* Going by the first item of each list. */
static tpk_shape shape_of(const config *value) {
    tpk_shape shape = {0};
    for (; config_is(value, CONFIG_LIST) && shape.rank < TPK_MAX_RANK; value = value->first)
        shape.dims[shape.rank++] = config_count(value);
    return shape;
}

/* Counts the numbers, and copies them unless `items` is NULL. False if they do not have the shape. */
static bool flatten(const config *value, const tpk_shape *shape, int axis, double *items, size_t *count) {
    if (axis == shape->rank) {
        if (items)
            items[*count] = value->real;
        ++*count;
        return config_is_number(value);
    }
    int64_t length = 0;
    for (const config *item = value->first; item; item = item->next, length++)
        if (!flatten(item, shape, axis + 1, items, count))
            return false;
    return value->kind == CONFIG_LIST && length == shape->dims[axis];
}

bool tpk_read_numbers(options_reader *reader, const config *value, tpk_numbers *numbers) {
    const tpk_shape shape = shape_of(value);
    size_t count = 0;
    if (!flatten(value, &shape, 0, NULL, &count) || count == 0)
        return false;
    double *items = tpk_arena_allocate(reader->builder.memory, count, sizeof *items);
    reader->builder.failed |= !items;
    *numbers = (tpk_numbers){items, 0};
    return items && flatten(value, &shape, 0, items, &numbers->count);
}

/* Without any leading sizes of 1. */
static tpk_shape listed_shape(const tpk_layer *layer, const char *key) {
    const config *value = tpk_config_get(layer->options, key);
    while (config_is(value, CONFIG_LIST) && value->first == value->last)
        value = value->first;
    return shape_of(value);
}

static bool broadcasts_to(const tpk_shape *listed, const tpk_shape *whole) {
    bool fits = listed->rank <= whole->rank;
    for (int i = 1; fits && i <= listed->rank; i++)
        fits = listed->dims[listed->rank - i] == 1 ||
               listed->dims[listed->rank - i] == whole->dims[whole->rank - i];
    return fits;
}

tpk_status tpk_check_listed(const graph_call *call, const char *key, const tpk_shape *whole) {
    const tpk_shape listed = listed_shape(call->layer, key);
    if (broadcasts_to(&listed, whole))
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_SHAPE,
                    "its %s has %lld numbers, in the shape %s, but its input has the shape %s", key,
                    (long long)tpk_shape_elements(&listed), tpk_shape_text(&listed).text,
                    tpk_shape_text(&call->inputs[0]->shape).text);
}

/* However many they are, the numbers take one op: they are the weights with which a lone 1 is resampled. */
ir_value *tpk_trace_listed(const layer_call *call, const char *key, tpk_numbers numbers, ir_type type) {
    ir_graph *graph = graph_of(call->inputs[0]);
    if (numbers.count == 1)
        return tpk_ir_constant(graph, type, numbers.items[0]);
    const int64_t count = (int64_t)numbers.count;
    int32_t *first = NULL;
    float *weights = NULL;
    const band *column =
        tpk_ir_band(graph->module, (band){.inputs = 1, .outputs = count, .taps = 1}, &first, &weights);
    if (!column)
        return &graph->module->no_value;
    tpk_to_float32(weights, numbers.items, TPK_FLOAT64, count);
    const tpk_shape shape = listed_shape(call->layer, key);
    ir_value *vector =
        tpk_ir_resample(tpk_ir_constant(graph, (ir_type){.rank = 1, .dims = {1}}, 1), 0, column);
    return tpk_ir_expand(tpk_ir_reshape(vector, tpk_fixed_type(&shape)), type);
}
