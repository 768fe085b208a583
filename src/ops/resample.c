/* Resampling along an axis, of which resizing an image is made. */
#include "ops/image.h"

static const char *infer_resample(const ir_op *op, ir_type *results) {
    const ir_attributes *a = &op->attributes;
    const ir_type *x = operand_type(op, 0);
    if (x->element != IR_F32 || a->axis < (x->rows != ROWS_FIXED) || a->axis >= x->rank)
        return "it takes floats, and an axis that is not the batch";
    results[0] = with_dim(*x, a->axis, a->weights->outputs);
    return x->dims[a->axis] == a->weights->inputs ? NULL : "the axis does not fit the weights";
}

static tpk_status evaluate_resample(const ir_evaluation *e) {
    const band *map = e->op->attributes.weights;
    const ir_type *type = &e->op->results[0].type;
    const int64_t inner = span(type, e->op->attributes.axis + 1, type->rank), count = element_count(type);
    for (int64_t i = 0; i < count; i++) {
        const int64_t outer = i / inner / map->outputs, output = i / inner % map->outputs;
        const double *x = e->operands[0] + (outer * map->inputs + map->first[output]) * inner + i % inner;
        for (int64_t tap = 0; tap < map->taps; tap++)
            if (map->weights[output * map->taps + tap] != 0)
                e->results[0][i] += (double)map->weights[output * map->taps + tap] * x[tap * inner];
    }
    return TPK_OK;
}

/* Sets, for each input, the first output that has a weight for it. Returns the longest run of
 * such outputs. */
static int64_t find_readers(const band *map, int32_t *first) {
    int64_t longest = 1;
    for (int64_t input = 0; input < map->inputs; input++)
        first[input] = INT32_MAX;
    for (int64_t i = 0; i < map->outputs * map->taps; i++) {
        const int64_t output = i / map->taps;
        int32_t *earliest = &first[map->first[output] + i % map->taps];
        if (map->weights[i] != 0) {
            *earliest = (int32_t)min64(*earliest, output);
            longest = max64(longest, output - *earliest + 1);
        }
    }
    return longest;
}

/* NULL if the module fails. */
static const band *transposed_band(ir_module *module, const band *map) {
    band *turned = tpk_ir_allocate(module, 1, sizeof *turned);
    int32_t *first = tpk_ir_allocate(module, map->inputs, sizeof *first);
    const int64_t taps = first ? find_readers(map, first) : 0;
    float *weights = tpk_ir_allocate(module, map->inputs * taps, sizeof *weights);
    if (!turned || !first || !weights)
        return NULL;
    for (int64_t input = 0; input < map->inputs; input++)
        first[input] = (int32_t)min64(first[input], map->outputs - taps);
    for (int64_t i = 0; i < map->outputs * map->taps; i++) {
        const int64_t output = i / map->taps, input = map->first[output] + i % map->taps;
        if (map->weights[i] != 0)
            weights[input * taps + output - first[input]] = map->weights[i];
    }
    *turned = (band){map->outputs, map->inputs, taps, first, weights};
    return turned;
}

static void differentiate_resample(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    const band *turned = transposed_band(op->graph->module, op->attributes.weights);
    d_operands[0] = turned ? tpk_ir_resample(d_results[0], op->attributes.axis, turned) : NULL;
}

const ir_op_def tpk_op_resample = {.name = "resample",
                                   .infer = infer_resample,
                                   .evaluate = evaluate_resample,
                                   .gradient = differentiate_resample};

ir_value *tpk_ir_resample(ir_value *x, int64_t axis, const band *weights) {
    return tpk_ir_apply(&tpk_op_resample, &(ir_attributes){.axis = axis, .weights = weights}, &x, 1);
}
