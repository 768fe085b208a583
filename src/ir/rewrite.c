/* Copying graphs: the machinery under every pass. */
#include "ir/rewrite.h"

#include <string.h>

static void count_use(ir_uses *uses, const ir_value *value, const ir_op *user) {
    if (value)
        uses[value->id].only_user = uses[value->id].count++ == 0 ? user : NULL;
}

bool tpk_ir_is_live(const ir_uses *uses, const ir_op *op) {
    for (int i = 0; i < op->result_count; i++)
        if (uses[op->results[i].id].count > 0)
            return true;
    return false;
}

ir_uses *tpk_ir_find_uses(const ir_graph *graph) {
    ir_uses *uses = tpk_ir_allocate(graph->module, graph->value_count, sizeof *uses);
    if (!uses)
        return NULL;
    for (int i = 0; i < graph->output_count; i++)
        count_use(uses, graph->outputs[i].value, NULL);
    for (int i = graph->op_count - 1; i >= 0; i--) {
        const ir_op *op = graph->ops[i];
        if (tpk_ir_is_live(uses, op))
            for (int j = 0; j < op->operand_count; j++)
                count_use(uses, op->operands[j], op);
    }
    return uses;
}

static bool start(ir_rewriter *rewriter, const ir_graph *source, ir_graph *target, void *context) {
    *rewriter = (ir_rewriter){source, target, tpk_ir_find_uses(source),
                              tpk_ir_value_list(source->module, source->value_count), context};
    return rewriter->uses && rewriter->map;
}

static ir_type resized(ir_type type, int64_t rows) {
    return rows > 0 ? with_rows(type, rows) : type;
}

static void copy_parameters(ir_rewriter *rewriter, int64_t rows) {
    for (int i = 0; i < rewriter->source->parameter_count; i++) {
        const ir_value *old = rewriter->source->parameters[i];
        const char *outer = swap_origin(rewriter->source->module, old->op->origin);
        rewriter->map[old->id] = tpk_ir_parameter(rewriter->target, old->op->attributes.name,
                                                  resized(old->type, rows), old->scope);
        swap_origin(rewriter->source->module, outer);
    }
}

bool tpk_ir_rewrite_begin(ir_rewriter *rewriter, const ir_graph *source, void *context) {
    if (!start(rewriter, source, tpk_ir_graph_new(source->module), context))
        return false;
    copy_parameters(rewriter, 0);
    return true;
}

ir_graph *tpk_ir_rewrite_end(ir_rewriter *rewriter) {
    for (int i = 0; i < rewriter->source->output_count; i++) {
        const ir_output *output = &rewriter->source->outputs[i];
        tpk_ir_output(rewriter->target, tpk_ir_mapped(rewriter, output->value), output->updates);
    }
    return rewriter->target;
}

ir_value *tpk_ir_mapped(const ir_rewriter *rewriter, const ir_value *value) {
    ir_module *module = rewriter->source->module;
    if (!value)
        return NULL;
    if (module->status == TPK_OK && rewriter->map && rewriter->map[value->id])
        return rewriter->map[value->id];
    tpk_ir_fail(module, TPK_ERROR_INTERNAL, "a pass lost a result of %s", value->op->def->name);
    return &module->no_value;
}

ir_value **tpk_ir_mapped_operands(const ir_rewriter *rewriter, const ir_op *op) {
    ir_value **operands = tpk_ir_value_list(rewriter->source->module, op->operand_count);
    for (int i = 0; operands && i < op->operand_count; i++)
        operands[i] = tpk_ir_mapped(rewriter, op->operands[i]);
    return operands;
}

void tpk_ir_remake(ir_rewriter *rewriter, const ir_op *op, const ir_attributes *attributes,
                   ir_value *const *operands) {
    const char *outer = swap_origin(rewriter->source->module, op->origin);
    const ir_op *copy = tpk_ir_emit(rewriter->target, op->def, attributes ? attributes : &op->attributes,
                                    operands, op->operand_count, op->result_count);
    swap_origin(rewriter->source->module, outer);
    tpk_ir_replace_all(rewriter, op, copy);
}

void tpk_ir_copy(ir_rewriter *rewriter, const ir_op *op, const ir_attributes *attributes) {
    ir_value **operands = tpk_ir_mapped_operands(rewriter, op);
    if (operands)
        tpk_ir_remake(rewriter, op, attributes, operands);
}

bool tpk_ir_replace(ir_rewriter *rewriter, const ir_op *op, ir_value *value) {
    rewriter->map[op->results[0].id] = value;
    return value != NULL;
}

void tpk_ir_replace_all(ir_rewriter *rewriter, const ir_op *op, const ir_op *replacement) {
    for (int i = 0; i < op->result_count; i++)
        rewriter->map[op->results[i].id] = result_of(replacement, i);
}

static void copy_ops(ir_rewriter *rewriter, ir_rule rule) {
    const ir_graph *source = rewriter->source;
    for (int i = 0; i < source->op_count && source->module->status == TPK_OK; i++) {
        const ir_op *op = source->ops[i];
        const char *outer = swap_origin(source->module, op->origin);
        if (op->def != &tpk_op_parameter && tpk_ir_is_live(rewriter->uses, op) &&
            !(rule && rule(rewriter, op)))
            tpk_ir_copy(rewriter, op, NULL);
        swap_origin(source->module, outer);
    }
}

ir_graph *tpk_ir_rewrite(const ir_graph *source, ir_rule rule, void *context) {
    ir_rewriter rewriter;
    if (!tpk_ir_rewrite_begin(&rewriter, source, context))
        return &source->module->empty_graph;
    copy_ops(&rewriter, rule);
    return tpk_ir_rewrite_end(&rewriter);
}

void tpk_ir_inline(ir_graph *graph, const ir_graph *body, ir_value *const *arguments, ir_value **results) {
    ir_rewriter rewriter;
    if (start(&rewriter, body, graph, NULL)) {
        for (int i = 0; i < body->parameter_count; i++)
            rewriter.map[body->parameters[i]->id] = arguments[i];
        copy_ops(&rewriter, NULL);
    }
    for (int i = 0; i < body->output_count; i++)
        results[i] = tpk_ir_mapped(&rewriter, body->outputs[i].value);
}

const ir_graph *tpk_ir_decomposition(const ir_op *op) {
    ir_module *module = op->graph->module;
    ir_graph *graph = tpk_ir_graph_new(module);
    ir_value **operands = tpk_ir_value_list(module, op->operand_count);
    ir_value **results = tpk_ir_value_list(module, op->result_count);
    if (!operands || !results)
        return graph;
    for (int i = 0; i < op->operand_count; i++)
        if (op->operands[i])
            operands[i] = tpk_ir_parameter(graph, NULL, *operand_type(op, i), op->operands[i]->scope);
    op->def->decompose(op, operands, results);
    for (int i = 0; i < op->result_count; i++)
        tpk_ir_output(graph, results[i], UPDATES_NOTHING);
    return graph;
}

typedef struct {
    int64_t rows;
    void (*after)(ir_rewriter *, const ir_op *);
} resizing;

static bool resize_op(ir_rewriter *rewriter, const ir_op *op) {
    const resizing *how = rewriter->context;
    ir_attributes attributes = op->attributes;
    attributes.type = resized(attributes.type, how->rows);
    if (attributes.body)
        attributes.body = tpk_ir_resize(attributes.body, how->rows, NULL);
    tpk_ir_copy(rewriter, op, &attributes);
    if (how->after)
        how->after(rewriter, op);
    return true;
}

const ir_graph *tpk_ir_resize(const ir_graph *source, int64_t rows,
                              void (*after)(ir_rewriter *, const ir_op *)) {
    resizing how = {rows, after};
    ir_rewriter rewriter;
    if (!start(&rewriter, source, tpk_ir_graph_new(source->module), &how))
        return &source->module->empty_graph;
    copy_parameters(&rewriter, rows);
    copy_ops(&rewriter, resize_op);
    return tpk_ir_rewrite_end(&rewriter);
}

static const band *copy_band(const band *source, ir_module *module) {
    int32_t *first = NULL;
    float *weights = NULL;
    const band *copy = tpk_ir_band(module, *source, &first, &weights);
    if (!copy)
        return source;
    memcpy(first, source->first, (size_t)source->outputs * sizeof *first);
    memcpy(weights, source->weights, (size_t)(source->outputs * source->taps) * sizeof *weights);
    return copy;
}

static bool transplant_op(ir_rewriter *rewriter, const ir_op *op) {
    ir_attributes attributes = op->attributes;
    if (attributes.body)
        attributes.body = tpk_ir_transplant(attributes.body, rewriter->target->module);
    if (attributes.weights)
        attributes.weights = copy_band(attributes.weights, rewriter->target->module);
    tpk_ir_copy(rewriter, op, &attributes);
    return true;
}

const ir_graph *tpk_ir_transplant(const ir_graph *source, ir_module *module) {
    ir_rewriter rewriter;
    if (start(&rewriter, source, tpk_ir_graph_new(module), NULL)) {
        copy_parameters(&rewriter, 0);
        copy_ops(&rewriter, transplant_op);
    }
    if (source->module->status == TPK_OK)
        return tpk_ir_rewrite_end(&rewriter);
    tpk_ir_fail(module, source->module->status, "%s", tpk_last_error());
    return &module->empty_graph;
}
