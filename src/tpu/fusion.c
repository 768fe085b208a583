/* Deciding what is stored. An element-wise result is not, if its one user can compute it on the way, or if to
 * compute it again in each user reads no more than to fetch it. */
#include "tpu/fusion.h"

#include <math.h>

#include "ops/ops.h"

/* The most ops that are computed inside one user, or again inside several; and how many ops later that one
 * user may come, since their operands must live until then. */
enum { MAX_INLINED_OPS = 64, MAX_REPEATED_OPS = 16, MAX_USER_DISTANCE = 32 };

/* Lets a bias or a scale be read beside the operand. */
static const double REPEATED_BYTES_SLACK = 1.125;

bool tpk_op_is_used(const value_facts *facts, const ir_op *op) {
    for (int i = 0; i < op->result_count; i++)
        if (facts[op->results[i].id].uses > 0)
            return true;
    return false;
}

static void note_uses(const ir_op *op, value_facts *facts) {
    const op_role role = tpk_role_of(op);
    const value_facts *result = &facts[op->results[0].id];
    const value_facts direct = {.uses = 1,
                                .last_user = op->id,
                                .must_be_whole = role == ROLE_HEAVY || role == ROLE_ALONE,
                                .needs_float32 = !tpk_rounds_operands(op)};
    const value_facts *use = role == ROLE_VIEW ? result : &direct;
    const bool precedes_batch = result->precedes_batch || touches_batch(op);
    for (int i = 0; i < op->operand_count; i++) {
        if (!op->operands[i] || (i > 0 && op->operands[i] == op->operands[i - 1]))
            continue;
        value_facts *own = &facts[op->operands[i]->id];
        own->uses += use->uses;
        own->last_user = (int)max64(own->last_user, use->last_user);
        own->is_output |= use->is_output;
        own->is_update |= use->is_update;
        own->is_repeated |= op->def == &tpk_op_broadcast || use->is_repeated;
        own->must_be_whole |= use->must_be_whole;
        own->needs_float32 |= use->needs_float32;
        own->precedes_batch |= precedes_batch;
    }
}

static bool moves_bfloat16(const ir_op *op, const value_facts *facts) {
    bool any = false;
    for (int i = 0; i < op->operand_count; i++) {
        const ir_value *operand = op->operands[i];
        if (!operand || operand->type.element == IR_BOOL || made_by(operand, &tpk_op_constant))
            continue;
        if (facts[operand->id].width != 2)
            return false;
        any = true;
    }
    return any && tpk_only_moves(op);
}

/* A batch that only the matrix unit reads, and rounds, loses nothing by being fed and stored rounded. */
static int width_of(const ir_value *value, const value_facts *facts) {
    if (value->type.element != IR_F32)
        return value->type.element == IR_BOOL ? 1 : 4;
    const bool is_narrow = made_by(value, &tpk_op_map[MAP_ROUND]) || moves_bfloat16(value->op, facts) ||
                           (is_batched(&value->type) && !facts[value->id].needs_float32);
    return is_narrow ? 2 : 4;
}

static bool is_worth_storing(const ir_op *op, const value_facts *own) {
    if (own->is_output || own->is_repeated || own->inlined_ops > MAX_INLINED_OPS)
        return true;
    if (own->inlined_ops <= MAX_REPEATED_OPS && own->inlined_bytes <= REPEATED_BYTES_SLACK * own->bytes &&
        op->def != &tpk_op_random_uniform)
        return false;
    return own->uses > 1 || own->must_be_whole || own->last_user - op->id > MAX_USER_DISTANCE;
}

static void decide(const ir_value *value, value_facts *facts, const tpu_target *target) {
    const ir_op *op = value->op;
    const op_role role = tpk_role_of(op);
    const ir_type type = with_rows(value->type, target->rows);
    value_facts *own = &facts[value->id];
    own->width = width_of(value, facts);
    own->elements = tpk_elements_of(&type);
    own->bytes = tpk_padded_elements(&type) * own->width;
    own->inlined_ops = op->operand_count > 0;
    for (int i = 0; i < op->operand_count; i++) {
        if (!op->operands[i] || (i > 0 && op->operands[i] == op->operands[i - 1]))
            continue;
        const value_facts *operand = &facts[op->operands[i]->id];
        const double share = op->def == &tpk_op_slice ? own->elements / fmax(operand->elements, 1) : 1;
        own->inlined_bytes += share * (operand->is_stored ? operand->bytes : operand->inlined_bytes);
        own->inlined_ops += operand->is_stored ? 0 : operand->inlined_ops;
    }
    own->is_stored = role == ROLE_MAP    ? is_worth_storing(op, own)
                     : role == ROLE_VIEW ? own->inlined_ops > 2 * MAX_INLINED_OPS
                                         : true;
}

value_facts *tpk_decide_storage(const ir_graph *graph, const tpu_target *target, arena *memory) {
    value_facts *facts = tpk_arena_allocate(memory, (size_t)graph->value_count, sizeof *facts);
    if (!facts)
        return NULL;
    for (int i = 0; i < graph->output_count; i++) {
        value_facts *own = &facts[graph->outputs[i].value->id];
        own->uses++;
        own->is_output = own->needs_float32 = true;
        own->is_update |= graph->outputs[i].updates != UPDATES_NOTHING;
    }
    for (int i = graph->op_count - 1; i >= 0; i--)
        if (tpk_op_is_used(facts, graph->ops[i]))
            note_uses(graph->ops[i], facts);
    for (int i = 0; i < graph->op_count; i++)
        for (int j = 0; j < graph->ops[i]->result_count; j++)
            decide(&graph->ops[i]->results[j], facts, target);
    return facts;
}
