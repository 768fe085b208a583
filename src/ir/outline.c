/* Outlining. */
#include "ir/outline.h"

typedef struct {
    const ir_rewriter *outer;
    ir_rewriter inner; /* From the same source into the body. */
    bool (*repeats)(const ir_op *op);
    ir_value **arguments;
} outliner;

/* Makes `value` available in the body. */
static void bring_in(outliner *self, const ir_value *value) {
    ir_graph *body = self->inner.target;
    if (!value || self->inner.map[value->id])
        return;
    if (self->repeats && self->repeats(value->op)) {
        for (int i = 0; i < value->op->operand_count; i++)
            bring_in(self, value->op->operands[i]);
        tpk_ir_copy(&self->inner, value->op, NULL);
        return;
    }
    self->arguments[body->parameter_count] = tpk_ir_mapped(self->outer, value);
    self->inner.map[value->id] = tpk_ir_parameter(body, NULL, value->type, value->scope);
}

bool tpk_ir_outline(const ir_rewriter *rewriter, const ir_op *const *ops, int count,
                    bool (*repeats)(const ir_op *op), ir_outline *outline) {
    const ir_graph *source = rewriter->source;
    ir_module *module = source->module;
    int operands = 0, results = 0;
    for (int i = 0; i < count; i++) {
        operands += ops[i]->operand_count;
        results += ops[i]->result_count;
    }
    /* The tables by value id are as long as the whole graph, so they are not left in the module. */
    arena scratch = {0};
    ir_value **map = tpk_arena_allocate(&scratch, (size_t)source->value_count, sizeof(ir_value *));
    int *uses_inside = tpk_arena_allocate(&scratch, (size_t)source->value_count, sizeof *uses_inside);
    if (!map || !uses_inside)
        tpk_ir_fail(module, TPK_ERROR_MEMORY, "out of memory");
    ir_graph *body = tpk_ir_graph_new(module);
    outliner self = {
        rewriter, {source, body, rewriter->uses, map, NULL}, repeats, tpk_ir_value_list(module, operands)};
    *outline = (ir_outline){body, self.arguments, tpk_ir_allocate(module, results, sizeof(ir_value *))};
    const bool ready = map && uses_inside && outline->arguments && outline->leaving;

    for (int i = 0; ready && i < count; i++) {
        for (int j = 0; j < ops[i]->operand_count; j++) {
            bring_in(&self, ops[i]->operands[j]);
            if (ops[i]->operands[j])
                uses_inside[ops[i]->operands[j]->id]++;
        }
        tpk_ir_copy(&self.inner, ops[i], NULL);
    }
    for (int i = 0; ready && i < count; i++)
        for (int j = 0; j < ops[i]->result_count; j++) {
            const ir_value *result = &ops[i]->results[j];
            if (uses_inside[result->id] < rewriter->uses[result->id].count) {
                outline->leaving[body->output_count] = result;
                tpk_ir_output(body, tpk_ir_mapped(&self.inner, result), UPDATES_NOTHING);
            }
        }
    tpk_arena_clear(&scratch);
    return ready && module->status == TPK_OK;
}
