/* The loop over time. Its attributes are the body, the carries as `count`, the sequences, and the steps as
 * `size`. */
#include <string.h>

#include "ir/rewrite.h"
#include "ops/gradient.h"
#include "ops/interpreter.h"
#include "ops/ops.h"

static bool is_sequence(const ir_op *op, int operand) {
    return operand >= op->attributes.count && operand < op->attributes.count + op->attributes.sequences;
}

static const char *infer_scan(const ir_op *op, ir_type *results) {
    const ir_attributes *a = &op->attributes;
    const ir_graph *body = a->body;
    if (a->sequences < 1 || a->count + a->sequences > op->operand_count || a->count > body->output_count)
        return "it needs a sequence, and an output for each carry";
    for (int i = 0; i < op->operand_count; i++) {
        const ir_type *slice = &body->parameters[i]->type;
        const ir_type wanted = is_sequence(op, i) ? tpk_type_insert(*slice, 1, a->size) : *slice;
        if ((is_sequence(op, i) && slice->rank == 0) || !tpk_type_equal(&wanted, operand_type(op, i)))
            return "an operand does not fit its parameter of the body";
    }
    for (int i = 0; i < body->output_count; i++) {
        const ir_type *type = &body->outputs[i].value->type;
        if (i < a->count ? !tpk_type_equal(type, operand_type(op, i)) : type->rank == 0)
            return "the body changes the type of a carry, or gives a scalar to stack";
        results[i] = i < a->count ? *type : tpk_type_insert(*type, 1, a->size);
    }
    return NULL;
}

/* Copies between step `t` of a sequence of `steps` and a slice of the given type. */
static void move_step(double *to, const double *from, const ir_type *slice, int64_t steps, int64_t t,
                      bool stack) {
    const int64_t width = span(slice, 1, slice->rank);
    for (int64_t row = 0; row < slice->dims[0]; row++)
        memcpy(to + (stack ? row * steps + t : row) * width, from + (stack ? row : row * steps + t) * width,
               (size_t)width * sizeof(double));
}

static double **buffers_for(arena *memory, const ir_graph *body, bool outputs) {
    const int count = outputs ? body->output_count : body->parameter_count;
    double **buffers = tpk_arena_allocate(memory, (size_t)count, sizeof *buffers);
    for (int i = 0; buffers && i < count; i++) {
        const ir_value *value = outputs ? body->outputs[i].value : body->parameters[i];
        buffers[i] = tpk_arena_allocate(memory, (size_t)element_count(&value->type), sizeof(double));
        if (!buffers[i])
            return NULL;
    }
    return buffers;
}

static tpk_status run_steps(const ir_evaluation *e, arena *memory) {
    const ir_op *op = e->op;
    const ir_graph *body = op->attributes.body;
    const int64_t steps = op->attributes.size, carries = op->attributes.count;
    double **slices = buffers_for(memory, body, false), **outputs = buffers_for(memory, body, true);
    const double **arguments = tpk_arena_allocate(memory, (size_t)op->operand_count, sizeof *arguments);
    if (!slices || !outputs || !arguments)
        return TPK_OUT_OF_MEMORY();
    for (int64_t step = 0; step < steps; step++) {
        const int64_t t = has_flag(op, SCAN_REVERSE) ? steps - 1 - step : step;
        for (int i = 0; i < op->operand_count; i++) {
            arguments[i] = i < carries && step > 0 ? e->results[i] : e->operands[i];
            if (is_sequence(op, i)) {
                move_step(slices[i], e->operands[i], &body->parameters[i]->type, steps, t, false);
                arguments[i] = slices[i];
            }
        }
        TPK_TRY(tpk_ir_interpret(body, 1, e->float64, arguments, outputs));
        for (int i = 0; i < body->output_count; i++) {
            const ir_type *type = &body->outputs[i].value->type;
            if (i < carries)
                memcpy(e->results[i], outputs[i], (size_t)element_count(type) * sizeof(double));
            else
                move_step(e->results[i], outputs[i], type, steps, t, true);
        }
    }
    return TPK_OK;
}

static tpk_status evaluate_scan(const ir_evaluation *e) {
    arena memory = {0};
    const tpk_status status = run_steps(e, &memory);
    tpk_arena_clear(&memory);
    return status;
}

/* The same scan, but with the carries that each step began with as its stacked results. */
static const ir_op *scan_saving_carries(const ir_op *op) {
    const ir_graph *body = op->attributes.body;
    const int carries = (int)op->attributes.count;
    ir_module *module = op->graph->module;
    ir_graph *saving = tpk_ir_graph_new(module);
    ir_value **parameters = tpk_ir_value_list(module, body->parameter_count);
    ir_value **outputs = tpk_ir_value_list(module, body->output_count);
    if (!parameters || !outputs)
        return &module->no_op;
    for (int i = 0; i < body->parameter_count; i++)
        parameters[i] = tpk_ir_parameter(saving, NULL, body->parameters[i]->type, body->parameters[i]->scope);
    tpk_ir_inline(saving, body, parameters, outputs);
    for (int i = 0; i < 2 * carries; i++)
        tpk_ir_output(saving, i < carries ? outputs[i] : parameters[i - carries], UPDATES_NOTHING);
    return tpk_ir_scan(saving, op->operands, carries, (int)op->attributes.sequences, op->attributes.flags);
}

/* The backward scan as it is put together: each operand comes with its parameter of the body. */
typedef struct {
    ir_graph *body;
    ir_value **operands;
    int count;
} backward_scan;

static ir_value *add_operand(backward_scan *scan, ir_value *operand, bool sequence) {
    scan->operands[scan->count++] = operand;
    const ir_type type = sequence ? tpk_type_remove(operand->type, 1, 1) : operand->type;
    return tpk_ir_parameter(scan->body, NULL, type, SCOPE_REPLICA);
}

static ir_value *or_zeros(ir_value *gradient, const ir_value *value) {
    return gradient ? gradient : tpk_ir_constant(graph_of(value), with_element(value->type, IR_F32), 0);
}

/* A scan in the other direction, whose body repeats a forward step and pulls gradients back through it.
 *   carries:   the gradients of the carries, then running sums for those of the whole operands
 *   sequences: the saved carries, the forward sequences, and the gradients of the stacked results */
static void differentiate_scan(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    ir_module *module = op->graph->module;
    const int inputs = op->operand_count, outputs = op->result_count, carries = (int)op->attributes.count;
    const int first_whole = carries + (int)op->attributes.sequences, wholes = inputs - first_whole;
    ir_value **lists = tpk_ir_value_list(module, 5 * inputs + 3 * outputs);
    if (!lists)
        return;
    ir_value **in = lists, **d_in = in + inputs, **sums = d_in + inputs, **out = sums + inputs,
             **d_out = out + outputs;
    backward_scan scan = {tpk_ir_graph_new(module), d_out + outputs, 0};
    const ir_op *saved = scan_saving_carries(op);

    for (int i = 0; i < carries; i++)
        d_out[i] = add_operand(&scan, or_zeros(d_results[i], &op->results[i]), false);
    for (int i = first_whole; i < inputs; i++)
        sums[i] = add_operand(&scan, or_zeros(NULL, op->operands[i]), false);
    for (int i = 0; i < first_whole; i++)
        in[i] = add_operand(&scan, i < carries ? result_of(saved, carries + i) : op->operands[i], true);
    for (int i = carries; i < outputs; i++)
        d_out[i] = d_results[i] ? add_operand(&scan, d_results[i], true) : NULL;
    const int sequences = scan.count - carries - wholes;
    for (int i = first_whole; i < inputs; i++)
        in[i] = add_operand(&scan, op->operands[i], false);

    tpk_ir_inline(scan.body, op->attributes.body, in, out);
    tpk_ir_pull_back(scan.body, (gradient_list){out, d_out, outputs}, (gradient_list){in, d_in, inputs});
    for (int i = 0; i < carries; i++)
        tpk_ir_output(scan.body, d_in[i], UPDATES_NOTHING);
    for (int i = first_whole; i < inputs; i++)
        tpk_ir_output(scan.body, tpk_ir_add(sums[i], d_in[i]), UPDATES_NOTHING);
    for (int i = carries; i < first_whole; i++)
        tpk_ir_output(scan.body, d_in[i], UPDATES_NOTHING);

    const ir_op *backward = tpk_ir_scan(tpk_ir_rewrite(scan.body, NULL, NULL), scan.operands,
                                        carries + wholes, sequences, op->attributes.flags ^ SCAN_REVERSE);
    for (int i = 0; i < inputs; i++)
        d_operands[i] = result_of(backward, i < carries       ? i
                                            : i < first_whole ? i + wholes
                                                              : i - first_whole + carries);
}

const ir_op_def tpk_op_scan = {.name = "scan",
                               .flag_names = {"reverse"},
                               .infer = infer_scan,
                               .evaluate = evaluate_scan,
                               .gradient = differentiate_scan,
                               .sums_rows = true};

const ir_op *tpk_ir_scan(const ir_graph *body, ir_value *const *operands, int carries, int sequences,
                         unsigned flags) {
    const ir_attributes attributes = {
        .body = body,
        .count = carries,
        .sequences = sequences,
        .size = carries < body->parameter_count ? operands[carries]->type.dims[1] : 0,
        .flags = flags};
    return tpk_ir_emit(graph_of(operands[0]), &tpk_op_scan, &attributes, operands, body->parameter_count,
                       body->output_count);
}
