/* The projection of distinct ids.
 *
 * A product of gathered rows is a gather of the product: dot(gather(E, ids), W) = gather(dot(E', W),
 * index), where E' holds each id that occurs once. Backward, the gradients are summed by id and over the
 * replicas first, and multiplied once. Each rule here is exact on its own, so none depends on another
 * having applied. */
#include "cpu/host_ops.h"
#include "ir/rewrite.h"

/* Finding the distinct ids costs a little for each id of the vocabulary, used or not. */
enum { MAX_IDS_PER_PLACE = 64 };

/* A kept table may have this many elements, or as many as four embeddings, whichever is more. */
enum { KEPT_ELEMENTS = 1 << 24, KEPT_EMBEDDINGS = 4 };

/* How far through sums and products a gradient is followed. */
enum { MAX_DEPTH = 8 };

/* gather(table, index) */
typedef struct {
    ir_value *table, *index;
} lookup;

static bool is_shared(const ir_value *value) {
    return value->scope != SCOPE_REPLICA;
}

static lookup as_lookup(const ir_value *value) {
    const ir_op *gather = made_by(value, &tpk_op_gather);
    if (gather && is_batched(&value->type) && is_shared(gather->operands[0]) &&
        operand_type(gather, 0)->rank == 2)
        return (lookup){gather->operands[0], gather->operands[1]};
    return (lookup){NULL, NULL};
}

static const ir_op *find_distinct(const host_target *host, ir_value *ids, int64_t vocabulary,
                                  int counters_taken) {
    /* The same ids have the same count, whatever table they index. */
    return tpk_ir_distinct(ids, vocabulary, min64(vocabulary, element_count(&ids->type) * host->replicas),
                           counters_taken + ids->id + 1);
}

/* NULL if they are not worth finding. */
static const ir_op *distinct_ids(const host_target *host, ir_value *ids, int64_t vocabulary) {
    const int64_t places = element_count(&ids->type) * host->replicas;
    return applies(host, REWRITE_DISTINCT_IDS) && vocabulary / MAX_IDS_PER_PLACE <= places
               ? find_distinct(host, ids, vocabulary, 0)
               : NULL;
}

static ir_value *places_of(const ir_op *distinct, ir_value *ids) {
    return tpk_ir_gather(result_of(distinct, DISTINCT_PLACES), ids);
}

/* The same lookup in a table of only the rows that it reads; no table if that is not worth making. */
static lookup compact(const host_target *host, lookup from) {
    if (!from.table || from.table->type.rows != ROWS_FIXED)
        return from;
    const ir_op *distinct = distinct_ids(host, from.index, from.table->type.dims[0]);
    if (!distinct)
        return (lookup){NULL, NULL};
    ir_value *rows = tpk_ir_gather(from.table, result_of(distinct, DISTINCT_LIST));
    return (lookup){rows, places_of(distinct, from.index)};
}

static bool can_keep(const host_target *host, const ir_value *table, const ir_value *kernel,
                     int64_t columns) {
    const int64_t limit = max64(KEPT_ELEMENTS, KEPT_EMBEDDINGS * element_count(&table->type));
    return applies(host, REWRITE_KEPT_TABLES) && table->scope == SCOPE_STATE &&
           kernel->scope == SCOPE_STATE && table->type.dims[0] <= limit / columns;
}

static ir_value *project(const host_target *host, const ir_op *dot, ir_value *x, ir_value *kernel) {
    lookup from = as_lookup(x);
    if (!from.table || !is_shared(kernel) || has_flag(dot, DOT_OVER_ROWS))
        return NULL;
    if (!can_keep(host, from.table, kernel, last_dim(&dot->results[0].type)))
        from = compact(host, from);
    return from.table ? tpk_ir_gather(tpk_ir_dot(from.table, kernel, dot->attributes.flags), from.index)
                      : NULL;
}

static ir_value *add_bias(ir_value *x, const ir_value *addend) {
    const lookup from = as_lookup(x);
    const ir_op *broadcast = made_by(addend, &tpk_op_broadcast);
    if (!from.table || !made_by(from.table, &tpk_op_dot) || !broadcast || broadcast->attributes.axis != 0 ||
        operand_type(broadcast, 0)->rank != 1 || broadcast->operands[0]->scope > from.table->scope)
        return NULL;
    ir_value *bias = tpk_ir_broadcast(broadcast->operands[0], 0, from.table->type);
    return tpk_ir_gather(tpk_ir_add(from.table, bias), from.index);
}

/* Whether summing `gradient` by id first would shrink a product. */
static bool holds_product(const ir_value *gradient, int depth) {
    const ir_op *op = gradient->op;
    if (depth == MAX_DEPTH)
        return false;
    if (op->def == &tpk_op_map[MAP_ADD])
        return holds_product(op->operands[0], depth + 1) || holds_product(op->operands[1], depth + 1);
    return op->def == &tpk_op_dot && is_shared(op->operands[1]);
}

/* all_reduce(scatter_add(gradient, index)), into the rows of `table`, with the products taken last. */
static ir_value *sum_by_id(ir_value *gradient, ir_value *index, const ir_type *table, int depth) {
    const ir_op *op = gradient->op;
    if (!holds_product(gradient, depth))
        return tpk_ir_all_reduce(
            tpk_ir_scatter_add(gradient, index, with_dim(*table, 1, last_dim(&gradient->type))));
    ir_value *first = sum_by_id(op->operands[0], index, table, depth + 1);
    if (op->def == &tpk_op_dot)
        return tpk_ir_dot(first, op->operands[1], op->attributes.flags);
    return tpk_ir_add(first, sum_by_id(op->operands[1], index, table, depth + 1));
}

static ir_value *kernel_gradient(const host_target *host, const ir_op *dot) {
    if (!has_flag(dot, DOT_OVER_ROWS))
        return NULL;
    const lookup from = compact(host, as_lookup(dot->operands[0]));
    if (!from.table)
        return NULL;
    return tpk_ir_dot(from.table, sum_by_id(dot->operands[1], from.index, &from.table->type, 0),
                      dot->attributes.flags);
}

/* all_reduce(scatter), by way of the rows that have any terms. `depth` is as for sum_by_id. */
static ir_value *sum_distinct_rows(const ir_op *scatter, const ir_op *distinct, int depth) {
    const ir_type table =
        tpk_type_insert(with_element(result_of(distinct, DISTINCT_LIST)->type, IR_F32), 1, 0);
    ir_value *rows =
        sum_by_id(scatter->operands[0], places_of(distinct, scatter->operands[1]), &table, depth);
    return tpk_ir_gather_or_zero(rows, result_of(distinct, DISTINCT_PLACES));
}

static ir_value *embedding_gradient(const host_target *host, const ir_op *scatter) {
    const ir_type *embedding = &scatter->results[0].type;
    if (embedding->rank != 2 || !holds_product(scatter->operands[0], 0))
        return NULL;
    const ir_op *distinct = distinct_ids(host, scatter->operands[1], embedding->dims[0]);
    return distinct ? sum_distinct_rows(scatter, distinct, 0) : NULL;
}

/* The rules look at the target, so that one can build on what another made. */
static bool project_op(ir_rewriter *rewriter, const ir_op *op) {
    const host_target *host = rewriter->context;
    ir_value **operands = tpk_ir_mapped_operands(rewriter, op);
    ir_value *replacement = NULL;
    if (!operands)
        return false;
    if (op->def == &tpk_op_dot)
        replacement = project(host, op, operands[0], operands[1]);
    else if (op->def == &tpk_op_map[MAP_ADD])
        replacement = add_bias(operands[0], operands[1]);
    else if (op->def == &tpk_op_all_reduce && made_by(operands[0], &tpk_op_dot))
        replacement = kernel_gradient(host, operands[0]->op);
    else if (op->def == &tpk_op_all_reduce && made_by(operands[0], &tpk_op_scatter_add))
        replacement = embedding_gradient(host, operands[0]->op);
    return tpk_ir_replace(rewriter, op, replacement);
}

/* A bias's gradient is the sum of the sums by id, where the first pass has made those. */
static bool reuse_sums(ir_rewriter *rewriter, const ir_op *op) {
    const ir_op *const *scatter_of = rewriter->context;
    const ir_op *sum = op->def == &tpk_op_all_reduce ? made_by(op->operands[0], &tpk_op_reduce_sum) : NULL;
    const ir_op *scatter = sum ? scatter_of[sum->operands[0]->id] : NULL;
    if (!scatter || sum->attributes.axis != 0 || sum->results[0].type.rank != 1 ||
        !rewriter->map[scatter->operands[1]->id])
        return false;
    ir_value *by_id =
        tpk_ir_scatter_add(tpk_ir_mapped(rewriter, scatter->operands[0]),
                           tpk_ir_mapped(rewriter, scatter->operands[1]), scatter->attributes.type);
    return tpk_ir_replace(rewriter, op, tpk_ir_reduce_sum(tpk_ir_all_reduce(by_id), 0, 1));
}

typedef struct {
    const host_target *host;
    int counters_taken;
} sending;

/* A pod sends no row that the batch left untouched. This moves no product, so it changes no bit. */
static bool send_touched_rows(ir_rewriter *rewriter, const ir_op *op) {
    const ir_op *scatter = op->def == &tpk_op_all_reduce
                               ? made_by(tpk_ir_mapped(rewriter, op->operands[0]), &tpk_op_scatter_add)
                               : NULL;
    const ir_type *table = &op->results[0].type;
    if (!scatter || table->rank != 2 || table->rows != ROWS_FIXED)
        return false;
    const sending *context = rewriter->context;
    const ir_op *distinct =
        find_distinct(context->host, scatter->operands[1], table->dims[0], context->counters_taken);
    return tpk_ir_replace(rewriter, op, sum_distinct_rows(scatter, distinct, MAX_DEPTH));
}

const ir_graph *tpk_project_distinct_ids(const ir_graph *graph, const host_target *host) {
    host_target context = *host;
    graph = tpk_ir_rewrite(graph, project_op, &context);
    const ir_op **scatter_of = tpk_ir_allocate(graph->module, graph->value_count, sizeof(ir_op *));
    if (!scatter_of)
        return graph;
    for (int i = 0; i < graph->op_count; i++) {
        const ir_op *op = graph->ops[i];
        if (op->def == &tpk_op_scatter_add && op->results[0].type.rows != ROWS_FIXED)
            scatter_of[op->operands[0]->id] = op;
    }
    sending in_pod = {host, graph->value_count};
    graph = tpk_ir_rewrite(graph, reuse_sums, scatter_of);
    return host->pod ? tpk_ir_rewrite(graph, send_touched_rows, &in_pod) : graph;
}
