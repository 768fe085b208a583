/* What a step offers its layers: random draws, the real rows, and states that last from step to step. */
#include <string.h>

#include "base/memory.h"
#include "model/tracer.h"

static tpk_status bind_key(const binding *at, const void **address) {
    const uint64_t seed = at->model->graph->seed, step = at->model->graph->random_steps;
    const uint32_t words[RANDOM_KEY_WORDS] = {(uint32_t)seed, (uint32_t)(seed >> 32U), (uint32_t)step};
    *address = memcpy(at->staging, words, sizeof words);
    return TPK_OK;
}

static tpk_status bind_row_numbers(const binding *at, const void **address) {
    int32_t *numbers = at->staging;
    for (int32_t row = 0; at->is_first && row < at->rows.padded; row++)
        numbers[row] = (int32_t)at->rows.first + row;
    *address = numbers;
    return TPK_OK;
}

static ir_value *uniform(const layer_call *call, ir_type type) {
    tracer *self = call->tracer;
    const ir_type key_type = {IR_I32, ROWS_FIXED, 1, {RANDOM_KEY_WORDS}};
    ir_value *key = tpk_trace_parameter(self, "random_key", NULL, key_type, SCOPE_STEP,
                                        (parameter_source){bind_key, .staged = true});
    ir_value *rows = NULL;
    if (is_batched(&type))
        rows = tpk_trace_parameter(self, "row_number", NULL,
                                   with_element(tpk_batch_type(self, &TPK_SHAPE(0)), IR_I32), SCOPE_REPLICA,
                                   (parameter_source){bind_row_numbers, .staged = true});
    return tpk_ir_random_uniform(key, rows, self->draws++, with_element(type, IR_F32));
}

static ir_value *real_rows(const layer_call *call, const ir_value *like) {
    ir_value *flags = tpk_trace_real_rows(call->tracer);
    const int64_t fold = fold_of(&like->type);
    if (fold == 1)
        return flags;
    const ir_type folded = {IR_F32, like->type.rows, 1, {like->type.dims[0]}};
    return tpk_ir_reshape(tpk_ir_broadcast(flags, 1, tpk_type_insert(flags->type, 1, fold)), folded);
}

static tpk_status bind_state(const binding *at, const void **address) {
    layer_state *state = &((const tpk_layer *)at->subject)->states[at->index];
    const int64_t width = span(at->type, 1, at->type->rank);
    if (!state->values) {
        state->values = tpk_allocate_aligned((size_t)state->count, sizeof(float));
        if (!state->values)
            return TPK_OUT_OF_MEMORY();
        memset(state->values, 0, (size_t)state->count * sizeof(float));
    }
    if (at->rows.global_padded * width != state->count)
        return TPK_FAIL(TPK_ERROR_SHAPE,
                        "layer \"%s\" keeps a state for each of %lld rows, so that must be the global batch "
                        "size, not %lld, and divide by the cores",
                        ((const tpk_layer *)at->subject)->name, (long long)(state->count / width),
                        (long long)at->rows.global_padded);
    *address = state->values + at->rows.first * width;
    return TPK_OK;
}

/* A layer that is called twice in a step goes on from where its first call ended. */
static ir_value *state(const layer_call *call, int index, ir_type type, ir_value *next) {
    tracer *self = call->tracer;
    if (fold_of(&type) != 1)
        tpk_ir_fail(self->graph->module, TPK_ERROR_UNSUPPORTED,
                    "it is stateful, so it cannot be inside TimeDistributed");
    ir_value *kept = tpk_trace_parameter(
        self, call->layer->name, "state", type, SCOPE_REPLICA,
        (parameter_source){bind_state, .subject = call->layer, .index = index, .role = ROLE_STATE});
    ir_value *latest = tpk_latest_value(self, kept);
    if (next) {
        ir_value *flags = tpk_ir_broadcast(tpk_trace_real_rows(self), 1, type);
        tpk_trace_update(self, kept, tpk_ir_select(tpk_trace_differs(flags, 0), next, latest));
    }
    return latest;
}

static ir_value *fixed_weight(const layer_call *call, int index, ir_value *next) {
    ir_value *latest = tpk_latest_value(call->tracer, call->weights[index]);
    if (next)
        tpk_trace_update(call->tracer, call->weights[index], next);
    return latest;
}

static void penalize(const layer_call *call, regularizer how, ir_value *activity) {
    tracer *self = call->tracer;
    const ir_type rows = tpk_batch_type(self, &TPK_SHAPE(0, element_count(&activity->type) / self->rows));
    ir_value *penalty = tpk_trace_penalty(how, tpk_ir_reshape(activity, rows), 1);
    self->row_penalty = self->row_penalty ? tpk_ir_add(self->row_penalty, penalty) : penalty;
}

const step_services tpk_step_services = {uniform, real_rows, state, fixed_weight, penalize};
