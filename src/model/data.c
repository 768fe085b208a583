/* Checking a call's data against the model. */
#include "model/data.h"

#include <math.h>

#include "model/compile.h"
#include "model/shapes.h"

/* Names an array in a message, as in: x for "Input". */
typedef struct {
    char text[MAX_NAME_BYTES + 16];
} array_name;

static array_name name_of(const char *role, const char *layer) {
    array_name name;
    snprintf(name.text, sizeof name.text, "%s for \"%s\"", role, layer);
    return name;
}

/* A target may leave out a last dimension of 1. */
static tpk_status check_shape(const tpk_array *array, const char *layer, const tpk_shape *shape,
                              const char *role, int64_t rows) {
    if (tpk_check_array(array, role) != TPK_OK)
        return tpk_check_array(array, name_of(role, layer).text);
    tpk_shape expected = *shape;
    if (role[0] == 'y' && array->shape.rank == expected.rank - 1 && expected.dims[expected.rank - 1] == 1)
        expected.rank--;
    if (!tpk_shape_fits(&array->shape, &expected)) {
        expected = *shape;
        expected.dims[0] = TPK_ANY;
        return TPK_FAIL(TPK_ERROR_SHAPE, "%s has the shape %s; expected %s", name_of(role, layer).text,
                        tpk_shape_text(&array->shape).text, tpk_shape_text(&expected).text);
    }
    if (array->shape.dims[0] != rows)
        return TPK_FAIL(TPK_ERROR_SHAPE, "%s has %lld rows, but the first x has %lld",
                        name_of(role, layer).text, (long long)array->shape.dims[0], (long long)rows);
    return TPK_OK;
}

input_rule tpk_input_rule(const tpk_model *model, int index) {
    const tpk_node *input = model->inputs[index];
    const tpk_layer *embedding = tpk_strictest_embedding(model, input);
    const int32_t type_high = input->dtype == TPK_UINT8 ? UINT8_MAX : INT32_MAX;
    const int32_t low = embedding || input->dtype == TPK_UINT8 ? 0 : INT32_MIN;
    const int32_t high =
        embedding ? (int32_t)min64(type_high, tpk_embedding_vocabulary(embedding) - 1) : type_high;
    return (input_rule){input->layer->name,
                        embedding ? embedding->name : input->layer->name,
                        &input->shape,
                        {low, high, embedding || tpk_dtype_is_integer(input->dtype)}};
}

tpk_status tpk_check_input_shape(const input_rule *rule, const tpk_array *array, int64_t rows) {
    return check_shape(array, rule->name, rule->shape, "x", rows);
}

tpk_status tpk_check_input_values(const input_rule *rule, const tpk_array *array, thread_pool *pool) {
    const int64_t bad = rule->values.whole ? tpk_find_outside(pool, array, rule->values) : -1;
    if (bad < 0)
        return TPK_OK;
    const int64_t width = row_elements(&array->shape);
    return TPK_FAIL(
        TPK_ERROR_DATA,
        "%s has the value %.17g at row %lld, position %lld; \"%s\" takes whole numbers from %d to %d",
        name_of("x", rule->name).text, tpk_element(array->data, array->dtype, bad), (long long)(bad / width),
        (long long)(bad % width), rule->reader, rule->values.low, rule->values.high);
}

static bool warn_of_improper_targets(const tpk_model *model, const tpk_array *y, int output, bool verbose) {
    const measure *loss = model->compiled->goals[output].loss;
    if (!loss || loss->class->target != TARGET_PROBABILITIES)
        return false;
    const int64_t bad =
        tpk_find_outside(tpk_workspace_pool(model->compiled->workspace), y, (value_range){0, 1, false});
    if (bad >= 0)
        tpk_warn(verbose, "%s has the value %g at row %lld, but %s expects targets from 0 to 1",
                 name_of("y", model->outputs[output]->layer->name).text, tpk_element(y->data, y->dtype, bad),
                 (long long)(bad / row_elements(&y->shape)), loss->class->name);
    return bad >= 0;
}

bool tpk_warn_of_targets(const tpk_model *model, const checked_data *data, bool verbose) {
    bool warned = false;
    for (int i = 0; data->y && i < model->output_count; i++)
        warned |= warn_of_improper_targets(model, &data->y[i], i, verbose);
    return warned;
}

static tpk_status check_labels(const tpk_array *y, const tpk_node *output, int64_t classes,
                               const measure *reader) {
    const tpk_optional_int64 ignored = reader->options.ignore_class;
    const int64_t count = tpk_shape_elements(&y->shape), width = count / y->shape.dims[0];
    for (int64_t i = 0; i < count; i++) {
        const double label = tpk_element(y->data, y->dtype, i);
        if ((label >= 0 && label < (double)classes && label == trunc(label)) ||
            (ignored.is_set && label == (double)ignored.value))
            continue;
        return TPK_FAIL(
            TPK_ERROR_DATA,
            "%s has the value %.17g at row %lld, position %lld; %s takes whole numbers from 0 to %lld",
            name_of("y", output->layer->name).text, label, (long long)(i / width), (long long)(i % width),
            reader->options.name, (long long)classes - 1);
    }
    return TPK_OK;
}

static tpk_status check_target(const tpk_model *model, const checked_data *data, int output) {
    const measure *reader = model->compiled->goals[output].reader;
    const tpk_array *y = &data->y[output];
    const tpk_node *node = model->outputs[output];
    const tpk_shape *shape = &data->shapes->outputs[output];
    tpk_shape expected = places_of(shape);
    expected.dims[expected.rank++] = takes_classes(reader) ? 1 : units_of(shape);
    const tpk_status status = check_shape(y, node->layer->name, &expected, "y", data->rows);
    if (status == TPK_ERROR_SHAPE && takes_classes(reader) && tpk_shape_fits(&y->shape, shape))
        tpk_set_error("%s; %s takes the number of each class, not a one-hot row", tpk_last_error(),
                      reader->options.name);
    expected.dims[expected.rank - 1] = 1;
    if (status == TPK_ERROR_SHAPE && tpk_takes_one_hot(reader) && units_of(shape) > 1 &&
        (y->shape.rank == expected.rank - 1 || tpk_shape_fits(&y->shape, &expected)))
        tpk_set_error("%s; for the numbers of classes, use sparse_categorical_crossentropy",
                      tpk_last_error());
    TPK_TRY(status);
    return takes_classes(reader) ? check_labels(y, node, units_of(shape), reader) : TPK_OK;
}

/* Its shape must begin that of the output's places, apart from a last dimension of 1. */
static tpk_status check_sample_weight(const tpk_model *model, const checked_data *data, int output) {
    const tpk_array *weights = sample_weight_of(data, output);
    if (!weights)
        return TPK_OK;
    TPK_TRY(tpk_check_array(weights, "sample_weight"));
    tpk_shape places = places_of(&data->shapes->outputs[output]), shape = weights->shape;
    places.dims[0] = data->rows;
    shape.rank -= shape.rank > 1 && shape.dims[shape.rank - 1] == 1;
    bool fits = shape.rank >= 1 && shape.rank <= places.rank;
    for (int i = 0; fits && i < shape.rank; i++)
        fits = shape.dims[i] == places.dims[i];
    if (fits)
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_SHAPE, "sample_weight has the shape %s; expected (%lld,)%s%s for \"%s\"",
                    tpk_shape_text(&weights->shape).text, (long long)data->rows,
                    places.rank > 1 ? " or " : "", places.rank > 1 ? tpk_shape_text(&places).text : "",
                    model->outputs[output]->layer->name);
}

static tpk_status check_class_weight(const tpk_model *model, const checked_data *data) {
    const tpk_numbers weights = data->class_weight;
    if (weights.count == 0)
        return TPK_OK;
    if (model->output_count > 1)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "class_weight is for a model of one output; give each output a sample_weight");
    const int64_t classes = max64(units_of(data->shapes->outputs), 2);
    if (!weights.items || weights.count != (size_t)classes)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "class_weight has %zu values, but the output has %lld classes",
                        weights.items ? weights.count : 0, (long long)classes);
    for (size_t i = 0; i < weights.count; i++)
        TPK_TRY(tpk_check_range(weights.items[i], RANGE_FINITE, "class_weight", "a weight"));
    return TPK_OK;
}

static tpk_status check_count(const tpk_array *arrays, size_t given, int expected, const char *role,
                              const char *what) {
    const size_t count = arrays ? (given ? given : 1) : 0;
    if (count == (size_t)expected)
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s has %zu arrays, but the model has %d %s%s", role, count, expected,
                    what, expected == 1 ? "" : "s");
}

tpk_status tpk_check_input_count(const tpk_data *given, int inputs) {
    return check_count(given->x, given->x_count, inputs, "x", "input");
}

static tpk_status check_targets(const tpk_model *model, const tpk_data *given, checked_data *checked) {
    if (checked->rows == 0)
        return TPK_FAIL(TPK_ERROR_SHAPE, "x has no rows");
    TPK_TRY(check_count(given->y, given->y_count, model->output_count, "y", "output"));
    if (given->sample_weight_count > 1)
        TPK_TRY(check_count(given->sample_weight, given->sample_weight_count, model->output_count,
                            "sample_weight", "output"));
    checked->y = given->y;
    checked->sample_weight = given->sample_weight;
    checked->sample_weight_count =
        given->sample_weight_count > 1 ? given->sample_weight_count : given->sample_weight != NULL;
    checked->class_weight = given->class_weight;
    for (int i = 0; i < model->output_count; i++)
        if (model->compiled->goals[i].reader) {
            TPK_TRY(check_target(model, checked, i));
            TPK_TRY(check_sample_weight(model, checked, i));
        }
    return check_class_weight(model, checked);
}

tpk_status tpk_check_arrays(tpk_model *model, tpk_step kind, const tpk_data *given, checked_data *checked) {
    TPK_TRY(tpk_check_input_count(given, model->input_count));
    *checked = (checked_data){.x = given->x, .rows = given->x[0].shape.dims[0]};
    for (int i = 0; i < model->input_count; i++) {
        const input_rule rule = tpk_input_rule(model, i);
        TPK_TRY(tpk_check_input_shape(&rule, &given->x[i], checked->rows));
        TPK_TRY(tpk_check_input_values(&rule, &given->x[i], tpk_workspace_pool(model->compiled->workspace)));
    }
    TPK_TRY(tpk_find_shapes(model, given->x, &checked->shapes));
    return kind == TPK_STEP_PREDICT ? TPK_OK : check_targets(model, given, checked);
}

tpk_status tpk_check_data(tpk_model *model, tpk_step kind, const tpk_data *data, bool verbose,
                          checked_data *checked) {
    tpk_data given;
    TPK_TRY(tpk_require_compiled(model, kind));
    TPK_TRY(tpk_read_options(&given, sizeof given, data, "tpk_data"));
    if (given.dataset)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "this call takes one batch of arrays, such as an iterator gives, and "
                        "not a dataset");
    TPK_TRY(tpk_check_arrays(model, kind, &given, checked));
    tpk_warn_of_targets(model, checked, verbose);
    return TPK_OK;
}

tpk_status tpk_check_buffer_count(const tpk_buffer *buffers, size_t count, int outputs) {
    if (!buffers || count != (size_t)outputs)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "there are %zu buffers for the model's %d outputs",
                        buffers ? count : 0, outputs);
    return TPK_OK;
}

tpk_status tpk_check_buffer(const tpk_buffer *room, const char *output, tpk_shape shape) {
    const int64_t needed = tpk_shape_elements(&shape);
    const size_t capacity = room->data ? room->capacity : 0;
    if (needed < 0 || (size_t)needed > capacity)
        return TPK_FAIL(TPK_ERROR_SHAPE,
                        "the output of \"%s\" has the shape %s, but its buffer holds %zu floats", output,
                        tpk_shape_text(&shape).text, capacity);
    return TPK_OK;
}

tpk_status tpk_check_outputs(const tpk_model *model, const checked_data *data, const tpk_buffer *outputs,
                             size_t count) {
    TPK_TRY(tpk_check_buffer_count(outputs, count, model->output_count));
    for (size_t i = 0; data->shapes && i < count; i++) {
        tpk_shape shape = data->shapes->outputs[i];
        shape.dims[0] = data->rows;
        TPK_TRY(tpk_check_buffer(&outputs[i], model->outputs[i]->layer->name, shape));
    }
    return TPK_OK;
}

/* The means must differ by half a standard deviation, and by more than three times what chance would give. */
static bool means_differ(const tpk_array *y, int64_t rows, int64_t split, double means[2]) {
    const double counts[2] = {(double)split, (double)(rows - split)};
    double sums[2] = {0, 0}, squares = 0;
    for (int64_t i = 0; i < rows; i++)
        sums[i >= split] += tpk_element(y->data, y->dtype, i);
    for (int64_t i = 0; i < rows; i++)
        squares += pow(tpk_element(y->data, y->dtype, i) - (sums[0] + sums[1]) / (double)rows, 2);
    means[0] = sums[0] / counts[0];
    means[1] = sums[1] / counts[1];
    return squares > 0 && fabs(means[0] - means[1]) > sqrt(squares / (double)rows) *
                                                          fmax(0.5, 3 * sqrt(1 / counts[0] + 1 / counts[1]));
}

void tpk_warn_of_uneven_split(const tpk_model *model, const checked_data *data, int64_t split, bool verbose) {
    for (int i = 0; i < model->output_count; i++) {
        double means[2];
        if (model->compiled->goals[i].reader && tpk_shape_elements(&data->y[i].shape) == data->rows &&
            means_differ(&data->y[i], data->rows, split, means))
            tpk_warn(verbose,
                     "validation_split takes the last %lld rows, where %s averages %.3g, against %.3g in the "
                     "training rows; if the data is sorted, shuffle it first",
                     (long long)(data->rows - split), name_of("y", model->outputs[i]->layer->name).text,
                     means[1], means[0]);
    }
}
