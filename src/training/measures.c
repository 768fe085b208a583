/* The table of losses and metrics, and what each adds up over a batch. */
#include "training/measures.h"

#include <math.h>

#include "base/options.h"
#include "base/text.h"
#include "layers/tensor.h"
#include "training/confusion.h"
#include "training/formulas.h"

enum { FROM_LOGITS, SMOOTHING, IGNORE_CLASS, DELTA, TOP_K, THRESHOLD, THRESHOLDS, NUM_THRESHOLDS, CURVE };

#define FIELD(...) SETTING_OF(tpk_measure_options, __VA_ARGS__)

static const setting settings[MEASURE_SETTINGS] = {
    [FROM_LOGITS] = FIELD(from_logits, SETTING_FLAG, RANGE_FINITE),
    [SMOOTHING] = FIELD(label_smoothing, SETTING_REAL, RANGE_SHARE),
    [IGNORE_CLASS] = FIELD(ignore_class, SETTING_OPTIONAL_WHOLE, RANGE_EXACT_INTEGER),
    [DELTA] = FIELD(delta, SETTING_REAL, RANGE_POSITIVE),
    [TOP_K] = FIELD(k, SETTING_WHOLE, RANGE_NOT_NEGATIVE),
    [THRESHOLD] = FIELD(threshold, SETTING_OPTIONAL_REAL, RANGE_FINITE),
    [THRESHOLDS] = FIELD(thresholds, SETTING_LIST, RANGE_SHARE),
    [NUM_THRESHOLDS] = FIELD(num_thresholds, SETTING_WHOLE, RANGE_NOT_NEGATIVE),
    [CURVE] = FIELD(curve, SETTING_TEXT, RANGE_FINITE),
};

static double root_of_mean(const measure *self, const double *totals) {
    (void)self;
    return sqrt(ratio_or_zero(totals[0], totals[1]));
}

/* The losses come first. */
static const measure_class classes[] = {
    {"binary_crossentropy", "BinaryCrossentropy", tpk_binary_crossentropy, .target = TARGET_PROBABILITIES,
     .is_loss = true, .uses = {[FROM_LOGITS] = MAY_BE_SET, [SMOOTHING] = MAY_BE_SET}},
    {"categorical_crossentropy", "CategoricalCrossentropy", tpk_categorical_crossentropy,
     .target = TARGET_PROBABILITIES, .is_loss = true,
     .uses = {[FROM_LOGITS] = MAY_BE_SET, [SMOOTHING] = MAY_BE_SET}},
    {"sparse_categorical_crossentropy", "SparseCategoricalCrossentropy", tpk_sparse_crossentropy,
     .target = TARGET_CLASSES, .is_loss = true,
     .uses = {[FROM_LOGITS] = MAY_BE_SET, [IGNORE_CLASS] = MAY_BE_SET}},
    {"mean_squared_error", "MeanSquaredError", tpk_squared_error, .is_loss = true},
    {"mean_absolute_error", "MeanAbsoluteError", tpk_absolute_error, .is_loss = true},
    {"huber", "Huber", tpk_huber, .is_loss = true, .uses = {[DELTA] = DEFAULTS_TO(1)}},
    {"root_mean_squared_error", "RootMeanSquaredError", tpk_squared_error, .result = root_of_mean},
    {"binary_accuracy", "BinaryAccuracy", tpk_binary_accuracy, .higher_is_better = true,
     .uses = {[THRESHOLD] = DEFAULTS_TO(0.5)}},
    {"categorical_accuracy", "CategoricalAccuracy", tpk_categorical_accuracy, .higher_is_better = true},
    {"sparse_categorical_accuracy", "SparseCategoricalAccuracy", tpk_sparse_accuracy,
     .higher_is_better = true, .target = TARGET_CLASSES},
    {"top_k_categorical_accuracy", "TopKCategoricalAccuracy", tpk_top_k_accuracy, .higher_is_better = true,
     .uses = {[TOP_K] = DEFAULTS_TO(5)}},
    {"sparse_top_k_categorical_accuracy", "SparseTopKCategoricalAccuracy", tpk_sparse_top_k_accuracy,
     .higher_is_better = true, .target = TARGET_CLASSES, .uses = {[TOP_K] = DEFAULTS_TO(5)}},
    {"precision", "Precision", .result = tpk_precision_value, .higher_is_better = true,
     .uses = {[THRESHOLDS] = MAY_BE_SET}},
    {"recall", "Recall", .result = tpk_recall_value, .higher_is_better = true,
     .uses = {[THRESHOLDS] = MAY_BE_SET}},
    {"auc", "AUC", .result = tpk_area_value, .higher_is_better = true,
     .uses = {[FROM_LOGITS] = MAY_BE_SET,
              [THRESHOLDS] = MAY_BE_SET,
              [NUM_THRESHOLDS] = DEFAULTS_TO(200),
              [CURVE] = MAY_BE_SET}},
};

static const char *const short_names[][2] = {{"mse", "mean_squared_error"},
                                             {"mae", "mean_absolute_error"},
                                             {"bce", "binary_crossentropy"},
                                             {"huber_loss", "huber"}};

const measure_class *tpk_find_measure(const char *name, bool as_loss) {
    size_t count = 0;
    for (; count < TPK_COUNT(classes) && (classes[count].is_loss || !as_loss); count++)
        if (name && same_ignoring_case(name, classes[count].class_name))
            return &classes[count];
    for (size_t i = 0; name && i < TPK_COUNT(short_names); i++)
        if (same_ignoring_case(name, short_names[i][0]))
            name = short_names[i][1];
    const measure_class *found =
        tpk_find_row(classes, count, sizeof *classes, name, as_loss ? "loss" : "metric");
    if (!found && !as_loss)
        tpk_set_error("%s, accuracy", tpk_last_error());
    return found;
}

const measure_class *tpk_users_measure(bool sparse_targets) {
    static const measure_class own[] = {{"a function", .is_loss = true},
                                        {"a function", .target = TARGET_CLASSES, .is_loss = true}};
    return &own[sparse_targets];
}

bool tpk_is_any_accuracy(const char *name) {
    return name && (same_ignoring_case(name, "accuracy") || same_ignoring_case(name, "acc"));
}

setting_table tpk_measure_settings(const measure_class *class) {
    return (setting_table){class->name, settings, class->uses, MEASURE_SETTINGS};
}

static bool is_mean(const measure *self) {
    return self->class->per_place || self->options.function;
}

tpk_status tpk_read_measure(const measure_class *class, const tpk_measure_options *options, arena *memory,
                            measure *made) {
    *made = (measure){class, *options};
    made->options.struct_size = sizeof made->options;
    if (options->sparse_targets && !options->function)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s has no option sparse_targets", class->name);
    made->options.name = tpk_arena_format(memory, "%s", options->name ? options->name : "function");
    made->options.label = options->label ? tpk_arena_format(memory, "%s", options->label) : NULL;
    if (!made->options.name || !made->options.label != !options->label)
        return TPK_OUT_OF_MEMORY();
    TPK_TRY(tpk_settle(tpk_measure_settings(class), &made->options, memory));
    return is_mean(made) ? TPK_OK : tpk_settle_thresholds(made, memory);
}

/* A weight of 0 would not do for a place that does not count, whose measure may be infinite. */
static ir_value *where_counted(const measured_output *output, ir_value *values) {
    return tpk_ir_select(output->counted, values, tpk_ir_constant_like(values, 0));
}

static ir_value *sum_counted(const measured_output *output, ir_value *values) {
    return tpk_ir_reduce_sum(where_counted(output, values), 0, values->type.rank);
}

/* Brings a user's result to the shape of the places, without changing its mean. */
static ir_value *fit_to_places(ir_value *values, ir_type places) {
    bool fits = values->type.rows == places.rows;
    for (int i = 0; i < values->type.rank && i < places.rank; i++)
        fits &= values->type.dims[i] == places.dims[i];
    if (!fits) {
        tpk_ir_fail(graph_of(values)->module, TPK_ERROR_SHAPE,
                    "its result is %s, which does not start as %s does", tpk_type_text(&values->type).text,
                    tpk_type_text(&places).text);
        return values;
    }
    for (int extra = values->type.rank - places.rank; extra > 0; extra--)
        values = tpk_mean_of_units(values);
    return values->type.rank < places.rank ? tpk_ir_broadcast(values, values->type.rank, places) : values;
}

static ir_value *call_function(const tpk_measure_options *options, const measured_output *output) {
    ir_graph *graph = graph_of(output->predicted);
    const tpk_tensor *target = tpk_tensor_of(output->target, output->precision);
    /* Padding has targets of 0, at which the function's slope may be infinite: none of that may flow back. */
    ir_value *counted =
        tpk_ir_broadcast(output->counted, output->counted->type.rank, output->predicted->type);
    const tpk_tensor *predicted =
        tpk_tensor_of(tpk_ir_select(counted, output->predicted, tpk_ir_stop_gradient(output->predicted)),
                      output->precision);
    if (!target || !predicted)
        return &graph->module->no_value;
    ir_value *values =
        tpk_tensor_value(graph, options->function(target, predicted, options->user_data), "its result");
    values = fit_to_places(values, with_element(output->counted->type, IR_F32));
    if (graph->module->status != TPK_OK)
        tpk_set_error("the loss or metric \"%s\": %s", options->name, tpk_last_error());
    return values;
}

tally tpk_trace_tally(const measure *self, measured_output output, bool as_loss) {
    const tpk_measure_options *options = &self->options;
    ir_value *ones = tpk_ir_constant(graph_of(output.counted), with_element(output.counted->type, IR_F32), 1);
    if (options->ignore_class.is_set) {
        ir_value *ignored = tpk_ir_constant_like(output.target, (double)options->ignore_class.value);
        output.counted = tpk_ir_select(tpk_ir_binary(MAP_EQUAL, output.target, ignored),
                                       tpk_ir_constant_like(output.counted, 0), output.counted);
        output.place_count = sum_counted(&output, ones);
    }
    ir_value *weights = output.weights ? output.weights : ones;
    if (!is_mean(self))
        return (tally){
            tpk_trace_buckets(options, output.predicted, output.target, where_counted(&output, weights)),
            NULL};
    ir_value *values = options->function ? call_function(options, &output)
                                         : self->class->per_place(options, output.predicted, output.target);
    return (tally){sum_counted(&output, tpk_ir_multiply(values, weights)),
                   as_loss || !output.weights ? output.place_count : sum_counted(&output, weights)};
}

int tpk_total_count(const measure *self) {
    return is_mean(self) ? 2 : 2 * tpk_bucket_count(&self->options);
}

double tpk_measure_value(const measure *self, const double *totals) {
    return self->class->result ? self->class->result(self, totals) : ratio_or_zero(totals[0], totals[1]);
}
