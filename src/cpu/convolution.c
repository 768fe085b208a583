/* Running a convolution as a product with the image's patches. They are never stored: the product reads a
 * block of them at a time, straight from the image. */
#include "cpu/convolution.h"

#include "base/floats.h"
#include "cpu/product.h"

/* The places of a task, and the least number of tasks that makes narrower tiles needless. */
enum { TILE_PLACES = 120, FEW_TASKS = 8 };

/* A matrix with a row for each of some places, and a column for each tap and each of one group's channels. */
typedef struct {
    const kernel_set *kernels;
    sweep sweeps[IMAGE_AXES];
    stored_floats image;     /* From the group's first channel on. */
    int64_t channels, pixel; /* Those of the group, and of the image. */
    pixel_run *runs;
    int run_count;
} patches;

static void find_runs(patches *self, range places) {
    self->run_count = 0;
    for (int64_t done = 0; done < places.count; done += self->runs[self->run_count++].count)
        self->runs[self->run_count] = tpk_pixel_run(self->sweeps, places.first + done, places.count - done);
}

/* `rows` of a run's places, from `skipped` on, and the terms from `column` to before `end`. Taps that lie
 * side by side in the image are copied together. */
static void read_run(const patches *self, const pixel_run *run, int64_t skipped, row_copy copy,
                     int64_t column, int64_t end) {
    const sweep *down = &self->sweeps[HEIGHT], *across = &self->sweeps[WIDTH];
    const range lines = run->taps[HEIGHT], taps = run->taps[WIDTH];
    const int64_t together = across->spacing == 1 && self->channels == self->pixel ? taps.count : 1;
    float *block = copy.to;
    if (lines.count < down->taps || taps.count < across->taps)
        for (int64_t row = 0; row < copy.rows; row++)
            self->kernels->fill(block + row * copy.to_stride, 0, end - column);
    for (int64_t i = 0; i < lines.count; i++)
        for (int64_t j = 0; j < taps.count; j += together) {
            const int64_t term = ((lines.first + i) * across->taps + taps.first + j) * self->channels;
            const int64_t first = max64(term, column);
            const int64_t pixel = run->source + skipped * across->stride +
                                  i * down->spacing * across->sources + j * across->spacing;
            copy.count = min64(term + together * self->channels, end) - first;
            if (copy.count <= 0)
                continue;
            copy.to = block + first - column;
            copy.from = stored_at(self->image, pixel * self->pixel + first - term);
            self->kernels->copy_rows(&copy);
        }
}

static void read_patches(const void *context, float *block, int64_t stride, int64_t row, int64_t rows,
                         int64_t column, int64_t columns) {
    const patches *self = context;
    row_copy copy = {.to_stride = stride, .from_stride = self->sweeps[WIDTH].stride * self->pixel};
    int64_t start = 0;
    for (const pixel_run *run = self->runs; start < row + rows; start += run->count, run++) {
        const int64_t first = max64(start, row);
        copy.rows = min64(start + run->count, row + rows) - first;
        copy.to = block + (first - row) * stride;
        if (copy.rows > 0)
            read_run(self, run, first - start, copy, column, column + columns);
    }
}

static patches patches_of(const task *t, const ir_op *op, int64_t phase, int64_t group, pixel_run *runs) {
    patches made = {.kernels = task_kernels(t), .pixel = last_dim(operand_type(op, 0)), .runs = runs};
    tpk_sweeps_of_phase(op, phase, made.sweeps);
    made.channels = made.pixel / op->attributes.count;
    made.image = stored_at(task_floats(t, 0), group * made.channels);
    return made;
}

static int64_t terms_of(const patches *self) {
    return self->sweeps[HEIGHT].taps * self->sweeps[WIDTH].taps * self->channels;
}

static const char *infer_packed_convolution(const ir_op *op, ir_type *results) {
    const char *complaint =
        tpk_infer_other_image(op, operand_type(op, 0), has_flag(op, WINDOW_TRANSPOSED), results);
    results->dims[3] = op->attributes.size;
    return complaint;
}

const ir_op_def tpk_op_packed_convolution = {.name = "packed_convolution",
                                             .flag_names = {"bf16", "", "transposed"},
                                             .infer = infer_packed_convolution};

/* Tasks go through the column tiles first, then the groups, the phases and the blocks of places. */
typedef struct {
    const ir_op *op;
    int64_t phases, places, columns, column_tiles;
} convolution_plan;

typedef struct {
    pixel_run *runs;
    float *gemm, *tile;
} convolution_scratch;

static convolution_scratch carve_convolution(carver *scratch, int64_t tile_floats) {
    convolution_scratch made = {.runs = tpk_carve(scratch, MXU_TILE, sizeof(pixel_run))};
    made.gemm = tpk_carve(scratch, GEMM_SCRATCH_FLOATS, sizeof(float));
    made.tile = tpk_carve(scratch, tile_floats, sizeof(float));
    return made;
}

static void write_places(const tile_sink *sink, const patches *from, const gemm_call *call, int64_t channels,
                         int64_t first_channel) {
    const int64_t apart = from->sweeps[WIDTH].step;
    const bool adjoin = apart == 1 && from->sweeps[HEIGHT].step == 1;
    const float *tile = call->c;
    for (int i = 0; i < (adjoin ? 1 : from->run_count); tile += from->runs[i++].count * call->c_stride)
        tpk_write_tile(sink,
                       (tile_place){from->runs[i].result * channels + first_channel, apart * channels,
                                    adjoin ? call->rows : from->runs[i].count, call->columns},
                       tile, call->c_stride);
}

static void run_packed_convolution(const task *t) {
    const convolution_plan *plan = t->step->plan;
    const ir_op *op = plan->op;
    const int64_t groups = op->attributes.count, matrices = plan->phases * groups,
                  channels = op->attributes.size;
    const int64_t matrix = t->index / plan->column_tiles % matrices;
    carver memory = {.base = t->scratch};
    const tile_sink sink = tpk_open_sink(t, &memory, plan->places * plan->columns);
    const convolution_scratch scratch = carve_convolution(&memory, plan->places * plan->columns);
    patches from = patches_of(t, op, matrix / groups, matrix % groups, scratch.runs);
    const int64_t all = operand_type(op, 0)->dims[0] * from.sweeps[HEIGHT].count * from.sweeps[WIDTH].count;
    const range places = piece_of(all, plan->places, t->index / plan->column_tiles / matrices);
    const range columns = piece_of(channels / groups, plan->columns, t->index % plan->column_tiles);
    if (places.count == 0 || columns.count == 0)
        return;
    find_runs(&from, places);
    const gemm_call call = {.rows = places.count,
                            .columns = columns.count,
                            .depth = terms_of(&from),
                            .source = {read_patches, &from, false},
                            .packed_b = (const float *)task_operand(t, 1) +
                                        matrix * span(operand_type(op, 1), 1, 3) +
                                        columns.first * terms_of(&from),
                            .c = scratch.tile,
                            .c_stride = columns.count,
                            .bf16 = has_flag(op, PRODUCT_BF16),
                            .scratch = scratch.gemm};
    if (call.depth > 0)
        from.kernels->gemm(&call);
    else
        from.kernels->fill(call.c, 0, call.rows * call.columns);
    write_places(&sink, &from, &call, channels, matrix % groups * (channels / groups) + columns.first);
}

void tpk_lower_packed_convolution(lowering *lower) {
    const ir_op *op = tpk_producer_in(lower->op);
    const kernel_set *kernels = lower->schedule->host.kernels;
    convolution_plan *plan = tpk_ir_allocate(op->graph->module, 1, sizeof *plan);
    if (!plan)
        return;
    sweep sweeps[IMAGE_AXES];
    tpk_sweeps_of_phase(op, 0, sweeps); /* It has the most places. */
    const int64_t places = operand_type(op, 0)->dims[0] * sweeps[HEIGHT].count * sweeps[WIDTH].count;
    const int64_t groups = op->attributes.count, columns = op->attributes.size / groups;
    *plan =
        (convolution_plan){op, phase_count(op), tile_size(places, TILE_PLACES, kernels->panel_rows), 0, 0};
    const int64_t blocks = ceil_div(places, plan->places) * plan->phases * groups;
    plan->columns =
        tile_size(columns, blocks < FEW_TASKS ? TILE_COLUMNS / 2 : TILE_COLUMNS, kernels->panel_columns);
    plan->column_tiles = ceil_div(columns, plan->columns);
    carver scratch = {.only_counts = true};
    carve_convolution(&scratch, plan->places * plan->columns);
    const int64_t depth = operand_type(op, 1)->dims[2] / kernels->panel_columns;
    tpk_add_tile_step(lower,
                      (step){.run = run_packed_convolution,
                             .tasks = blocks * plan->column_tiles,
                             .cost = product_cost(places * plan->phases * groups, columns, depth),
                             .plan = plan},
                      scratch.used);
}

/* The kernel's gradient is a product over the places. Each task has some terms of it. */
typedef struct {
    patches patches;
    int64_t first_term;
} shifted_patches;

static void read_shifted_patches(const void *context, float *block, int64_t stride, int64_t row, int64_t rows,
                                 int64_t column, int64_t columns) {
    const shifted_patches *self = context;
    read_patches(&self->patches, block, stride, row, rows, self->first_term + column, columns);
}

static void run_convolution_over_rows(const task *t) {
    const ir_op *op = t->step->op;
    const tiling *plan = t->step->plan;
    const ir_type *kernel = &op->results[0].type;
    const int64_t channels = last_dim(kernel), width = channels / op->attributes.count;
    const int64_t part = t->index % plan->parts, tile = t->index / plan->parts % plan->tiles;
    const int64_t group = t->index / plan->parts / plan->tiles;
    const range places = piece_of(span(operand_type(op, 1), 0, 3), plan->terms_per_part, part);
    const range rows = piece_of(span(kernel, 0, 3), plan->tile_rows, tile / plan->column_tiles);
    const range columns = piece_of(width, plan->tile_columns, tile % plan->column_tiles);
    const int64_t first_channel = group * width + columns.first;
    const convolution_scratch scratch =
        carve_convolution(&(carver){.base = t->scratch}, packing_floats(plan->tile_columns));
    shifted_patches from = {patches_of(t, op, 0, group, scratch.runs), rows.first};
    gemm_call call = {.rows = rows.count,
                      .columns = columns.count,
                      .source = {read_shifted_patches, &from, true},
                      .packed_b = scratch.tile,
                      .c = tpk_part(t, part) + rows.first * channels + first_channel,
                      .c_stride = channels,
                      .bf16 = has_flag(op, PRODUCT_BF16),
                      .scratch = scratch.gemm};
    for (int64_t k = places.first, end = k + places.count; k < end; k += MXU_TILE) {
        call.depth = min64(MXU_TILE, end - k);
        call.accumulate = k > places.first;
        find_runs(&from.patches, (range){k, call.depth});
        tpk_pack_rows(task_kernels(t), &call, scratch.tile,
                      stored_at(task_floats(t, 1), k * channels + first_channel), channels);
        task_kernels(t)->gemm(&call);
    }
}

void tpk_lower_convolution_over_rows(lowering *lower) {
    const ir_op *op = lower->op;
    const ir_type *kernel = &op->results[0].type;
    const int64_t groups = op->attributes.count, places = span(operand_type(op, 1), 0, 3);
    const tiling *plan = tpk_tile_sum(lower, span(kernel, 0, 3), last_dim(kernel) / groups, places, groups);
    if (!plan)
        return;
    carver scratch = {.only_counts = true};
    carve_convolution(&scratch, packing_floats(plan->tile_columns));
    tpk_add_step(lower,
                 (step){.run = run_convolution_over_rows,
                        .tasks = groups * plan->tiles * plan->parts,
                        .cost = product_cost(span(kernel, 0, 3) * groups, last_dim(kernel) / groups, places),
                        .plan = plan},
                 scratch.used);
    tpk_add_sum_of_parts(lower);
}
