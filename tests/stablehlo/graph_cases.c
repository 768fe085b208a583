/* The graphs that XLA must run as the interpreter does. */
#include "graph_cases.h"

#include <float.h>
#include <math.h>

#include "ops/image.h"

#define GIVEN(t, type, ...) given_input(t, type, (double[]){__VA_ARGS__})

/* Rows that end within a run of counters and within its second half, folded rows, and no rows. */
static void draws(trial *t) {
    ir_value *key = GIVEN(t, with_element(FIXED(3), IR_I32), -123456789, INT32_MAX, 7);
    ir_value *rows = GIVEN(t, with_element(BATCH(CASE_ROWS), IR_I32), 0, 1, 2, 3, 4, 70000);
    give(tpk_ir_random_uniform(key, rows, 0, BATCH(CASE_ROWS, 5)));
    give(tpk_ir_random_uniform(key, rows, 1, SHAPED(-2, 2 * CASE_ROWS, 3, 9)));
    give(tpk_ir_random_uniform(key, NULL, 2, FIXED(2, 32)));
}

static void rounding(trial *t) {
    ir_value *x = GIVEN(t, FIXED(8), 1.00390625, 1.01171875, -1.0039064, FLT_MAX, 0, 2.9, -2.9, 1e10);
    give(tpk_ir_unary(MAP_ROUND, x));
    give(tpk_ir_convert(tpk_ir_convert(x, IR_I32), IR_F32));
}

static void finiteness(trial *t) {
    ir_value *x = GIVEN(t, FIXED(4), 1, 1e30, INFINITY, NAN), *zero = tpk_ir_constant_like(x, 0);
    for (int i = 0; i < 4; i++) {
        give(tpk_ir_all_finite(tpk_ir_slice(x, 0, i, 1), 0));
        give(tpk_ir_all_finite(tpk_ir_slice(x, 0, 0, i + 1), FINITE_SQUARES));
    }
    give(tpk_ir_all_finite(tpk_ir_slice(tpk_ir_binary(MAP_MAXIMUM, x, zero), 0, 3, 1), 0));
    give(tpk_ir_select(GIVEN(t, with_element(FIXED(4), IR_BOOL), 1, 0, 1, 0), x, zero));
}

/* Every element of each window ties, with and without a dilation. */
static void ties(trial *t) {
    ir_value *x = given_input(t, BATCH(CASE_ROWS, 4, 4, 1), NULL);
    for (int64_t dilation = 1; dilation <= 2; dilation++) {
        const ir_window window[] = {{4, 3, 2, 1, dilation, 1}, {4, 2, 2, 2, dilation, 0}};
        give_gradients(total(tpk_ir_max_pool(x, window)), 1);
    }
}

static void erf_everywhere(trial *t) {
    static const double ends[] = {1e-20, 1e-3, 0.9, 1.1, 3, 1e20};
    for (size_t i = 1; i < TPK_COUNT(ends); i++) {
        ir_value *x = ranged_input(t, FIXED(64), ends[i - 1], ends[i]);
        give(tpk_ir_unary(MAP_ERF, i % 2 ? x : tpk_ir_unary(MAP_NEGATE, x)));
    }
}

static void bf16_products(trial *t) {
    const ir_window window[] = {{4, 3, 2, 1, 1, 0}, {4, 3, 2, 1, 1, 0}};
    ir_value *x = random_input(t, BATCH(CASE_ROWS, 4, 4, 3)), *w = random_input(t, FIXED(3, 5));
    give(tpk_ir_dot(x, w, PRODUCT_BF16));
    give(tpk_ir_dot(x, x, PRODUCT_BF16 | DOT_OVER_ROWS));
    give(tpk_ir_batched_dot(x, x, PRODUCT_BF16 | TRANSPOSE_B));
    give(tpk_ir_convolve(x, random_input(t, FIXED(2, 2, 3, 2)), window, 1, PRODUCT_BF16));
}

static const struct {
    const char *name;
    void (*build)(trial *t);
    double tolerance;
} own_cases[] = {
    {"draws", draws, 0}, {"rounding", rounding, 0},     {"finiteness", finiteness, 0},
    {"ties", ties, 0},   {"erf", erf_everywhere, 3e-7}, {"bf16 products", bf16_products, 1e-6},
};

bool make_graph_case(int index, graph_case *made) {
    if ((size_t)index < TPK_COUNT(own_cases)) {
        *made = (graph_case){own_cases[index].name, trial_begin(1), own_cases[index].tolerance};
        own_cases[index].build(&made->trial);
        return true;
    }
    const op_case *row = op_case_at(index - (int)TPK_COUNT(own_cases));
    if (!row)
        return false;
    *made = (graph_case){row->name, differentiated_case(row), 1e-5};
    made->trial.graph
        ->output_count--; /* The loss's terms cancel, so its size is no measure of its rounding. */
    return true;
}
