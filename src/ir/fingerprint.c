/* Fingerprints of values. */
#include "ir/fingerprint.h"

#include <string.h>

static uint64_t mix_op(const ir_op *op, const uint64_t *hashes) {
    const ir_attributes *a = &op->attributes;
    const int64_t integers[] = {a->axis, a->count, a->start, a->size, a->sequences, a->flags};
    uint64_t hash = 0;
    memcpy(&hash, &a->number, sizeof hash);
    hash = mix_text(hash, op->def->name);
    hash = mix_text(hash, op->def == &tpk_op_parameter ? NULL : a->name);
    for (size_t i = 0; i < TPK_COUNT(integers); i++)
        hash = mix_bits(hash, (uint64_t)integers[i]);
    for (int i = 0; i < a->type.rank; i++) /* A transpose keeps its order there. */
        hash = mix_bits(hash, (uint64_t)a->type.dims[i]);
    for (const ir_window *w = a->window; w < a->window + IMAGE_AXES; w++) {
        const int64_t sizes[] = {w->size, w->stride, w->dilation, w->before};
        for (size_t i = 0; i < TPK_COUNT(sizes); i++)
            hash = mix_bits(hash, (uint64_t)sizes[i]);
    }
    if (a->weights) {
        const size_t outputs = (size_t)a->weights->outputs;
        hash = mix_bytes(hash, a->weights->first, outputs * sizeof(int32_t));
        hash = mix_bytes(hash, a->weights->weights, outputs * (size_t)a->weights->taps * sizeof(float));
    }
    for (int i = 0; i < op->operand_count; i++)
        hash = mix_bits(hash, op->operands[i] ? hashes[op->operands[i]->id] : 0);
    return a->body ? mix_bits(hash, tpk_ir_graph_fingerprint(a->body)) : hash;
}

uint64_t tpk_ir_graph_fingerprint(const ir_graph *graph) {
    const uint64_t *hashes = tpk_ir_fingerprints(graph);
    uint64_t hash = 0;
    for (int i = 0; hashes && i < graph->output_count; i++)
        hash = mix_bits(hash, hashes[graph->outputs[i].value->id]);
    return hash;
}

const uint64_t *tpk_ir_fingerprints(const ir_graph *graph) {
    uint64_t *hashes = tpk_ir_allocate(graph->module, graph->value_count, sizeof *hashes);
    for (int i = 0; hashes && i < graph->op_count; i++) {
        const ir_op *op = graph->ops[i];
        const uint64_t op_hash = mix_op(op, hashes);
        for (int j = 0; j < op->result_count; j++) {
            const ir_type *type = &op->results[j].type;
            uint64_t hash = mix_bits(mix_bits(op_hash, (uint64_t)j), type->element);
            for (int k = 0; k < type->rank; k++)
                hash = mix_bits(hash, (uint64_t)type->dims[k]);
            hashes[op->results[j].id] = hash;
        }
    }
    return hashes;
}
