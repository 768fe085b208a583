/* tpukeras-kernel-bench: the inner loops' share of one core's FMA peak, with their operands in cache. */
#include <cblas.h>
#include <stdio.h>
#include <string.h>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#include "base/clock.h"
#include "base/floats.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/sizes.h"
#include "kernels/kernels.h"

/* As in a full group of rows, whose gates' gradients are multiplied every few steps. */
enum { ROWS = 16, STEPS = 4, MAX_UNITS = 256, PRODUCT_SIDE = 128, SUMS = 12, PEAK_ROUNDS = 20000 };

static const kernel_set *kernels;
static cell_shape shape;
static float *packed, *inputs, *records, *next_records, *d_states, *terms, *sum, *scratch;

/* Each of these does some work, and returns its floating-point operations. */
typedef double (*workload)(void);

#if defined(__x86_64__)
/* The empty asm statements keep the sums apart and alive. */
__attribute__((target("avx2,fma"))) static double avx2_peak(void) {
    __m256 sums[SUMS] = {{0}}, factor = _mm256_set1_ps(0.5F);
    for (int round = 0; round < PEAK_ROUNDS; round++)
#pragma GCC unroll 12
        for (int i = 0; i < SUMS; i++) {
            sums[i] = _mm256_fmadd_ps(factor, factor, sums[i]);
            __asm__ volatile("" : "+x"(sums[i]));
        }
    return 2.0 * 8 * SUMS * PEAK_ROUNDS;
}

__attribute__((target("avx512f"))) static double avx512_peak(void) {
    __m512 sums[SUMS] = {{0}}, factor = _mm512_set1_ps(0.5F);
    for (int round = 0; round < PEAK_ROUNDS; round++)
#pragma GCC unroll 12
        for (int i = 0; i < SUMS; i++) {
            sums[i] = _mm512_fmadd_ps(factor, factor, sums[i]);
            __asm__ volatile("" : "+v"(sums[i]));
        }
    return 2.0 * 16 * SUMS * PEAK_ROUNDS;
}
#endif

static workload peak_workload(void) {
#if defined(__x86_64__)
    if (strcmp(kernels->name, "generic") != 0)
        return kernels->lanes == 16 ? avx512_peak : avx2_peak;
#endif
    return NULL;
}

static double product(void) {
    kernels->gemm(&(gemm_call){.rows = PRODUCT_SIDE,
                               .columns = PRODUCT_SIDE,
                               .depth = PRODUCT_SIDE,
                               .a = {inputs, PRODUCT_SIDE, 1},
                               .packed_b = packed,
                               .c = sum,
                               .c_stride = PRODUCT_SIDE,
                               .bf16 = shape.bf16,
                               .scratch = scratch});
    return 2.0 * PRODUCT_SIDE * PRODUCT_SIDE * PRODUCT_SIDE;
}

static double forward(void) {
    const float *rows[ROWS];
    for (int64_t i = 0; i < ROWS; i++)
        rows[i] = inputs + i * 4 * shape.units;
    for (int step = 0; step < STEPS; step++)
        kernels->recurrent.forward(
            &(cell_forward_call){shape, ROWS, packed, rows, NULL, records, next_records, scratch});
    return 8.0 * ROWS * STEPS * (double)(shape.units * shape.units);
}

static double backward(void) {
    float *rows[ROWS];
    for (int64_t i = 0; i < ROWS; i++)
        rows[i] = inputs + i * 4 * shape.units;
    for (int64_t step = 0; step < STEPS; step++)
        kernels->recurrent.backward(
            &(cell_backward_call){shape, ROWS, packed, NULL, records, d_states, rows, NULL, NULL,
                                  terms + step * ROWS * cell_term_floats(&shape), scratch});
    kernels->recurrent.sum_gradient(&shape, sum, terms, ROWS * STEPS, scratch);
    return 16.0 * ROWS * STEPS * (double)(shape.units * shape.units);
}

/* The best of many short runs, since anything else on the machine can only slow one down. */
static double gigaflops(workload run) {
    double best = 0;
    for (const double end = monotonic_seconds() + 0.3; monotonic_seconds() < end;) {
        const double start = monotonic_seconds();
        double operations = 0;
        while (operations < 2e7)
            operations += run();
        best = fmax(best, 1e-9 * operations / (monotonic_seconds() - start));
    }
    return best;
}

static void report(const char *name, workload run, double peak) {
    const double rate = gigaflops(run);
    printf("%-28s %6.1f GFLOP/s", name, rate);
    if (peak > 0)
        printf(" %4.0f%% of the peak", 100 * rate / peak);
    putchar('\n');
}

/* A whole product, the packing of both operands included, beside OpenBLAS's on one thread. */
static struct {
    int rows, depth, columns;
    float *a, *b, *c, *packed;
} whole;

static double whole_operations(void) {
    return 2.0 * whole.rows * whole.depth * whole.columns;
}

static double whole_product(void) {
    kernels->pack(whole.packed, (matrix_view){whole.b, whole.columns, 1}, whole.depth, whole.columns, false);
    kernels->gemm(&(gemm_call){whole.rows,
                               whole.columns,
                               whole.depth,
                               {whole.a, whole.depth, 1},
                               whole.packed,
                               whole.c,
                               whole.columns,
                               .scratch = scratch});
    return whole_operations();
}

static double openblas_product(void) {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, whole.rows, whole.columns, whole.depth, 1, whole.a,
                whole.depth, whole.b, whole.columns, 0, whole.c, whole.columns);
    return whole_operations();
}

static void compare_with_openblas(double peak) {
    static const int shapes[][3] = {
        {32, 128, 128}, {152, 784, 512}, {1200, 784, 512}, {3136, 64, 256}, {1024, 1024, 1024}};
    enum { FLOATS = 1 << 20 };
    float *memory = tpk_allocate_aligned(4, FLOATS * sizeof(float));
    if (!memory)
        return;
    tpk_random_uniform((random_key){.seed = 1}, 0.1F, memory, (int64_t)2 * FLOATS);
    openblas_set_num_threads(1);
    whole.a = memory;
    whole.b = whole.a + FLOATS;
    whole.c = whole.b + FLOATS;
    whole.packed = whole.c + FLOATS;
    for (size_t i = 0; i < TPK_COUNT(shapes); i++) {
        whole.rows = shapes[i][0];
        whole.depth = shapes[i][1];
        whole.columns = shapes[i][2];
        printf("%d x %d times %d x %d in float32\n", whole.rows, whole.depth, whole.depth, whole.columns);
        report("  ours", whole_product, peak);
        report("  OpenBLAS", openblas_product, peak);
    }
    tpk_release(memory);
}

int main(void) {
    enum { FLOATS = 8 * MAX_UNITS * MAX_UNITS };
    float **arrays[] = {&packed, &inputs, &records, &next_records, &d_states, &terms, &sum, &scratch};
    float *memory = tpk_allocate_aligned(TPK_COUNT(arrays) * (FLOATS + 320), sizeof(float));
    if (!memory || tpk_choose_kernels(&kernels) != TPK_OK) {
        fprintf(stderr, "error: %s\n", memory ? tpk_last_error() : "out of memory");
        tpk_release(memory);
        return 1;
    }
    for (size_t i = 0; i < TPK_COUNT(arrays); i++) {
        *arrays[i] =
            memory + i * (FLOATS + 320); /* The gap keeps them out of each other's sets of the cache. */
        tpk_random_uniform((random_key){.seed = i}, 0.1F, *arrays[i], FLOATS);
    }
    enter_float_mode();
    const double peak = peak_workload() ? gigaflops(peak_workload()) : 0;
    printf("%s kernels on one core; FMA peak %.1f GFLOP/s (0 if unknown)\n", kernels->name, peak);
    for (int bf16 = 0; bf16 < 2; bf16++) {
        shape.bf16 = bf16;
        puts(bf16 ? "bf16" : "f32");
        report("  product, 128 x 128 x 128", product, peak);
        for (shape.units = 32; shape.units <= MAX_UNITS; shape.units *= 8) {
            shape.width = round_up(shape.units, kernels->lanes);
            printf("  LSTM of %lld units\n", (long long)shape.units);
            report("    forward", forward, peak);
            report("    backward", backward, peak);
        }
    }
    compare_with_openblas(peak);
    tpk_release(memory);
    return 0;
}
