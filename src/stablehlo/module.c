/* The module: its function, the walk through a graph, and scans as loops. */
#include "base/memory.h"
#include "passes/passes.h"
#include "stablehlo/stablehlo.h"
#include "stablehlo/translations.h"

static hlo_values write_graph(hlo_writer *out, const ir_graph *graph, const hlo_value *arguments);

/* Where a step's slice of a sequence starts, after `taken` others that are already in the list. */
static hlo_values with_start(hlo_value *list, int taken, hlo_value zero, hlo_value time) {
    const int rank = list[0].type.shape.count;
    for (int axis = 0; axis < rank; axis++)
        list[taken + axis] = axis == 1 ? time : zero;
    return (hlo_values){list, taken + rank};
}

static hlo_type one_step_of(hlo_type sequence) {
    sequence.shape.items[1] = 1;
    return sequence;
}

/* `state` is the number of steps taken, the carries, and the stacks so far. Returns the next. */
static hlo_values write_loop_body(hlo_writer *out, const ir_op *op, hlo_value *operands, hlo_values state) {
    const ir_attributes *scan = &op->attributes;
    const hlo_value taken = state.items[0], zero = tpk_hlo_scalar(out, HLO_I32, 0);
    const hlo_value time =
        has_flag(op, SCAN_REVERSE)
            ? tpk_hlo_binary(out, "subtract", tpk_hlo_scalar(out, HLO_I32, (double)(scan->size - 1)), taken)
            : taken;
    for (int i = 0; i < scan->count; i++)
        operands[i] = state.items[1 + i];
    for (int64_t i = scan->count; i < scan->count + scan->sequences; i++) {
        hlo_value list[1 + HLO_MAX_RANK] = {operands[i]};
        const hlo_type step = one_step_of(operands[i].type);
        const hlo_value slice = tpk_hlo_op(out, "dynamic_slice", step, with_start(list, 1, zero, time),
                                           "slice_sizes = %s", tpk_hlo_array(step.shape).text);
        operands[i] = tpk_hlo_reshape(out, slice, tpk_hlo_type(&scan->body->parameters[i]->type).shape);
    }
    const hlo_values outputs = write_graph(out, scan->body, operands);
    state.items[0] = tpk_hlo_with_number(out, "add", taken, 1);
    for (int i = 0; i < outputs.count; i++) {
        hlo_value *next = &state.items[1 + i];
        if (i < scan->count) {
            *next = outputs.items[i];
            continue;
        }
        hlo_value list[2 + HLO_MAX_RANK] = {
            *next, tpk_hlo_reshape(out, outputs.items[i], one_step_of(next->type).shape)};
        *next = tpk_hlo_op(out, "dynamic_update_slice", next->type, with_start(list, 2, zero, time), NULL);
    }
    return state;
}

/* The body reads the sequences and the whole operands from outside the loop. */
static void write_scan(hlo_writer *out, const ir_op *op, hlo_value *operands, hlo_value *results) {
    const int count = 1 + op->result_count;
    const hlo_values initial = tpk_hlo_values(out, count), state = tpk_hlo_values(out, count);
    hlo_op loop = {"while", initial, tpk_hlo_values(out, count), 0};
    if (!initial.items || !state.items || !loop.results.items)
        return;
    for (int i = 0; i < count; i++)
        initial.items[i] = state.items[i] = loop.results.items[i] =
            i == 0                      ? tpk_hlo_scalar(out, HLO_I32, 0)
            : i <= op->attributes.count ? operands[i - 1]
                                        : tpk_hlo_filled(out, tpk_hlo_type(&op->results[i - 1].type), 0);
    tpk_hlo_begin(out, &loop);
    tpk_hlo_open_region(out, &loop, state);
    const hlo_value goes_on =
        tpk_hlo_compare(out, "LT", state.items[0], tpk_hlo_scalar(out, HLO_I32, (double)op->attributes.size));
    tpk_hlo_close_region(out, VALUES(goes_on));
    tpk_hlo_open_region(out, &loop, state);
    tpk_hlo_close_region(out, write_loop_body(out, op, operands, state));
    tpk_hlo_end(out, &loop, NULL);
    for (int i = 1; i < count; i++)
        results[i - 1] = loop.results.items[i];
}

static hlo_translator translator_of(const ir_op *op) {
    static const hlo_translation *const families[] = {tpk_hlo_layout_ops, tpk_hlo_sum_ops, tpk_hlo_image_ops,
                                                      tpk_hlo_random_ops};
    for (size_t i = 0; i < TPK_COUNT(families); i++)
        for (const hlo_translation *row = families[i]; row->def; row++)
            if (row->def == op->def)
                return row->translate;
    return is_elementwise(op) ? tpk_hlo_elementwise : NULL;
}

/* `values` is by id. */
static void write_op(hlo_writer *out, const ir_op *op, hlo_value *values) {
    hlo_value *operands = tpk_hlo_values(out, op->operand_count).items, *results = values + op->results[0].id;
    if (!operands)
        return;
    for (int i = 0; i < op->operand_count; i++)
        if (op->operands[i])
            operands[i] = values[op->operands[i]->id];
    const hlo_translator translate = translator_of(op);
    if (op->def == &tpk_op_scan)
        write_scan(out, op, operands, results);
    else
        *results = translate ? translate(out, op, operands) : tpk_hlo_refuse(out, op->def->name);
}

/* Returns the outputs, or none if the writer has failed. */
static hlo_values write_graph(hlo_writer *out, const ir_graph *graph, const hlo_value *arguments) {
    hlo_value *values = tpk_hlo_values(out, graph->value_count).items;
    if (!values)
        return NO_VALUES;
    for (int i = 0; i < graph->parameter_count; i++)
        values[graph->parameters[i]->id] = arguments[i];
    for (int i = 0; i < graph->op_count; i++)
        if (graph->ops[i]->def != &tpk_op_parameter)
            write_op(out, graph->ops[i], values);
    const hlo_values outputs = tpk_hlo_values(out, graph->output_count);
    for (int i = 0; i < outputs.count; i++)
        outputs.items[i] = values[graph->outputs[i].value->id];
    return outputs;
}

static hlo_type outward_type(const ir_value *value) {
    const ir_type type = value->type.element == IR_BOOL ? with_element(value->type, IR_F32) : value->type;
    return tpk_hlo_type(&type);
}

static hlo_values write_arguments(hlo_writer *out, const ir_graph *graph) {
    const hlo_values arguments = tpk_hlo_values(out, graph->parameter_count);
    for (int i = 0; i < arguments.count; i++) {
        arguments.items[i] = (hlo_value){out->value_count++, outward_type(graph->parameters[i])};
        tpk_hlo_print(out, "%s\n      %%%d: ", i ? "," : "", arguments.items[i].id);
        tpk_hlo_print_type(out, arguments.items[i].type);
        for (int output = 0; output < graph->output_count; output++)
            if (graph->outputs[output].updates == i)
                tpk_hlo_print(out, " {tf.aliasing_output = %d : i32}", output);
    }
    return arguments;
}

static void write_main(hlo_writer *out, const ir_graph *graph) {
    tpk_hlo_print(out, "  func.func public @main(");
    const hlo_values arguments = write_arguments(out, graph),
                     results = tpk_hlo_values(out, graph->output_count);
    for (int i = 0; i < results.count; i++)
        results.items[i].type = outward_type(graph->outputs[i].value);
    tpk_hlo_print(out, ")\n      -> ");
    tpk_hlo_print_types(out, results);
    tpk_hlo_print(out, " {\n");
    out->depth = 2;
    for (int i = 0; i < arguments.count; i++)
        arguments.items[i] =
            tpk_hlo_convert(out, arguments.items[i], (hlo_element)graph->parameters[i]->type.element);
    if (!arguments.items)
        return;
    const hlo_values outputs = write_graph(out, graph, arguments.items);
    for (int i = 0; i < outputs.count && i < results.count; i++)
        results.items[i] = tpk_hlo_convert(out, outputs.items[i], results.items[i].type.element);
    tpk_hlo_return(out, "func", results);
    tpk_hlo_print(out, "  }\n");
}

static void write_module(hlo_writer *out, const ir_graph *graph) {
    const long long replicas = out->replicas;
    tpk_hlo_print(out, ALL_REPLICAS " = dense<[[0");
    for (long long replica = 1; replica < replicas; replica++)
        tpk_hlo_print(out, ", %lld", replica);
    tpk_hlo_print(out,
                  "]]> : tensor<1x%lldxi64>\nmodule @step attributes {mhlo.num_replicas = %lld : i32, "
                  "mhlo.num_partitions = 1 : i32} {\n",
                  replicas, replicas);
    write_main(out, graph);
    tpk_hlo_print(out, "}\n");
}

tpk_status tpk_write_stablehlo(const ir_graph *per_core, int64_t replicas, char **text) {
    const ir_graph *primitives = tpk_simplify(tpk_decompose(per_core, NULL));
    TPK_TRY(tpk_ir_verify(primitives));
    hlo_writer out = {.replicas = replicas};
    write_module(&out, primitives);
    tpk_arena_clear(&out.memory);
    if (out.status == TPK_OK)
        *text = out.text;
    else
        tpk_release(out.text);
    return out.status;
}
