/* The LSTM kernels against Keras's equations in float64. */
#include "kernels/kernel_testing.h"

/* What the kernels promise of their activations. */
#define GATE_ERROR 3e-7
#define TANH_ULPS 7

enum { MAX_ROWS = 150, MAX_UNITS = 256, I = 0, F, G, O, GATES };

static const int64_t unit_counts[] = {1, 3, 8, 13, 16, 23, 32, 33, 50, 72, 100};

/* A step forward and back, with all that goes in and comes out. */
typedef struct {
    int64_t rows, units, width;
    bool bf16;
    float *kernel, *packed, *h, *c, *dh_after, *dc_after;
    const float *inputs[MAX_ROWS];
    float *next_h, *next_c, *output, *saved, *dh, *dc, *d_gates;
    float *d_inputs[MAX_ROWS];
} step;

static float *random_state(const step *s, float limit, bool bf16, uint64_t *seed) {
    float *state = zero_floats(s->rows * s->width);
    for (int64_t row = 0; row < s->rows; row++)
        for (int64_t j = 0; j < s->units; j++)
            state[row * s->width + j] = (float)operand(limit * next_float(seed), bf16);
    return state;
}

static step make_step(int64_t rows, int64_t units, bool bf16) {
    uint64_t seed = (uint64_t)(rows * 1000 + units);
    step s = {.rows = rows, .units = units, .width = round_up(units, kernels->lanes), .bf16 = bf16};
    s.kernel = random_floats(GATES * units * units, 1 / sqrtf((float)units), &seed);
    s.packed = guarded_floats(8 * s.width * s.width);
    kernels->recurrent.lstm_pack(s.packed, s.kernel, units, bf16);
    s.h = random_state(&s, 1, bf16, &seed);
    s.c = random_state(&s, 2, false, &seed);
    s.dh_after = random_state(&s, 1, false, &seed);
    s.dc_after = random_state(&s, 1, false, &seed);
    const float *table = random_floats(rows * GATES * units, 3, &seed);
    for (int64_t row = 0; row < rows; row++)
        s.inputs[row] = table + (rows - 1 - row) * GATES * units;
    return s;
}

static void allocate_results(step *s) {
    const int64_t floats = s->rows * s->width;
    s->next_h = guarded_floats(floats);
    s->next_c = guarded_floats(floats);
    s->output = guarded_floats(floats);
    s->saved = guarded_floats(LSTM_SAVED_WIDTHS * floats);
    s->dh = memcpy(guarded_floats(floats), s->dh_after, (size_t)floats * sizeof(float));
    s->dc = memcpy(guarded_floats(floats), s->dc_after, (size_t)floats * sizeof(float));
    s->d_gates = guarded_floats(GATES * floats);
    float *table = zero_floats(s->rows * GATES * s->units);
    for (int64_t row = 0; row < s->rows; row++)
        s->d_inputs[row] = table + row * GATES * s->units;
}

static lstm_forward_call forward_call(const step *s, int64_t row, int64_t rows) {
    const int64_t at = row * s->width;
    return (lstm_forward_call){.rows = rows,
                               .units = s->units,
                               .bf16 = s->bf16,
                               .packed = s->packed,
                               .inputs = s->inputs + row,
                               .h = s->h + at,
                               .c = s->c + at,
                               .next_h = s->next_h + at,
                               .next_c = s->next_c + at,
                               .output = s->output + at,
                               .saved = s->saved + LSTM_SAVED_WIDTHS * at};
}

static lstm_backward_call backward_call(const step *s, int64_t row, int64_t rows) {
    const int64_t at = row * s->width;
    return (lstm_backward_call){.rows = rows,
                                .units = s->units,
                                .bf16 = s->bf16,
                                .packed = s->packed,
                                .saved = s->saved + LSTM_SAVED_WIDTHS * at,
                                .c = s->c + at,
                                .dh = s->dh + at,
                                .dc = s->dc + at,
                                .d_inputs = s->d_inputs + row,
                                .d_gates = s->d_gates + GATES * at};
}

/* The same step with fresh results, computed `rows_a_call` at a time. */
static step run_step(step s, int64_t rows_a_call) {
    allocate_results(&s);
    for (int64_t row = 0; row < s.rows; row += rows_a_call) {
        const int64_t rows = min64(rows_a_call, s.rows - row);
        const lstm_forward_call forward = forward_call(&s, row, rows);
        const lstm_backward_call backward = backward_call(&s, row, rows);
        kernels->recurrent.lstm_forward(&forward);
        kernels->recurrent.lstm_backward(&backward);
    }
    return s;
}

static double sigmoid(double x) {
    return 1 / (1 + exp(-x));
}

/* No gate is off by more than about 5e-7, its sum's rounding included. A result has a few of them for
 * factors, beside others of size 2 at most. */
static void check_cell(const step *s, int64_t row, int64_t unit) {
    const double tolerance = 2e-6;
    const int64_t at = row * s->width + unit;
    double z[GATES];
    for (int64_t gate = 0; gate < GATES; gate++) {
        const int64_t column = gate * s->units + unit;
        z[gate] = (double)s->inputs[row][column];
        for (int64_t k = 0; k < s->units; k++)
            z[gate] +=
                (double)s->h[row * s->width + k] * operand(s->kernel[k * GATES * s->units + column], s->bf16);
    }
    const double i = sigmoid(z[I]), f = sigmoid(z[F]), g = tanh(z[G]), o = sigmoid(z[O]);
    const double c = f * (double)s->c[at] + i * g;
    assert_near(s->next_c[at], c, tolerance);
    assert_near(s->output[at], o * tanh(c), tolerance);
    assert_near(s->next_h[at], operand(s->output[at], s->bf16), 0);

    const double dh = (double)s->dh_after[at];
    const double dc = (double)s->dc_after[at] + dh * o * (1 - tanh(c) * tanh(c));
    const float *dz = s->d_inputs[row] + unit;
    assert_near(dz[I * s->units], dc * g * i * (1 - i), tolerance);
    assert_near(dz[F * s->units], dc * (double)s->c[at] * f * (1 - f), tolerance);
    assert_near(dz[G * s->units], dc * i * (1 - g * g), tolerance);
    assert_near(dz[O * s->units], dh * tanh(c) * o * (1 - o), tolerance);
    assert_near(s->dc[at], dc * f, tolerance);
}

/* The products start from the gate gradients that check_cell has passed, so that both sides round the same
 * floats to bf16. Their tolerance is the textbook bound on a sum of that many terms. */
static void check_dh(const step *s, int64_t row, int64_t unit) {
    const int64_t terms = GATES * s->units;
    double sum = 0, magnitude = 0;
    for (int64_t j = 0; j < terms; j++) {
        const double term =
            operand(s->d_inputs[row][j], s->bf16) * operand(s->kernel[unit * terms + j], s->bf16);
        sum += term;
        magnitude += fabs(term);
    }
    assert_near(s->dh[row * s->width + unit], sum, (double)(terms + 1) * ROUNDOFF * magnitude);
}

static void check_kernel_gradient(const step *s) {
    const int64_t columns = GATES * s->units, first = s->rows / 10;
    float *total = zero_floats(GATES * s->width * s->width), *gradient = guarded_floats(s->units * columns);
    kernels->recurrent.lstm_sum_gradient(total, s->h, s->d_gates, first, s->units);
    kernels->recurrent.lstm_sum_gradient(total, s->h + first * s->width,
                                         s->d_gates + first * GATES * s->width, s->rows - first, s->units);
    kernels->recurrent.lstm_unpack_gradient(gradient, total, s->units);
    for (int64_t k = 0; k < s->units; k++)
        for (int64_t j = 0; j < columns; j++) {
            double sum = 0, magnitude = 0;
            for (int64_t row = 0; row < s->rows; row++) {
                const double term = (double)s->h[row * s->width + k] * operand(s->d_inputs[row][j], s->bf16);
                sum += term;
                magnitude += fabs(term);
            }
            assert_near(gradient[k * columns + j], sum, (double)(s->rows + 1) * ROUNDOFF * magnitude);
        }
}

static void check_step(int64_t rows, int64_t units, bool bf16) {
    const step s = run_step(make_step(rows, units, bf16), rows);
    for (int64_t row = 0; row < rows; row++) {
        for (int64_t unit = 0; unit < units; unit++) {
            check_cell(&s, row, unit);
            check_dh(&s, row, unit);
        }
        for (int64_t at = row * s.width + units; at < (row + 1) * s.width; at++)
            assert_true(s.next_h[at] == 0 && s.next_c[at] == 0 && s.output[at] == 0 && s.dh[at] == 0 &&
                        s.dc[at] == 0);
    }
    check_kernel_gradient(&s);
    release_floats();
}

TEST(a_step_matches_float64) {
    for (int bf16 = 0; bf16 < 2; bf16++) {
        for (size_t i = 0; i < TPK_COUNT(unit_counts); i++) {
            check_step(1, unit_counts[i], bf16);
            check_step(14, unit_counts[i], bf16);
        }
        check_step(MAX_ROWS, 19, bf16);
        check_step(75, 67, bf16);
        check_step(5, MAX_UNITS, bf16);
    }
}

static void assert_same_states(const step *a, const step *b, int64_t rows) {
    assert_same_floats(a->next_h, b->next_h, rows * a->width);
    assert_same_floats(a->next_c, b->next_c, rows * a->width);
    assert_same_floats(a->dh, b->dh, rows * a->width);
    assert_same_floats(a->dc, b->dc, rows * a->width);
    assert_same_floats(a->d_gates, b->d_gates, rows * GATES * a->width);
}

TEST(a_row_has_the_same_bits_in_a_call_of_any_size) {
    const int64_t rows_a_call[] = {1, 2, 3, 4, 5, 6, 7, 8, 13};
    for (size_t i = 0; i < TPK_COUNT(unit_counts); i++) {
        const step whole = run_step(make_step(35, unit_counts[i], i % 2), 35);
        for (size_t j = 0; j < TPK_COUNT(rows_a_call); j++) {
            const step parts = run_step(whole, rows_a_call[j]);
            assert_same_states(&parts, &whole, whole.rows);
            assert_same_floats(parts.d_inputs[0], whole.d_inputs[0], whole.rows * GATES * whole.units);
        }
        release_floats();
    }
}

TEST(results_that_are_not_wanted_change_nothing_else) {
    for (size_t i = 0; i < TPK_COUNT(unit_counts); i++) {
        const step full = run_step(make_step(7, unit_counts[i], i % 2), 7);
        step bare = full;
        allocate_results(&bare);
        lstm_forward_call forward = forward_call(&bare, 0, bare.rows);
        forward.output = forward.saved = NULL;
        kernels->recurrent.lstm_forward(&forward);
        lstm_backward_call backward = backward_call(&bare, 0, bare.rows);
        backward.saved = full.saved;
        backward.d_inputs = NULL;
        kernels->recurrent.lstm_backward(&backward);
        assert_same_states(&bare, &full, full.rows);
        release_floats();
    }
}

TEST(rows_that_share_an_input_add_their_gradients_in_order) {
    const step apart = run_step(make_step(29, 37, true), 29);
    const int64_t columns = GATES * apart.units;
    step shared = apart;
    allocate_results(&shared);
    /* The first row to name some floats is fresh, and so must not see the NaNs that they hold. */
    float *got = guarded_floats(2 * columns), *expected = zero_floats(2 * columns);
    const bool fresh[MAX_ROWS] = {true, true};
    for (int64_t row = 0; row < apart.rows; row++) {
        const int64_t start = row % 3 == 0 ? 0 : columns;
        shared.d_inputs[row] = got + start;
        for (int64_t j = 0; j < columns; j++)
            expected[start + j] += apart.d_inputs[row][j];
    }
    shared.saved = apart.saved;
    lstm_backward_call backward = backward_call(&shared, 0, shared.rows);
    backward.fresh = fresh;
    kernels->recurrent.lstm_backward(&backward);
    assert_same_floats(got, expected, 2 * columns);
}

TEST(nan_reaches_its_own_row_and_no_other) {
    for (int64_t gate = 0; gate < GATES; gate++) {
        step s = make_step(4, 5, true);
        const step clean = run_step(s, 4);
        float *input = zero_floats(GATES * s.units);
        /* Rounding this NaN as a number would carry it into the sign, and leave a zero. */
        input[gate * s.units] = from_bits(0x7fffffff);
        s.inputs[3] = input;
        s = run_step(s, 4);
        assert_true(isnan(s.next_h[3 * s.width]) && isnan(s.dh[3 * s.width]));
        assert_same_states(&s, &clean, 3);
        release_floats();
    }
}

/* One gate's activations of x. With h = 0, the new c is the forget gate if c = 1 and the candidate is 0; it
 * is the candidate if c = 0 and the input gate is wide open. */
static const float *activations(int64_t gate, const float *x, int64_t rows) {
    step s = make_step(rows, 1, false);
    float *table = zero_floats(rows * GATES);
    for (int64_t row = 0; row < rows; row++) {
        table[row * GATES + I] = 100;
        table[row * GATES + gate] = x[row];
        s.inputs[row] = table + row * GATES;
        s.h[row * s.width] = 0;
        s.c[row * s.width] = gate == F ? 1 : 0;
    }
    s = run_step(s, rows);
    float *y = guarded_floats(rows);
    for (int64_t row = 0; row < rows; row++)
        y[row] = s.next_c[row * s.width];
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
        kernel_test(results_that_are_not_wanted_change_nothing_else),
        kernel_test(rows_that_share_an_input_add_their_gradients_in_order),
        kernel_test(nan_reaches_its_own_row_and_no_other),
        kernel_test(a_gate_has_a_small_absolute_error),
        kernel_test(the_candidate_is_good_to_a_few_ulps),
        kernel_test(activations_saturate_exactly),
    };
    return run_on_every_set(tests, TPK_COUNT(tests));
}
