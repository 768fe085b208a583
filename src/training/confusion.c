/* Metrics that count predictions on either side of thresholds. */
#include "training/confusion.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "ops/ops.h"
#include "training/formulas.h"

/* Each threshold of a list is a comparison in the program; evenly spaced ones cost nothing each. */
enum { MAX_LISTED_THRESHOLDS = 1024, MAX_EVEN_THRESHOLDS = 1 << 20, POSITIVE = 0, NEGATIVE = 1 };

static int compare_numbers(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static tpk_status settle_area(tpk_measure_options *options, arena *memory) {
    const char *curve = options->curve ? options->curve : "ROC";
    if (!same_ignoring_case(curve, "ROC") && !same_ignoring_case(curve, "PR"))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "auc: curve is \"%s\"; it must be \"ROC\" or \"PR\"", curve);
    options->curve = same_ignoring_case(curve, "PR") ? "PR" : "ROC";
    const size_t count = options->thresholds.count;
    if (count > MAX_LISTED_THRESHOLDS)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "auc: thresholds has %zu values; it may have at most %d", count,
                        MAX_LISTED_THRESHOLDS);
    if (options->num_thresholds < 2 || options->num_thresholds > MAX_EVEN_THRESHOLDS)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "auc: num_thresholds is %lld; it must be from 2 to %d",
                        (long long)options->num_thresholds, MAX_EVEN_THRESHOLDS);
    if (count == 0)
        return TPK_OK;
    double *sorted = tpk_arena_allocate(memory, count, sizeof *sorted);
    if (!sorted)
        return TPK_OUT_OF_MEMORY();
    for (size_t i = 0; i < count; i++)
        sorted[i] = options->thresholds.items[i];
    qsort(sorted, count, sizeof *sorted, compare_numbers);
    /* Keras 2 saves its evenly spaced thresholds as a list. */
    bool even = true;
    for (size_t i = 0; i < count; i++)
        even &= sorted[i] == (double)(i + 1) / (double)(count + 1);
    options->thresholds = even ? (tpk_numbers){NULL, 0} : (tpk_numbers){sorted, count};
    options->num_thresholds = (int64_t)count + 2;
    return TPK_OK;
}

tpk_status tpk_settle_thresholds(measure *self, arena *memory) {
    static const double half = 0.5;
    tpk_numbers *thresholds = &self->options.thresholds;
    if (self->class->result == tpk_area_value)
        return settle_area(&self->options, memory);
    if (thresholds->count > 1)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "%s has %zu thresholds; give one metric for each",
                        self->class->name, thresholds->count);
    if (thresholds->count == 0)
        *thresholds = (tpk_numbers){&half, 1};
    return TPK_OK;
}

/* Keras counts two more thresholds, which lie beyond 0 and 1. */
int tpk_bucket_count(const tpk_measure_options *options) {
    return options->thresholds.count > 0 ? (int)options->thresholds.count + 1
                                         : (int)options->num_thresholds - 1;
}

static ir_value *exceeds(ir_value *x, ir_value *limit) {
    return tpk_ir_convert(tpk_ir_binary(MAP_GREATER, x, limit), IR_F32);
}

/* How many thresholds each prediction is above; none for NaN. */
static ir_value *bucket_of(const tpk_measure_options *options, ir_value *predicted) {
    const int buckets = tpk_bucket_count(options);
    ir_value *count = tpk_ir_constant_like(predicted, 0);
    for (size_t i = 0; i < options->thresholds.count; i++)
        count = tpk_ir_add(count,
                           exceeds(predicted, tpk_ir_constant_like(predicted, options->thresholds.items[i])));
    if (options->thresholds.count == 0) {
        ir_value *scaled = tpk_ir_scale(predicted, buckets);
        ir_value *whole = tpk_ir_convert(tpk_ir_convert(scaled, IR_I32), IR_F32);
        ir_value *ceiling = tpk_ir_add(whole, exceeds(scaled, whole));
        count = tpk_clamp(tpk_ir_subtract(ceiling, tpk_ir_constant_like(whole, 1)), 0, buckets - 1);
    }
    return count;
}

ir_value *tpk_trace_buckets(const tpk_measure_options *options, ir_value *predicted, ir_value *target,
                            ir_value *weights) {
    const int buckets = tpk_bucket_count(options);
    ir_value *bucket = bucket_of(options, options->from_logits ? tpk_ir_sigmoid(predicted) : predicted);
    ir_value *is_negative = tpk_ir_binary(MAP_EQUAL, target, tpk_ir_constant_like(target, 0));
    ir_value *cell = tpk_ir_add(tpk_ir_scale(bucket, 2), tpk_ir_convert(is_negative, IR_F32));
    ir_value *each = tpk_ir_broadcast(weights, weights->type.rank, predicted->type);
    each = tpk_ir_reshape(each, tpk_type_insert(each->type, each->type.rank, 1));
    return tpk_ir_scatter_add(each, tpk_ir_convert(cell, IR_I32), matrix_type(2 * (int64_t)buckets, 1));
}

double tpk_precision_value(const measure *self, const double *totals) {
    (void)self;
    return ratio_or_zero(totals[2 + POSITIVE], totals[2 + POSITIVE] + totals[2 + NEGATIVE]);
}

double tpk_recall_value(const measure *self, const double *totals) {
    (void)self;
    return ratio_or_zero(totals[2 + POSITIVE], totals[2 + POSITIVE] + totals[POSITIVE]);
}

/* Precision is not linear between two thresholds, but the true positives are in the predicted ones (Davis
 * and Goadrich, 2006). This is the integral of that precision over one bucket's positives. */
static double precision_integral(const double *bucket, const double *above) {
    const double size = bucket[POSITIVE] + bucket[NEGATIVE], before = above[POSITIVE] + above[NEGATIVE];
    const double slope = ratio_or_zero(bucket[POSITIVE], fmax(size, 0));
    const double intercept = above[POSITIVE] - slope * before;
    const double growth = before > 0 && before + size > 0 ? log((before + size) / before) : 0;
    return slope * (bucket[POSITIVE] + intercept * growth);
}

double tpk_area_value(const measure *self, const double *totals) {
    const bool roc = self->options.curve[0] == 'R';
    double above[2] = {0, 0}, area = 0;
    for (int64_t i = tpk_bucket_count(&self->options) - 1; i >= 0; i--) {
        const double *bucket = totals + 2 * i;
        area += roc ? bucket[NEGATIVE] * (above[POSITIVE] + bucket[POSITIVE] / 2)
                    : precision_integral(bucket, above);
        above[POSITIVE] += bucket[POSITIVE];
        above[NEGATIVE] += bucket[NEGATIVE];
    }
    return ratio_or_zero(area, roc ? above[POSITIVE] * above[NEGATIVE] : above[POSITIVE]);
}
