/* Running matrix products, in tiles. */
#include "base/floats.h"
#include "cpu/step.h"
#include "ir/rewrite.h"
#include "passes/passes.h"

/* About this many rows and columns of the result to a task. */
enum { TILE_ROWS = 96, TILE_COLUMNS = 256 };

/* A product over rows packs its second operand again for each tile of rows, so those tiles are taller. */
enum { OVER_ROWS_TILE_ROWS = 256, WANTED_TASKS = 32 };

/* What it costs to start on one matrix of a batched product, however small. */
enum { MATRIX_OVERHEAD = 100 };

static double product_cost(int64_t rows, int64_t columns, int64_t depth) {
    return (double)rows * (double)max64(columns, 16) * (double)depth / 14;
}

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
    results[0] = with_dim(*a, a->rank - 1, op->attributes.size);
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

/* How a result is cut. Tasks go through the parts of the sum first, then the columns, then the rows. */
typedef struct {
    int64_t tile_rows, tile_columns, column_tiles, tiles, parts, terms_per_part;
} tiling;

/* Tiles of about equal size, none much larger than `most`, in whole panels. */
static int64_t tile_size(int64_t total, int64_t most, int64_t panel) {
    return round_up(ceil_div(total, ceil_div(total, most)), panel);
}

static tiling tiles_of(const lowering *lower, int64_t rows, int64_t columns, int64_t most_rows) {
    const kernel_set *kernels = lower->schedule->host.kernels;
    tiling cut = {.tile_rows = tile_size(rows, most_rows, kernels->panel_rows),
                  .tile_columns = tile_size(columns, TILE_COLUMNS, kernels->panel_columns),
                  .parts = 1};
    cut.column_tiles = ceil_div(columns, cut.tile_columns);
    cut.tiles = ceil_div(rows, cut.tile_rows) * cut.column_tiles;
    return cut;
}

static tiling *tile_result(const lowering *lower, int64_t most_rows) {
    const ir_type *c = &lower->op->results[0].type;
    tiling *plan = tpk_ir_allocate(lower->op->graph->module, 1, sizeof *plan);
    if (plan)
        *plan = tiles_of(lower, span(c, 0, c->rank - 1), last_dim(c), most_rows);
    return plan;
}

/* The part of a task's call that describes its tile of the result `c`. */
static gemm_call tile_call(const task *t, float *c, range *rows, range *columns) {
    const tiling *plan = t->step->plan;
    const ir_type type = live_type(t, &t->step->op->results[0].type);
    const int64_t tile = t->index / plan->parts;
    *rows = piece_of(span(&type, 0, type.rank - 1), plan->tile_rows, tile / plan->column_tiles);
    *columns = piece_of(last_dim(&type), plan->tile_columns, tile % plan->column_tiles);
    return (gemm_call){.rows = rows->count,
                       .columns = columns->count,
                       .c = c + rows->first * last_dim(&type) + columns->first,
                       .c_stride = last_dim(&type),
                       .bf16 = has_flag(t->step->op, PRODUCT_BF16),
                       .scratch = (float *)t->scratch};
}

static void run_packed_dot(const task *t) {
    range rows, columns;
    gemm_call call = tile_call(t, task_result(t, 0), &rows, &columns);
    call.depth = last_dim(operand_type(t->step->op, 0));
    call.a = (matrix_view){(const float *)task_operand(t, 0) + rows.first * call.depth, call.depth, 1};
    call.packed_b = (const float *)task_operand(t, 1) + columns.first * call.depth;
    if (rows.count > 0)
        task_kernels(t)->gemm(&call);
}

void tpk_lower_packed_dot(lowering *lower) {
    const ir_type *a = operand_type(lower->op, 0);
    const tiling *plan = tile_result(lower, TILE_ROWS);
    const double cost = product_cost(span(a, 0, a->rank - 1), lower->op->attributes.size, last_dim(a));
    if (plan)
        tpk_add_step(lower, (step){.run = run_packed_dot, .tasks = plan->tiles, .cost = cost, .plan = plan},
                     GEMM_SCRATCH_FLOATS * sizeof(float));
}

static const char *infer_fused_dot(const ir_op *op, ir_type *results) {
    return tpk_op_fused.infer(op, results);
}

const ir_op_def tpk_op_fused_dot = {.name = "fused_dot", .flag_names = {"bf16"}, .infer = infer_fused_dot};

/* A task takes whole rows, which must fit in the second-level cache. A few rows need their columns shared
 * out. */
enum { MAX_FUSED_COLUMNS = 4 * TILE_COLUMNS };

static bool can_join(const ir_rewriter *rewriter, const ir_op *fused, const ir_value *product) {
    const ir_value *result = &fused->results[0];
    if (!made_by(product, &tpk_op_packed_dot) || rewriter->uses[product->id].only_user != fused ||
        product->scope != result->scope || !tpk_type_same_shape(&product->type, &result->type))
        return false;
    const int64_t columns = last_dim(&product->type), rows = span(&product->type, 0, product->type.rank - 1);
    return columns <= MAX_FUSED_COLUMNS && rows >= TILE_ROWS * ceil_div(columns, TILE_COLUMNS);
}

static bool fuse_product(ir_rewriter *rewriter, const ir_op *op) {
    int chosen = op->def == &tpk_op_fused ? op->operand_count - 1 : -1;
    while (chosen >= 0 && !can_join(rewriter, op, op->operands[chosen]))
        chosen--;
    ir_value **operands = chosen < 0 ? NULL : tpk_ir_value_list(op->graph->module, op->operand_count + 1);
    if (!operands)
        return false;
    const ir_op *product = op->operands[chosen]->op;
    for (int i = 0; i < op->operand_count; i++)
        operands[i] = tpk_ir_mapped(rewriter, i == chosen ? product->operands[0] : op->operands[i]);
    operands[op->operand_count] = tpk_ir_mapped(rewriter, product->operands[1]);
    const ir_attributes attributes = {
        .body = op->attributes.body, .start = chosen, .flags = product->attributes.flags};
    const ir_op *joined = tpk_ir_emit(rewriter->target, &tpk_op_fused_dot, &attributes, operands,
                                      op->operand_count + 1, op->result_count);
    for (int i = 0; i < op->result_count; i++)
        rewriter->map[op->results[i].id] = result_of(joined, i);
    return true;
}

const ir_graph *tpk_fuse_products(const ir_graph *graph) {
    return tpk_ir_rewrite(tpk_ir_rewrite(graph, fuse_product, NULL), NULL, NULL);
}

/* The scratch has the body's part, the gemm's, and then the tile. */
typedef struct {
    const fused_plan *body;
    size_t body_bytes;
    int64_t tile_rows;
} fused_dot_plan;

static void run_fused_dot(const task *t) {
    const ir_op *op = t->step->op;
    const fused_dot_plan *plan = t->step->plan;
    const ir_type type = live_type(t, &op->results[0].type);
    const range rows = piece_of(span(&type, 0, type.rank - 1), plan->tile_rows, t->index);
    const int a = (int)op->attributes.start;
    const int64_t columns = last_dim(&type), depth = last_dim(operand_type(op, a));
    float *scratch = (float *)(t->scratch + plan->body_bytes), *tile = scratch + GEMM_SCRATCH_FLOATS;
    if (rows.count == 0)
        return;
    task_kernels(t)->gemm(
        &(gemm_call){.rows = rows.count,
                     .columns = columns,
                     .depth = depth,
                     .a = {(const float *)task_operand(t, a) + rows.first * depth, depth, 1},
                     .packed_b = task_operand(t, op->operand_count - 1),
                     .c = tile,
                     .c_stride = columns,
                     .bf16 = has_flag(op, PRODUCT_BF16),
                     .scratch = scratch});
    tpk_run_fused(t, plan->body, (range){rows.first * columns, rows.count * columns}, tile);
}

void tpk_lower_fused_dot(lowering *lower) {
    const ir_op *op = lower->op;
    const ir_type *c = &op->results[0].type;
    const int64_t rows = span(c, 0, c->rank - 1);
    fused_dot_plan *plan = tpk_ir_allocate(op->graph->module, 1, sizeof *plan);
    step added = {.run = run_fused_dot, .plan = plan};
    if (!plan)
        return;
    plan->body = tpk_plan_fused(op, &plan->body_bytes, &added.cost);
    plan->tile_rows = tiles_of(lower, rows, last_dim(c), TILE_ROWS).tile_rows;
    added.tasks = ceil_div(rows, plan->tile_rows);
    added.cost += product_cost(rows, last_dim(c), last_dim(operand_type(op, (int)op->attributes.start)));
    tpk_add_step(lower, added,
                 plan->body_bytes +
                     (size_t)(GEMM_SCRATCH_FLOATS + plan->tile_rows * last_dim(c)) * sizeof(float));
}

static void run_dot_over_rows(const task *t) {
    const tiling *plan = t->step->plan;
    const kernel_set *kernels = task_kernels(t);
    const ir_type a = live_type(t, operand_type(t->step->op, 0));
    const int64_t part = t->index % plan->parts;
    const range terms = piece_of(span(&a, 0, a.rank - 1), plan->terms_per_part, part);
    range rows, columns;
    gemm_call call = tile_call(t, tpk_part(t, part), &rows, &columns);
    float *packed = call.scratch + GEMM_SCRATCH_FLOATS;
    call.packed_b = packed;
    for (int64_t row = 0; terms.count == 0 && row < rows.count; row++)
        kernels->fill(call.c + row * call.c_stride, 0, columns.count);
    for (int64_t k = terms.first, end = k + terms.count; k < end; k += MXU_TILE) {
        const matrix_view b = {(const float *)task_operand(t, 1) + k * call.c_stride + columns.first,
                               call.c_stride, 1};
        call.depth = min64(MXU_TILE, end - k);
        call.a =
            (matrix_view){(const float *)task_operand(t, 0) + k * last_dim(&a) + rows.first, 1, last_dim(&a)};
        call.accumulate = k > terms.first;
        kernels->pack(packed, b, call.depth, columns.count, call.bf16);
        kernels->gemm(&call);
    }
}

void tpk_lower_dot_over_rows(lowering *lower) {
    const ir_type *a = operand_type(lower->op, 0);
    const int64_t depth = span(a, 0, a->rank - 1);
    tiling *plan = tile_result(lower, OVER_ROWS_TILE_ROWS);
    if (!plan)
        return;
    plan->parts = tpk_split_sum(lower, depth, ceil_div(WANTED_TASKS, plan->tiles), &plan->terms_per_part);
    tpk_add_step(lower,
                 (step){.run = run_dot_over_rows,
                        .tasks = plan->tiles * plan->parts,
                        .cost = product_cost(last_dim(a), last_dim(operand_type(lower->op, 1)), depth),
                        .plan = plan},
                 (size_t)(GEMM_SCRATCH_FLOATS + MXU_TILE * plan->tile_columns) * sizeof(float));
    tpk_add_sum_of_parts(lower);
}

/* A task of a batched product has one tile of the result in each of a run of matrices. */
typedef struct {
    int64_t rows, columns, depth, matrices, matrices_per_task;
    tiling cut;
} batched_plan;

/* Part of the matrix (rows, columns) at `data`, from (row, column) on. If `turned`, its transpose is stored.
 */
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
