/* Reading the losses and metrics of tpk_compile_options, and turning their totals into values. */
#include "model/goals.h"

#include <string.h>

#include "model/compile.h"
#include "model/option_checks.h"

typedef struct {
    const tpk_model *model;
    const tpk_compile_options *given;
    compilation *compiled;
    const tpk_measure_options **losses, **metrics; /* The compilation's lists, as they are filled. */
} chooser;

static bool is_reported(const compilation *compiled, const char *name) {
    for (int i = 0; i < compiled->statistic_count; i++)
        if (strcmp(compiled->statistics[i].name, name) == 0)
            return true;
    return false;
}

/* With several outputs the name gets the output's in front. As in Keras, a weighted metric whose name is
 * taken gets "weighted_", and a name that is still taken gets a number behind. */
static tpk_status add_statistic(const chooser *self, const term *added, const char *label) {
    compilation *compiled = self->compiled;
    const bool several = added && self->model->output_count > 1;
    const char *output = several ? self->model->outputs[added->output]->layer->name : "";
    const char *stem = tpk_arena_format(&compiled->memory, "%s%s%s", output, several ? "_" : "", label);
    if (stem && added && added->measure.options.weighted && is_reported(compiled, stem))
        stem = tpk_arena_format(&compiled->memory, "%s%sweighted_%s", output, several ? "_" : "", label);
    const char *name = stem;
    for (int suffix = 1; name && is_reported(compiled, name); suffix++)
        name = tpk_arena_format(&compiled->memory, "%s_%d", stem, suffix);
    if (!name)
        return TPK_OUT_OF_MEMORY();
    compiled->statistics[compiled->statistic_count++] =
        (statistic){name, added, added && !added->is_loss && added->measure.class->higher_is_better};
    return TPK_OK;
}

static const char *accuracy_for(const tpk_shape *shape, const measure *reader) {
    return units_of(shape) == 1    ? "binary_accuracy"
           : takes_classes(reader) ? "sparse_categorical_accuracy"
                                   : "categorical_accuracy";
}

static tpk_status add_term(const chooser *self, const tpk_measure_options *options, int output, bool is_loss,
                           term **added) {
    compilation *compiled = self->compiled;
    output_goal *goal = &compiled->goals[output];
    const tpk_node *node = self->model->outputs[output];
    const bool any_accuracy = !is_loss && tpk_is_any_accuracy(options->name);
    const measure_class *class =
        options->function
            ? tpk_users_measure(options->sparse_targets)
            : tpk_find_measure(any_accuracy ? accuracy_for(&node->shape, goal->reader) : options->name,
                               is_loss);
    if (!class)
        return TPK_ERROR_ARGUMENT;
    term *made = *added = &compiled->terms[compiled->term_count++];
    *made = (term){.output = output, .is_loss = is_loss, .first_total = compiled->total_count};
    TPK_TRY(tpk_read_measure(class, options, &compiled->memory, &made->measure));
    compiled->total_count += tpk_total_count(&made->measure);
    if (compiled->total_count > MAX_TOTALS)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the metrics have too many thresholds between them");
    if (!goal->reader)
        goal->reader = &made->measure;
    if (takes_classes(goal->reader) == takes_classes(&made->measure))
        return TPK_OK;
    const bool own = takes_classes(&made->measure);
    return TPK_FAIL(
        TPK_ERROR_ARGUMENT,
        "for the output \"%s\", %s takes class numbers as targets, but %s takes a value for each unit",
        node->layer->name, (own ? &made->measure : goal->reader)->options.name,
        (own ? goal->reader : &made->measure)->options.name);
}

static tpk_status add_loss(const chooser *self, int output) {
    const tpk_compile_options *given = self->given;
    output_goal *goal = &self->compiled->goals[output];
    goal->loss_weight = given->loss_weights.count ? given->loss_weights.items[output] : 1;
    TPK_TRY(tpk_check_range(goal->loss_weight, RANGE_FINITE, "loss_weights", "a weight"));
    const tpk_loss_options *chosen = given->loss ? TPK_OPTS(loss, .name = given->loss)
                                                 : given->losses.items[given->losses.count > 1 ? output : 0];
    if (!chosen)
        return TPK_OK;
    tpk_loss_options options;
    term *added = NULL;
    TPK_TRY(tpk_read_options(&options, sizeof options, chosen, "tpk_loss_options"));
    if (options.label || options.weighted || options.output.is_set || options.output.value)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "a loss has no label, output or weighted; those are a metric's");
    TPK_TRY(add_term(self, &options, output, true, &added));
    goal->loss = &added->measure;
    self->losses[output] = &added->measure.options;
    return self->model->output_count > 1 ? add_statistic(self, added, "loss") : TPK_OK;
}

static tpk_status add_metric(const chooser *self, const tpk_metric_options *chosen, int output) {
    tpk_metric_options options;
    term *added = NULL;
    TPK_TRY(tpk_read_options(&options, sizeof options, chosen, "tpk_metric_options"));
    if (options.output.value < 0 || options.output.value >= self->model->output_count)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "a metric's output is %lld, but the model's are 0 to %d",
                        (long long)options.output.value, self->model->output_count - 1);
    if ((options.output.is_set || options.output.value) && options.output.value != output)
        return TPK_OK;
    options.output = (tpk_optional_int64){output, true};
    TPK_TRY(add_term(self, &options, output, false, &added));
    const tpk_metric_options *kept = self->metrics[self->compiled->metrics.count++] = &added->measure.options;
    return add_statistic(self, added, kept->label ? kept->label : kept->name);
}

static tpk_status add_output(const chooser *self, int output) {
    const tpk_compile_options *given = self->given;
    TPK_TRY(add_loss(self, output));
    for (size_t i = 0; i < given->metrics.count; i++)
        TPK_TRY(add_metric(self, TPK_OPTS(metric, .name = given->metrics.items[i]), output));
    for (size_t i = 0; i < given->metric_options.count; i++)
        TPK_TRY(add_metric(self, given->metric_options.items[i], output));
    for (size_t i = 0; i < given->weighted_metrics.count; i++)
        TPK_TRY(add_metric(self, TPK_OPTS(metric, .name = given->weighted_metrics.items[i], .weighted = true),
                           output));
    return TPK_OK;
}

static tpk_status check_lists(const tpk_model *model, const tpk_compile_options *given) {
    const size_t outputs = (size_t)model->output_count;
    if (given->loss && given->losses.count > 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "give loss or losses, not both");
    if (given->losses.count > 1 && given->losses.count != outputs)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "losses has %zu items, but the model has %zu output%s",
                        given->losses.count, outputs, outputs == 1 ? "" : "s");
    if (given->loss_weights.count > 0 && given->loss_weights.count != outputs)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "loss_weights has %zu items, but the model has %zu output%s",
                        given->loss_weights.count, outputs, outputs == 1 ? "" : "s");
    TPK_TRY(tpk_check_list(given->losses.items, given->losses.count, outputs, "losses"));
    TPK_TRY(tpk_check_list(given->loss_weights.items, given->loss_weights.count, outputs, "loss_weights"));
    TPK_TRY(tpk_check_list(given->metrics.items, given->metrics.count, MAX_LISTED, "metrics"));
    TPK_TRY(tpk_check_list(given->weighted_metrics.items, given->weighted_metrics.count, MAX_LISTED,
                           "weighted_metrics"));
    return tpk_check_list(given->metric_options.items, given->metric_options.count, 3 * MAX_LISTED * outputs,
                          "metric_options");
}

static tpk_status allocate_lists(chooser *self, size_t metric_count) {
    compilation *compiled = self->compiled;
    arena *memory = &compiled->memory;
    const size_t outputs = (size_t)self->model->output_count;
    size_t most = outputs * (1 + metric_count);
    compiled->goals = tpk_arena_allocate(memory, outputs, sizeof(output_goal));
    compiled->terms = tpk_arena_allocate(memory, most, sizeof(term));
    compiled->statistics = tpk_arena_allocate(memory, 1 + most, sizeof(statistic));
    self->losses = tpk_arena_allocate(memory, outputs, sizeof(tpk_measure_options *));
    self->metrics = tpk_arena_allocate(memory, most, sizeof(tpk_measure_options *));
    compiled->losses = (tpk_measures){self->losses, outputs};
    compiled->metrics.items = self->metrics;
    return compiled->goals && compiled->terms && compiled->statistics && self->losses && self->metrics
               ? TPK_OK
               : TPK_OUT_OF_MEMORY();
}

tpk_status tpk_choose_goals(const tpk_model *model, const tpk_compile_options *given, compilation *compiled) {
    TPK_TRY(check_lists(model, given));
    const size_t metric_count = metrics_in(given);
    if (!given->loss && given->losses.count == 0)
        return metric_count + given->loss_weights.count == 0
                   ? TPK_OK
                   : TPK_FAIL(TPK_ERROR_ARGUMENT, "%s need a loss",
                              metric_count ? "metrics" : "loss_weights");
    chooser self = {.model = model, .given = given, .compiled = compiled};
    TPK_TRY(allocate_lists(&self, metric_count));
    compiled->total_count = FIRST_TERM_TOTAL;
    TPK_TRY(add_statistic(&self, NULL, "loss"));
    double *weights = tpk_arena_allocate(&compiled->memory, (size_t)model->output_count, sizeof *weights);
    if (!weights)
        return TPK_OUT_OF_MEMORY();
    bool any = false;
    for (int output = 0; output < model->output_count; output++) {
        TPK_TRY(add_output(&self, output));
        weights[output] = compiled->goals[output].loss_weight;
        any |= compiled->goals[output].loss != NULL;
    }
    if (!any)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "losses gives no output a loss");
    compiled->loss_weights = (tpk_numbers){weights, given->loss_weights.count};
    compiled->totals = tpk_arena_allocate(&compiled->memory, (size_t)compiled->total_count, sizeof(double));
    return compiled->totals ? TPK_OK : TPK_OUT_OF_MEMORY();
}

bool tpk_takes_one_hot(const measure *self) {
    return self && strcmp(self->class->name, "categorical_crossentropy") == 0;
}

void tpk_warn_of_activations(const tpk_model *model, const compilation *compiled) {
    for (int i = 0; compiled->goals && i < model->output_count; i++) {
        const measure *loss = compiled->goals[i].loss;
        const tpk_layer *last = model->outputs[i]->layer;
        const char *activation = tpk_config_get_string(last->options, "activation");
        if (tpk_takes_one_hot(loss) && units_of(&model->outputs[i]->shape) == 1)
            tpk_warn(false,
                     "%s needs several classes, but the output \"%s\" has 1 unit; try binary_crossentropy",
                     loss->class->name, last->name);
        if (!loss || !activation || loss->class->target == TARGET_VALUES || loss->options.function)
            continue;
        if (!loss->options.from_logits && strcmp(activation, "linear") == 0)
            tpk_warn(
                false,
                "%s takes probabilities, not logits, but the output \"%s\" has no activation; its values "
                "will be clipped unless from_logits is set",
                loss->class->name, last->name);
        if (loss->options.from_logits &&
            (strcmp(activation, "sigmoid") == 0 || strcmp(activation, "softmax") == 0))
            tpk_warn(false, "%s has from_logits, but the output \"%s\" has the activation %s",
                     loss->class->name, last->name, activation);
    }
}

void tpk_reset_totals(compilation *compiled) {
    for (int i = 0; i < compiled->total_count; i++)
        compiled->totals[i] = 0;
}

static double value_of(const compilation *compiled, const term *own) {
    return tpk_measure_value(&own->measure, compiled->totals + own->first_total);
}

double tpk_statistic_value(const compilation *compiled, int index) {
    if (compiled->statistics[index].term)
        return value_of(compiled, compiled->statistics[index].term);
    const double *totals = compiled->totals;
    double loss =
        ratio_or_zero(totals[TOTAL_ACTIVITY_PENALTY] + totals[TOTAL_WEIGHT_PENALTY], totals[TOTAL_ROWS]);
    for (const term *own = compiled->terms; own < compiled->terms + compiled->term_count; own++)
        if (own->is_loss)
            loss += compiled->goals[own->output].loss_weight * value_of(compiled, own);
    return loss;
}
