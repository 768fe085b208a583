/* Matrix products. Their reference evaluation is the MXU's contract. */
#include "ops/mxu.h"

static const char *infer_dot(const ir_op *op, ir_type *results) {
    const ir_type *a = operand_type(op, 0), *b = operand_type(op, 1);
    if (!is_float(a) || !is_float(b) || a->rank < 2 || b->rank < 2)
        return "it takes floats of rank 2 or more";
    if (has_flag(op, DOT_OVER_ROWS) && has_flag(op, DOT_TRANSPOSED))
        return "a product over rows cannot be transposed";
    if (has_flag(op, DOT_OVER_ROWS)) {
        const ir_type rows = with_dim(*a, a->rank - 1, last_dim(b));
        results[0] = matrix_type(last_dim(a), last_dim(b));
        return tpk_type_same_shape(&rows, b) ? NULL : "the contracted dimensions differ";
    }
    if (b->rank != 2 || b->rows != ROWS_FIXED)
        return "the second operand must be a matrix without a batch";
    const int contracted = has_flag(op, DOT_TRANSPOSED);
    results[0] = with_dim(*a, a->rank - 1, b->dims[1 - contracted]);
    return last_dim(a) == b->dims[contracted] ? NULL : "the contracted dimensions differ";
}

/* `depth` elements, `stride` apart. */
typedef struct {
    const double *first;
    int64_t stride;
} line;

static double product_of(const ir_evaluation *e, line a, line b, int64_t depth) {
    mxu_sum sum = mxu_begin(e);
    for (int64_t k = 0; k < depth; k++)
        mxu_add(&sum, a.first[k * a.stride], b.first[k * b.stride]);
    return mxu_total(&sum);
}

static tpk_status evaluate_dot(const ir_evaluation *e) {
    const ir_op *op = e->op;
    const ir_type *a = operand_type(op, 0), *c = &op->results[0].type;
    const bool over_rows = has_flag(op, DOT_OVER_ROWS), transposed = has_flag(op, DOT_TRANSPOSED);
    const int64_t rows = span(c, 0, c->rank - 1), columns = last_dim(c);
    const int64_t depth = over_rows ? span(a, 0, a->rank - 1) : last_dim(a);
    for (int64_t i = 0; i < rows; i++)
        for (int64_t j = 0; j < columns; j++) {
            const line x =
                over_rows ? (line){e->operands[0] + i, rows} : (line){e->operands[0] + i * depth, 1};
            const line y =
                transposed ? (line){e->operands[1] + j * depth, 1} : (line){e->operands[1] + j, columns};
            e->results[0][i * columns + j] = product_of(e, x, y, depth);
        }
    return TPK_OK;
}

static void differentiate_dot(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    ir_value *a = op->operands[0], *b = op->operands[1], *d = d_results[0];
    const unsigned precision = op->attributes.flags & PRODUCT_BF16;
    if (has_flag(op, DOT_OVER_ROWS)) {
        d_operands[0] = tpk_ir_dot(b, d, precision | DOT_TRANSPOSED);
        d_operands[1] = tpk_ir_dot(a, d, precision);
    } else if (has_flag(op, DOT_TRANSPOSED)) {
        d_operands[0] = tpk_ir_dot(d, b, precision);
        d_operands[1] = tpk_ir_dot(d, a, precision | DOT_OVER_ROWS);
    } else {
        d_operands[0] = tpk_ir_dot(d, b, precision | DOT_TRANSPOSED);
        d_operands[1] = tpk_ir_dot(a, d, precision | DOT_OVER_ROWS);
    }
}

const ir_op_def tpk_op_dot = {.name = "dot",
                              .flag_names = {"bf16", "over_rows", "transposed"},
                              .infer = infer_dot,
                              .evaluate = evaluate_dot,
                              .gradient = differentiate_dot,
                              .sums_rows = true};

ir_value *tpk_ir_dot(ir_value *a, ir_value *b, unsigned flags) {
    return tpk_ir_apply(&tpk_op_dot, &(ir_attributes){.flags = flags}, (ir_value *[]){a, b}, 2);
}

static const char *infer_batched_dot(const ir_op *op, ir_type *results) {
    const ir_type *a = operand_type(op, 0), *b = operand_type(op, 1);
    const int first = a->rank - 2;
    if (a->element != IR_F32 || b->element != IR_F32 || b->rank != a->rank || first < 1)
        return "it takes floats of one rank, 3 or more";
    const int a_turned = has_flag(op, TRANSPOSE_A), b_turned = has_flag(op, TRANSPOSE_B);
    const ir_type a_leading = tpk_type_remove(*a, first, 2), b_leading = tpk_type_remove(*b, first, 2);
    if (!tpk_type_same_shape(&a_leading, &b_leading))
        return "the leading dimensions differ";
    results[0] =
        with_dim(with_dim(*a, first, a->dims[first + a_turned]), first + 1, b->dims[first + !b_turned]);
    return a->dims[first + !a_turned] == b->dims[first + b_turned] ? NULL
                                                                   : "the contracted dimensions differ";
}

static tpk_status evaluate_batched_dot(const ir_evaluation *e) {
    const ir_op *op = e->op;
    const ir_type *a = operand_type(op, 0), *c = &op->results[0].type;
    const int64_t rows = c->dims[c->rank - 2], columns = last_dim(c), count = element_count(c);
    const int64_t depth = a->dims[a->rank - 1 - has_flag(op, TRANSPOSE_A)];
    for (int64_t at = 0; at < count; at++) {
        const int64_t matrix = at / columns / rows, i = at / columns % rows, j = at % columns;
        const double *left = e->operands[0] + matrix * rows * depth;
        const double *right = e->operands[1] + matrix * depth * columns;
        const line x = has_flag(op, TRANSPOSE_A) ? (line){left + i, rows} : (line){left + i * depth, 1};
        const line y = has_flag(op, TRANSPOSE_B) ? (line){right + j * depth, 1} : (line){right + j, columns};
        e->results[0][at] = product_of(e, x, y, depth);
    }
    return TPK_OK;
}

static void differentiate_batched_dot(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    ir_value *a = op->operands[0], *b = op->operands[1], *d = d_results[0];
    const unsigned precision = op->attributes.flags & PRODUCT_BF16;
    const bool a_turned = has_flag(op, TRANSPOSE_A), b_turned = has_flag(op, TRANSPOSE_B);
    d_operands[0] = a_turned
                        ? tpk_ir_batched_dot(b, d, precision | (b_turned ? TRANSPOSE_A : 0) | TRANSPOSE_B)
                        : tpk_ir_batched_dot(d, b, precision | (b_turned ? 0 : TRANSPOSE_B));
    d_operands[1] = b_turned
                        ? tpk_ir_batched_dot(d, a, precision | TRANSPOSE_A | (a_turned ? TRANSPOSE_B : 0))
                        : tpk_ir_batched_dot(a, d, precision | (a_turned ? 0 : TRANSPOSE_A));
}

const ir_op_def tpk_op_batched_dot = {.name = "batched_dot",
                                      .flag_names = {"bf16", "transpose_a", "transpose_b"},
                                      .infer = infer_batched_dot,
                                      .evaluate = evaluate_batched_dot,
                                      .gradient = differentiate_batched_dot};

ir_value *tpk_ir_batched_dot(ir_value *a, ir_value *b, unsigned flags) {
    return tpk_ir_apply(&tpk_op_batched_dot, &(ir_attributes){.flags = flags}, (ir_value *[]){a, b}, 2);
}
