/* Matrix products against float64, and against the outputs of real TPUs. */
#include "kernels/kernel_testing.h"

static bool uses_openblas(void) {
    return strcmp(kernels->name, "generic") == 0;
}

/* Its lines are one float further apart than they need be, with NaN in the gaps. */
static matrix_view random_matrix(int64_t rows, int64_t columns, bool transposed, uint64_t *seed) {
    const int64_t row_stride = transposed ? 1 : columns + 1, column_stride = transposed ? rows + 1 : 1;
    float *data = guarded_floats((rows - 1) * row_stride + (columns - 1) * column_stride + 1);
    for (int64_t i = 0; i < rows; i++)
        for (int64_t j = 0; j < columns; j++)
            data[i * row_stride + j * column_stride] = next_float(seed);
    return (matrix_view){data, row_stride, column_stride};
}

static float element(matrix_view m, int64_t i, int64_t j) {
    return m.data[i * m.row_stride + j * m.column_stride];
}

static gemm_call make_call(matrix_view a, matrix_view b, int64_t rows, int64_t columns, int64_t depth,
                           bool bf16) {
    float *packed = guarded_floats(depth * round_up(columns, kernels->panel_columns));
    kernels->pack(packed, b, depth, columns, bf16);
    return (gemm_call){.rows = rows,
                       .columns = columns,
                       .depth = depth,
                       .a = a,
                       .packed_b = packed,
                       .c = guarded_floats(rows * columns),
                       .c_stride = columns,
                       .bf16 = bf16,
                       .scratch = guarded_floats(GEMM_SCRATCH_FLOATS)};
}

enum { TRANSPOSE_A = 1, TRANSPOSE_B = 2, BF16 = 4, ACCUMULATE = 8, VARIANTS = 16 };

/* The tolerance is the textbook bound on a sum of that many terms. */
static void check_product(int64_t rows, int64_t columns, int64_t depth, int variant) {
    uint64_t seed = (uint64_t)(rows + 1000 * columns);
    const matrix_view a = random_matrix(rows, depth, variant & TRANSPOSE_A, &seed);
    const matrix_view b = random_matrix(depth, columns, variant & TRANSPOSE_B, &seed);
    const matrix_view before = random_matrix(rows, columns, false, &seed);
    gemm_call call = make_call(a, b, rows, columns, depth, variant & BF16);
    const int64_t extent = rows * before.row_stride - 1;
    call.c = guarded_floats(extent);
    call.c_stride = before.row_stride;
    call.accumulate = variant & ACCUMULATE;
    if (call.accumulate)
        memcpy(call.c, before.data, (size_t)extent * sizeof(float));
    kernels->gemm(&call);
    for (int64_t i = 0; i < rows; i++) {
        for (int64_t j = 0; j < columns; j++) {
            double sum = call.accumulate ? (double)element(before, i, j) : 0, magnitude = fabs(sum);
            for (int64_t k = 0; k < depth; k++) {
                const double term =
                    operand(element(a, i, k), call.bf16) * operand(element(b, k, j), call.bf16);
                sum += term;
                magnitude += fabs(term);
            }
            assert_near(call.c[i * call.c_stride + j], sum, (double)(depth + 2) * ROUNDOFF * magnitude);
        }
        if (i > 0)
            assert_same_floats(call.c + i * call.c_stride - 1, before.data + columns, 1);
    }
    release_floats();
}

TEST(every_shape_of_tile_matches_float64) {
    int variant = 0;
    for (int64_t rows = 1; rows <= 17; rows++)
        for (int64_t columns = 1; columns <= 2 * kernels->panel_columns + 2; columns += rows == 1 ? 1 : 3)
            check_product(rows, columns, 1 + (rows + columns) % 7, variant++ % VARIANTS);
}

TEST(products_of_several_blocks_match_float64) {
    for (int variant = 0; variant < VARIANTS; variant++) {
        check_product(1, 150, 300, variant);
        check_product(250, 1, 129, variant);
        check_product(121, 3, 128, variant);
        check_product(11, 67, 257, variant);
    }
    check_product(240, 65, 256, BF16);
    check_product(240, 65, 256, TRANSPOSE_A);
}

static const float *square_product(const float *a, const float *b, int64_t side, bool bf16) {
    const gemm_call call =
        make_call((matrix_view){a, side, 1}, (matrix_view){b, side, 1}, side, side, side, bf16);
    kernels->gemm(&call);
    return call.c;
}

/* From jax issue 9973, which prints 8 decimals, and from PyTorch/XLA's tutorial on precision. */
TEST(products_match_real_tpus) {
    const float a[] = {0.3744F, 0.1656F, 0.4707F, 0.1663F}, b[] = {0.3946F, 0.1186F, 0.1569F, 0.3145F};
    const double published[] = {0.17405128, 0.09669876, 0.21180916, 0.10805416};
    const float *c = square_product(a, b, 2, true);
    for (int i = 0; i < 4; i++)
        assert_near(c[i], published[i], 0.5e-8);
    const float tie = 1.00390625F;
    assert_near(*square_product(&tie, &tie, 1, true), 1, 0);
    assert_near(*square_product(&tie, &tie, 1, false), 1.0078277587890625, 0);
}

/* Added one by one to 2^24, each 1 of the second tile would be lost. */
TEST(each_tile_of_the_depth_is_summed_from_zero) {
    enum { DEPTH = 2 * MXU_TILE };
    float *a = zero_floats(DEPTH), *b = zero_floats(DEPTH);
    a[0] = 0x1p24F;
    kernels->fill(a + MXU_TILE, 1, MXU_TILE);
    kernels->fill(b, 1, DEPTH);
    const gemm_call call = make_call((matrix_view){a, DEPTH, 1}, (matrix_view){b, 1, 1}, 1, 1, DEPTH, true);
    kernels->gemm(&call);
    assert_near(call.c[0], 0x1p24 + MXU_TILE, 0);
}

/* Every upper half, with the lower halves at which rounding turns. A packed row is the row itself. */
TEST(operands_round_as_round_to_bf16_does) {
    const uint32_t lower_halves[] = {0, 1, 0x7fff, 0x8000, 0x8001, 0xffff};
    enum { COUNT = 0x10000 };
    float *x = guarded_floats(COUNT), *got = guarded_floats(COUNT), *expected = guarded_floats(COUNT);
    for (size_t i = 0; i < TPK_COUNT(lower_halves); i++) {
        for (uint32_t upper = 0; upper < COUNT; upper++) {
            x[upper] = from_bits(upper << 16 | lower_halves[i]);
            expected[upper] = round_to_bf16(x[upper]);
        }
        kernels->pack(got, (matrix_view){x, COUNT, 1}, 1, COUNT, true);
        /* A lone term is the low half of its pair, where a NaN may have become a quiet one. */
        for (int64_t j = 0; strstr(kernels->name, "bf16") && j < COUNT; j++)
            got[j] = isnan(x[j]) && isnan(from_bits(bits_of(got[j]) << 16))
                         ? expected[j]
                         : from_bits(bits_of(got[j]) << 16);
        assert_same_floats(got, expected, COUNT);
    }
}

TEST(nan_reaches_its_own_row_and_no_other) {
    const float a[] = {1, from_bits(0x7f800001), 2, 3}, b[] = {1, 0, 1, 0};
    for (int bf16 = 0; bf16 < 2; bf16++) {
        const float *c = square_product(a, b, 2, bf16);
        assert_true(isnan(c[0]) && isnan(c[1]) && c[2] == 5 && c[3] == 0);
    }
}

TEST(a_part_of_a_product_has_the_bits_of_the_whole) {
    enum { ROWS = 23, DEPTH = 140 };
    const int64_t panel = kernels->panel_columns, columns = 3 * panel + 5;
    uint64_t seed = 1;
    const matrix_view a = random_matrix(ROWS, DEPTH, false, &seed),
                      b = random_matrix(DEPTH, columns, false, &seed);
    const gemm_call whole = make_call(a, b, ROWS, columns, DEPTH, false);
    kernels->gemm(&whole);
    for (int64_t rows = 1; rows <= 9; rows++) {
        gemm_call part = whole;
        part.rows = rows;
        part.a.data += rows * a.row_stride;
        part.columns = part.c_stride = columns - panel;
        part.packed_b += DEPTH * panel;
        part.c = guarded_floats(rows * part.columns);
        kernels->gemm(&part);
        for (int64_t i = 0; i < rows; i++) {
            const float *got = part.c + i * part.c_stride, *expected = whole.c + (rows + i) * columns + panel;
            if (uses_openblas()) /* Which decides its own order. */
                assert_near(relative_error(got, expected, part.columns), 0, DEPTH * ROUNDOFF);
            else
                assert_same_floats(got, expected, part.columns);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        kernel_test(every_shape_of_tile_matches_float64),
        kernel_test(products_of_several_blocks_match_float64),
        kernel_test(products_match_real_tpus),
        kernel_test(each_tile_of_the_depth_is_summed_from_zero),
        kernel_test(operands_round_as_round_to_bf16_does),
        kernel_test(nan_reaches_its_own_row_and_no_other),
        kernel_test(a_part_of_a_product_has_the_bits_of_the_whole),
    };
    return run_on_every_set(tests, TPK_COUNT(tests));
}
