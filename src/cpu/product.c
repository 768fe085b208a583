/* Running matrix products, in tiles. */
#include "cpu/product.h"

#include "cpu/epilogue.h"

/* About this many rows of the result to a task. */
enum { TILE_ROWS = 96 };

/* A product over rows packs its second operand again for each tile of rows, so those tiles are taller. */
enum { OVER_ROWS_TILE_ROWS = 256, WANTED_TASKS = 32 };

/* Each tile of columns copies its rows of the first operand, so tiles are twice as wide where the rows alone
 * make this many tasks. */
enum { AMPLE_TASKS = 16 };

/* What it costs to start on one matrix of a batched product, however small. */
enum { MATRIX_OVERHEAD = 100 };

/* The result of pack is (panels, depth, columns of a panel), which its `type` attribute gives. */
static const char *infer_pack(const ir_op *op, ir_type *results) {
    results[0] = op->attributes.type;
    return NULL;
}

ir_scope tpk_packing_scope(const ir_op *op) {
    return has_flag(op, PACK_PER_REPLICA) ? SCOPE_REPLICA : op->operands[0]->scope;
}

const ir_op_def tpk_op_pack = {.name = "pack",
                               .flag_names = {"bf16", "", "transposed", "per_replica"},
                               .infer = infer_pack,
                               .scope = tpk_packing_scope};

/* `size` is the number of columns. */
static const char *infer_packed_dot(const ir_op *op, ir_type *results) {
    const ir_type *a = operand_type(op, 0);
    results[0] = with_element(with_dim(*a, a->rank - 1, op->attributes.size), IR_F32);
    return last_dim(a) == operand_type(op, 1)->dims[1] ? NULL : "the contracted dimensions differ";
}

const ir_op_def tpk_op_packed_dot = {.name = "packed_dot", .flag_names = {"bf16"}, .infer = infer_packed_dot};

ir_value *tpk_ir_packed_dot(ir_value *a, ir_value *b, unsigned flags, const host_target *host) {
    const int contracted = (flags & DOT_TRANSPOSED) != 0;
    const int64_t depth = b->type.dims[contracted], columns = b->type.dims[1 - contracted];
    const int64_t panel = host->kernels->panel_columns;
    const ir_attributes packing = {.type = {.rank = 3, .dims = {ceil_div(columns, panel), depth, panel}},
                                   .flags = flags | packing_flag(host, a)};
    ir_value *operands[] = {a, tpk_ir_apply(&tpk_op_pack, &packing, &b, 1)};
    return tpk_ir_apply(&tpk_op_packed_dot, &(ir_attributes){.size = columns, .flags = flags & PRODUCT_BF16},
                        operands, 2);
}

static void run_pack(const task *t) {
    const ir_op *op = t->step->op;
    const ir_type *b = operand_type(op, 0), *packed = &op->results[0].type;
    const bool transposed = has_flag(op, DOT_TRANSPOSED);
    const int64_t depth = packed->dims[1];
    const range columns = piece_of(b->dims[!transposed], packed->dims[2], t->index);
    matrix_view view = {task_operand(t, 0), transposed ? 1 : b->dims[1], transposed ? b->dims[1] : 1};
    view.data += columns.first * view.column_stride;
    task_kernels(t)->pack((float *)task_result(t, 0) + columns.first * depth, view, depth, columns.count,
                          has_flag(op, PRODUCT_BF16));
}

void tpk_lower_pack(lowering *lower) {
    const ir_type *packed = &lower->op->results[0].type;
    tpk_add_step(lower,
                 (step){.run = run_pack, .tasks = packed->dims[0], .cost = (double)element_count(packed)}, 0);
}

static tiling tiles_of(const lowering *lower, int64_t rows, int64_t columns, int64_t most_rows) {
    const kernel_set *kernels = lower->schedule->host.kernels;
    const bool is_wide = ceil_div(rows, most_rows) * lower->schedule->host.replicas >= AMPLE_TASKS;
    tiling cut = {.tile_rows = tile_size(rows, most_rows, kernels->panel_rows),
                  .tile_columns =
                      tile_size(columns, is_wide ? 2 * TILE_COLUMNS : TILE_COLUMNS, kernels->panel_columns),
                  .parts = 1};
    cut.column_tiles = ceil_div(columns, cut.tile_columns);
    cut.tiles = ceil_div(rows, cut.tile_rows) * cut.column_tiles;
    return cut;
}

static tiling *keep_tiling(const lowering *lower, tiling cut) {
    tiling *plan = tpk_ir_allocate(lower->op->graph->module, 1, sizeof *plan);
    if (plan)
        *plan = cut;
    return plan;
}

const tiling *tpk_tile_sum(lowering *lower, int64_t rows, int64_t columns, int64_t terms, int64_t matrices) {
    tiling cut = tiles_of(lower, rows, columns, OVER_ROWS_TILE_ROWS);
    cut.parts =
        tpk_split_sum(lower, terms, ceil_div(WANTED_TASKS, cut.tiles * matrices), &cut.terms_per_part);
    return keep_tiling(lower, cut);
}

/* A task's tile of the result. */
static tile_place tile_of(const task *t, range *rows, range *columns) {
    const tiling *plan = t->step->plan;
    const ir_type type = live_type(t, &t->step->op->results[0].type);
    const int64_t tile = t->index / plan->parts;
    *rows = piece_of(span(&type, 0, type.rank - 1), plan->tile_rows, tile / plan->column_tiles);
    *columns = piece_of(last_dim(&type), plan->tile_columns, tile % plan->column_tiles);
    return (tile_place){rows->first * last_dim(&type) + columns->first, last_dim(&type), rows->count,
                        columns->count};
}

typedef struct {
    const kernel_set *kernels;
    stored_floats first;
    int64_t stride;
} stored_matrix;

static void read_stored(const void *context, float *block, int64_t stride, int64_t row, int64_t rows,
                        int64_t column, int64_t columns) {
    const stored_matrix *a = context;
    row_copy copy = {NULL, stored_at(a->first, row * a->stride + column), stride, a->stride, rows, columns,
                     false};
    copy.to = block;
    a->kernels->copy_rows(&copy);
}

/* `a` must last as long as the call. */
static void give_operand(gemm_call *call, const stored_matrix *a, bool transposed) {
    if (a->first.narrow)
        call->source = (matrix_source){read_stored, a, transposed};
    else
        call->a = (matrix_view){a->first.data, transposed ? 1 : a->stride, transposed ? a->stride : 1};
}

static void run_packed_dot(const task *t) {
    const ir_op *op = tpk_producer_in(t->step->op);
    range rows, columns;
    const tile_place place = tile_of(t, &rows, &columns);
    if (rows.count == 0)
        return;
    const int64_t depth = last_dim(operand_type(op, 0));
    const stored_matrix a = {task_kernels(t), stored_at(task_floats(t, 0), rows.first * depth), depth};
    carver scratch = {.base = t->scratch};
    const tile_sink sink = tpk_open_sink(t, &scratch, rows.count * columns.count);
    gemm_call call = {.rows = rows.count,
                      .columns = columns.count,
                      .depth = depth,
                      .packed_b = (const float *)task_operand(t, 1) + columns.first * depth,
                      .c_stride = sink.result ? place.stride : columns.count,
                      .bf16 = has_flag(op, PRODUCT_BF16),
                      .scratch = tpk_carve(&scratch, GEMM_SCRATCH_FLOATS, sizeof(float))};
    call.c = sink.result ? sink.result + place.first
                         : tpk_carve(&scratch, rows.count * columns.count, sizeof(float));
    give_operand(&call, &a, false);
    a.kernels->gemm(&call);
    if (!sink.result)
        tpk_write_tile(&sink, place, call.c, call.c_stride);
}

void tpk_lower_packed_dot(lowering *lower) {
    const ir_op *op = tpk_producer_in(lower->op);
    const ir_type *a = operand_type(op, 0);
    const int64_t rows = span(a, 0, a->rank - 1), columns = op->attributes.size;
    const tiling *plan = keep_tiling(lower, tiles_of(lower, rows, columns, TILE_ROWS));
    if (plan)
        tpk_add_tile_step(lower,
                          (step){.run = run_packed_dot,
                                 .tasks = plan->tiles,
                                 .cost = product_cost(rows, columns, last_dim(a)),
                                 .plan = plan},
                          (size_t)(GEMM_SCRATCH_FLOATS + plan->tile_rows * plan->tile_columns) *
                              sizeof(float));
}

void tpk_pack_rows(const kernel_set *kernels, const gemm_call *call, float *packed, stored_floats b,
                   int64_t stride) {
    matrix_view view = {b.data, stride, 1};
    if (b.narrow) {
        float *widened = packed + MXU_TILE * round_up(call->columns, kernels->panel_columns);
        kernels->copy_rows(&(row_copy){widened, b, call->columns, stride, call->depth, call->columns, false});
        view = (matrix_view){widened, call->columns, 1};
    }
    kernels->pack(packed, view, call->depth, call->columns, call->bf16);
}

static void run_dot_over_rows(const task *t) {
    const tiling *plan = t->step->plan;
    const kernel_set *kernels = task_kernels(t);
    const ir_type type = live_type(t, operand_type(t->step->op, 0));
    const int64_t part = t->index % plan->parts;
    const range terms = piece_of(span(&type, 0, type.rank - 1), plan->terms_per_part, part);
    range rows, columns;
    const tile_place place = tile_of(t, &rows, &columns);
    float *packed = (float *)t->scratch + GEMM_SCRATCH_FLOATS;
    gemm_call call = {.rows = rows.count,
                      .columns = columns.count,
                      .packed_b = packed,
                      .c = tpk_part(t, part) + place.first,
                      .c_stride = place.stride,
                      .bf16 = has_flag(t->step->op, PRODUCT_BF16),
                      .scratch = (float *)t->scratch};
    for (int64_t row = 0; terms.count == 0 && row < rows.count; row++)
        kernels->fill(call.c + row * call.c_stride, 0, columns.count);
    for (int64_t k = terms.first, end = k + terms.count; k < end; k += MXU_TILE) {
        const stored_matrix a = {kernels, stored_at(task_floats(t, 0), k * last_dim(&type) + rows.first),
                                 last_dim(&type)};
        call.depth = min64(MXU_TILE, end - k);
        call.accumulate = k > terms.first;
        give_operand(&call, &a, true);
        tpk_pack_rows(kernels, &call, packed, stored_at(task_floats(t, 1), k * place.stride + columns.first),
                      place.stride);
        kernels->gemm(&call);
    }
}

void tpk_lower_dot_over_rows(lowering *lower) {
    const ir_type *a = operand_type(lower->op, 0);
    const int64_t depth = span(a, 0, a->rank - 1), columns = last_dim(operand_type(lower->op, 1));
    const tiling *plan = tpk_tile_sum(lower, last_dim(a), columns, depth, 1);
    if (!plan)
        return;
    tpk_add_step(lower,
                 (step){.run = run_dot_over_rows,
                        .tasks = plan->tiles * plan->parts,
                        .cost = product_cost(last_dim(a), columns, depth),
                        .plan = plan},
                 (size_t)(GEMM_SCRATCH_FLOATS + packing_floats(plan->tile_columns)) * sizeof(float));
    tpk_add_sum_of_parts(lower);
}

/* A task of a batched product has one tile of the result in each of a run of matrices. */
typedef struct {
    int64_t rows, columns, depth, matrices, matrices_per_task;
    tiling cut;
} batched_plan;

/* Part of the matrix (rows, columns) at `data`, from (row, column) on. If `turned`, its transpose
 * is stored. */
static matrix_view corner_of(const float *data, int64_t rows, int64_t columns, bool turned, int64_t row,
                             int64_t column) {
    return turned ? (matrix_view){data + column * rows + row, 1, rows}
                  : (matrix_view){data + row * columns + column, columns, 1};
}

static void run_batched_dot(const task *t) {
    const ir_op *op = t->step->op;
    const batched_plan *plan = t->step->plan;
    const int64_t tile = t->index % plan->cut.tiles;
    const range matrices = piece_of(plan->matrices, plan->matrices_per_task, t->index / plan->cut.tiles);
    const range rows = piece_of(plan->rows, plan->cut.tile_rows, tile / plan->cut.column_tiles);
    const range columns = piece_of(plan->columns, plan->cut.tile_columns, tile % plan->cut.column_tiles);
    float *packed = (float *)t->scratch + GEMM_SCRATCH_FLOATS;
    gemm_call call = {.rows = rows.count,
                      .columns = columns.count,
                      .packed_b = packed,
                      .c_stride = plan->columns,
                      .bf16 = has_flag(op, PRODUCT_BF16),
                      .scratch = (float *)t->scratch};
    for (int64_t i = matrices.first; i < matrices.first + matrices.count; i++) {
        const float *a = (const float *)task_operand(t, 0) + i * plan->rows * plan->depth;
        const float *b = (const float *)task_operand(t, 1) + i * plan->depth * plan->columns;
        call.c = (float *)task_result(t, 0) + (i * plan->rows + rows.first) * plan->columns + columns.first;
        for (int64_t k = 0; k < plan->depth; k += MXU_TILE) {
            call.depth = min64(MXU_TILE, plan->depth - k);
            call.a = corner_of(a, plan->rows, plan->depth, has_flag(op, TRANSPOSE_A), rows.first, k);
            call.accumulate = k > 0;
            task_kernels(t)->pack(
                packed, corner_of(b, plan->depth, plan->columns, has_flag(op, TRANSPOSE_B), k, columns.first),
                call.depth, columns.count, call.bf16);
            task_kernels(t)->gemm(&call);
        }
    }
}

void tpk_lower_batched_dot(lowering *lower) {
    const ir_op *op = lower->op;
    const ir_type *a = operand_type(op, 0), *c = &op->results[0].type;
    batched_plan *plan = tpk_ir_allocate(op->graph->module, 1, sizeof *plan);
    if (!plan)
        return;
    *plan = (batched_plan){.rows = c->dims[c->rank - 2],
                           .columns = last_dim(c),
                           .depth = a->dims[a->rank - 1 - has_flag(op, TRANSPOSE_A)],
                           .matrices = span(c, 0, c->rank - 2)};
    plan->cut = tiles_of(lower, plan->rows, plan->columns, OVER_ROWS_TILE_ROWS);
    const double cost = product_cost(plan->rows, plan->columns, plan->depth);
    plan->matrices_per_task = 1 + (int64_t)(TASK_ELEMENTS / (cost + MATRIX_OVERHEAD));
    tpk_add_step(lower,
                 (step){.run = run_batched_dot,
                        .tasks = ceil_div(plan->matrices, plan->matrices_per_task) * plan->cut.tiles,
                        .cost = (cost + MATRIX_OVERHEAD) * (double)plan->matrices,
                        .plan = plan},
                 (size_t)(GEMM_SCRATCH_FLOATS + MXU_TILE * plan->cut.tile_columns) * sizeof(float));
}
