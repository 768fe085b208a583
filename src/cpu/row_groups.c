/* Row groups.
 *
 * A recurrence works through its rows on one thread, so it runs in a loop whose tasks are groups of rows.
 * The ops between a recurrence and its gradient keep rows apart, so they can join that loop. A thread then
 * carries a group forward and backward while its tape is in cache, and the whole batch's tape never exists.
 *
 * A sum over rows is complete only after the loop. Whatever needs one belongs to a later stage, and each
 * stage has one loop. */
#include "cpu/recurrent.h"
#include "ir/outline.h"

/* Larger groups share more of a prefix and leave fewer sums to merge; smaller ones keep more threads busy. */
enum { MIN_GROUP_ROWS = 8, MAX_GROUP_ROWS = 32, WANTED_GROUPS = 64 };

/* Each group leaves its own sums, such as the gradient of a recurrent kernel. Where those are large there are
 * fewer groups, so that all of them come to this many elements, but not fewer than FEWEST_GROUPS. */
enum { MAX_SUM_ELEMENTS = 1 << 25, FEWEST_GROUPS = 8 };

/* Weights of this many elements leave the nearest caches, and each pass over them should serve more rows. */
enum { WIDE_SUM_ELEMENTS = 1 << 16, WIDE_GROUP_ROWS = 16 };

typedef enum { BEFORE_LOOP, IN_LOOP, AFTER_LOOP } phase;

typedef struct {
    int stage;
    phase phase;
    bool feeds_loop, feeds_others;
} placement;

static bool needs_loop(const ir_op *op) {
    return (op->def == &tpk_op_recurrent_forward || op->def == &tpk_op_recurrent_backward ||
            op->def == &tpk_op_scan || op->def == &tpk_op_sparse_sum) &&
           reads_batch(op);
}

static bool keeps_rows(const ir_op *op) {
    for (int i = 0; i < op->result_count; i++)
        if (!is_batched(&op->results[i].type))
            return false;
    return op->def != &tpk_op_parameter;
}

/* Gives each op its stage, and marks what depends on that stage's loop as after it. */
static void assign_stages(const ir_graph *graph, bool carry, placement *places) {
    for (int i = 0; i < graph->op_count; i++) {
        const ir_op *op = graph->ops[i];
        placement *place = &places[i];
        for (int j = 0; j < op->operand_count; j++) {
            if (!op->operands[j])
                continue;
            placement from = places[op->operands[j]->op->id];
            if (from.phase != BEFORE_LOOP && !(carry && is_batched(operand_type(op, j))))
                from = (placement){.stage = from.stage + 1};
            if (from.stage > place->stage || (from.stage == place->stage && from.phase != BEFORE_LOOP))
                *place = (placement){.stage = from.stage,
                                     .phase = from.phase == BEFORE_LOOP ? BEFORE_LOOP : AFTER_LOOP};
        }
        if (needs_loop(op))
            place->phase = IN_LOOP;
    }
}

/* Draws in what lies between the loop's ops, and what makes rows for them alone. */
static void draw_in_producers(const ir_graph *graph, bool carry, placement *places) {
    for (int i = 0; i < graph->output_count; i++)
        places[graph->outputs[i].value->op->id].feeds_others = true;
    for (int i = graph->op_count - 1; i >= 0; i--) {
        const ir_op *op = graph->ops[i];
        placement *place = &places[i];
        if (carry && place->feeds_loop &&
            (place->phase == AFTER_LOOP || (keeps_rows(op) && !place->feeds_others)))
            place->phase = IN_LOOP;
        for (int j = 0; j < op->operand_count; j++) {
            placement *from = op->operands[j] ? &places[op->operands[j]->op->id] : NULL;
            if (from && place->phase == IN_LOOP && from->stage == place->stage)
                from->feeds_loop = true;
            else if (from)
                from->feeds_others = true;
        }
    }
}

/* Whether an op after the loop can join it, and leave less to store than it reads from it. */
static bool shrinks(const ir_op *op, const placement *places, int64_t group_rows) {
    int64_t read = 0, written = 0;
    for (int i = 0; i < op->operand_count; i++) {
        const placement *from = op->operands[i] ? &places[op->operands[i]->op->id] : NULL;
        if (!from || from->stage != places[op->id].stage || from->phase == BEFORE_LOOP)
            continue;
        if (from->phase == AFTER_LOOP)
            return false;
        read += group_rows * span(operand_type(op, i), 1, operand_type(op, i)->rank);
    }
    for (int i = 0; i < op->result_count; i++) {
        const ir_type *type = &op->results[i].type;
        written += is_batched(type) ? group_rows * span(type, 1, type->rank) : element_count(type);
    }
    return (keeps_rows(op) || op->def->sums_rows) && written < read;
}

static void emit_loop(ir_rewriter *rewriter, const ir_op *const *ops, int count, int64_t group_rows) {
    ir_outline outline;
    if (!tpk_ir_outline(rewriter, ops, count, NULL, &outline))
        return;
    const ir_graph *body = tpk_ir_resize(outline.body, group_rows, NULL);
    const ir_op *loop =
        tpk_ir_emit(rewriter->target, &tpk_op_row_loop, &(ir_attributes){.body = body, .size = group_rows},
                    outline.arguments, body->parameter_count, body->output_count);
    for (int i = 0; i < body->output_count; i++) {
        ir_value *result = result_of(loop, i);
        const bool partial = !is_batched(&result->type) && result->type.element == IR_F32;
        rewriter->map[outline.leaving[i]->id] = partial ? tpk_ir_reduce_sum(result, 0, 1) : result;
    }
}

/* Emits one phase of one stage. `members` has room for every op. */
static void emit_phase(ir_rewriter *rewriter, const placement *places, placement wanted,
                       const ir_op **members, int64_t group_rows) {
    int count = 0;
    for (int i = 0; i < rewriter->source->op_count; i++) {
        const ir_op *op = rewriter->source->ops[i];
        if (places[i].stage != wanted.stage || places[i].phase != wanted.phase ||
            op->def == &tpk_op_parameter)
            continue;
        if (wanted.phase == IN_LOOP)
            members[count++] = op;
        else
            tpk_ir_copy(rewriter, op, NULL);
    }
    if (count > 0)
        emit_loop(rewriter, members, count, group_rows);
}

/* Only shapes decide this, since it decides the order of sums. */
static int64_t choose_group_rows(const ir_graph *graph, int64_t replicas) {
    int64_t rows = 1;
    for (int i = 0; i < graph->parameter_count; i++)
        if (is_batched(&graph->parameters[i]->type))
            rows = graph->parameters[i]->type.dims[0];
    int64_t sums = 1;
    for (int i = 0; i < graph->op_count; i++)
        for (int j = 0; needs_loop(graph->ops[i]) && j < graph->ops[i]->result_count; j++) {
            const ir_type *type = &graph->ops[i]->results[j].type;
            sums += !is_batched(type) && type->element == IR_F32 ? element_count(type) : 0;
        }
    const bool is_wide = sums >= WIDE_SUM_ELEMENTS && rows * replicas >= FEWEST_GROUPS * WIDE_GROUP_ROWS;
    const int64_t usual = min64(
        max64(rows * replicas / WANTED_GROUPS, is_wide ? WIDE_GROUP_ROWS : MIN_GROUP_ROWS), MAX_GROUP_ROWS);
    const int64_t most =
        max64(usual, ceil_div(rows * replicas, max64(MAX_SUM_ELEMENTS / max64(sums, 1), FEWEST_GROUPS)));
    return ceil_div(rows, ceil_div(rows, most));
}

const ir_graph *tpk_group_rows(const ir_graph *graph, const host_target *host) {
    ir_module *module = graph->module;
    placement *places = tpk_ir_allocate(module, graph->op_count, sizeof *places);
    const ir_op **members = tpk_ir_allocate(module, graph->op_count, sizeof(ir_op *));
    ir_rewriter rewriter;
    if (!places || !members || !tpk_ir_rewrite_begin(&rewriter, graph, NULL))
        return &module->empty_graph;
    const bool carry = applies(host, REWRITE_ROW_GROUPS);
    const int64_t group_rows = choose_group_rows(graph, host->replicas);
    assign_stages(graph, carry, places);
    draw_in_producers(graph, carry, places);
    int last_stage = 0;
    for (int i = 0; i < graph->op_count; i++) {
        if (places[i].phase == AFTER_LOOP && shrinks(graph->ops[i], places, group_rows))
            places[i].phase = IN_LOOP;
        last_stage = places[i].stage > last_stage ? places[i].stage : last_stage;
    }
    for (int stage = 0; stage <= last_stage; stage++)
        for (phase next = BEFORE_LOOP; next <= AFTER_LOOP; next++)
            emit_phase(&rewriter, places, (placement){.stage = stage, .phase = next}, members, group_rows);
    return tpk_ir_rewrite_end(&rewriter);
}
