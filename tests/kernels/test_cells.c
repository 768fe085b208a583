/* The recurrent kernels against Keras's equations in float64. */
#include "kernels/kernel_testing.h"

/* What the kernels promise of their activations. */
#define GATE_ERROR 3e-7
#define TANH_ULPS 7

enum { MAX_ROWS = 150, I = 0, F, G, O };

/* Every cell, with and without bf16 and dropout. */
enum { VARIANTS = 12, PLAIN_LSTM = 0, BF16_LSTM = 3 };

static const int64_t unit_counts[] = {1, 3, 8, 13, 16, 23, 32, 33, 50, 72, 100};

/* A step forward and back, with all that goes in and comes out. */
typedef struct {
    cell_shape shape;
    int64_t rows, gates, columns, record, state;
    float *kernel, *bias, *packed, *factors, *states, *d_after, *scratch;
    const float *inputs[MAX_ROWS];
    float *records, *next, *d_states, *d_bias, *terms;
    float *d_inputs[MAX_ROWS];
} step;

/* `count` runs of the width, with zeros past the units. */
static float *random_runs(const step *s, int64_t count, uint64_t *seed) {
    float *runs = zero_floats(count * s->shape.width);
    for (int64_t i = 0; i < count * s->shape.units; i++)
        runs[i / s->shape.units * s->shape.width + i % s->shape.units] = next_float(seed);
    return runs;
}

static step make_step(int64_t rows, int64_t units, int variant) {
    uint64_t seed = (uint64_t)(rows * 1000 + units);
    const cell_shape shape = {(cell_kind)(variant % 3), units, round_up(units, kernels->lanes),
                              variant / 3 % 2, variant / 6};
    step s = {.shape = shape,
              .rows = rows,
              .gates = gate_count(shape.cell),
              .columns = gate_count(shape.cell) * units,
              .record = record_parts(shape.cell) * shape.width,
              .state = state_count(shape.cell) * shape.width};
    s.kernel = random_floats(units * s.columns, 1 / sqrtf((float)units), &seed);
    s.bias = random_floats(units, 1, &seed);
    s.packed = guarded_floats(cell_packed_floats(&shape));
    kernels->recurrent.pack(&shape, s.packed, s.kernel, s.bias);
    s.factors = random_runs(&s, rows * s.gates, &seed);
    s.states = random_runs(&s, rows * state_count(shape.cell), &seed);
    s.d_after = random_runs(&s, rows * state_count(shape.cell), &seed);
    s.scratch = guarded_floats(cell_scratch_floats(&shape, rows));
    const float *table = random_floats(rows * s.columns, 3, &seed);
    for (int64_t row = 0; row < rows; row++)
        s.inputs[row] = table + (rows - 1 - row) * s.columns;
    return s;
}

static void allocate_results(step *s) {
    s->records = guarded_floats(s->rows * s->record);
    s->next = zero_floats(s->rows * s->record);
    s->d_states =
        memcpy(guarded_floats(s->rows * s->state), s->d_after, (size_t)(s->rows * s->state) * sizeof(float));
    s->d_bias = zero_floats(s->shape.width);
    s->terms = guarded_floats(s->rows * cell_term_floats(&s->shape));
    float *table = zero_floats(s->rows * s->columns);
    for (int64_t row = 0; row < s->rows; row++) {
        memcpy(s->records + row * s->record, s->states + row * s->state, (size_t)s->state * sizeof(float));
        s->d_inputs[row] = table + row * s->columns;
    }
}

static void run_rows(const step *s, int64_t row, int64_t rows, const bool *fresh) {
    const float *factors = s->factors + row * s->gates * s->shape.width;
    float *records = s->records + row * s->record;
    kernels->recurrent.forward(&(cell_forward_call){s->shape, rows, s->packed, s->inputs + row, factors,
                                                    records, s->next + row * s->record, s->scratch});
    kernels->recurrent.backward(&(cell_backward_call){
        s->shape, rows, s->packed, factors, records, s->d_states + row * s->state, s->d_inputs + row, fresh,
        s->d_bias, s->terms + row * cell_term_floats(&s->shape), s->scratch});
}

/* The same step with fresh results, computed `rows_a_call` at a time. */
static step run_step(step s, int64_t rows_a_call) {
    allocate_results(&s);
    for (int64_t row = 0; row < s.rows; row += rows_a_call)
        run_rows(&s, row, min64(rows_a_call, s.rows - row), NULL);
    return s;
}

static double sigmoid(double x) {
    return 1 / (1 + exp(-x));
}

static float factor_of(const step *s, int64_t row, int64_t gate, int64_t unit) {
    return s->shape.dropout ? s->factors[(row * s->gates + gate) * s->shape.width + unit] : 1;
}

/* What a gate's product reads of h. */
static double seen_h(const step *s, int64_t row, int64_t gate, int64_t unit) {
    return operand(s->states[row * s->state + unit] * factor_of(s, row, gate, unit), s->shape.bf16);
}

/* The gradient of a gate's product, as the kernel left it. */
static float d_product(const step *s, int64_t row, int64_t column) {
    return s->terms[row * cell_term_floats(&s->shape) + column / s->shape.units * s->shape.width +
                    column % s->shape.units];
}

/* One unit's part of a step. `bypass` is the gradient that reaches the old h past the product. */
typedef struct {
    double x[MAX_GATES], products[MAX_GATES], h, c, dh, dc, bias;
    double next_h, next_c, dx[MAX_GATES], d_products[MAX_GATES], d_old_c, bypass;
} unit_step;

static void expect_lstm(unit_step *u) {
    const double i = sigmoid(u->x[I] + u->products[I]), f = sigmoid(u->x[F] + u->products[F]);
    const double g = tanh(u->x[G] + u->products[G]), o = sigmoid(u->x[O] + u->products[O]);
    u->next_c = f * u->c + i * g;
    u->next_h = o * tanh(u->next_c);
    const double dc = u->dc + u->dh * o * (1 - pow(tanh(u->next_c), 2));
    u->d_products[I] = u->dx[I] = dc * g * i * (1 - i);
    u->d_products[F] = u->dx[F] = dc * u->c * f * (1 - f);
    u->d_products[G] = u->dx[G] = dc * i * (1 - g * g);
    u->d_products[O] = u->dx[O] = u->dh * tanh(u->next_c) * o * (1 - o);
    u->d_old_c = dc * f;
}

static void expect_gru(unit_step *u) {
    const double z = sigmoid(u->x[0] + u->products[0]), r = sigmoid(u->x[1] + u->products[1]);
    const double n = tanh(u->x[2] + r * (u->products[2] + u->bias));
    u->next_h = z * u->h + (1 - z) * n;
    u->dx[2] = u->dh * (1 - z) * (1 - n * n);
    u->d_products[2] = u->dx[2] * r;
    u->d_products[1] = u->dx[1] = u->dx[2] * (u->products[2] + u->bias) * r * (1 - r);
    u->d_products[0] = u->dx[0] = u->dh * (u->h - n) * z * (1 - z);
    u->bypass = u->dh * z;
}

static unit_step expect(const step *s, int64_t row, int64_t unit) {
    const int64_t at = row * s->state + unit, c_at = at + s->state - s->shape.width;
    unit_step u = {.h = (double)s->states[at],
                   .c = (double)s->states[c_at],
                   .dh = (double)s->d_after[at],
                   .dc = (double)s->d_after[c_at],
                   .bias = (double)s->bias[unit]};
    for (int64_t gate = 0, column = unit; gate < s->gates; gate++, column += s->shape.units) {
        u.x[gate] = (double)s->inputs[row][column];
        for (int64_t k = 0; k < s->shape.units; k++)
            u.products[gate] +=
                seen_h(s, row, gate, k) * operand(s->kernel[k * s->columns + column], s->shape.bf16);
    }
    if (s->shape.cell == CELL_LSTM) {
        expect_lstm(&u);
    } else if (s->shape.cell == CELL_GRU) {
        expect_gru(&u);
    } else {
        u.next_h = tanh(u.x[0] + u.products[0]);
        u.d_products[0] = u.dx[0] = u.dh * (1 - u.next_h * u.next_h);
    }
    return u;
}

/* No gate is off by more than about 5e-7, its sum's rounding included. A result has a few of them for
 * factors, beside others of size 2 at most. */
static const double CELL_TOLERANCE = 2e-6;

/* The products start from the kernel's own gradients, once those have passed, so that both sides round the
 * same floats to bf16. Their tolerance is the textbook bound on a sum of that many terms. */
static void check_unit(const step *s, int64_t row, int64_t unit, const unit_step *u) {
    assert_near(s->next[row * s->record + unit], u->next_h, CELL_TOLERANCE);
    if (s->shape.cell == CELL_LSTM) {
        assert_near(s->next[row * s->record + s->shape.width + unit], u->next_c, CELL_TOLERANCE);
        assert_near(s->d_states[row * s->state + s->shape.width + unit], u->d_old_c, CELL_TOLERANCE);
    }
    for (int64_t gate = 0, column = unit; gate < s->gates; gate++, column += s->shape.units) {
        assert_near(s->d_inputs[row][column], u->dx[gate], CELL_TOLERANCE);
        assert_near(d_product(s, row, column), u->d_products[gate],
                    CELL_TOLERANCE + (s->shape.bf16 ? 0x1p-8 * fabs(u->d_products[gate]) : 0));
    }
    double sum = u->bypass, magnitude = fabs(sum);
    for (int64_t j = 0; j < s->columns; j++) {
        const double term = operand(d_product(s, row, j), s->shape.bf16) *
                            operand(s->kernel[unit * s->columns + j], s->shape.bf16) *
                            (double)factor_of(s, row, j / s->shape.units, unit);
        sum += term;
        magnitude += fabs(term);
    }
    assert_near(s->d_states[row * s->state + unit], sum,
                (double)(s->columns + 3) * ROUNDOFF * magnitude + (u->bypass != 0 ? CELL_TOLERANCE : 0));
}

static void check_kernel_gradient(const step *s) {
    const int64_t first = s->rows / 10;
    float *total = zero_floats(cell_matrix_floats(&s->shape)),
          *gradient = guarded_floats(s->shape.units * s->columns);
    kernels->recurrent.sum_gradient(&s->shape, total, s->terms, first, s->scratch);
    kernels->recurrent.sum_gradient(&s->shape, total, s->terms + first * cell_term_floats(&s->shape),
                                    s->rows - first, s->scratch);
    kernels->recurrent.unpack_gradient(&s->shape, gradient, total);
    for (int64_t k = 0; k < s->shape.units; k++)
        for (int64_t j = 0; j < s->columns; j++) {
            double sum = 0, magnitude = 0;
            for (int64_t row = 0; row < s->rows; row++) {
                const double term =
                    seen_h(s, row, j / s->shape.units, k) * operand(d_product(s, row, j), s->shape.bf16);
                sum += term;
                magnitude += fabs(term);
            }
            assert_near(gradient[k * s->columns + j], sum, (double)(s->rows + 1) * ROUNDOFF * magnitude);
        }
}

static void check_step(int64_t rows, int64_t units, int variant) {
    const step s = run_step(make_step(rows, units, variant), rows);
    for (int64_t unit = 0; unit < units; unit++) {
        double d_bias = 0;
        for (int64_t row = 0; row < rows; row++) {
            const unit_step expected = expect(&s, row, unit);
            check_unit(&s, row, unit, &expected);
            d_bias += s.shape.cell == CELL_GRU ? expected.d_products[2] : 0;
        }
        assert_near(s.d_bias[unit], d_bias, (double)rows * CELL_TOLERANCE);
    }
    for (int64_t i = 0; i < rows * s.state; i++)
        if (i % s.shape.width >= units)
            assert_true(s.next[i / s.state * s.record + i % s.state] == 0 && s.d_states[i] == 0);
    check_kernel_gradient(&s);
    release_floats();
}

TEST(a_step_matches_float64) {
    for (int variant = 0; variant < VARIANTS; variant++) {
        for (size_t i = 0; i < TPK_COUNT(unit_counts); i++) {
            check_step(1, unit_counts[i], variant);
            check_step(unit_counts[i] > 50 ? 3 : 15, unit_counts[i], variant);
        }
        check_step(MAX_ROWS, 19, variant);
    }
    for (int variant = PLAIN_LSTM; variant <= BF16_LSTM; variant += BF16_LSTM) {
        check_step(75, 67, variant);
        check_step(2, 256, variant);
    }
}

static void assert_same_states(const step *a, const step *b, int64_t rows) {
    assert_same_floats(a->next, b->next, rows * a->record);
    assert_same_floats(a->d_states, b->d_states, rows * a->state);
    assert_same_floats(a->terms, b->terms, rows * cell_term_floats(&a->shape));
}

TEST(a_row_has_the_same_bits_in_a_call_of_any_size) {
    const int64_t rows_a_call[] = {1, 2, 3, 4, 5, 6, 7, 8, 13};
    for (int variant = 0; variant < VARIANTS; variant++) {
        const step whole =
            run_step(make_step(35, unit_counts[(size_t)variant * 7 % TPK_COUNT(unit_counts)], variant), 35);
        for (size_t j = 0; j < TPK_COUNT(rows_a_call); j++) {
            const step parts = run_step(whole, rows_a_call[j]);
            assert_same_states(&parts, &whole, whole.rows);
            assert_same_floats(parts.d_inputs[0], whole.d_inputs[0], whole.rows * whole.columns);
        }
        release_floats();
    }
}

TEST(rows_that_share_an_input_add_their_gradients_in_order) {
    const step apart = run_step(make_step(29, 37, BF16_LSTM), 29);
    step shared = apart;
    allocate_results(&shared);
    /* The first row to name some floats is fresh, and so must not see the NaNs that they hold. */
    float *got = guarded_floats(2 * apart.columns), *expected = zero_floats(2 * apart.columns);
    const bool fresh[MAX_ROWS] = {true, true};
    for (int64_t row = 0; row < apart.rows; row++) {
        const int64_t start = row % 3 == 0 ? 0 : apart.columns;
        shared.d_inputs[row] = got + start;
        for (int64_t j = 0; j < apart.columns; j++)
            expected[start + j] += apart.d_inputs[row][j];
    }
    run_rows(&shared, 0, shared.rows, fresh);
    assert_same_floats(got, expected, 2 * apart.columns);
}

TEST(nan_reaches_its_own_row_and_no_other) {
    for (int variant = 0; variant < VARIANTS; variant++) {
        step s = make_step(4, 5, variant);
        const step clean = run_step(s, 4);
        for (int64_t gate = 0; gate < s.gates; gate++) {
            float *input = zero_floats(s.columns);
            /* Rounding this NaN as a number would carry it into the sign, and leave a zero. */
            input[gate * s.shape.units] = from_bits(0x7fffffff);
            s.inputs[3] = input;
            s = run_step(s, 4);
            assert_true(isnan(s.next[3 * s.record]) && isnan(s.d_states[3 * s.state]));
            assert_same_states(&s, &clean, 3);
        }
        release_floats();
    }
}

/* One of an LSTM's activations of x. With h = 0, the new c is the forget gate if c = 1 and the candidate is
 * 0; it is the candidate if c = 0 and the input gate is wide open. */
static const float *activations(int64_t gate, const float *x, int64_t rows) {
    step s = make_step(rows, 1, PLAIN_LSTM);
    float *table = zero_floats(rows * s.gates);
    for (int64_t row = 0; row < rows; row++) {
        table[row * s.gates + I] = 100;
        table[row * s.gates + gate] = x[row];
        s.inputs[row] = table + row * s.gates;
        s.states[row * s.state] = 0;
        s.states[row * s.state + s.shape.width] = gate == F ? 1 : 0;
    }
    s = run_step(s, rows);
    float *y = guarded_floats(rows);
    for (int64_t row = 0; row < rows; row++)
        y[row] = s.next[row * s.record + s.shape.width];
    return y;
}

TEST(a_gate_has_a_small_absolute_error) {
    uint64_t seed = 1;
    for (int batch = 0; batch < 200; batch++) {
        const float *x = random_floats(MAX_ROWS, 20, &seed), *gates = activations(F, x, MAX_ROWS);
        for (int i = 0; i < MAX_ROWS; i++) {
            assert_near(gates[i], sigmoid((double)x[i]), GATE_ERROR);
            assert_true(gates[i] >= 0 && gates[i] <= 1);
        }
        release_floats();
    }
}

TEST(the_candidate_is_good_to_a_few_ulps) {
    uint64_t seed = 2;
    for (int batch = 0; batch < 200; batch++) {
        const float *x = random_floats(MAX_ROWS, batch % 2 ? 10 : ldexpf(1, -batch / 4), &seed);
        const float *y = activations(G, x, MAX_ROWS);
        for (int i = 0; i < MAX_ROWS; i++) {
            assert_near(ulps_between(y[i], tanh((double)x[i])), 0, TANH_ULPS);
            assert_true(fabsf(y[i]) <= 1);
        }
        release_floats();
    }
}

TEST(activations_saturate_exactly) {
    const float x[] = {-INFINITY, -3e38F, -1e4F, -17, 0, 17, 1e4F, 3e38F, INFINITY};
    const float gates[] = {0, 0, 0, 0, 0.5F, 1, 1, 1, 1}, candidates[] = {-1, -1, -1, -1, 0, 1, 1, 1, 1};
    assert_same_floats(activations(F, x, TPK_COUNT(x)), gates, TPK_COUNT(x));
    assert_same_floats(activations(G, x, TPK_COUNT(x)), candidates, TPK_COUNT(x));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        kernel_test(a_step_matches_float64),
        kernel_test(a_row_has_the_same_bits_in_a_call_of_any_size),
        kernel_test(rows_that_share_an_input_add_their_gradients_in_order),
        kernel_test(nan_reaches_its_own_row_and_no_other),
        kernel_test(a_gate_has_a_small_absolute_error),
        kernel_test(the_candidate_is_good_to_a_few_ulps),
        kernel_test(activations_saturate_exactly),
    };
    return run_on_every_set(tests, TPK_COUNT(tests));
}
