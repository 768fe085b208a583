/* Tiles, and the work of each kind of op. */
#include "tpu/work.h"

#include <math.h>

#include "ops/image.h"

/* Float32 products take six passes of bfloat16. The other two are estimates, in vector ops an element. */
enum { FLOAT32_PASSES = 6, TRANSCENDENTAL_OPS = 4, RANDOM_OPS = 40 };

static bool is_padding(const ir_op *op) {
    const ir_window *window = op->attributes.window;
    return op->def == &tpk_op_window_sum && window[HEIGHT].size * window[WIDTH].size == 1;
}

op_role tpk_role_of(const ir_op *op) {
    const ir_op_def *def = op->def;
    if (is_elementwise(op) || def == &tpk_op_slice || def == &tpk_op_concatenate ||
        def == &tpk_op_random_uniform)
        return ROLE_MAP;
    if (def == &tpk_op_parameter)
        return ROLE_STORED;
    if (def == &tpk_op_constant || def == &tpk_op_iota || def == &tpk_op_reshape ||
        def == &tpk_op_broadcast || def == &tpk_op_transpose || def == &tpk_op_reverse || is_padding(op))
        return ROLE_VIEW;
    if (def == &tpk_op_reduce_sum || def == &tpk_op_reduce_max || def == &tpk_op_all_finite)
        return ROLE_REDUCTION;
    return def == &tpk_op_scan || def == &tpk_op_all_reduce ? ROLE_ALONE : ROLE_HEAVY;
}

bool tpk_rounds_operands(const ir_op *op) {
    return (op->def == &tpk_op_dot || op->def == &tpk_op_batched_dot || op->def == &tpk_op_convolution) &&
           has_flag(op, PRODUCT_BF16);
}

bool tpk_only_moves(const ir_op *op) {
    const ir_op_def *def = op->def;
    return def == &tpk_op_slice || def == &tpk_op_concatenate || def == &tpk_op_max_pool ||
           def == &tpk_op_map[MAP_SELECT] || def == &tpk_op_map[MAP_MAXIMUM] ||
           def == &tpk_op_map[MAP_MINIMUM] || tpk_role_of(op) == ROLE_VIEW;
}

double tpk_elements_of(const ir_type *type) {
    double count = 1;
    for (int i = 0; i < type->rank; i++)
        count *= (double)type->dims[i];
    return count;
}

static double padded(double size, double unit) {
    return ceil(size / unit) * unit;
}

double tpk_padded_elements(const ir_type *type) {
    const double count = tpk_elements_of(type);
    if (type->rank < 2 || count == 0)
        return type->rank == 1 ? padded(count, LANES) : count;
    double least = INFINITY;
    for (int minor = 0; minor < type->rank; minor++)
        for (int second = 0; second < type->rank; second++) {
            const int64_t columns = type->dims[minor], rows = type->dims[second];
            const int64_t tile_rows = rows <= 2 ? 2 : rows <= 4 ? 4 : SUBLANES;
            if (minor != second)
                least = fmin(least, count / (double)columns / (double)rows *
                                        (double)round_up(columns, LANES) * (double)round_up(rows, tile_rows));
        }
    return least;
}

/* `count` products of (rows, depth) by (depth, columns). */
typedef struct {
    double count, rows, depth, columns;
} products;

static products products_of_dot(const ir_op *op, const ir_type *a, const ir_type *result) {
    const double columns = (double)last_dim(result), places = tpk_elements_of(result) / columns;
    if (op->def == &tpk_op_dot)
        return (products){1, places, tpk_elements_of(a) / places, columns};
    const double rows = (double)result->dims[result->rank - 2];
    return (products){places / rows, rows, tpk_elements_of(a) / places, columns};
}

/* The taps join the channels in one contraction. */
static products products_of_convolution(const ir_op *op, double images) {
    const ir_window *window = op->attributes.window;
    const bool over_rows = has_flag(op, CONVOLUTION_OVER_ROWS);
    const ir_type *kernel = over_rows ? &op->results[0].type : operand_type(op, 1);
    const double groups = (double)op->attributes.count;
    const double taps = (double)window[HEIGHT].size * (double)window[WIDTH].size;
    const double places = images * (double)window[HEIGHT].output * (double)window[WIDTH].output;
    const double in = (double)kernel->dims[2], out = (double)kernel->dims[3] / groups;
    if (over_rows)
        return (products){groups, taps * in, places, out};
    return has_flag(op, WINDOW_TRANSPOSED) ? (products){groups, places, taps * out, in}
                                           : (products){groups, places, taps * in, out};
}

static void add_products(const ir_op *op, products p, const tpu_generation *generation, op_work *total) {
    const double flops = 2 * p.count * p.rows * p.depth * p.columns, side = generation->mxu_side;
    const double padded_flops =
        2 * p.count * padded(p.rows, SUBLANES) * padded(p.depth, side) * padded(p.columns, side);
    /* The vector unit takes what would fill next to nothing of a tile, as a depthwise convolution would. */
    if (p.count > 1 && flops / peak_vector_ops(generation) < padded_flops / peak_flops(generation)) {
        total->vector_ops += flops;
        return;
    }
    total->flops += flops;
    total->padded_flops += padded_flops;
    total->issued_flops += padded_flops * (has_flag(op, PRODUCT_BF16) ? 1 : FLOAT32_PASSES);
}

static double ops_an_element(const ir_op *op) {
    static const bool is_transcendental[MAP_COUNT] = {
        [MAP_EXP] = true,  [MAP_LOG] = true,      [MAP_LOG1P] = true, [MAP_SQRT] = true,
        [MAP_TANH] = true, [MAP_LOGISTIC] = true, [MAP_ERF] = true,   [MAP_DIVIDE] = true};
    const ir_window *window = op->attributes.window;
    if (is_elementwise(op))
        return is_transcendental[function_of(op)] ? TRANSCENDENTAL_OPS : 1;
    if (op->def == &tpk_op_random_uniform)
        return RANDOM_OPS;
    return fmax(1, (double)window[HEIGHT].size * (double)window[WIDTH].size);
}

void tpk_add_work(const ir_op *op, int64_t rows, const tpu_generation *generation, op_work *total) {
    const op_role role = tpk_role_of(op);
    if (role == ROLE_STORED || role == ROLE_VIEW || role == ROLE_ALONE)
        return;
    const ir_type result = with_rows(op->results[0].type, rows);
    const ir_type first =
        op->operand_count > 0 && op->operands[0] ? with_rows(*operand_type(op, 0), rows) : result;
    if (op->def == &tpk_op_dot || op->def == &tpk_op_batched_dot)
        add_products(op, products_of_dot(op, &first, &result), generation, total);
    else if (op->def == &tpk_op_convolution)
        add_products(op, products_of_convolution(op, (double)first.dims[0]), generation, total);
    else
        total->vector_ops +=
            ops_an_element(op) * tpk_padded_elements(role == ROLE_REDUCTION ? &first : &result);
    if (op->def == &tpk_op_scatter_add) {
        const ir_type ids = with_rows(*operand_type(op, 1), rows);
        total->indices += tpk_elements_of(&ids);
    }
}
