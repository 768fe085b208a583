/* Normalization, by a mean and a variance that are given or adapted to data, and that training
 * leaves alone. */
#include "layers/normalization.h"

#include <math.h>

#include "base/memory.h"
#include "layers/axes.h"
#include "layers/classes.h"
#include "layers/listed_numbers.h"

enum { MEAN, VARIANCE, COUNT };

static const double LEAST_DEVIATION = 1e-7;

static tpk_status write_axis(config_builder *builder, void *options, config **value) {
    tpk_normalization_options *self = options;
    if (self->axis.rank < 0 || self->axis.rank > (self->scalar ? 0 : TPK_MAX_RANK))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "axis has %d items; it may have up to %d, or with `scalar` none",
                        self->axis.rank, TPK_MAX_RANK);
    if (self->axis.rank == 0 && !self->scalar)
        self->axis = TPK_SHAPE(-1);
    *value = tpk_write_integers(builder, &self->axis);
    return TPK_OK;
}

static bool read_axis(options_reader *reader, const config *value, void *options) {
    (void)reader;
    tpk_normalization_options *self = options;
    const bool is_read = tpk_read_integers(value, &self->axis);
    self->scalar = self->axis.rank == 0;
    return is_read;
}

static tpk_status write_statistic(config_builder *builder, const char *key, tpk_numbers *numbers,
                                  config **value) {
    *value = tpk_config_new(builder, CONFIG_NULL);
    return numbers->count > 0 ? tpk_write_numbers(builder, key, numbers, value) : TPK_OK;
}

static tpk_status write_mean(config_builder *builder, void *options, config **value) {
    return write_statistic(builder, "mean", &((tpk_normalization_options *)options)->mean, value);
}

static bool read_mean(options_reader *reader, const config *value, void *options) {
    return value->kind == CONFIG_NULL ||
           tpk_read_numbers(reader, value, &((tpk_normalization_options *)options)->mean);
}

static tpk_status write_variance(config_builder *builder, void *options, config **value) {
    return write_statistic(builder, "variance", &((tpk_normalization_options *)options)->variance, value);
}

static bool read_variance(options_reader *reader, const config *value, void *options) {
    return value->kind == CONFIG_NULL ||
           tpk_read_numbers(reader, value, &((tpk_normalization_options *)options)->variance);
}

static const option_field fields[] = {
    {.key = "axis", .kind = FIELD_OWN, .write = write_axis, .read = read_axis},
    {.key = "mean", .kind = FIELD_OWN, .write = write_mean, .read = read_mean},
    {.key = "variance", .kind = FIELD_OWN, .write = write_variance, .read = read_variance},
    FIELD(normalization, invert, FIELD_FALSE),
    {.key = NULL},
};

static tpk_status configure(tpk_layer *layer) {
    const tpk_normalization_options *self = layer->given;
    if (!self->mean.count != !self->variance.count)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "it needs both a mean and a variance, or neither");
    for (size_t i = 0; i < self->variance.count; i++)
        if (self->variance.items[i] < 0)
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "variance has %g; it must be at least 0",
                            self->variance.items[i]);
    return TPK_OK;
}

static bool has_statistics_along(const tpk_normalization_options *self, int axis, int rank) {
    for (int i = 0; i < self->axis.rank; i++)
        if (axis_within(self->axis.dims[i], rank) == axis)
            return true;
    return false;
}

/* They follow the input's order of axes, not the option's. */
static tpk_shape statistics_shape(const tpk_normalization_options *self, const tpk_shape *x) {
    tpk_shape shape = {0};
    for (int axis = 1; axis < x->rank; axis++)
        if (has_statistics_along(self, axis, x->rank))
            shape.dims[shape.rank++] = x->dims[axis];
    return shape;
}

static tpk_status build(const graph_call *call) {
    tpk_layer *layer = call->layer;
    const tpk_normalization_options *self = layer->given;
    const tpk_shape *x = &call->inputs[0]->shape;
    TPK_TRY(tpk_check_axes(&self->axis, x));
    const tpk_shape shape = statistics_shape(self, x);
    if (self->mean.count > 0) {
        TPK_TRY(tpk_check_listed(call, "mean", &shape));
        return tpk_check_listed(call, "variance", &shape);
    }
    TPK_TRY(tpk_declare_weight(layer, MEAN, (weight_request){"mean", shape, .fixed = true}));
    TPK_TRY(tpk_declare_weight(layer, VARIANCE, (weight_request){"variance", shape, .fixed = true}));
    layer->weights[VARIANCE].ones = tpk_shape_elements(&shape);
    return tpk_declare_weight(layer, COUNT, (weight_request){"count", .fixed = true});
}

static void trace(const layer_call *call) {
    const tpk_normalization_options *self = call->layer->given;
    ir_value *x = call->inputs[0];
    const tpk_shape given = tpk_shape_of_type(&x->type), shape = statistics_shape(self, &given);
    const bool has_weights = self->mean.count == 0;
    ir_value *mean = has_weights ? call->weights[MEAN]
                                 : tpk_trace_listed(call, "mean", self->mean, tpk_fixed_type(&shape));
    ir_value *variance = has_weights
                             ? call->weights[VARIANCE]
                             : tpk_trace_listed(call, "variance", self->variance, tpk_fixed_type(&shape));
    ir_value *deviation = tpk_ir_binary(MAP_MAXIMUM, tpk_ir_unary(MAP_SQRT, variance),
                                        tpk_ir_constant_like(variance, LEAST_DEVIATION));
    ir_type row = {.rank = 0};
    for (int axis = 1; axis < given.rank; axis++)
        if (row.rank > 0 || has_statistics_along(self, axis, given.rank))
            row.dims[row.rank++] = has_statistics_along(self, axis, given.rank) ? given.dims[axis] : 1;
    mean = tpk_ir_expand(tpk_ir_reshape(mean, row), x->type);
    deviation = tpk_ir_expand(tpk_ir_reshape(deviation, row), x->type);
    call->outputs[0] = self->invert ? tpk_ir_add(mean, tpk_ir_multiply(x, deviation))
                                    : tpk_ir_divide(tpk_ir_subtract(x, mean), deviation);
}

static const layer_class normalization_class = {.class_name = "Normalization",
                                                .default_name = "normalization",
                                                LAYER_OPTIONS(normalization),
                                                .fields = fields,
                                                .keeps_mask = true,
                                                .configure = configure,
                                                .build = build,
                                                .trace = trace};

const layer_class *const tpk_normalization_classes[] = {&tpk_batch_normalization_class,
                                                        &tpk_layer_normalization_class, &tpk_rescaling_class,
                                                        &normalization_class, NULL};

static tpk_status check_data(const tpk_layer *layer, const tpk_array *data) {
    if (layer->weight_count == 0)
        return TPK_FAIL(TPK_ERROR_STATE, "it was given its mean and variance, so it cannot be adapted");
    TPK_TRY(tpk_check_array(data, "the data"));
    const tpk_shape *input = &layer->first_output->shape,
                    shape = statistics_shape(layer->given, &data->shape);
    if (data->shape.rank == input->rank && tpk_shape_equal(&shape, &layer->weights[MEAN].shape) &&
        tpk_shape_elements(&data->shape) > 0)
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_SHAPE, "the data has the shape %s, but it takes one or more rows of %s",
                    tpk_shape_text(&data->shape).text, tpk_shape_text(input).text);
}

typedef struct {
    double count, mean, squares; /* The last is the sum of the squared distances from the mean. */
} moments;

/* Welford's update, which loses nothing to a mean that is far from 0. */
static void add_elements(const tpk_normalization_options *self, const tpk_array *data, moments *sums) {
    const tpk_shape *shape = &data->shape;
    int64_t strides[TPK_MAX_RANK] = {0}, at[TPK_MAX_RANK] = {0}, place = 0;
    for (int64_t axis = shape->rank - 1, stride = 1; axis > 0; axis--)
        if (has_statistics_along(self, (int)axis, shape->rank)) {
            strides[axis] = stride;
            stride *= shape->dims[axis];
        }
    for (int64_t i = 0, count = tpk_shape_elements(shape); i < count; i++) {
        moments *sum = &sums[place];
        const double x = tpk_element(data->data, data->dtype, i), distance = x - sum->mean;
        sum->mean += distance / ++sum->count;
        sum->squares += distance * (x - sum->mean);
        for (int axis = shape->rank - 1; axis >= 0; axis--) {
            place += strides[axis];
            if (++at[axis] < shape->dims[axis])
                break;
            place -= at[axis] * strides[axis];
            at[axis] = 0;
        }
    }
}

/* `sums` has room for each of the `count` statistics. */
static tpk_status adapt(tpk_layer *layer, const tpk_array *data, bool accumulate, moments *sums,
                        int64_t count) {
    weight *weights = layer->weights;
    for (int i = MEAN; i <= COUNT; i++)
        TPK_TRY(tpk_weight_initialize(&weights[i]));
    const double earlier = weights[COUNT].values[0];
    for (int64_t i = 0; accumulate && earlier > 0 && i < count; i++)
        sums[i] = (moments){earlier, weights[MEAN].values[i], (double)weights[VARIANCE].values[i] * earlier};
    add_elements(layer->given, data, sums);
    for (int64_t i = 0; i < count; i++)
        if (!isfinite((float)sums[i].mean) || !isfinite((float)(sums[i].squares / sums[i].count)))
            return TPK_FAIL(TPK_ERROR_ARGUMENT,
                            "feature %lld of the data has a value that is not finite, or too large to square",
                            (long long)i);
    for (int i = MEAN; i <= COUNT; i++)
        TPK_TRY(tpk_weight_allocate(&weights[i]));
    for (int64_t i = 0; i < count; i++) {
        weights[MEAN].values[i] = (float)sums[i].mean;
        weights[VARIANCE].values[i] = (float)(sums[i].squares / sums[i].count);
    }
    weights[COUNT].values[0] = (float)sums->count;
    for (int i = MEAN; i <= COUNT; i++)
        weights[i].version++;
    return TPK_OK;
}

tpk_status tpk_normalization_adapt(tpk_layer *layer, const tpk_array *data,
                                   const tpk_adapt_options *options) {
    if (!layer || layer->class != &normalization_class)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_normalization_adapt needs a Normalization layer");
    tpk_adapt_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_adapt_options"));
    tpk_status status = check_data(layer, data);
    if (status == TPK_OK) {
        const int64_t count = tpk_shape_elements(&layer->weights[MEAN].shape);
        moments *sums = tpk_allocate((size_t)count, sizeof *sums);
        status = sums ? adapt(layer, data, given.accumulate, sums, count) : TPK_OUT_OF_MEMORY();
        tpk_release(sums);
    }
    return status == TPK_OK ? TPK_OK : TPK_FAIL(status, "layer \"%s\": %s", layer->name, tpk_last_error());
}

tpk_node *tpk_normalization(tpk_graph *graph, tpk_node *x, const tpk_normalization_options *options) {
    return tpk_add_layer(graph, &normalization_class, options, TPK_NODES(x));
}
