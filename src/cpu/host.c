/* The order of the host's passes. */
#include "cpu/host.h"

#include "base/options.h"
#include "cpu/buffer_plan.h"
#include "cpu/recurrent.h"
#include "passes/passes.h"

typedef struct {
    const char *name;
    unsigned rewrite;
} named_rewrite;

static const named_rewrite rewrites[] = {
    {"distinct_ids", REWRITE_DISTINCT_IDS},
    {"shared_prefix", REWRITE_SHARED_PREFIX},
    {"row_groups", REWRITE_ROW_GROUPS},
    {"shared_packing", REWRITE_SHARED_PACKING},
    {"fusion", REWRITE_FUSION},
    {"kept_tables", REWRITE_KEPT_TABLES},
    {"winograd", REWRITE_WINOGRAD},
};

tpk_status tpk_find_rewrite(const char *name, unsigned *rewrite) {
    const named_rewrite *row = TPK_FIND_ROW(rewrites, name, "rewrite");
    if (!row)
        return TPK_ERROR_ARGUMENT;
    *rewrite = row->rewrite;
    return TPK_OK;
}

static const ir_graph *verified(const ir_graph *graph) {
    tpk_ir_verify(graph);
    return graph;
}

static bool has_fused_kernel(const ir_op *op) {
    return tpk_can_lower(op->def) || tpk_has_recurrent_kernel(op);
}

static const ir_graph *lower_graph(const ir_graph *graph, host_target host);

static bool lower_scan_body(ir_rewriter *rewriter, const ir_op *op) {
    if (op->def != &tpk_op_scan)
        return false;
    ir_attributes attributes = op->attributes;
    attributes.body = lower_graph(attributes.body, *(const host_target *)rewriter->context);
    tpk_ir_copy(rewriter, op, &attributes);
    return true;
}

/* The passes that a scan's body needs too. */
static const ir_graph *lower_graph(const ir_graph *graph, host_target host) {
    graph = verified(tpk_decompose(graph, has_fused_kernel));
    graph = verified(tpk_ir_rewrite(graph, lower_scan_body, &host));
    graph = verified(tpk_select_kernels(graph, &host));
    if (!applies(&host, REWRITE_FUSION))
        return verified(tpk_fuse(graph, 1));
    return verified(tpk_fuse_products(verified(tpk_fuse(graph, MAX_FUSED_OPS))));
}

static bool is_overwritten_by_another(const ir_graph *graph, int output) {
    const ir_value *owner = owner_of(graph->outputs[output].value);
    for (int i = 0; i < graph->output_count; i++) {
        const int updates = graph->outputs[i].updates;
        if (i != output && updates != UPDATES_NOTHING && graph->parameters[updates] == owner)
            return true;
    }
    return false;
}

/* An output that is a parameter is copied out at the end of a run, by when an update may have overwritten
 * it. Such an output gets an op, a select being a copy of any element, so that the buffer plan can order
 * the two. */
static const ir_graph *copy_old_values(const ir_graph *graph) {
    graph = tpk_ir_rewrite(graph, NULL, NULL);
    for (int i = 0; i < graph->output_count; i++)
        if (is_overwritten_by_another(graph, i)) {
            ir_value *old = graph->outputs[i].value;
            ir_value *always = tpk_ir_constant(graph_of(old), with_element(old->type, IR_BOOL), 1);
            graph->outputs[i].value = tpk_ir_select(always, old, old);
        }
    return graph;
}

const ir_graph *tpk_host_program(const ir_graph *per_core, const host_target *host) {
    const ir_graph *projected = verified(tpk_project_distinct_ids(copy_old_values(per_core), host));
    const ir_graph *narrowed = verified(tpk_narrow_storage(lower_graph(projected, *host)));
    const ir_graph *program = verified(tpk_order_sums(verified(tpk_group_rows(narrowed, host))));
    /* The caller sizes a result by its scope in the per-core program. */
    for (int i = 0; i < program->output_count; i++)
        if ((program->outputs[i].value->scope == SCOPE_REPLICA) !=
            (per_core->outputs[i].value->scope == SCOPE_REPLICA))
            tpk_ir_fail(program->module, TPK_ERROR_INTERNAL, "a host pass changed the scope of output %d", i);
    return program;
}
