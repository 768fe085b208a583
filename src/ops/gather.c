/* Reading the rows of a table by id, and adding to them by id. */
#include "ops/ops.h"

/* The shape of the ids, followed by that of a row of the table. */
static ir_type gathered_type(const ir_type *table, const ir_type *ids) {
    ir_type type = with_element(*ids, table->element);
    for (int i = 1; i < table->rank; i++)
        type = tpk_type_insert(type, type.rank, table->dims[i]);
    return type;
}

static const char *check_table(const ir_type *table, const ir_type *ids) {
    if (table->rank < 1 || is_batched(table))
        return "the table needs rows, and no batch";
    return ids->element == IR_I32 && ids->rank > 0 ? NULL : "the ids must be an array of integers";
}

/* Walks the elements of the gathered shape. The table's are read, or with `scatter` added to. */
static tpk_status move_rows(const ir_evaluation *e, const ir_type *table, bool scatter) {
    const int64_t width = span(table, 1, table->rank), count = element_count(operand_type(e->op, 1));
    for (int64_t i = 0; i < count; i++) {
        const int64_t id = (int64_t)e->operands[1][i];
        if (id < 0 || id >= table->dims[0])
            return TPK_FAIL(TPK_ERROR_DATA, "id %lld is outside a table of %lld rows", (long long)id,
                            (long long)table->dims[0]);
        for (int64_t j = 0; j < width; j++)
            e->results[0][(scatter ? id : i) * width + j] += e->operands[0][(scatter ? i : id) * width + j];
    }
    return TPK_OK;
}

static const char *infer_gather(const ir_op *op, ir_type *results) {
    results[0] = gathered_type(operand_type(op, 0), operand_type(op, 1));
    return check_table(operand_type(op, 0), operand_type(op, 1));
}

static tpk_status evaluate_gather(const ir_evaluation *e) {
    return move_rows(e, operand_type(e->op, 0), false);
}

static void differentiate_gather(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    d_operands[0] = tpk_ir_scatter_add(d_results[0], op->operands[1], *operand_type(op, 0));
}

const ir_op_def tpk_op_gather = {
    .name = "gather", .infer = infer_gather, .evaluate = evaluate_gather, .gradient = differentiate_gather};

ir_value *tpk_ir_gather(ir_value *table, ir_value *ids) {
    return tpk_ir_apply(&tpk_op_gather, NULL, (ir_value *[]){table, ids}, 2);
}

static const char *infer_scatter_add(const ir_op *op, ir_type *results) {
    results[0] = op->attributes.type;
    const ir_type updates = gathered_type(results, operand_type(op, 1));
    if (updates.element != IR_F32 || !tpk_type_equal(&updates, operand_type(op, 0)))
        return "the updates must be a row of floats for each id";
    return check_table(results, operand_type(op, 1));
}

static tpk_status evaluate_scatter_add(const ir_evaluation *e) {
    return move_rows(e, &e->op->results[0].type, true);
}

static void differentiate_scatter_add(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    d_operands[0] = tpk_ir_gather(d_results[0], op->operands[1]);
}

const ir_op_def tpk_op_scatter_add = {.name = "scatter_add",
                                      .infer = infer_scatter_add,
                                      .evaluate = evaluate_scatter_add,
                                      .gradient = differentiate_scatter_add,
                                      .sums_rows = true};

ir_value *tpk_ir_scatter_add(ir_value *updates, ir_value *ids, ir_type table) {
    return tpk_ir_apply(&tpk_op_scatter_add, &(ir_attributes){.type = table}, (ir_value *[]){updates, ids},
                        2);
}
