/* Tracing the losses and metrics, and feeding them their targets and weights. */
#include <math.h>

#include "model/shapes.h"
#include "model/trace.h"

static tpk_status bind_target(const binding *at, const void **address) {
    return tpk_bind_rows(at, &at->data->y[at->index], address);
}

/* As in Keras: a lone value is rounded, and of several the first largest counts. */
static int64_t class_at(const tpk_array *y, int64_t place, int64_t width) {
    if (width == 1) {
        const double label = nearbyint(tpk_element(y->data, y->dtype, place));
        return label >= 0 && label <= INT32_MAX ? (int64_t)label : -1;
    }
    int64_t best = 0;
    for (int64_t i = 1; i < width; i++)
        if (tpk_element(y->data, y->dtype, place * width + i) >
            tpk_element(y->data, y->dtype, place * width + best))
            best = i;
    return best;
}

/* Whatever form the weights have, the program gets one for each place. */
static void fill_weights(const binding *at, const tpk_array *given, tpk_numbers by_class) {
    const tpk_array *y = &at->data->y[at->index];
    const int64_t places = span(at->type, 1, at->type->rank);
    const int64_t per_row = given ? row_elements(&given->shape) : 1;
    const int64_t width = row_elements(&y->shape) / places;
    float *weights = at->staging;
    const row_selection fed = at->rows.fed;
    for (int64_t i = 0; i < at->rows.real; i++) {
        const int64_t row = fed.order ? fed.order[fed.first + i] : fed.first + i;
        for (int64_t place = 0; place < places; place++) {
            const int64_t index = row * per_row + place / (places / per_row);
            const int64_t class = by_class.count ? class_at(y, row * places + place, width) : -1;
            const double own = given ? tpk_element(given->data, given->dtype, index) : 1;
            weights[i * places + place] =
                (float)(class >= 0 && (size_t) class < by_class.count ? own * by_class.items[class] : own);
        }
    }
}

static tpk_status bind_weights(const binding *at, tpk_numbers by_class, const void **address) {
    const tpk_array *given = sample_weight_of(at->data, at->index);
    const int64_t places = span(at->type, 1, at->type->rank);
    const int64_t filled = given || by_class.count ? at->rows.real * places : 0;
    if (filled > 0)
        fill_weights(at, given, by_class);
    at->model->compiled->host.kernels->fill((float *)at->staging + filled, 1,
                                            at->rows.padded * places - filled);
    *address = at->staging;
    return TPK_OK;
}

static tpk_status bind_test_weights(const binding *at, const void **address) {
    return bind_weights(at, (tpk_numbers){NULL, 0}, address);
}

static tpk_status bind_training_weights(const binding *at, const void **address) {
    return bind_weights(at, at->data->class_weight, address);
}

static ir_value *over_places(ir_value *x, ir_type places) {
    return tpk_type_same_shape(&x->type, &places) ? x : tpk_ir_broadcast(x, x->type.rank, places);
}

/* Compared in the places' shape, so that fusion does not tie a mask's count to the rows' penalties. */
static ir_value *is_real(tracer *self, ir_type places) {
    ir_value *flags = over_places(tpk_trace_real_rows(self), places);
    return tpk_ir_binary(MAP_GREATER, flags, tpk_ir_constant_like(flags, 0));
}

static void count_places(tracer *self, int index, ir_type places, measured_output *output) {
    ir_value *mask = self->output_masks[index];
    output->counted = is_real(self, places);
    output->place_count = tpk_ir_scale(tpk_trace_row_count(self), (double)span(&places, 1, places.rank));
    if (!mask)
        return;
    if (mask->type.rank > places.rank) {
        tpk_ir_fail(self->graph->module, TPK_ERROR_SHAPE,
                    "the output \"%s\" has a mask for each unit, but a loss is taken over all the units",
                    self->model->outputs[index]->layer->name);
        return;
    }
    output->counted = tpk_ir_select(output->counted, over_places(mask, places), output->counted);
    output->place_count = tpk_ir_reduce_sum(tpk_ir_convert(output->counted, IR_F32), 0, places.rank);
}

static measured_output measure_output(tracer *self, const term *wanted) {
    const int index = wanted->output;
    const char *name = self->model->outputs[index]->layer->name;
    measured_output output = {.predicted = self->outputs[index],
                              .precision = self->model->compiled->precision};
    if (output.predicted->type.rank == 1)
        output.predicted = tpk_ir_reshape(output.predicted, tpk_type_insert(output.predicted->type, 1, 1));
    const ir_type whole = output.predicted->type, places = tpk_type_remove(whole, whole.rank - 1, 1);
    output.target =
        tpk_trace_parameter(self, name, "target", takes_classes(&wanted->measure) ? places : whole,
                            SCOPE_REPLICA, (parameter_source){bind_target, .staged = true, .index = index});
    if (wanted->is_loss || wanted->measure.options.weighted)
        output.weights = tpk_trace_parameter(
            self, name, "sample_weight", places, SCOPE_REPLICA,
            (parameter_source){self->kind == TPK_STEP_TRAIN ? bind_training_weights : bind_test_weights,
                               .staged = true, .index = index});
    count_places(self, index, places, &output);
    return output;
}

static ir_value *add_to(ir_value *sum, ir_value *part) {
    return sum ? tpk_ir_add(sum, part) : part;
}

/* These two give what the regularizers add to the loss, times the number of rows; NULL if there are none. */
static ir_value *sum_activity_penalties(tracer *self) {
    ir_value *rows = self->row_penalty;
    return rows ? tpk_ir_reduce_sum(
                      tpk_ir_select(is_real(self, rows->type), rows, tpk_ir_constant_like(rows, 0)), 0, 1)
                : NULL;
}

static ir_value *sum_weight_penalties(tracer *self) {
    ir_value *sum = NULL;
    for (int i = 0; i < self->model->weight_count; i++) {
        const model_weight *own = &self->model->weights[i];
        if (regularizes(own->weight->regularizer) && is_trained(own))
            sum = add_to(sum, tpk_trace_penalty(own->weight->regularizer, weight_value(self, i), 0));
    }
    return sum ? tpk_ir_multiply(sum, tpk_trace_row_count(self)) : NULL;
}

/* Where nothing counts, the sum is 0 too. */
static void add_to_loss(traced_loss *loss, ir_value *sum, ir_value *count, double factor) {
    ir_value *divisor = tpk_ir_binary(MAP_MAXIMUM, count, tpk_ir_constant_like(count, 1));
    loss->mean = add_to(loss->mean, tpk_ir_scale(tpk_ir_divide(sum, divisor), factor));
    loss->sums[loss->sum_count++] = sum;
}

/* The loss's formula has no value for the class that the loss ignores, so as a metric it ignores it too. */
static measure as_traced(const compilation *compiled, const term *own) {
    const measure *loss = compiled->goals[own->output].loss;
    measure traced = own->measure;
    if (loss && loss->class == traced.class && !traced.options.ignore_class.is_set)
        traced.options.ignore_class = loss->options.ignore_class;
    return traced;
}

traced_loss tpk_trace_goals(tracer *self) {
    const compilation *compiled = self->model->compiled;
    traced_loss loss = {NULL, tpk_ir_value_list(self->graph->module, FIRST_TERM_TOTAL + compiled->term_count),
                        0};
    if (!loss.sums)
        return loss;
    ir_value *rows = tpk_trace_row_count(self);
    ir_value *first[FIRST_TERM_TOTAL] = {[TOTAL_ROWS] = rows};
    first[TOTAL_ACTIVITY_PENALTY] = sum_activity_penalties(self);
    first[TOTAL_WEIGHT_PENALTY] = sum_weight_penalties(self);
    for (int i = 0; i < FIRST_TERM_TOTAL; i++) {
        tpk_ir_output(self->graph, first[i] ? first[i] : tpk_ir_constant_like(rows, 0), UPDATES_NOTHING);
        if (first[i] && i != TOTAL_ROWS)
            add_to_loss(&loss, first[i], rows, 1);
    }
    for (const term *own = compiled->terms; own < compiled->terms + compiled->term_count; own++) {
        const measure chosen = as_traced(compiled, own);
        const tally counted = tpk_trace_tally(&chosen, measure_output(self, own), own->is_loss);
        tpk_ir_output(self->graph, counted.sums, UPDATES_NOTHING);
        if (counted.divisor)
            tpk_ir_output(self->graph, counted.divisor, UPDATES_NOTHING);
        if (counted.divisor && own->is_loss)
            add_to_loss(&loss, counted.sums, counted.divisor, compiled->goals[own->output].loss_weight);
    }
    return loss;
}
