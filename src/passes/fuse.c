/* Fusion of element-wise ops.
 *
 * Ops join the open group of their shape and scope. A group is closed, and becomes a fused op, when anything
 * outside it first needs one of its results; until then nothing depends on it, so no cycle can form. */
#include "ir/outline.h"
#include "ops/interpreter.h"
#include "ops/ops.h"
#include "passes/passes.h"

typedef struct group {
    const ir_op *ops[MAX_FUSED_OPS];
    int count; /* 0 once closed. */
    struct group *older;
} group;

typedef struct {
    int max_ops;
    group *newest;
    group **group_of; /* By op id, while the group is open. */
    int *rounds;      /* By op id: see count_rounds. */
    ir_scope *scopes; /* By op id: see choose_scopes. */
} fusion;

static const char *infer_fused(const ir_op *op, ir_type *results) {
    for (int i = 0; i < op->result_count; i++) {
        results[i] = op->attributes.body->outputs[i].value->type;
        if (i < MAX_NARROW_RESULTS && (op->attributes.size >> i & 1))
            results[i].element = IR_BF16;
    }
    return NULL;
}

static tpk_status evaluate_fused(const ir_evaluation *e) {
    return tpk_ir_interpret(e->op->attributes.body, 1, e->float64, e->operands, e->results);
}

const ir_op_def tpk_op_fused = {.name = "fused", .infer = infer_fused, .evaluate = evaluate_fused};

/* These cost less to make again inside each fused op than to store. */
static bool repeats(const ir_op *op) {
    if (op->def == &tpk_op_broadcast)
        return !made_by(op->operands[0], &tpk_op_broadcast) && !made_by(op->operands[0], &tpk_op_constant);
    return op->def == &tpk_op_constant;
}

static void close_group(ir_rewriter *rewriter, group *closing) {
    fusion *self = rewriter->context;
    ir_outline outline;
    if (tpk_ir_outline(rewriter, closing->ops, closing->count, repeats, &outline)) {
        const ir_graph *body = outline.body;
        const ir_op *fused = tpk_ir_emit(rewriter->target, &tpk_op_fused, &(ir_attributes){.body = body},
                                         outline.arguments, body->parameter_count, body->output_count);
        for (int i = 0; i < body->output_count; i++)
            rewriter->map[outline.leaving[i]->id] = result_of(fused, i);
    }
    for (int i = 0; i < closing->count; i++)
        self->group_of[closing->ops[i]->id] = NULL;
    closing->count = 0;
}

/* How many rounds of work on the batch wait for each op, with a sum over the rows between each two. To fuse
 * ops that differ in this could make a round wait for a sum that it does not need. */
static void count_rounds(const ir_graph *graph, int *rounds) {
    for (int i = graph->op_count - 1; i >= 0; i--) {
        const ir_op *op = graph->ops[i];
        bool gives_rows = false;
        for (int j = 0; j < op->result_count; j++)
            gives_rows |= is_batched(&op->results[j].type);
        rounds[i] = (int)max64(rounds[i], gives_rows);
        for (int j = 0; j < op->operand_count; j++)
            if (op->operands[j]) {
                int *before = &rounds[op->operands[j]->op->id];
                *before = (int)max64(*before, rounds[i] + (!gives_rows && is_batched(operand_type(op, j))));
            }
    }
}

/* What depends on the weights alone, as the decay of an optimizer's slot does, is not worth a pass of its own
 * if only an update reads it. */
static void choose_scopes(const ir_graph *graph, const ir_uses *uses, ir_scope *scopes) {
    for (int i = graph->op_count - 1; i >= 0; i--) {
        if (!is_elementwise(graph->ops[i]))
            continue;
        const ir_value *result = graph->ops[i]->results;
        const ir_op *user = uses[result->id].only_user;
        const bool joins_user =
            result->scope == SCOPE_STATE && user && is_elementwise(user) && scopes[user->id] == SCOPE_STEP;
        scopes[i] = joins_user ? SCOPE_STEP : result->scope;
    }
}

static bool belongs(const fusion *self, const ir_op *op, const group *open) {
    const ir_value *result = &op->results[0], *member = &open->ops[0]->results[0];
    return self->rounds[op->id] == self->rounds[open->ops[0]->id] &&
           self->scopes[op->id] == self->scopes[open->ops[0]->id] &&
           tpk_type_same_shape(&result->type, &member->type);
}

/* The open group that an element-wise op joins. NULL if the module fails. */
static group *group_for(ir_rewriter *rewriter, const ir_op *op) {
    fusion *self = rewriter->context;
    group *unused = NULL;
    for (group *open = self->newest; open; open = open->older) {
        if (open->count > 0 && belongs(self, op, open)) {
            if (open->count == self->max_ops)
                close_group(rewriter, open);
            return open;
        }
        if (open->count == 0)
            unused = open;
    }
    if (unused)
        return unused;
    group *made = tpk_ir_allocate(op->graph->module, 1, sizeof *made);
    if (made) {
        made->older = self->newest;
        self->newest = made;
    }
    return made;
}

static void fuse_op(ir_rewriter *rewriter, const ir_op *op) {
    fusion *self = rewriter->context;
    group *joined = is_elementwise(op) ? group_for(rewriter, op) : NULL;
    for (int i = 0; i < op->operand_count; i++) {
        group *needed = op->operands[i] ? self->group_of[op->operands[i]->op->id] : NULL;
        if (needed && needed != joined)
            close_group(rewriter, needed);
    }
    if (joined) {
        joined->ops[joined->count++] = op;
        self->group_of[op->id] = joined;
    } else {
        tpk_ir_copy(rewriter, op, NULL);
    }
}

const ir_graph *tpk_fuse(const ir_graph *graph, int max_ops) {
    ir_module *module = graph->module;
    fusion self = {.max_ops = max_ops,
                   .group_of = tpk_ir_allocate(module, graph->op_count, sizeof(group *)),
                   .rounds = tpk_ir_allocate(module, graph->op_count, sizeof(int)),
                   .scopes = tpk_ir_allocate(module, graph->op_count, sizeof(ir_scope))};
    ir_rewriter rewriter;
    if (!self.group_of || !self.rounds || !self.scopes || !tpk_ir_rewrite_begin(&rewriter, graph, &self))
        return &module->empty_graph;
    count_rounds(graph, self.rounds);
    choose_scopes(graph, rewriter.uses, self.scopes);
    for (int i = 0; i < graph->op_count; i++)
        if (graph->ops[i]->def != &tpk_op_parameter && tpk_ir_is_live(rewriter.uses, graph->ops[i]))
            fuse_op(&rewriter, graph->ops[i]);
    for (group *open = self.newest; open; open = open->older)
        if (open->count > 0)
            close_group(&rewriter, open);
    return tpk_ir_rewrite(tpk_ir_rewrite_end(&rewriter), NULL, NULL);
}
