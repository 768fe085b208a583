/* Moving a schedule's kept values into a shared layout. */
#include "cpu/shared_kept.h"

#include "cpu/buffer_plan.h"
#include "cpu/step.h"

static size_t find_place(kept_layout *layout, const ir_value *value, uint64_t fingerprint) {
    for (size_t i = 0; i < layout->count; i++)
        if (layout->places[i].fingerprint == fingerprint)
            return layout->places[i].offset;
    kept_place *places = tpk_arena_grow(&layout->memory, layout->places, layout->count, sizeof *places);
    if (!places) {
        tpk_ir_fail(value->op->graph->module, TPK_ERROR_MEMORY, "out of memory");
        return 0;
    }
    layout->places = places;
    places[layout->count] = (kept_place){fingerprint, layout->bytes};
    layout->bytes += aligned_bytes(byte_count(&value->type));
    return places[layout->count++].offset;
}

const schedule *tpk_share_kept(const schedule *plan, kept_layout *layout) {
    const ir_graph *graph = plan->graph;
    schedule *copy = tpk_ir_allocate(graph->module, 1, sizeof *copy);
    buffer *buffers = tpk_ir_allocate(graph->module, graph->value_count, sizeof *buffers);
    if (!copy || !buffers)
        return NULL;
    for (int i = 0; i < graph->op_count; i++) {
        const ir_op *op = graph->ops[i];
        for (const ir_value *value = op->results; value < op->results + op->result_count; value++) {
            const ir_value *owner = owner_of(value);
            buffers[value->id] = plan->buffers[value->id];
            if (buffers[value->id].space == SPACE_KEPT)
                buffers[value->id].place = find_place(layout, owner, plan->fingerprints[owner->id]);
        }
    }
    *copy = *plan;
    copy->buffers = buffers;
    copy->kept_bytes = layout->bytes;
    return graph->module->status == TPK_OK ? copy : NULL;
}

static void mark(const schedule *plan, const ir_value *value, bool *is_read) {
    if (value && plan->buffers[value->id].space == SPACE_ARGUMENT)
        is_read[plan->buffers[value->id].place] = true;
}

void tpk_mark_read_arguments(const schedule *plan, bool *is_read) {
    const ir_graph *graph = plan->graph;
    for (int i = 0; i < graph->op_count; i++)
        for (int j = 0; j < graph->ops[i]->operand_count && !is_kept(&plan->host, graph->ops[i]); j++)
            mark(plan, graph->ops[i]->operands[j], is_read);
    for (int i = 0; i < graph->output_count; i++)
        mark(plan, graph->outputs[i].value, is_read);
}
